import type { StartOptions } from "../agent.ts";
import { padSingleWord } from "../shared/first-prompt.ts";

/** A leading space keeps a prompt from being parsed as an option or an attached file. */
export function toPiPrompt({ prompt }: StartOptions): string[] {
  return prompt ? [padSingleWord(prompt).replace(/^[-@]/, " $&")] : [];
}
