import type { StartOptions } from "../agent.ts";

/** After `--`, a prompt cannot be parsed as an option or a subcommand. */
export const toPromptArguments = ({ prompt }: StartOptions) => (prompt ? ["--", prompt] : []);

/** Without `--cd`, Codex asks which folder to use, and suggests the session's own even if that is gone. */
export function toResumeArguments(command: "resume" | "fork", id: string, options: StartOptions): string[] {
  return [command, id, ...(options.elsewhere ? ["--cd", options.elsewhere] : []), ...toPromptArguments(options)];
}
