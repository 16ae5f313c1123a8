import { isatty } from "node:tty";
import type { Host } from "../config/host.ts";
import { findProgram } from "./find-program.ts";
import { type Launch, splitArguments } from "./launch.ts";
import { showInTerminal } from "./run.ts";

export type PagerOptions = Readonly<{
  /** For the command line: text that fits is left on the screen, and a redirected stdout gets it unpaged. */
  quitIfShort?: boolean;
}>;

/** The user's own pager setting is a shell command, as it is for git and man. The text never becomes part of it. */
const SHELL_SYNTAX = /[|&;<>$`]|^\s*(?:\w+=|~)/;

/** `-+F` takes back a "quit if one screen" from the user's own options. */
function lessOptions(own: string | undefined, quitIfShort: boolean): string {
  if (quitIfShort) return own ?? "FRX";
  return `${own ?? "R"} -+F`;
}

/** The pager that `pageText` would start. Undefined if it is turned off or missing. */
export function pagerOf(host: Host, { quitIfShort = false }: PagerOptions = {}): Launch | undefined {
  const command = host.env.AH_PAGER ?? (host.env.PAGER || "less");
  const needsShell = host.platform !== "win32" && SHELL_SYNTAX.test(command);
  const [program, ...args] = needsShell ? ["/bin/sh", "-c", command] : splitArguments(command);
  if (program === undefined || findProgram(program, host) === undefined) return undefined;
  return { program, args, cwd: null, env: { LESS: lessOptions(host.env.LESS, quitIfShort), LV: host.env.LV ?? "-c" } };
}

/** Shows text, which must already be safe, in `AH_PAGER`, `PAGER` or less. Without a pager it is printed. */
export async function pageText(text: string, host: Host, options: PagerOptions = {}): Promise<void> {
  const pager = options.quitIfShort && !isatty(1) ? undefined : pagerOf(host, options);
  const NOT_FOUND = 127;
  if (pager && (await showInTerminal(pager, text, host)) !== NOT_FOUND) return;
  await new Promise((resolve) => process.stdout.write(text, resolve));
}
