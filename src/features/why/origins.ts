/** Asks git where a line, a file or a commit came from. */

import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { diffArrays } from "diff";
import { pluralize } from "../../model/amounts.ts";
import { describeError, UserError } from "../../model/user-error.ts";
import type { Repository } from "../../system/git.ts";
import type { Commit, GitChangedFile } from "../../system/git-output.ts";
import { stripWhitespace } from "./authorship.ts";

/** A file as one change left it. The methods run git, so they are called only for files that a session edited. */
export type OriginFile = GitChangedFile &
  Readonly<{
    /** `lacksPast` means that a partial clone lacks the previous version, so every line is shown as added. */
    wholeDiff(): Promise<Readonly<{ diff: string; lacksPast?: boolean }>>;
    /** Returns the time of the file's previous commit, and the names that it has had. */
    readPast(): Promise<Readonly<{ since: number; names: readonly string[] }>>;
  }>;

/** A commit, or the uncommitted changes if `commit` is null. `lines` narrows it to some lines of its only file. */
export type ChangeOrigin = Readonly<{
  commit: Commit | null;
  files: readonly OriginFile[];
  lines?: ReadonlySet<number>;
  /** The line is committed, but a partial clone cannot tell in which commit. */
  isCommitUnknown?: boolean;
}>;

const MAX_FILE_BYTES = 16e6;
const EARLIER_REVISIONS = 20;

const splitFileLines = (text: string) => (text === "" ? [] : text.replace(/\r?\n$/, "").split(/\r?\n/));

const markAdded = (lines: readonly string[]) => lines.map((line) => `+${line}`).join("\n");

function createOriginFile(repository: Repository, commit: Commit | null, file: GitChangedFile, before: string | null) {
  const readPast = async () => {
    const revisions = before ? await repository.listRevisions(before, file.oldPath, EARLIER_REVISIONS) : [];
    // After a rebase or a squash, the parent commit may have the later author date.
    const earlier = revisions.find((revision) => !commit || revision.commit.authoredAt < commit.authoredAt);
    const names = [file.path, file.oldPath, ...revisions.map(({ path }) => path)];
    return { since: earlier?.commit.authoredAt ?? 0, names };
  };
  return { ...file, readPast };
}

/** If `path` is given, only that file is included. */
export async function createCommitOrigin(repository: Repository, commit: Commit, path?: string): Promise<ChangeOrigin> {
  const all = await repository.listChangedFiles(commit);
  const changed = all.filter((file) => path === undefined || file.path === path);
  const files = changed.map((file) => ({
    ...createOriginFile(repository, commit, file, commit.parent),
    async wholeDiff() {
      const diff = await repository.readFullDiff(commit, file);
      if (diff !== undefined) return { diff };
      return { diff: markAdded(splitFileLines((await repository.readFile(commit, file.path)) ?? "")), lacksPast: true };
    },
  }));
  return { commit, files };
}

function readWorkingText(path: string): string | null {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) return null;
  if (stats.size > MAX_FILE_BYTES) throw new UserError(`${path} is over 16 MB. Ask about a commit instead.`);
  try {
    return readFileSync(path, "utf8");
  } catch (error) {
    throw new UserError(`Cannot read ${path}: ${describeError(error)}.`);
  }
}

/** For each line of `now`, its index in `before`, if it was there. */
function alignLines(before: readonly string[], now: readonly string[]): (number | undefined)[] {
  // Lines that only one side has cannot be paired, and leaving them out keeps a rewritten file quick.
  const listShared = (lines: readonly string[], other: readonly string[]) => {
    const known = new Set(other.map(stripWhitespace));
    return lines.map((line, index) => ({ text: stripWhitespace(line), index })).filter(({ text }) => known.has(text));
  };
  const [left, right] = [listShared(before, now), listShared(now, before)];
  const parts = diffArrays(left, right, { comparator: (a, b) => a.text === b.text, timeout: 5000 });
  if (!parts) throw new UserError("The file differs too much from its last commit to follow its lines.");
  const places = new Array<number | undefined>(now.length).fill(undefined);
  let next = 0;
  for (const { added, removed, value } of parts) {
    if (!added && !removed) for (const [i, { index }] of value.entries()) places[index] = left[next + i]?.index;
    if (!added) next += value.length;
  }
  return places;
}

async function listRevisionsWithMerges(repository: Repository, head: Commit, path: string, most: number) {
  const revisions = await repository.listRevisions(head.hash, path, most);
  for (const name of new Set(revisions.map((revision) => revision.path))) {
    for (const merge of await repository.listMerges(head.hash, name, most)) {
      if (revisions.some(({ commit }) => commit.hash === merge.commit.hash)) continue;
      const older = revisions.findIndex(({ commit }) => commit.committedAt <= merge.commit.committedAt);
      revisions.splice(older < 0 ? revisions.length : older, 0, merge);
    }
  }
  return revisions.slice(0, most);
}

/** Reads a working-tree file and compares it with its last commit. */
export async function readWorkingFile(repository: Repository, path: string) {
  const head = await repository.findCommit("HEAD");
  const text = readWorkingText(join(repository.top, path));
  const direct = head && (await repository.readFile(head, path));
  const staged = head && direct === null ? await repository.listStagedFiles(head) : [];
  const oldPath = staged.find((file) => file.path === path)?.oldPath ?? path;
  const committed = head && oldPath !== path ? await repository.readFile(head, oldPath) : direct;
  const [before, lines] = [splitFileLines(committed ?? ""), splitFileLines(text ?? "")];
  const places = alignLines(before, lines);
  const kept = new Set(places);
  const gone = before.filter((_, index) => !kept.has(index));
  const marked = lines.map((line, i) => (places[i] === undefined ? "+" : " ") + line);
  const wholeDiff = async () => ({ diff: [...gone.map((line) => `-${line}`), ...marked].join("\n") });
  const files = [{ ...createOriginFile(repository, null, { path, oldPath }, head?.hash ?? null), wholeDiff }];
  const changed = gone.length > 0 || kept.has(undefined) || (text === null) !== (committed === null);

  return {
    text,
    lines,

    /** Returns the uncommitted changes, then the file's newest commits. */
    async origins(most: number): Promise<ChangeOrigin[]> {
      const revisions = head ? await listRevisionsWithMerges(repository, head, oldPath, most) : [];
      const origins: ChangeOrigin[] = changed ? [{ commit: null, files }] : [];
      for (const revision of revisions)
        origins.push(await createCommitOrigin(repository, revision.commit, revision.path));
      return origins;
    },

    /** Returns the changes that added these lines, newest first. A range may run past the end of the file. */
    async findLineOrigins(first: number, last: number, most?: number): Promise<ChangeOrigin[]> {
      if (first < 1 || first > lines.length)
        throw new UserError(`There is no line ${first}: ${path} has ${pluralize(lines.length, "line")}.`);
      const wanted = places.slice(first - 1, last).map((place, i) => ({ now: first + i, atHead: (place ?? -1) + 1 }));
      const [fresh, old] = [wanted.filter(({ atHead }) => atHead === 0), wanted.filter(({ atHead }) => atHead > 0)];
      const toNumbers = (some: typeof wanted) => new Set(some.map(({ now }) => now));
      const origins: ChangeOrigin[] = fresh.length > 0 ? [{ commit: null, files, lines: toNumbers(fresh) }] : [];
      const [top, bottom] = [old[0], old.at(-1)];
      if (!head || !top || !bottom) return origins;
      const blames = await repository.blame(head, oldPath, top.atHead, bottom.atHead, most);
      for (const blame of blames?.sort((a, b) => b.commit.committedAt - a.commit.committedAt) ?? []) {
        const numbers = new Set(old.flatMap(({ atHead }) => blame.lines.get(atHead) ?? []));
        if (numbers.size > 0)
          origins.push({ ...(await createCommitOrigin(repository, blame.commit, blame.path)), lines: numbers });
      }
      if (blames) return origins;
      // The lines' text can still be looked for in the edits of any time.
      const file = { path, oldPath, wholeDiff: async () => ({ diff: markAdded(lines) }) };
      const readPast = async () => ({ since: Number.POSITIVE_INFINITY, names: [path, oldPath] });
      return [
        ...origins,
        { commit: null, files: [{ ...file, readPast }], lines: toNumbers(old), isCommitUnknown: true },
      ];
    },
  };
}
