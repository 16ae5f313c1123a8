/** Tracks the content of files that a session wrote in full, so that their later changes get exact diffs. */
import { applyPatch, structuredPatch } from "diff";
import type { FileChange } from "../model/event.ts";
import { formatHunks, isNumbered, NO_NEWLINE } from "./unified-diff.ts";

/** Applying a change takes time proportional to the file's size, and diffing takes that times the number of edits. */
const MAX_CHARACTERS = 200_000;
const MAX_ALIGNED_EDITS = 500;

function extractSide(lines: readonly string[], without: string): string {
  return lines.flatMap((line) => (line.startsWith(without) || line.startsWith("@@") ? [] : line.slice(1))).join("\n");
}

/** The text of a file that a change adds. */
export function readAddedText({ diff, unterminated }: FileChange): string {
  return diff === "" ? "" : extractSide(diff.split("\n"), "-") + (unterminated ? "" : "\n");
}

/** The replaced text must occur exactly once. It may begin or end inside a line. */
function applyUnnumberedHunk(content: string, hunk: string): string | undefined {
  const lines = hunk.split("\n").filter(Boolean);
  const [before, after] = [extractSide(lines, "+"), extractSide(lines, "-")];
  const at = content.indexOf(before);
  if (before === "" || at < 0 || content.includes(before, at + 1)) return undefined;
  // For a pure deletion, the record does not show whether the line feed was deleted too.
  return after === "" ? undefined : content.slice(0, at) + after + content.slice(at + before.length);
}

function applyUpdate(content: string, change: FileChange): string | undefined {
  if (change.diff === "") return change.movedTo ? content : undefined;
  if (!isNumbered(change.diff)) {
    const hunks = change.diff.split(/^@@.*$/m).filter((hunk) => hunk.trim() !== "");
    return hunks.reduce<string | undefined>((text, hunk) => text && applyUnnumberedHunk(text, hunk), content);
  }
  try {
    const result = applyPatch(content, formatHunks(change).join("\n"));
    return result === false ? undefined : result;
  } catch {
    return undefined;
  }
}

/** Like the replay for a diff, but a hunk with line numbers must fit at those lines. */
export function applyInPlace(content: string, change: FileChange): string | undefined {
  const lines = content.split(/\r?\n/);
  const fits = (hunk: string) => {
    const [heading = "", ...body] = hunk.split("\n");
    const start = Number(/^@@ -(\d+)/.exec(heading)?.[1]) - 1;
    return body.filter((line) => /^[- ]/.test(line)).every((line, i) => lines[start + i] === line.slice(1));
  };
  return isNumbered(change.diff) && !change.diff.split(/\n(?=@@)/).every(fits)
    ? undefined
    : applyUpdate(content, change);
}

/** The lines of the hunks between two texts, or undefined if they differ in more than `maxEditLength` lines. */
export function listHunkLines(before: string, after: string, maxEditLength: number): string[] | undefined {
  const patch = structuredPatch("", "", before, after, "", "", { context: 3, maxEditLength });
  const formatRange = (start: number, count: number) => `${count === 0 ? start - 1 : start},${count}`;
  return patch?.hunks.flatMap((hunk) => [
    `@@ -${formatRange(hunk.oldStart, hunk.oldLines)} +${formatRange(hunk.newStart, hunk.newLines)} @@`,
    ...hunk.lines,
  ]);
}

function computeDiff(before: string, after: string): Pick<FileChange, "diff" | "unterminated"> | undefined {
  const lines = listHunkLines(before, after, MAX_ALIGNED_EDITS);
  if (!lines) return undefined;
  const [old, fresh] = [before, after].map((text) => lines.includes(NO_NEWLINE) && /[^\n]$/.test(text));
  const unterminated = old && fresh ? "both" : old ? "before" : fresh ? "after" : undefined;
  return { diff: lines.filter((line) => line !== NO_NEWLINE).join("\n"), unterminated };
}

export class FileReplay {
  readonly #contents = new Map<string, string>();
  readonly #existing = new Set<string>();

  getContent(path: string): string | undefined {
    return this.#contents.get(path);
  }

  /** Records that a file exists, although no change has touched it yet. */
  noteExisting(path: string): void {
    this.#existing.add(path);
  }

  /** Call it in order. Returns the change with line numbers and the text that it overwrote, where known. */
  applyChange<Change extends FileChange>(change: Change): Change {
    const { path, kind, diff, movedTo = path } = change;
    const before = this.#contents.get(path);
    const existed = this.#existing.delete(path);
    this.#contents.delete(path);
    if (kind === "delete") return diff === "" && before ? { ...change, ...computeDiff(before, "") } : change;

    this.#existing.add(movedTo);
    const after =
      kind === "add" ? readAddedText(change) : before === undefined ? undefined : applyUpdate(before, change);
    if (after !== undefined && after.length <= MAX_CHARACTERS) this.#contents.set(movedTo, after);
    if (kind === "update" && isNumbered(diff)) return change;
    const hunks = before !== undefined && after !== undefined ? computeDiff(before, after) : undefined;
    if (hunks) return { ...change, kind: "update", ...hunks };
    return kind === "add" && existed ? { ...change, kind: "update" } : change;
  }
}
