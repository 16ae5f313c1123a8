/** Finds the reasons why a patch of a session's edits would not reproduce the session's final files. */
import { crc32 } from "node:zlib";
import type { FileChange } from "../model/event.ts";
import { groupBy } from "../model/group-by.ts";
import { readAddedText } from "./replay.ts";
import { formatHunks, isApplicable } from "./unified-diff.ts";

const REASONS = {
  unnumbered: "Not a whole patch: the record lacks the lines, or their numbers, of edits to",
  inexact: "Not a whole patch: the record leaves the indentation or line ends uncertain in",
  shell: "Not a whole patch: shell commands also changed",
  drifted: "Not a whole patch: between two edits, something else changed",
  removed: "Apply it with patch -p1, since git apply would leave behind",
} as const;

export type PatchGap = Readonly<{ reason: keyof typeof REASONS; path: string }>;

/** What the edits so far reveal of a file. `lines` is a sparse array. */
type KnownFile = Readonly<{ lines: (string | undefined)[]; checksum?: number }>;

/** A hunk further down than this is not followed, since the lines above it take memory. */
const MAX_LINES = 100_000;
const NAMED_FILES = 3;

/** Applies the change to `lines`, and returns whether its context matched what the earlier edits left. */
function followHunks(lines: KnownFile["lines"], change: FileChange): boolean {
  let agrees = true;
  let shift = 0;
  const patch = formatHunks(change).join("\n");
  for (const hunk of patch.split(/^(?=@@)/m)) {
    const [heading = "", ...body] = hunk.split("\n");
    const pick = (signs: RegExp) => body.filter((line) => signs.test(line)).map((line) => line.slice(1));
    const [before, after] = [pick(/^[- ]/), pick(/^[+ ]/)];
    const start = Math.max(0, Number(/^@@ -(\d+)/.exec(heading)?.[1]) - (before.length > 0 ? 1 : 0) + shift);
    if (!(start + after.length < MAX_LINES)) {
      lines.length = 0;
      break;
    }
    agrees &&= before.every((line, i) => (lines[start + i] ?? line) === line);
    if (!agrees) lines.length = 0;
    lines.length = Math.max(lines.length, start);
    lines.splice(start, before.length, ...after);
    shift += after.length - before.length;
  }
  return agrees;
}

function findDrift(change: FileChange, known: KnownFile | undefined): { drifted: boolean; next: KnownFile } {
  const lines = known?.lines ?? [];
  const { kind, checksums, inexact } = change;
  const isOtherText = checksums && known?.checksum !== undefined && checksums.before !== known.checksum;
  if (isOtherText || inexact) lines.length = 0;
  const agrees = inexact || followHunks(lines, change);
  const checksum = checksums?.after ?? (kind === "add" && !inexact ? crc32(readAddedText(change)) : undefined);
  return { drifted: isOtherText || !agrees, next: { lines, checksum } };
}

function isChangedByShell(path: string, byShell: ReadonlySet<string>): boolean {
  // A folder that was moved or removed takes its files with it.
  return (
    byShell.has(path) || Array.from(path.matchAll(/[/\\]/g)).some(({ index }) => byShell.has(path.slice(0, index)))
  );
}

/** `changes` are those of the patch, in order. `byShell` holds the paths that shell commands changed. */
export function findGaps(changes: readonly FileChange[], byShell: ReadonlySet<string>): PatchGap[] {
  const files = new Map<string, KnownFile>();
  return changes.flatMap((change): PatchGap[] => {
    const { path, kind, movedTo } = change;
    const known = files.get(path);
    files.delete(path);
    const applicable = isApplicable(change);
    const { drifted, next } = applicable ? findDrift(change, known) : { drifted: false, next: { lines: [] } };
    if (kind !== "delete") files.set(movedTo ?? path, next);
    if (!applicable) return [{ reason: "unnumbered", path }];
    if (isChangedByShell(path, byShell)) return [{ reason: "shell", path }];
    if (change.inexact) return [{ reason: "inexact", path }];
    if (drifted) return [{ reason: "drifted", path }];
    return known && (kind === "delete" || movedTo) ? [{ reason: "removed", path }] : [];
  });
}

/** One sentence for each reason, with its first files. */
export function describeGaps(gaps: readonly PatchGap[], getName: (path: string) => string): string[] {
  const byReason = groupBy(gaps, ({ reason }) => reason);
  return Array.from(byReason, ([reason, own]) => {
    const names = [...new Set(own.map(({ path }) => path))].map(getName);
    const others = names.length > NAMED_FILES ? ` and ${names.length - NAMED_FILES} more` : "";
    return `${REASONS[reason]} ${names.slice(0, NAMED_FILES).join(", ")}${others}`;
  });
}
