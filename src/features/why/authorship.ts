/** Decides whether an edit wrote certain lines of a file. */

/** A line is significant if it has at least five letters or digits. `}` and `else` are not. */
const SIGNIFICANT_LINE = /(?:[\p{L}\p{N}][^\p{L}\p{N}]*){5}/u;

/** Formatters and checkouts change white space, line ends and byte order marks. */
export const stripWhitespace = (line: string): string => line.replace(/\s+/g, "");

/** Two authors do not write this many identical letters and digits by chance. Imports are not counted. */
const DISTINCTIVE_LETTERS = 40;
const IMPORT = /^(?:import|from.*import|use|using|#include|require)|^\w*"[\w./@-]+"$/;

/** How well the lines that an edit shares with a version show that it wrote them. */
export type EditMatch = Readonly<{
  /** The shared lines are too many, or too specific, to be a coincidence. */
  isDistinctive: boolean;
  /** They are at least half of what the edit added. */
  isMostOfEdit: boolean;
  /** They are at least half of what the change added. */
  isMostOfChange: boolean;
}>;

type DiffLine = Readonly<{ text: string; added: boolean; row: number }>;

/** Splits a diff into the lines that each hunk leaves in the file, and all the removed lines. */
function parseDiffSides(diff: string): { hunks: DiffLine[][]; removed: string[] } {
  const hunks: DiffLine[][] = [[]];
  const removed: string[] = [];
  for (const [row, line] of diff.split("\n").entries()) {
    const text = stripWhitespace(line.slice(1));
    if (line.startsWith("@@")) hunks.push([]);
    else if (line.startsWith("-")) removed.push(text);
    else if (/^[+ ]/.test(line)) hunks.at(-1)?.push({ text, added: line.startsWith("+"), row });
  }
  return { hunks: hunks.filter((hunk) => hunk.length > 0), removed };
}

/** A file as a change left it. */
export class FileVersion {
  readonly #lines: readonly DiffLine[];
  readonly #removed: ReadonlySet<string>;
  /** The index of each significant line, or null if the line is not unique in the file. */
  readonly #anchors = new Map<string, number | null>();
  #newCount: number | undefined;

  /** `wholeDiff` has all of the file's lines, in one hunk. */
  constructor(wholeDiff: string) {
    const { hunks, removed } = parseDiffSides(wholeDiff);
    this.#lines = hunks[0] ?? [];
    this.#removed = new Set(removed);
    for (const [index, { text }] of this.#lines.entries())
      if (SIGNIFICANT_LINE.test(text)) this.#anchors.set(text, this.#anchors.has(text) ? null : index);
  }

  /** Whether the change added this line, and it is neither blank nor merely moved. */
  isNew(line: number): boolean {
    const { text = "", added = false } = this.#lines[line - 1] ?? {};
    return added && text !== "" && !(this.#removed.has(text) && this.#anchors.get(text) === line - 1);
  }

  /**
   * The numbers of the lines that an edit wrote, each with its row in the edit's diff. A line that is trivial or
   * repeated counts only in an unbroken run with one that is neither.
   */
  findWrittenLines(diff: string): Map<number, number> {
    const { hunks, removed } = parseDiffSides(diff);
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
      ? this.#findPartialReplacement(old, only)
      : written;
  }

  /** `written` holds the numbers of the lines that the edit with this diff wrote. */
  weighMatch(diff: string, written: readonly number[]): EditMatch {
    const texts = written.map((line) => this.#lines[line - 1]?.text ?? "").filter(Boolean);
    const { hunks, removed } = parseDiffSides(diff);
    // A line that the edit only reindented does not count as added.
    const before = new Set(["", ...removed]);
    const isMostOfEdit =
      2 * texts.length >= hunks.flat().filter(({ added, text }) => added && !before.has(text)).length;
    const own = texts.filter((text) => !IMPORT.test(text));
    // A short line is also distinctive if it replaced the same line, or has the same neighbours.
    const numbers = new Set(written);
    const isNeighbour = ({ added, text }: DiffLine) => {
      const index = this.#anchors.get(text);
      return !added && typeof index === "number" && (numbers.has(index) || numbers.has(index + 2));
    };
    const isInPlace = isMostOfEdit && own.length > 0;
    const neighbours = isInPlace ? hunks.flat().filter(isNeighbour) : [];
    const replacesSame = isInPlace && removed.some((text) => SIGNIFICANT_LINE.test(text) && this.#removed.has(text));
    const letters = [...new Set([...own, ...neighbours.map(({ text }) => text)])]
      .join("")
      .replace(/[^\p{L}\p{N}]/gu, "");
    this.#newCount ??= this.#lines.filter((_, index) => this.isNew(index + 1)).length;
    return {
      isDistinctive: replacesSame || letters.length >= DISTINCTIVE_LETTERS,
      isMostOfEdit,
      isMostOfChange: 2 * written.filter((line) => this.isNew(line)).length >= this.#newCount,
    };
  }

  /** Some formats record only the replaced part of a line. Undoing the replacement must give a removed line. */
  #findPartialReplacement(old: string, { text: part, row }: DiffLine): Map<number, number> {
    const fits = ({ text, added }: DiffLine) =>
      added && text.includes(part) && this.#removed.has(text.replace(part, () => old));
    return new Map(this.#lines.flatMap((line, index) => (fits(line) ? [[index + 1, row] as const] : [])));
  }
}
