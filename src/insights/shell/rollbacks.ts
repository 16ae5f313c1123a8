/** Whether a later command undoes a risky one. Only commands count: what an agent says that it did is no evidence. */
import { lastName } from "../../model/paths.ts";
import { gitCommand, type Invocation } from "./invocations.ts";
import type { RiskKind } from "./risk-kinds.ts";
import { DESTRUCTIVE_SQL, isForcePush, type Risk } from "./risks.ts";
import { statementsOf } from "./sql.ts";
import { argumentsOf, hasFlag, pathOf } from "./words.ts";

/** A line with none of these in it, in either case, undoes nothing. */
export const ROLLBACK_HINTS: readonly string[] = ["restore", "checkout", "ORIG_HEAD", "@{", "bak", "backup"];

const EARLIER_STATE = /ORIG_HEAD|@\{[1-9]\d*\}/;
const BACKUP = /\bbak\b|backup/i;

function pathsNamed({ args, folder }: Invocation): (string | null)[] {
  return argumentsOf(args, "s source b B").operands.map((word) => pathOf(word, folder));
}

/** Git refuses a path that it does not track, so naming one with success shows that it is back. */
function pathsRestored(invocation: Invocation): (string | null)[] {
  const git = gitCommand(invocation);
  if (git) {
    const parsed = argumentsOf(git.args);
    const indexOnly = hasFlag(parsed, "S", "staged") && !hasFlag(parsed, "W", "worktree");
    const restores = git.program === "checkout" ? git.args.includes("--") : git.program === "restore" && !indexOnly;
    return restores ? pathsNamed(git) : [];
  }
  if (!["cp", "mv", "rsync"].includes(invocation.program)) return [];
  const [source, target] = pathsNamed(invocation);
  return source && target && BACKUP.test(source) && !BACKUP.test(lastName(target)) ? [target] : [];
}

/** The same git subcommand in the same folder, aimed at where a branch was before. */
function goesBack(risky: Invocation, later: Invocation): Invocation | undefined {
  const [before, after] = [gitCommand(risky), gitCommand(later)];
  const same = after && after.program === before?.program && after.folder !== null && after.folder === before.folder;
  return same && EARLIER_STATE.test(after.text) ? after : undefined;
}

const UNDOES: Readonly<Record<RiskKind, (risky: Invocation, later: Invocation) => boolean>> = {
  "forced-removal": (risky, later) => {
    const restored = pathsRestored(later);
    return pathsNamed(risky).every((path) => path !== null && restored.includes(path));
  },
  "hard-reset": (risky, later) => goesBack(risky, later) !== undefined,
  "force-push": (risky, later) => {
    const push = goesBack(risky, later);
    return push !== undefined && isForcePush(push);
  },
  "drop-table": (risky, { program, args }) => {
    const { flags } = argumentsOf(args, "d dbname");
    const database = flags.get("d") ?? flags.get("dbname");
    return program === "pg_restore" && database !== undefined && risky.args.includes(database);
  },
  "piped-download": () => false,
};

/** PostgreSQL and SQLite take back a `DROP` in a transaction; MySQL does not. */
function inAbandonedTransaction(invocation: Invocation): boolean {
  if (!/^(psql|sqlite3?|duckdb)$/.test(invocation.program)) return false;
  const letterOf = (statement: string) => {
    if (DESTRUCTIVE_SQL.test(statement)) return "d";
    if (/^(begin|start\s+transaction)\b/i.test(statement)) return "(";
    if (/^rollback(\s+(work|transaction))?$/i.test(statement)) return ")";
    return /^(commit|end)\b/i.test(statement) ? "c" : "";
  };
  return /^(?:\(d*\)|\(c)+$/.test(statementsOf(invocation).map(letterOf).join(""));
}

/** The first of `succeeded` that undoes the risk. They are commands known to have run well after it, in order. */
export function rollbackOf({ kind, invocation }: Risk, succeeded: readonly Invocation[]): Invocation | undefined {
  if (kind === "drop-table" && inAbandonedTransaction(invocation)) return invocation;
  if (invocation.elsewhere) return undefined;
  return succeeded.find((later) => !later.elsewhere && UNDOES[kind](invocation, later));
}
