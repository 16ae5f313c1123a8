/** Builds the arguments that start an agent with a prompt. A leading dash must not make the prompt an option. */
import type { StartOptions } from "../agent.ts";

/** A single word such as `mcp` would run the subcommand of that name, even after `--`. A trailing space prevents that. */
export const padSingleWord = (prompt: string) => prompt.replace(/^\w[\w-]*$/, "$& ");

export function toPositionalPrompt({ prompt }: StartOptions): string[] {
  if (!prompt) return [];
  return prompt.startsWith("-") ? ["--", prompt] : [padSingleWord(prompt)];
}

/** For an agent that takes the prompt after `-i`, or joined to the long form of that option. */
export function definePromptOption(longOption: string): (options: StartOptions) => string[] {
  return ({ prompt }) => {
    if (!prompt) return [];
    return prompt.startsWith("-") ? [`${longOption}=${prompt}`] : ["-i", prompt];
  };
}
