import { Readable } from "node:stream";
import { isatty } from "node:tty";
import type { Host } from "../config/host.ts";
import { UserError } from "../model/user-error.ts";
import { findProgram } from "./find-program.ts";
import type { Launch } from "./launch.ts";
import { showInTerminal } from "./run.ts";
import { splitArguments } from "./split-arguments.ts";

export type PagerOptions = Readonly<{
  /** For the command line: text that fits is left on the screen, and a redirected stdout gets it unpaged. */
  quitIfShort?: boolean;
  /** The rest of a text that is too long to hold in memory. */
  more?: AsyncIterable<string>;
}>;

/** The user's own pager setting is a shell command, as it is for git and man. The text never becomes part of it. */
const SHELL_SYNTAX = /[|&;<>$`]|^\s*(?:\w+=|~)/;

/** The pager that `pageText` would start. Undefined if it is turned off or missing. */
export function findPager(host: Host, { quitIfShort = false }: PagerOptions = {}): Launch | undefined {
  const command = host.env.AH_PAGER ?? (host.env.PAGER || "less");
  const needsShell = host.platform !== "win32" && SHELL_SYNTAX.test(command);
  const [program, ...args] = needsShell ? ["/bin/sh", "-c", command] : splitArguments(command);
  if (program === undefined || findProgram(program, host) === undefined) return undefined;
  // `-+F` cancels a "quit if one screen" in the user's own options.
  const less = quitIfShort ? (host.env.LESS ?? "FRX") : `${host.env.LESS ?? "R"} -+F`;
  return { program, args, cwd: null, env: { LESS: less, LV: host.env.LV ?? "-c" } };
}

const NOT_FOUND = 127;

const print = (text: string) => new Promise((resolve) => process.stdout.write(text, resolve));

async function pageParts(first: string, more: AsyncIterable<string>, pager: Launch | undefined, host: Host) {
  const faults: unknown[] = [];
  async function* streamParts() {
    try {
      yield first;
      yield* more;
    } catch (error) {
      // The stream also throws its own errors here, for example when the user quits the pager early.
      if (!input.destroyed) faults.push(error);
    }
  }
  const input: Readable = Readable.from(streamParts(), { objectMode: false, encoding: "utf8" });
  if (!pager) for await (const part of input) await print(part);
  else if ((await showInTerminal(pager, input, host)) === NOT_FOUND)
    throw new UserError("The pager could not be started. Fix AH_PAGER or PAGER, or use --no-pager.");
  if (faults.length > 0) throw faults[0];
}

/** Shows text, which must already be safe, in `AH_PAGER`, `PAGER` or less. Without a pager it is printed. */
export async function pageText(text: string, host: Host, options: PagerOptions = {}): Promise<void> {
  const pager = options.quitIfShort && !isatty(1) ? undefined : findPager(host, options);
  if (options.more) return pageParts(text, options.more, pager, host);
  if (pager && (await showInTerminal(pager, text, host)) !== NOT_FOUND) return;
  await print(text);
}
