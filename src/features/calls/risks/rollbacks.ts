/** Detects a later command that undoes a risky one. Only commands count as evidence, not the agent's claims. */

import { type Invocation, parseGitCommand } from "../../../insights/shell/invocations.ts";
import { parseShellArguments, resolveShellPath } from "../../../insights/shell/words.ts";
import { getBaseName } from "../../../model/paths.ts";
import { findRestored, isForcePush, parseGit } from "./git-risks.ts";
import type { RiskKind } from "./risk-kinds.ts";
import { DESTRUCTIVE_SQL, type Risk } from "./risks.ts";
import { listSqlStatements } from "./sql.ts";

/** A line that contains none of these (ignoring case) undoes nothing. */
export const ROLLBACK_HINTS: readonly string[] = [
  "restore",
  "checkout",
  "ORIG_HEAD",
  "@{",
  "bak",
  "backup",
  "branch",
  "switch",
  "stash",
];

const EARLIER_STATE = /ORIG_HEAD|@\{[1-9]\d*\}/;
const BACKUP = /\bbak\b|backup/i;

function listNamedPaths({ args, folder }: Invocation): (string | null)[] {
  return parseShellArguments(args).operands.map((word) => resolveShellPath(word, folder));
}

/** Git rejects untracked paths, so a successful command that names a path shows that it was restored. */
function listRestoredPaths(invocation: Invocation): (string | null)[] {
  const git = parseGitCommand(invocation);
  if (git) return findRestored(git).paths.map((word) => resolveShellPath(word, git.folder));
  if (!["cp", "mv", "rsync"].includes(invocation.program)) return [];
  const [source, target] = listNamedPaths(invocation);
  return source && target && BACKUP.test(source) && !BACKUP.test(getBaseName(target)) ? [target] : [];
}

/** Matches the same git subcommand in the same folder, when it targets a branch's earlier position. */
function findRevertingCommand(risky: Invocation, later: Invocation): Invocation | undefined {
  const [before, after] = [parseGitCommand(risky), parseGitCommand(later)];
  const same = after && after.program === before?.program && after.folder !== null && after.folder === before.folder;
  return same && EARLIER_STATE.test(after.text) ? after : undefined;
}

function areAllRestored({ invocation, targets }: Risk, restored: readonly (string | null)[]): boolean {
  const { folder } = parseGitCommand(invocation) ?? invocation;
  return targets
    .map((word) => resolveShellPath(word, folder))
    .every((path) => path !== null && restored.includes(path));
}

/** Returns the arguments of a git command in the same folder that names a hash. Git prints one when it drops a ref. */
function findWordsWithHash({ invocation }: Risk, later: Invocation, programs: readonly string[]): readonly string[] {
  const git = parseGitCommand(later);
  const fits = git && programs.includes(git.program) && git.folder === parseGitCommand(invocation)?.folder;
  return fits && parseGit(git).operands.some((word) => /^[0-9a-f]{7,64}$/.test(word)) ? git.args : [];
}

const UNDOES: Readonly<Record<RiskKind, (risk: Risk, later: Invocation) => boolean>> = {
  "forced-removal": (risk, later) => areAllRestored(risk, listRestoredPaths(later)),
  "discard-changes": (risk, later) => later.program !== "git" && areAllRestored(risk, listRestoredPaths(later)),
  "delete-branch": (risk, later) => {
    const words = findWordsWithHash(risk, later, ["branch", "checkout", "switch"]);
    return parseGitCommand(risk.invocation)?.program !== "push" && risk.targets.every((name) => words.includes(name));
  },
  "drop-stash": (risk, later) =>
    risk.invocation.args.includes("drop") && /^(apply|store)$/.test(findWordsWithHash(risk, later, ["stash"])[0] ?? ""),
  "prune-history": () => false,
  "hard-reset": ({ invocation }, later) => findRevertingCommand(invocation, later) !== undefined,
  "force-push": ({ invocation }, later) => {
    const push = findRevertingCommand(invocation, later);
    return push !== undefined && isForcePush(push);
  },
  "drop-table": ({ invocation }, { program, args }) => {
    const { flags } = parseShellArguments(args, "d dbname");
    const database = flags.get("d") ?? flags.get("dbname");
    return program === "pg_restore" && database !== undefined && invocation.args.includes(database);
  },
  "piped-download": () => false,
};

/** PostgreSQL and SQLite can roll back a `DROP` in a transaction; MySQL cannot. */
function isInAbandonedTransaction(invocation: Invocation): boolean {
  if (!/^(psql|sqlite3?|duckdb)$/.test(invocation.program)) return false;
  const toLetter = (statement: string) => {
    if (DESTRUCTIVE_SQL.test(statement)) return "d";
    if (/^(begin|start\s+transaction)\b/i.test(statement)) return "(";
    if (/^rollback(\s+(work|transaction))?$/i.test(statement)) return ")";
    return /^(commit|end)\b/i.test(statement) ? "c" : "";
  };
  return /^(?:\(d*\)|\(c)+$/.test(listSqlStatements(invocation).map(toLetter).join(""));
}

/** Finds the first command that undoes the risk. `succeeded` lists the later successful commands, in order. */
export function findRollback(risk: Risk, succeeded: readonly Invocation[]): Invocation | undefined {
  const { kind, invocation } = risk;
  if (kind === "drop-table" && isInAbandonedTransaction(invocation)) return invocation;
  if (invocation.elsewhere) return undefined;
  return succeeded.find((later) => !later.elsewhere && UNDOES[kind](risk, later));
}
