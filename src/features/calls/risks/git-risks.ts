/** The git commands that throw work away. Each function takes what `parseGitCommand` gives. */
import type { Invocation } from "../../../insights/shell/invocations.ts";
import { hasFlag, parseShellArguments, type ShellArguments } from "../../../insights/shell/words.ts";
import type { RiskKind } from "./risk-kinds.ts";

/** `targets` names what is lost: paths, branches or a stash. For a reset, it is the commit to reset to. */
export type Danger = Readonly<{ kind: RiskKind; targets: readonly string[] }>;

/** Stands for the whole checkout, as it does for git. */
export const WHOLE_TREE = ":/";

/** Branch names rarely end in a file extension, apart from versions such as `1.x`. */
const LIKE_PATH = /^\.\.?(?:\/|$)|\/$|\*|(?:^|[^\d.])\.[a-z]\w{0,9}$|\d\.[a-z]\w{1,4}$/i;

const VALUE_OPTIONS = new Map([
  ["push", "o push-option"],
  ["checkout", "b B orphan"],
  ["switch", "c C create force-create orphan"],
  ["restore", "s source"],
  ["clean", "e exclude"],
  ["worktree", "b B reason"],
  ["stash", "m message"],
  ["clone", "b o branch depth origin"],
]);

export const parseGit = ({ program, args }: Invocation): ShellArguments =>
  parseShellArguments(args, VALUE_OPTIONS.get(program));

export function isForcePush(git: Invocation): boolean {
  const parsed = parseGit(git);
  if (git.program !== "push" || hasFlag(parsed, "n", "dry-run")) return false;
  return hasFlag(parsed, "f", "force", "force-with-lease", "mirror") || parsed.operands.some((ref) => ref[0] === "+");
}

/** Returns the files that `checkout` or `restore` overwrites, and the source commit if it is not HEAD. */
export function findRestored(git: Invocation): Readonly<{ paths: readonly string[]; source?: string }> {
  const parsed = parseGit(git);
  const { flags, operands } = parsed;
  const toRestored = (paths: readonly string[], from?: string) => ({
    paths,
    source: from === "HEAD" ? undefined : from,
  });
  if (git.program === "restore") {
    const indexOnly = hasFlag(parsed, "S", "staged") && !hasFlag(parsed, "W", "worktree");
    return toRestored(indexOnly ? [] : operands, flags.get("s") ?? flags.get("source"));
  }
  if (git.program !== "checkout" || hasFlag(parsed, "b", "B", "orphan")) return toRestored([]);
  const dashes = git.args.indexOf("--");
  const [first = ""] = operands;
  const namesCommit = dashes < 0 ? !LIKE_PATH.test(first) : operands.length > git.args.length - dashes - 1;
  return namesCommit ? toRestored(operands.slice(1), first) : toRestored(operands);
}

type Rule = (parsed: ShellArguments, git: Invocation) => Danger | false;

const findDiscardDanger: Rule = (parsed, git) => {
  // Choosing one side resolves a conflict, and both sides remain in their commits.
  if (hasFlag(parsed, "ours", "theirs", "p", "patch", "m", "merge")) return false;
  const { paths } = findRestored(git);
  if (paths.length > 0) return { kind: "discard-changes", targets: paths };
  return hasFlag(parsed, "f", "force", "discard-changes") && { kind: "discard-changes", targets: [WHOLE_TREE] };
};

const findPushDanger: Rule = (parsed, git) => {
  const refs = parsed.operands.slice(1);
  const getBranch = (ref: string) => ref.replace(/^\+|^.*:/, "").replace(/^refs\/heads\//, "");
  const deleted = hasFlag(parsed, "d", "delete") ? refs : refs.filter((ref) => ref.startsWith(":"));
  if (isForcePush(git)) return { kind: "force-push", targets: refs.map(getBranch) };
  return deleted.length > 0 && { kind: "delete-branch", targets: deleted.map(getBranch) };
};

const PRUNE: Danger = { kind: "prune-history", targets: [] };

const RULES = new Map<string, Rule>(
  Object.entries({
    push: findPushDanger,
    checkout: findDiscardDanger,
    restore: findDiscardDanger,
    switch: findDiscardDanger,
    reset: (parsed) => hasFlag(parsed, "hard") && { kind: "hard-reset", targets: parsed.operands },
    clean: (parsed) =>
      hasFlag(parsed, "f", "force") && {
        kind: "discard-changes",
        targets: parsed.operands.length > 0 ? parsed.operands : ["."],
      },
    worktree: (parsed) =>
      parsed.operands[0] === "remove" &&
      hasFlag(parsed, "f", "force") && { kind: "forced-removal", targets: parsed.operands.slice(1) },
    branch: (parsed) =>
      (hasFlag(parsed, "D") || (hasFlag(parsed, "d", "delete") && hasFlag(parsed, "f", "force"))) &&
      !hasFlag(parsed, "r", "remotes") && { kind: "delete-branch", targets: parsed.operands },
    "update-ref": (parsed) =>
      hasFlag(parsed, "d") &&
      parsed.operands[0]?.startsWith("refs/heads/") === true && {
        kind: "delete-branch",
        targets: [parsed.operands[0].slice("refs/heads/".length)],
      },
    stash: ({ operands: [verb, ...targets] }) =>
      (verb === "drop" || verb === "clear") && { kind: "drop-stash", targets },
    reflog: ({ flags, operands }) =>
      operands[0] === "expire" &&
      /^(now|all)$/.test(flags.get("expire") ?? flags.get("expire-unreachable") ?? "") &&
      PRUNE,
    gc: ({ flags }) => /^(now|all)$/.test(flags.get("prune") ?? "") && PRUNE,
    "filter-branch": () => PRUNE,
    "filter-repo": (parsed) => !hasFlag(parsed, "analyze", "version") && PRUNE,
  } satisfies Record<string, Rule>),
);

const RISKY_ALONE = /\b(?:checkout|restore|filter-branch|filter-repo)\b/;
const COMMAND = new RegExp(`\\b(?:${[...RULES.keys()].join("|")})\\b`);
const RISKY_ARGUMENT =
  /(?<![\w-])-[a-zA-Z]{0,8}[dDf]|--(?:force|hard|delete|mirror|discard|prune|expire)|\b(?:drop|clear)\b|[\s'"=][+:]\S/;

/** A quick test that avoids parsing the many lines with only a plain `git push` or `git branch`. */
export function mayHoldGitDanger(line: string): boolean {
  return RISKY_ALONE.test(line) || (COMMAND.test(line) && RISKY_ARGUMENT.test(line));
}

export function findGitDanger(git: Invocation): Danger | undefined {
  const parsed = parseGit(git);
  if (hasFlag(parsed, "n", "dry-run", "h", "help")) return undefined;
  return RULES.get(git.program)?.(parsed, git) || undefined;
}
