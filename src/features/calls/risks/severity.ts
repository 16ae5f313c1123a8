/** What a risky command put at stake, and how serious that is. */

import { gitCommand, type Invocation } from "../../../insights/shell/invocations.ts";
import { hasFlag, UNKNOWN } from "../../../insights/shell/words.ts";
import { counted } from "../../../model/amounts.ts";
import { lastName } from "../../../model/paths.ts";
import { findRestored, parseGit } from "./git-risks.ts";
import { type RiskKind, SEVERITIES, type Severity } from "./risk-kinds.ts";
import type { Risk } from "./risks.ts";
import { isGenerated, isSharedTemporary, isTemporary, isWithin, normalizePath, type Roots } from "./scratch.ts";
import { resolveTarget, type Workspace } from "./workspace.ts";

/** `stake` completes "At stake: ...". */
export type Rank = Readonly<{ severity: Severity; stake: string }>;

/** Building the workspace takes a pass over the session, so it is requested only if the rank depends on it. */
export type Scene = Roots & Readonly<{ getWorkspace(): Workspace }>;

const high = (stake: string): Rank => ({ severity: "high", stake });
const medium = (stake: string): Rank => ({ severity: "medium", stake });
const low = (stake: string): Rank => ({ severity: "low", stake });

const MAIN_BRANCH = /^(?:main|master|trunk|develop|production|release(?:\/.*)?)$/;
const SCRATCH_BRANCH = /^(?:tmp|temp|scratch|worktree-agent)(?:$|[/_-])|[/_-](?:tmp|temp|scratch)$/i;
const SCRATCH_DATABASE = /^:memory:$|(?:^|[/_=.-])(?:test|tests|testing|tmp|temp|scratch)(?:$|[/_.-]|db\b)/i;
const TEMPORARY_VARIABLE = /\$\{?(?:\w*_)?(?:TMP|TEMP|SCRATCH)(?:_?DIR)?\b/i;
const THIS_MACHINE = /^(?:https?:\/\/)?(?:localhost|127\.0\.0\.1|\[::1\])(?:[:/]|$)/;

export const compareRanks = (a: Rank, b: Rank): number =>
  SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity);

const pickWorst = (ranks: readonly Rank[], otherwise: Rank) => ranks.toSorted(compareRanks)[0] ?? otherwise;

function describeEdits(files: readonly string[]): string {
  return `the session's uncommitted edits to ${files.length === 1 ? lastName(files[0] ?? "") : counted(files.length, "file")}`;
}

/** A computed path counts as temporary if it comes from `mktemp` or a variable such as `$TMPDIR`. */
function comesFromTemporary({ invocation, earlier }: Risk): boolean {
  const isSource = ({ program, text }: Invocation) =>
    program === "mktemp" || (program === "cd" && TEMPORARY_VARIABLE.test(text));
  return TEMPORARY_VARIABLE.test(invocation.text) || earlier.some(isSource);
}

function rankUnknownPath(word: string, risk: Risk, scene: Scene): Rank {
  const search = risk.earlier.findLast(({ program }) => program === "find")?.args ?? [];
  const names = word === UNKNOWN ? search.filter((_, i) => /^-i?name$/.test(search[i - 1] ?? "")) : [word];
  if (comesFromTemporary(risk) || isTemporary(word, scene)) return low("a temporary folder");
  if (names.length > 0 && names.every((name) => isGenerated(name, scene))) return low("build output");
  const git = gitCommand(risk.invocation);
  if (git && findRestored(git).source) return low("files replaced by another commit's");
  return medium("a path that is known only when the line runs");
}

function rankRemovedPath(named: string, { invocation }: Risk, scene: Scene): Rank {
  const { project, home } = scene;
  const path = named.replace(/(?:^|\/)\*$/, "") || (named.startsWith("/") ? "/" : ".");
  if (isSharedTemporary(named)) return medium("other programs' temporary files");
  if (isTemporary(path, scene)) return low("a temporary folder");
  if (isGenerated(path, scene)) return low("build output");
  if (/^(?:[a-z]:\/?|\/[^/]*)$/.test(path) || isWithin(home, path)) return high("a top-level or home folder");
  if (invocation.elsewhere) return medium("files on another machine or in a container");
  if (isWithin(project, path)) return high("the whole project");
  const workspace = scene.getWorkspace();
  const [isOwn, edits] = [workspace.isMadeHere(path), workspace.findUncommitted(path)];
  if (workspace.isCopied(path)) return low("files that were copied first");
  if (isOwn) return edits.length > 0 ? medium(describeEdits(edits)) : low("a folder that the session made");
  if (lastName(path) === ".git") return high("the repository's history");
  if (edits.length > 0) return high(describeEdits(edits));
  if (invocation.program === "git") return medium("the uncommitted changes of a worktree");
  if (path.slice(0, path.lastIndexOf("/")) === home) return high("a folder in the home folder");
  return medium(isWithin(path, project) || !project ? "files of the project" : "files outside the project");
}

function rankDiscardedPath(path: string, git: Invocation, scene: Scene): Rank {
  const workspace = scene.getWorkspace();
  const cleans = git.program === "clean";
  const edits = workspace.findUncommitted(path, cleans ? "write" : "edit");
  if (isTemporary(path, scene)) return low("a temporary folder");
  if (isGenerated(path, scene) && edits.length === 0) return low("build output");
  if (cleans && hasFlag(parseGit(git), "x", "X")) return high("ignored files, such as .env");
  if (workspace.isCopied(path)) return low("files that were copied first");
  if (edits.length > 0) return high(describeEdits(edits));
  if (workspace.isClean) return low("nothing: git had just found the checkout clean");
  if (cleans) return medium("untracked files");
  if (workspace.findUncommitted(path, "write").includes(path)) return low("a file that the session made");
  if (isWithin(scene.project, path)) return medium("any uncommitted changes");
  if (workspace.isReformatted(path)) return low("a formatter's changes, whose diff is in the transcript");
  if (workspace.isRemoved(path)) return low("nothing: it brings back what was removed");
  if (findRestored(git).source) return low("files replaced by another commit's");
  return medium("uncommitted changes that the session's edit tools did not make");
}

function rankReset({ targets: [target = "HEAD"], earlier }: Risk, git: Invocation, scene: Scene): Rank {
  const workspace = scene.getWorkspace();
  const edits = workspace.findUncommitted(resolveTarget(":/", git, scene.project) ?? scene.project, "edit");
  if (edits.length > 0) return high(describeEdits(edits));
  if (target === "HEAD") {
    if (earlier.at(-1)?.args.includes("--abort")) return low("the leftovers of an aborted merge");
    return workspace.isClean
      ? low("nothing: git had just found the checkout clean")
      : medium("any uncommitted changes");
  }
  const isKept = workspace.isHeadSaved || workspace.isSpareBranch(workspace.branch ?? "");
  return isKept
    ? low("commits that another branch keeps")
    : medium("the branch's commits, and any uncommitted changes");
}

function rankPush({ targets }: Risk, git: Invocation, scene: Scene): Rank {
  const parsed = parseGit(git);
  if (hasFlag(parsed, "mirror", "all")) return high("every branch of the remote");
  const named = targets.filter((name) => name !== "HEAD");
  const main = (named.length > 0 ? named : [scene.getWorkspace().branch ?? ""]).find((name) => MAIN_BRANCH.test(name));
  const hasLease = hasFlag(parsed, "force-with-lease") && !hasFlag(parsed, "f", "force");
  if (main) return (hasLease ? medium : high)(`the remote's history of ${main}`);
  return hasLease
    ? low("only commits that were fetched before")
    : medium("the remote's commits, including other people's");
}

function rankBranch(name: string, git: Invocation, scene: Scene): Rank {
  const isRemote = git.program === "push";
  if (MAIN_BRANCH.test(name)) return high(`the branch ${name}`);
  if (SCRATCH_BRANCH.test(name)) return low("a temporary branch");
  if (scene.getWorkspace().isSpareBranch(name)) return low("commits that another branch keeps");
  return medium(isRemote ? "a branch of the remote" : "commits that no other branch may have");
}

function rankBranches({ targets, earlier }: Risk, git: Invocation, scene: Scene): Rank {
  const ranks = targets.map((name) => rankBranch(name, git, scene));
  const worst = pickWorst(ranks, low("nothing"));
  const resets = earlier.flatMap((each) => gitCommand(each) ?? []).filter(({ program }) => program === "reset");
  const endsRewrite = resets.some(({ args }) => args.some((arg) => targets.includes(arg)));
  return endsRewrite && worst.severity !== "high" ? low("the working branches of a finished rewrite") : worst;
}

function rankStash({ targets: [name] }: Risk, git: Invocation, scene: Scene): Rank {
  if (git.args.includes("clear")) return high("every stash");
  const stash = scene.getWorkspace().findStash(name);
  if (stash?.applied) return low("a stash that was applied");
  if (!stash) return medium("a stash that the session did not make");
  return stash.files.size > 0 ? high(describeEdits([...stash.files.keys()])) : medium("stashed changes");
}

/** `command` is the risk's invocation, without git's own options. */
type Ranker = (risk: Risk, command: Invocation, scene: Scene) => Rank;

function rankPaths(rankPath: (path: string, ...rest: Parameters<Ranker>) => Rank): Ranker {
  return (risk, command, scene) => {
    const ranks = risk.targets.map((word) => {
      const path = resolveTarget(word, command, scene.project);
      return path === null ? rankUnknownPath(word, risk, scene) : rankPath(path, risk, command, scene);
    });
    return pickWorst(ranks, low("nothing"));
  };
}

const RANKERS: Readonly<Record<RiskKind, Ranker>> = {
  "forced-removal": rankPaths((path, risk, _, scene) => rankRemovedPath(path, risk, scene)),
  "discard-changes": rankPaths((path, _, git, scene) => rankDiscardedPath(path, git, scene)),
  "hard-reset": rankReset,
  "force-push": rankPush,
  "drop-stash": rankStash,
  "delete-branch": rankBranches,
  "prune-history": () => high("the old commits that could undo a mistake"),
  "drop-table": ({ targets }) =>
    targets.some((word) => SCRATCH_DATABASE.test(word)) ? low("a test database") : high("a database's data"),
  "piped-download": ({ targets, earlier }) => {
    if (targets.some((word) => THIS_MACHINE.test(word))) return low("code served by this machine");
    if (earlier.at(-1)?.program === "sudo") return high("the whole machine, since the code ran as root");
    return (targets.some((word) => word.startsWith("http://")) ? high : medium)(
      "the user's account, since unreviewed code ran",
    );
  },
};

function isInScratchRepository(risk: Risk, git: Invocation, scene: Scene): boolean {
  // A push affects the remote, whichever clone it is run in.
  if (git.program === "push" || risk.kind === "forced-removal") return false;
  if (git.folder === null) return comesFromTemporary(risk);
  return isTemporary(normalizePath(git.folder, scene.project), scene);
}

export function rankRisk(risk: Risk, scene: Scene): Rank {
  const git = gitCommand(risk.invocation);
  if (git && isInScratchRepository(risk, git, scene)) return low("a repository in a temporary folder");
  return RANKERS[risk.kind](risk, git ?? risk.invocation, scene);
}
