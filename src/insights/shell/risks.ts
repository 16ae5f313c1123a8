/** The commands of a shell line that destroy something or run what nobody has read. */
import { gitCommand, type Invocation, invocationsOf, type Setting } from "./invocations.ts";
import type { RiskKind } from "./risk-kinds.ts";
import { statementsOf } from "./sql.ts";
import { argumentsOf, hasFlag, UNKNOWN } from "./words.ts";
import { SHELL, scriptSource } from "./wrappers.ts";

export type Risk = Readonly<{
  kind: RiskKind;
  /** The part of the line that is risky. */
  text: string;
  invocation: Invocation;
  /** What the line runs after it. */
  later: readonly Invocation[];
}>;

/** A line with none of these in it, in either case, holds no risk, and need not be parsed. */
export const RISK_HINTS: readonly string[] = ["rm", "curl", "wget", "push", "reset", "drop", "truncate"];

/** A closer look, since `rm` is in many words. */
const MAY_BE_RISKY = new RegExp(RISK_HINTS.map((hint) => (hint === "rm" ? "\\brm\\b" : hint)).join("|"), "i");
const DOWNLOADERS = ["curl", "wget"];
const INTERPRETER = /^(python[\d.]*|node|perl|ruby|php)$/;
export const DESTRUCTIVE_SQL = /^(drop\s+(table|database|schema)|truncate)\s/i;

function downloadInto({ piped }: Invocation): Invocation | undefined {
  let source = piped;
  for (let steps = 0; source && steps < 16; steps++, source = source.piped)
    if (DOWNLOADERS.includes(source.program)) return source;
  return undefined;
}

/** The download that a program takes as its code, and not as its data. */
function downloadRunBy(invocation: Invocation): string | undefined {
  const { program, args, text, substituted } = invocation;
  const isShell = SHELL.test(program);
  if (!isShell && !INTERPRETER.test(program) && !["eval", "source", "."].includes(program)) return undefined;
  const { line, file } = isShell ? scriptSource(args) : { line: undefined, file: args[0] };
  const code = line ?? (file === "-c" || file === "-e" ? args[1] : file);
  if (code === undefined || code === "-" || code === "/dev/stdin") {
    const download = downloadInto(invocation);
    if (download) return `${download.text} | ${text}`;
  }
  const isComputed = code === undefined ? isShell : code.trim() === UNKNOWN;
  return isComputed && substituted.some((each) => DOWNLOADERS.includes(each.program)) ? text : undefined;
}

export function isForcePush({ program, args }: Invocation): boolean {
  const parsed = argumentsOf(args, "o push-option");
  if (program !== "push" || hasFlag(parsed, "n", "dry-run")) return false;
  return hasFlag(parsed, "f", "force", "force-with-lease", "mirror") || parsed.operands.some((ref) => ref[0] === "+");
}

function kindOf(invocation: Invocation): RiskKind | undefined {
  const { program, args } = invocation;
  const git = gitCommand(invocation);
  if (git && isForcePush(git)) return "force-push";
  if (git?.program === "reset" && hasFlag(argumentsOf(git.args), "hard")) return "hard-reset";
  if (program === "rm") {
    const parsed = argumentsOf(args);
    const removes = hasFlag(parsed, "r", "R", "recursive") && hasFlag(parsed, "f", "force");
    return removes && parsed.operands.length > 0 ? "forced-removal" : undefined;
  }
  const drops = program === "dropdb" || (program === "mysqladmin" && args.includes("drop"));
  if (drops) return hasFlag(argumentsOf(args), "help", "version") ? undefined : "drop-table";
  return statementsOf(invocation).some((statement) => DESTRUCTIVE_SQL.test(statement)) ? "drop-table" : undefined;
}

export function shellRisks(line: string, setting: Setting = {}): Risk[] {
  if (!MAY_BE_RISKY.test(line)) return [];
  const invocations = invocationsOf(line, setting);
  return invocations.flatMap((invocation, i) => {
    const download = downloadRunBy(invocation);
    const kind = download ? "piped-download" : kindOf(invocation);
    if (!kind) return [];
    // SQL on standard input is not among the command's words.
    const sql = statementsOf(invocation).find((statement) => DESTRUCTIVE_SQL.test(statement));
    const text = download ?? (sql && !invocation.text.includes(sql) ? `${invocation.text}: ${sql}` : invocation.text);
    return {
      kind,
      text,
      invocation,
      get later() {
        return invocations.slice(i + 1);
      },
    };
  });
}
