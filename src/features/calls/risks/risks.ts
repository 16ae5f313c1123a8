/** Finds the commands in a shell line that destroy data or run unreviewed code. */

import {
  type Invocation,
  parseGitCommand,
  parseInvocations,
  type ShellContext,
} from "../../../insights/shell/invocations.ts";
import { hasFlag, parseShellArguments, UNKNOWN_VALUE } from "../../../insights/shell/words.ts";
import { findScriptSource, SHELL } from "../../../insights/shell/wrappers.ts";
import { type Danger, findGitDanger, mayHoldGitDanger } from "./git-risks.ts";
import { listSqlStatements } from "./sql.ts";

export type Risk = Danger &
  Readonly<{
    /** The part of the line that is risky. */
    text: string;
    invocation: Invocation;
    /** The index among the line's invocations. */
    index: number;
    /** What the line runs shortly before it, and after it. */
    earlier: readonly Invocation[];
    later: readonly Invocation[];
  }>;

/** A line that contains none of these (ignoring case) has no risk and need not be parsed. */
export const RISK_HINTS: readonly string[] = ["rm", "curl", "wget", "drop", "truncate", "git"];

/** A stricter test, since `rm` is part of many words. */
const MAY_BE_RISKY = /\brm\b|curl|wget|drop|truncate/i;
const MAX_EARLIER = 200;
const DOWNLOADERS = ["curl", "wget"];
const INTERPRETER = /^(python[\d.]*|node|perl|ruby|php)$/;
export const DESTRUCTIVE_SQL = /^(drop\s+(table|database|schema)|truncate)\s/i;

function findPipedDownload({ piped }: Invocation): Invocation | undefined {
  let source = piped;
  for (let steps = 0; source && steps < 16; steps++, source = source.piped)
    if (DOWNLOADERS.includes(source.program)) return source;
  return undefined;
}

/** Finds a download that the program executes as code, as opposed to reading it as data. */
function findExecutedDownload(invocation: Invocation): (Danger & { text: string }) | undefined {
  const { program, args, text, input, substituted } = invocation;
  const isShell = SHELL.test(program);
  if (!isShell && !INTERPRETER.test(program) && !["eval", "source", "."].includes(program)) return undefined;
  const { line, file } = isShell ? findScriptSource(args) : { line: undefined, file: args[0] };
  const code = line ?? (file === "-c" || file === "-e" ? args[1] : file);
  if (code === undefined || code === "-" || code === "/dev/stdin") {
    // A here-document takes the place of the pipe.
    const download = input === undefined ? findPipedDownload(invocation) : undefined;
    if (download) return { kind: "piped-download", targets: download.args, text: `${download.text} | ${text}` };
  }
  const isComputed = code === undefined ? isShell : code.trim() === UNKNOWN_VALUE;
  const download = isComputed ? substituted.find((each) => DOWNLOADERS.includes(each.program)) : undefined;
  return download && { kind: "piped-download", targets: download.args, text };
}

function findDanger(invocation: Invocation): Danger | undefined {
  const { program, args } = invocation;
  const git = parseGitCommand(invocation);
  if (git) return findGitDanger(git);
  if (program === "rm") {
    // With no terminal to prompt on, `rm -r` removes as much as `rm -rf`.
    const parsed = parseShellArguments(args);
    const removes = hasFlag(parsed, "r", "R", "recursive") && parsed.operands.length > 0;
    return removes ? { kind: "forced-removal", targets: parsed.operands } : undefined;
  }
  const statements = listSqlStatements(invocation).filter((statement) => DESTRUCTIVE_SQL.test(statement));
  const isTool = program === "dropdb" || (program === "mysqladmin" && args.includes("drop"));
  if (isTool ? hasFlag(parseShellArguments(args), "help", "version") : statements.length === 0) return undefined;
  const databases = statements.flatMap((statement) => /^drop\s+database\s.*?(\w+)\W*$/is.exec(statement)?.[1] ?? []);
  return { kind: "drop-table", targets: [...args.filter((arg) => !/\s/.test(arg)), ...databases] };
}

export function findShellRisks(line: string, setting: ShellContext = {}): Risk[] {
  if (!MAY_BE_RISKY.test(line) && !mayHoldGitDanger(line)) return [];
  const invocations = parseInvocations(line, setting);
  return invocations.flatMap((invocation, index) => {
    const download = findExecutedDownload(invocation);
    const danger: Danger | undefined = download ?? findDanger(invocation);
    if (!danger) return [];
    // SQL on standard input is not among the command's words.
    const sql = listSqlStatements(invocation).find((statement) => DESTRUCTIVE_SQL.test(statement));
    const own = sql && !invocation.text.includes(sql) ? `${invocation.text}: ${sql}` : invocation.text;
    return {
      ...danger,
      text: download?.text ?? own,
      invocation,
      index,
      get earlier() {
        return invocations.slice(Math.max(0, index - MAX_EARLIER), index);
      },
      get later() {
        return invocations.slice(index + 1);
      },
    };
  });
}
