/** Whether a call wrote certain lines of a file, or made a certain commit. */

import type { CallStep } from "../model/step.ts";
import { findAnnouncedCommits } from "./links.ts";
import { gitCommand, invocationsOf } from "./shell/invocations.ts";

/** A line says something by itself from this many letters and digits on. `}` and `else` do not. */
const TELLING = /(?:[\p{L}\p{N}][^\p{L}\p{N}]*){5}/u;

/** Formatters and checkouts change white space, line ends and byte order marks. */
export const bare = (line: string): string => line.replace(/\s+/g, "");

type DiffLine = Readonly<{ text: string; added: boolean; row: number }>;

/** What each hunk of a diff leaves in the file, and all that the diff takes out. */
function sidesOf(diff: string): { hunks: DiffLine[][]; removed: string[] } {
  const hunks: DiffLine[][] = [[]];
  const removed: string[] = [];
  for (const [row, line] of diff.split("\n").entries()) {
    const text = bare(line.slice(1));
    if (line.startsWith("@@")) hunks.push([]);
    else if (line.startsWith("-")) removed.push(text);
    else if (/^[+ ]/.test(line)) hunks.at(-1)?.push({ text, added: line.startsWith("+"), row });
  }
  return { hunks: hunks.filter((hunk) => hunk.length > 0), removed };
}

/** A file as a change left it. */
export class Version {
  readonly #lines: readonly DiffLine[];
  readonly #removed: ReadonlySet<string>;
  /** The index of each telling line, or null if the file has it twice. */
  readonly #anchors = new Map<string, number | null>();

  /** `wholeDiff` has all of the file's lines, in one hunk. */
  constructor(wholeDiff: string) {
    const { hunks, removed } = sidesOf(wholeDiff);
    this.#lines = hunks[0] ?? [];
    this.#removed = new Set(removed);
    for (const [index, { text }] of this.#lines.entries())
      if (TELLING.test(text)) this.#anchors.set(text, this.#anchors.has(text) ? null : index);
  }

  /** Whether the change brought in this line, and it is neither blank nor merely moved. */
  isNew(line: number): boolean {
    const { text = "", added = false } = this.#lines[line - 1] ?? {};
    return added && text !== "" && !(this.#removed.has(text) && this.#anchors.get(text) === line - 1);
  }

  /**
   * The numbers of the lines that an edit wrote, each with its row in the edit's diff. A line that is trivial or
   * repeated counts only in an unbroken run with one that is neither.
   */
  writtenBy(diff: string): Map<number, number> {
    const { hunks, removed } = sidesOf(diff);
    const written = new Map<number, number>();
    for (const hunk of hunks) {
      const whole = hunk.length === this.#lines.length && hunk.every(({ text }, i) => text === this.#lines[i]?.text);
      for (let at = 0, done = 0; at < hunk.length; at = Math.max(at + 1, done)) {
        const anchor = whole ? at : this.#anchors.get(hunk[at]?.text ?? "");
        if (anchor === undefined || anchor === null) continue;
        const shift = anchor - at;
        const agrees = (i: number) => i < hunk.length && hunk[i]?.text === this.#lines[i + shift]?.text;
        let start = at;
        while (start > done && agrees(start - 1)) start -= 1;
        for (done = start; agrees(done); done++) {
          const line = hunk[done];
          if (line?.added) written.set(done + shift + 1, line.row);
        }
      }
    }
    const [only, ...others] = hunks.flat();
    const [old, ...more] = removed;
    return written.size === 0 && only?.added && only.text && old && others.length + more.length === 0
      ? this.#replacedWithin(old, only)
      : written;
  }

  /** Some formats record only the part of a line that was replaced. Undoing that must give a line that went. */
  #replacedWithin(old: string, { text: part, row }: DiffLine): Map<number, number> {
    const fits = ({ text, added }: DiffLine) =>
      added && text.includes(part) && this.#removed.has(text.replace(part, () => old));
    return new Map(this.#lines.flatMap((line, index) => (fits(line) ? [[index + 1, row] as const] : [])));
  }
}

/** Git drops the fraction of a second. */
export const CLOCK_SLACK = 1000;

const COMMITTING = ["commit", "merge", "pull", "cherry-pick", "revert"];

export function mayCommit(line: string): boolean {
  if (!COMMITTING.some((word) => line.includes(word))) return false;
  return invocationsOf(line).some((invocation) => COMMITTING.includes(gitCommand(invocation)?.program ?? ""));
}

type CommitFacts = Readonly<{ hash: string; subject: string; authoredAt: number; committedAt: number }>;

/**
 * Git announced that very hash; or the call ran at the commit's time and gave its subject, which holds for a quiet
 * commit and for one that was rebased or amended later.
 */
export function madeCommit({ command = "", at, result }: CallStep, commit: CommitFacts): boolean {
  if (!result || !mayCommit(command)) return false;
  const announced = findAnnouncedCommits(result.text);
  if (announced.some((hash) => commit.hash.startsWith(hash))) return true;
  if (at === null || commit.subject === "" || (result.failed && announced.length === 0)) return false;
  const during = (time: number) => time >= at - CLOCK_SLACK && time <= (result.at ?? at) + CLOCK_SLACK;
  const named = command.includes(commit.subject) || result.text.includes(`] ${commit.subject}`);
  // For a merge without conflicts, git words the subject itself, and prints neither that nor the hash.
  const branch = /^Merge [a-z -]+ '([^']+)'/.exec(commit.subject)?.[1];
  const merged =
    branch !== undefined && /^Merge made by /m.test(result.text) && (command + result.text).includes(branch);
  return (named || merged) && [commit.authoredAt, commit.committedAt].some(during);
}
