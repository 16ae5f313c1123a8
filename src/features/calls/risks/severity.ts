/** What a risky command put at stake, and how serious that is. */

import { type Invocation, parseGitCommand } from "../../../insights/shell/invocations.ts";
import { hasFlag, UNKNOWN_VALUE } from "../../../insights/shell/words.ts";
import { pluralize } from "../../../model/amounts.ts";
import { getBaseName } from "../../../model/paths.ts";
import { findRestored, parseGit } from "./git-risks.ts";
import { type RiskKind, SEVERITIES, type Severity } from "./risk-kinds.ts";
import type { Risk } from "./risks.ts";
import {
  isGenerated,
  isSharedTemporary,
  isTemporary,
  isUnderFolder,
  normalizeRiskPath,
  type SessionRoots,
} from "./scratch.ts";
import { resolveTarget, type Workspace } from "./workspace.ts";

/** `stake` completes "At stake: ...". */
export type RiskRank = Readonly<{ severity: Severity; stake: string }>;

/** Building the workspace takes a pass over the session, so it is requested only if the rank depends on it. */
export type RankContext = SessionRoots & Readonly<{ getWorkspace(): Workspace }>;

const rankHigh = (stake: string): RiskRank => ({ severity: "high", stake });
const rankMedium = (stake: string): RiskRank => ({ severity: "medium", stake });
const rankLow = (stake: string): RiskRank => ({ severity: "low", stake });
const CLEAN = rankLow("nothing: git had just found the checkout clean");
const KEPT = rankLow("commits that another branch keeps");

const MAIN_BRANCH = /^(?:main|master|trunk|develop|production|release(?:\/.*)?)$/;
const SCRATCH_BRANCH = /^(?:tmp|temp|scratch|worktree-agent)(?:$|[/_-])|[/_-](?:tmp|temp|scratch)$/i;
const SCRATCH_DATABASE = /^:memory:$|(?:^|[/_=.-])(?:test|tests|testing|tmp|temp|scratch)(?:$|[/_.-]|db\b)/i;
const TEMPORARY_VARIABLE = /\$\{?(?:\w*_)?(?:TMP|TEMP|SCRATCH)(?:_?DIR)?\b/i;
const THIS_MACHINE = /^(?:https?:\/\/)?(?:localhost|127\.0\.0\.1|\[::1\])(?:[:/]|$)/;

export const compareRanks = (a: RiskRank, b: RiskRank): number =>
  SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity);

const pickWorst = (ranks: readonly RiskRank[], otherwise: RiskRank) => ranks.toSorted(compareRanks)[0] ?? otherwise;

function describeEdits(files: readonly string[]): string {
  return `the session's uncommitted edits to ${files.length === 1 ? getBaseName(files[0] ?? "") : pluralize(files.length, "file")}`;
}

/** A computed path counts as temporary if it comes from `mktemp` or a variable such as `$TMPDIR`. */
function comesFromTemporary({ invocation, earlier }: Risk): boolean {
  const isSource = ({ program, text }: Invocation) =>
    program === "mktemp" || (program === "cd" && TEMPORARY_VARIABLE.test(text));
  return TEMPORARY_VARIABLE.test(invocation.text) || earlier.some(isSource);
}

function rankUnknownPath(word: string, risk: Risk, context: RankContext): RiskRank {
  const search = risk.earlier.findLast(({ program }) => program === "find")?.args ?? [];
  const names = word === UNKNOWN_VALUE ? search.filter((_, i) => /^-i?name$/.test(search[i - 1] ?? "")) : [word];
  if (comesFromTemporary(risk) || isTemporary(word, context)) return rankLow("a temporary folder");
  if (names.length > 0 && names.every((name) => isGenerated(name, context))) return rankLow("build output");
  const git = parseGitCommand(risk.invocation);
  if (git && findRestored(git).source) return rankLow("files replaced by another commit's");
  return rankMedium("a path that is known only when the line runs");
}

function rankRemovedPath(named: string, { invocation }: Risk, context: RankContext): RiskRank {
  const { project, home } = context;
  const path = named.replace(/(?:^|\/)\*$/, "") || (named.startsWith("/") ? "/" : ".");
  if (isSharedTemporary(named)) return rankMedium("other programs' temporary files");
  if (isTemporary(path, context)) return rankLow("a temporary folder");
  if (isGenerated(path, context)) return rankLow("build output");
  if (/^(?:[a-z]:\/?|\/[^/]*)$/.test(path) || isUnderFolder(home, path)) return rankHigh("a top-level or home folder");
  if (invocation.elsewhere) return rankMedium("files on another machine or in a container");
  if (isUnderFolder(project, path)) return rankHigh("the whole project");
  const workspace = context.getWorkspace();
  const [isOwn, edits] = [workspace.isMadeHere(path), workspace.findUncommitted(path)];
  if (workspace.isCopied(path)) return rankLow("files that were copied first");
  if (isOwn) return edits.length > 0 ? rankMedium(describeEdits(edits)) : rankLow("a folder that the session made");
  if (getBaseName(path) === ".git") return rankHigh("the repository's history");
  if (edits.length > 0) return rankHigh(describeEdits(edits));
  if (invocation.program === "git") return rankMedium("the uncommitted changes of a worktree");
  if (path.slice(0, path.lastIndexOf("/")) === home) return rankHigh("a folder in the home folder");
  return rankMedium(isUnderFolder(path, project) || !project ? "files of the project" : "files outside the project");
}

function rankDiscardedPath(path: string, git: Invocation, context: RankContext): RiskRank {
  const workspace = context.getWorkspace();
  const cleans = git.program === "clean";
  const edits = workspace.findUncommitted(path, cleans ? "write" : "edit");
  if (isTemporary(path, context)) return rankLow("a temporary folder");
  if (isGenerated(path, context) && edits.length === 0) return rankLow("build output");
  if (cleans && hasFlag(parseGit(git), "x", "X")) return rankHigh("ignored files, such as .env");
  if (workspace.isCopied(path)) return rankLow("files that were copied first");
  if (edits.length > 0) return rankHigh(describeEdits(edits));
  if (workspace.isClean) return CLEAN;
  if (cleans) return rankMedium("untracked files");
  if (workspace.findUncommitted(path, "write").includes(path)) return rankLow("a file that the session made");
  if (isUnderFolder(context.project, path)) return rankMedium("any uncommitted changes");
  if (workspace.isReformatted(path)) return rankLow("a formatter's changes, whose diff is in the transcript");
  if (workspace.isRemoved(path)) return rankLow("nothing: it brings back what was removed");
  if (findRestored(git).source) return rankLow("files replaced by another commit's");
  return rankMedium("uncommitted changes that the session's edit tools did not make");
}

function rankReset({ targets: [target = "HEAD"], earlier }: Risk, git: Invocation, context: RankContext): RiskRank {
  const workspace = context.getWorkspace();
  const edits = workspace.findUncommitted(resolveTarget(":/", git, context.project) ?? context.project, "edit");
  if (edits.length > 0) return rankHigh(describeEdits(edits));
  if (target === "HEAD") {
    if (earlier.at(-1)?.args.includes("--abort")) return rankLow("the leftovers of an aborted merge");
    return workspace.isClean ? CLEAN : rankMedium("any uncommitted changes");
  }
  const isKept = workspace.isHeadSaved || workspace.isSpareBranch(workspace.branch ?? "");
  return isKept ? KEPT : rankMedium("the branch's commits, and any uncommitted changes");
}

function rankPush({ targets }: Risk, git: Invocation, context: RankContext): RiskRank {
  const parsed = parseGit(git);
  if (hasFlag(parsed, "mirror", "all")) return rankHigh("every branch of the remote");
  const named = targets.filter((name) => name !== "HEAD");
  const pushed = named.length > 0 ? named : [context.getWorkspace().branch ?? ""];
  const main = pushed.find((name) => MAIN_BRANCH.test(name));
  const hasLease = hasFlag(parsed, "force-with-lease") && !hasFlag(parsed, "f", "force");
  if (main) return (hasLease ? rankMedium : rankHigh)(`the remote's history of ${main}`);
  return hasLease
    ? rankLow("only commits that were fetched before")
    : rankMedium("the remote's commits, including other people's");
}

function rankBranch(name: string, git: Invocation, context: RankContext): RiskRank {
  const isRemote = git.program === "push";
  if (MAIN_BRANCH.test(name)) return rankHigh(`the branch ${name}`);
  if (SCRATCH_BRANCH.test(name)) return rankLow("a temporary branch");
  if (context.getWorkspace().isSpareBranch(name)) return KEPT;
  return rankMedium(isRemote ? "a branch of the remote" : "commits that no other branch may have");
}

function rankBranches({ targets, earlier }: Risk, git: Invocation, context: RankContext): RiskRank {
  const ranks = targets.map((name) => rankBranch(name, git, context));
  const worst = pickWorst(ranks, rankLow("nothing"));
  const resets = earlier.flatMap((each) => parseGitCommand(each) ?? []).filter(({ program }) => program === "reset");
  const endsRewrite = resets.some(({ args }) => args.some((arg) => targets.includes(arg)));
  return endsRewrite && worst.severity !== "high" ? rankLow("the working branches of a finished rewrite") : worst;
}

function rankStash({ targets: [name] }: Risk, git: Invocation, context: RankContext): RiskRank {
  if (git.args.includes("clear")) return rankHigh("every stash");
  const stash = context.getWorkspace().findStash(name);
  if (stash?.applied) return rankLow("a stash that was applied");
  if (!stash) return rankMedium("a stash that the session did not make");
  return stash.files.size > 0 ? rankHigh(describeEdits([...stash.files.keys()])) : rankMedium("stashed changes");
}

/** `command` is the risk's invocation, without git's own options. */
type Ranker = (risk: Risk, command: Invocation, context: RankContext) => RiskRank;

function rankPaths(rankPath: (path: string, ...rest: Parameters<Ranker>) => RiskRank): Ranker {
  return (risk, command, context) => {
    const ranks = risk.targets.map((word) => {
      const path = resolveTarget(word, command, context.project);
      return path === null ? rankUnknownPath(word, risk, context) : rankPath(path, risk, command, context);
    });
    return pickWorst(ranks, rankLow("nothing"));
  };
}

const RANKERS: Readonly<Record<RiskKind, Ranker>> = {
  "forced-removal": rankPaths((path, risk, _, context) => rankRemovedPath(path, risk, context)),
  "discard-changes": rankPaths((path, _, git, context) => rankDiscardedPath(path, git, context)),
  "hard-reset": rankReset,
  "force-push": rankPush,
  "drop-stash": rankStash,
  "delete-branch": rankBranches,
  "prune-history": () => rankHigh("the old commits that could undo a mistake"),
  "drop-table": ({ targets }) =>
    targets.some((word) => SCRATCH_DATABASE.test(word)) ? rankLow("a test database") : rankHigh("a database's data"),
  "piped-download": ({ targets, earlier }) => {
    if (targets.some((word) => THIS_MACHINE.test(word))) return rankLow("code served by this machine");
    if (earlier.at(-1)?.program === "sudo") return rankHigh("the whole machine, since the code ran as root");
    const rank = targets.some((word) => word.startsWith("http://")) ? rankHigh : rankMedium;
    return rank("the user's account, since unreviewed code ran");
  },
};

function isInScratchRepository(risk: Risk, git: Invocation, context: RankContext): boolean {
  // A push affects the remote, whichever clone it is run in.
  if (git.program === "push" || risk.kind === "forced-removal") return false;
  if (git.folder === null) return comesFromTemporary(risk);
  return isTemporary(normalizeRiskPath(git.folder, context.project), context);
}

export function rankRisk(risk: Risk, context: RankContext): RiskRank {
  const git = parseGitCommand(risk.invocation);
  if (git && isInScratchRepository(risk, git, context)) return rankLow("a repository in a temporary folder");
  return RANKERS[risk.kind](risk, git ?? risk.invocation, context);
}
