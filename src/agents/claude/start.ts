import type { StartOptions } from "../agent.ts";
import { toPositionalPrompt } from "../shared/first-prompt.ts";

/** A parenthesis in the path could end the rule early, and a Windows path has another form. */
const FITS_RULE = /^\/[^()]*$/;

/** `@` attaches the file to the prompt. The rule lets the model read that one file again without a question. */
export function toStartArguments({ prompt, reading }: StartOptions): string[] {
  if (!reading) return toPositionalPrompt({ prompt });
  const rule = FITS_RULE.test(reading) ? [`--allowedTools=Read(/${reading})`] : [];
  return [...rule, ...toPositionalPrompt({ prompt: prompt?.replace(`"${reading}"`, (quoted) => `@${quoted}`) })];
}
