/** Tracks a checkout's state from a session's calls: what is uncommitted, stashed or created by the session. */

import { type Invocation, parseGitCommand } from "../../../insights/shell/invocations.ts";
import { hasFlag, parseShellArguments, resolveShellPath, type ShellArguments } from "../../../insights/shell/words.ts";
import { getBaseName } from "../../../model/paths.ts";
import { findGitDanger, parseGit, WHOLE_TREE } from "./git-risks.ts";
import { isTemporary, isUnderFolder, normalizeRiskPath, type SessionRoots } from "./scratch.ts";

/** A file that is written without being read first is probably new, and so untracked. Any other change is an edit. */
type Change = "edit" | "write";
type Stash = { files: ReadonlyMap<string, Change>; applied: boolean };
/** How a command line ended. Decompressing its output is slow, so it is read only when needed. */
export type CommandEnding = Readonly<{ failed: boolean; readOutput(): string }>;

const FORMATTERS = ["fmt", "format", "lint", "prettier", "biome", "black", "ruff", "rubocop"];
const FORMATTER = new RegExp(`(?:^|[:_-]|go|rust|es)(?:${FORMATTERS.join("|")})(?:$|[:_-])`);

/** A line that contains none of these changes nothing that is tracked here. */
export const WORKSPACE_HINTS: readonly string[] = ["git", "mkdir", "cp ", "rsync", "rm ", ...FORMATTERS];

/** The path that a word of the command names, in the form that `normalizeRiskPath` gives. Null if it cannot be known. */
export function resolveTarget(word: string, { folder }: Invocation, project: string): string | null {
  const isWhole = word === WHOLE_TREE && folder !== null && isUnderFolder(normalizeRiskPath(folder, project), project);
  const path = isWhole ? project : resolveShellPath(word === WHOLE_TREE ? "." : word, folder);
  return path === null ? null : normalizeRiskPath(path, project);
}

export class Workspace {
  /** The current branch, if a command has named it. */
  branch: string | undefined;
  /** Git's last status found nothing to commit, and nothing has run since. */
  isClean = false;
  /** A branch was created at the current commit, so that commit cannot be lost. */
  isHeadSaved = false;
  readonly #roots: SessionRoots;
  readonly #project: string;
  #uncommitted = new Map<string, Change>();
  readonly #stashes: Stash[] = [];
  /** Every file that a tool has named, with the folders above it. */
  readonly #seen = new Set<string>();
  readonly #made = new Set<string>();
  readonly #copied = new Set<string>();
  #hasFormatted = false;
  /** The files whose changes `git diff` printed after a formatter had run. */
  readonly #reformatted = new Set<string>();
  readonly #removed = new Set<string>();
  /** The branches whose commits are all on another branch too. */
  readonly #spareBranches = new Set<string>();
  /** The branches made to keep the current commit. Once history is rewritten, only they have it. */
  readonly #backups = new Set<string>();

  constructor(roots: SessionRoots) {
    this.#roots = roots;
    this.#project = roots.project;
  }

  findUncommitted(folder: string, change?: Change): string[] {
    return [...this.#uncommitted].flatMap(([path, kind]) =>
      isUnderFolder(path, folder) && (change ?? kind) === kind ? path : [],
    );
  }

  isMadeHere = (path: string): boolean => [...this.#made].some((folder) => isUnderFolder(path, folder));
  isCopied = (path: string): boolean => this.#copied.has(path);
  isRemoved = (path: string): boolean => [...this.#removed].some((folder) => isUnderFolder(path, folder));
  isReformatted = (path: string): boolean => [...this.#reformatted].some((file) => isUnderFolder(file, path));
  isSpareBranch = (name: string): boolean => this.#spareBranches.has(name) || this.#backups.has(name);

  /** `name` is as in `stash@{1}`. Undefined if the session did not make that stash. */
  findStash(name = "0"): Stash | undefined {
    return this.#stashes.at(-1 - Number(/\d+/.exec(name)?.[0] ?? Number.POSITIVE_INFINITY));
  }

  noteFile(recorded: string, change: Change | undefined): void {
    const path = normalizeRiskPath(recorded, this.#project);
    const existed = this.#seen.has(path);
    for (let end = path.length; end > 0; end = path.lastIndexOf("/", end - 1)) this.#seen.add(path.slice(0, end));
    if (!change || isTemporary(path, this.#roots)) return;
    this.isClean = false;
    this.#copied.clear();
    if (!this.#uncommitted.has(path)) this.#uncommitted.set(path, existed ? "edit" : change);
  }

  noteCommand(invocation: Invocation, ending: CommandEnding): void {
    if (invocation.elsewhere) return;
    const git = parseGitCommand(invocation);
    if (git) this.#noteGit(git, ending);
    else this.#noteFileCommand(invocation);
  }

  #resolve(words: readonly string[], invocation: Invocation): string[] {
    return words.flatMap((word) => resolveTarget(word, invocation, this.#project) ?? []);
  }

  #forget(paths: readonly string[]): void {
    for (const path of paths) for (const file of this.findUncommitted(path)) this.#uncommitted.delete(file);
  }

  #noteFileCommand(invocation: Invocation): void {
    const { program, args } = invocation;
    const parsed = parseShellArguments(args, program === "mkdir" ? "m" : "");
    const paths = this.#resolve(parsed.operands, invocation);
    if (program === "rm") {
      this.#forget(paths);
      for (const path of paths) this.#removed.add(path);
    } else if (program === "mkdir") {
      // With -p, the folder may have been there already.
      const isNew = (path: string) =>
        !this.#seen.has(path) && path !== this.#project && isUnderFolder(path, this.#project);
      for (const path of paths) if (!hasFlag(parsed, "p", "parents") || isNew(path)) this.#made.add(path);
    } else if (program === "cp" || program === "rsync")
      for (const path of this.#resolve(parsed.operands.slice(0, -1), invocation)) this.#copied.add(path);
    else if (!/^(?:echo|grep|rg|cat|ls)$/.test(program))
      this.#hasFormatted ||= [program, ...parsed.operands.slice(0, 2)].some((word) => FORMATTER.test(word));
  }

  #noteGit(git: Invocation, ending: CommandEnding): void {
    const parsed = parseGit(git);
    const { program } = git;
    const [first = "", second] = parsed.operands;
    const made = program === "clone" ? (second ?? getBaseName(first).replace(/\.git$/, "")) : first === "add" && second;
    if (made && (program === "clone" || program === "worktree"))
      for (const path of this.#resolve([made], git)) this.#made.add(path);
    if (git.folder === null || isTemporary(normalizeRiskPath(git.folder, this.#project), this.#roots)) return;
    if (program === "rebase" || program === "reset" || hasFlag(parsed, "amend")) this.#backups.clear();
    const danger = findGitDanger(git);
    if (danger?.kind === "hard-reset") this.#keepOnly("write");
    else if (program === "clean" && danger) this.#keepOnly("edit");
    else if (danger?.kind === "discard-changes") this.#forget(this.#resolve(danger.targets, git));
    if (program === "stash") this.#noteStash(parsed, git, ending);
    else if (program === "commit") this.#noteCommit(ending);
    else if (program === "diff" && this.#hasFormatted)
      for (const [, name] of ending.readOutput().matchAll(/^diff --git a\/(\S+) /gm))
        this.#reformatted.add(`${this.#project}/${name}`);
    else if (program === "status" && /^nothing to commit, working (tree|directory) clean/m.test(ending.readOutput())) {
      this.#uncommitted.clear();
      this.isClean = true;
    } else this.#noteBranches(program, parsed);
  }

  #keepOnly(change: Change): void {
    this.#uncommitted = new Map([...this.#uncommitted].filter(([, kind]) => kind === change));
  }

  #noteCommit({ failed, readOutput }: CommandEnding): void {
    const announced = /^\[(\S+) (?:\(root-commit\) )?[0-9a-f]{4,64}\] /m.exec(readOutput())?.[1];
    if (failed && !announced) return;
    this.branch = announced ?? this.branch;
    for (const branches of [this.#spareBranches, this.#backups]) branches.delete(this.branch ?? "");
    this.isHeadSaved = false;
    this.#hasFormatted = false;
    for (const known of [this.#uncommitted, this.#made, this.#removed, this.#copied, this.#reformatted]) known.clear();
  }

  #noteStash({ operands }: ShellArguments, git: Invocation, { failed, readOutput }: CommandEnding): void {
    const [verb = "push", ...rest] = git.args[0]?.startsWith("-") ? ["push", ...operands] : operands;
    if (verb === "push" || verb === "save") {
      const named = verb === "push" && rest.length > 0 ? this.#resolve(rest, git) : [this.#project];
      const files = new Map(
        named.flatMap((path) => this.findUncommitted(path, "edit")).map((path) => [path, "edit" as const]),
      );
      this.#stashes.push({ files, applied: false });
      for (const path of files.keys()) this.#uncommitted.delete(path);
    } else if (verb === "clear") this.#stashes.length = 0;
    const stash = this.findStash(rest[0]);
    if (!stash || !["apply", "pop", "drop"].includes(verb)) return;
    // Git keeps a stash that it could not apply, or that it applied with conflicts.
    const output = verb === "drop" ? "" : readOutput();
    const hasConflict = /^CONFLICT /m.test(output);
    if (verb !== "drop" && !hasConflict && (failed || /would be overwritten/.test(output))) return;
    stash.applied = true;
    if (verb !== "drop") for (const [path, change] of stash.files) this.#uncommitted.set(path, change);
    if (verb !== "apply" && !hasConflict) this.#stashes.splice(this.#stashes.indexOf(stash), 1);
  }

  #noteBranches(program: string, parsed: ShellArguments): void {
    const { flags, operands } = parsed;
    const [first, second] = operands;
    const switches = program === "checkout" || program === "switch";
    const created = ["b", "B", "c", "C", "create"].map((flag) => flags.get(flag)).find(Boolean);
    if (created && (switches || program === "worktree")) this.#spareBranches.add(created);
    if (switches && (created || operands.length === 1)) {
      this.branch = created ?? first;
      this.isHeadSaved = false;
    } else if (program === "branch" && first && [...flags.keys()].every((flag) => /^(f|force|q)$/.test(flag))) {
      this.#backups.add(first);
      if (second) this.#spareBranches.add(second);
      this.isHeadSaved ||= [undefined, "HEAD", this.branch].includes(second);
    } else if (first && ((program === "merge" && !hasFlag(parsed, "abort")) || program === "reset"))
      this.#spareBranches.add(first);
  }
}
