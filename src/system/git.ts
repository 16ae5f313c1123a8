/**
 * Reads a git repository. Only committed and staged content is queried, because git would run the repository's filters
 * to read a working file.
 */

import type { Host } from "../config/host.ts";
import { groupBy } from "../model/group-by.ts";
import { sanitizeLine, shorten } from "../model/safe-text.ts";
import { UserError } from "../model/user-error.ts";
import { findProgram } from "./find-program.ts";
import {
  type Commit,
  type GitChangedFile,
  LOG_FORMAT,
  parseChangedFiles,
  parseRevisions,
  type Revision,
  unquoteName,
} from "./git-output.ts";
import { prepareLaunch } from "./run.ts";

const SETTINGS = [
  "core.fsmonitor=false",
  "log.showSignature=false",
  "log.showRoot=true",
  "diff.suppressBlankEmpty=false",
];
const ENVIRONMENT = {
  GIT_OPTIONAL_LOCKS: "0",
  GIT_NO_LAZY_FETCH: "1",
  // This does the same for versions of git that lack the variable above.
  GIT_ALLOW_PROTOCOL: "none",
  GIT_LITERAL_PATHSPECS: "1",
  LC_ALL: "C",
};
/** The caller's other variables could name another repository, a program or a trace file. */
const FOREIGN_VARIABLE = /^GIT_(?!CONFIG_(?:GLOBAL|SYSTEM|NOSYSTEM)$|CEILING_DIRECTORIES$|EXEC_PATH$)/i;
const PLAIN_DIFF = ["--no-ext-diff", "--no-textconv", "--no-color", "--submodule=short", "-M"];
const LOG = ["log", "-z", "--encoding=UTF-8", LOG_FORMAT, ...PLAIN_DIFF];
/** Detecting a file that was renamed and changed needs its contents, which a partial clone may lack. */
const EXACT_RENAMES = "-M100%";
const NOT_FETCHED = /promisor remote|lazy fetching disabled|transport '\w+' not allowed/;
const SPARE_COMMITS = 200;
const MAX_OUTPUT = 64e6;

async function runGit(host: Host, cwd: string, args: readonly string[]) {
  const foreign = Object.keys(host.env).filter((name) => FOREIGN_VARIABLE.test(name));
  const env = { ...Object.fromEntries(foreign.map((name) => [name, null])), ...ENVIRONMENT };
  const all = ["--no-pager", ...SETTINGS.flatMap((setting) => ["-c", setting]), ...args];
  const start = await prepareLaunch({ program: "git", args: all, cwd, env }, host);
  const result = await start({ stdin: "ignore", stripFinalNewline: false, maxBuffer: MAX_OUTPUT, timeout: 60_000 });
  if (result.timedOut) throw new UserError("git timed out after a minute.");
  if (result.isMaxBuffer) throw new UserError("git's output is over 64 MB. Ask about a smaller file or commit.");
  return { ok: result.exitCode === 0, output: String(result.stdout ?? ""), error: String(result.stderr ?? "") };
}

const toGitError = (error: string) => new UserError(`git failed: ${shorten(sanitizeLine(error), 400)}`);

const listDiffSides = ({ hash, parent }: Commit) => (parent ? [parent, hash] : ["--root", hash]);

type Blame = Revision & Readonly<{ lines: ReadonlyMap<number, number> }>;

export class Repository {
  /** The top of the checkout. */
  readonly top: string;
  /** Set if this is a partial clone that lacked an object needed for a query. */
  lacksObjects = false;
  readonly #host: Host;

  /** Returns the repository that contains a folder, or a message that says why there is none. */
  static async open(folder: string, host: Host): Promise<Repository | string> {
    if (!findProgram("git", host)) return "git was not found on PATH.";
    const { ok, output, error } = await runGit(host, folder, ["rev-parse", "--show-toplevel"]);
    if (ok) return new Repository(output.replace(/\n$/, ""), host);
    if (/not a git repository|in a work tree/.test(error)) return `${folder} is not in a git repository's checkout.`;
    throw toGitError(error);
  }

  private constructor(top: string, host: Host) {
    this.top = top;
    this.#host = host;
  }

  async #read(...args: string[]): Promise<string> {
    const { ok, output, error } = await runGit(this.#host, this.top, args);
    if (!ok) throw toGitError(error);
    return output;
  }

  /** Returns undefined if a partial clone lacks the objects needed. */
  async #readFetched(...args: string[]): Promise<string | undefined> {
    const { ok, output, error } = await runGit(this.#host, this.top, args);
    if (ok) return output;
    if (!NOT_FETCHED.test(error)) throw toGitError(error);
    const renames = args.indexOf("-M");
    if (renames >= 0) return this.#readFetched(...args.with(renames, EXACT_RENAMES));
    this.lacksObjects = true;
    return undefined;
  }

  /** The top folders of all its checkouts. */
  async listWorktrees(): Promise<string[]> {
    const list = await this.#read("worktree", "list", "--porcelain");
    return [this.top, ...Array.from(list.matchAll(/^worktree (.+)/gm), ([, path = ""]) => path)];
  }

  /** Returns null if the name does not refer to a commit. */
  async findCommit(name: string): Promise<Commit | null> {
    if (/^[-^]|\0/.test(name)) return null;
    const { ok, output } = await runGit(this.#host, this.top, ["rev-parse", "--verify", "--quiet", `${name}^{commit}`]);
    return ok ? (parseRevisions(await this.#read(...LOG, "-1", output.trim(), "--"))[0]?.commit ?? null) : null;
  }

  /** The newest commits up to `from` whose message has all the words. */
  async searchCommits(
    from: Commit,
    words: readonly string[],
    most: number,
    mask?: (text: string) => string,
  ): Promise<Commit[]> {
    const tests = ["--fixed-strings", "-i", "--all-match", ...words.map((word) => `--grep=${word}`)];
    const wanted = [`-${mask ? most + SPARE_COMMITS : most}`, ...tests, from.hash, "--"];
    const commits = parseRevisions(await this.#read(...LOG, ...wanted)).map(({ commit }) => commit);
    if (!mask || commits.length === 0) return commits;
    // Git also matches words inside a secret, so the masked messages are checked again.
    const messages = (await this.#read("log", "-z", "--encoding=UTF-8", "--format=%B", ...wanted)).split("\0");
    const hasAllWords = (message: string) => words.every((word) => message.includes(word.toLowerCase()));
    return commits.filter((_, i) => hasAllWords(mask(messages[i] ?? "").toLowerCase())).slice(0, most);
  }

  /** The newest commits up to `from` that changed a file, under any of its names. */
  async listRevisions(from: string, path: string, most: number): Promise<Revision[]> {
    const log = await this.#readFetched(...LOG, `-${most}`, "--follow", "--name-only", from, "--", path);
    return parseRevisions(log ?? "");
  }

  /** The newest merges in which a file differs from every parent. `--follow` skips these. */
  async listMerges(from: string, path: string, most: number): Promise<Revision[]> {
    const log = await this.#readFetched(...LOG, `-${most}`, "--merges", from, "--", path);
    return parseRevisions(log ?? "").map(({ commit }) => ({ commit, path }));
  }

  async listChangedFiles(commit: Commit): Promise<GitChangedFile[]> {
    const options = [...PLAIN_DIFF, "-r", "-z", "--no-commit-id", "--name-status"];
    return parseChangedFiles((await this.#readFetched("diff-tree", ...options, ...listDiffSides(commit), "--")) ?? "");
  }

  async listStagedFiles(head: Commit): Promise<GitChangedFile[]> {
    const options = [...PLAIN_DIFF, "--cached", "-z", "--name-status"];
    return parseChangedFiles((await this.#readFetched("diff-index", ...options, head.hash, "--")) ?? "");
  }

  /** The whole file as the body of a diff. Empty if it is binary, or was only renamed; undefined if a version is not fetched. */
  async readFullDiff(commit: Commit, { path, oldPath }: GitChangedFile): Promise<string | undefined> {
    const options = [...PLAIN_DIFF, "-r", "-w", `-U${MAX_OUTPUT}`];
    const patch = await this.#readFetched("diff-tree", ...options, ...listDiffSides(commit), "--", oldPath, path);
    return patch && (/\n@@ [^\n]*\n(.*)/s.exec(patch)?.[1] ?? "");
  }

  /** Null if the commit has no such file, or it is not fetched. */
  async readFile(commit: Commit, path: string): Promise<string | null> {
    const blob = /^\d+ blob (\w+)/.exec((await this.#readFetched("ls-tree", commit.hash, "--", path)) ?? "")?.[1];
    return (blob && (await this.#readFetched("cat-file", "blob", blob))) ?? null;
  }

  /**
   * The commits that added the lines from `first` to `last`, ignoring white space. `lines` maps each line's number in
   * `from` to its number in that commit. `most` keeps the commits with the most lines. Undefined if history is not
   * fetched.
   */
  async blame(from: Commit, path: string, first: number, last: number, most?: number): Promise<Blame[] | undefined> {
    const options = ["--line-porcelain", "--no-textconv", "--no-ignore-revs-file", "-w", `-L${first},${last}`];
    const answer = await this.#readFetched("blame", ...options, from.hash, "--", path);
    if (answer === undefined) return undefined;
    const records = answer.matchAll(/(?<=^|\n)([0-9a-f]{40,}) (\d+) (\d+).*?\nfilename ([^\n]+)/gs);
    const blames: Blame[] = [];
    const groups = [...groupBy(records, ([, hash, , , name]) => `${hash} ${name}`).values()];
    for (const group of groups.sort((a, b) => b.length - a.length).slice(0, most)) {
      const [, hash = "", , , name = path] = group[0] ?? [];
      const commit = await this.findCommit(hash);
      if (!commit) throw toGitError(`blame named no commit for ${path}`);
      const lines = new Map(group.map(([, , then, now]) => [Number(now), Number(then)]));
      // Blame quotes unusual names like C strings.
      blames.push({ commit, path: name.startsWith('"') ? unquoteName(name) : name, lines });
    }
    return blames;
  }
}
