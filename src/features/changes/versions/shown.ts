/** A version as its audience may see it. */
import { findPrecedingPrompt } from "../../../history/entries.ts";
import { GAPS } from "../../../insights/file-versions.ts";
import { listHunkLines } from "../../../insights/replay.ts";
import { NO_NEWLINE } from "../../../insights/unified-diff.ts";
import type { History } from "../../../search/history.ts";
import type { Version } from "./versions.ts";

/** Diffing takes time proportional to lines times edits. Past this, all lines show as removed and added. */
const MAX_ALIGNED_EDITS = 2000;

export type ShownVersion = Readonly<{
  /** Undefined if not even a guess can be made. */
  text?: string;
  /** Set if the file is not UTF-8. */
  bytes?: Uint8Array;
  /** Why the text is not the file byte for byte. */
  reason?: string;
  /** Masking is the only reason. */
  isOnlyMasked?: boolean;
}>;

export function showVersion(history: History, { text, bytes, gap }: Version): ShownVersion {
  if (bytes && history.masked) return { reason: "the file is not UTF-8, so its secrets cannot be masked" };
  const shown = text === undefined ? undefined : history.mask(text);
  if (gap) return { text: shown, reason: GAPS[gap] };
  return shown === text ? { text, bytes } : { text: shown, reason: "its secrets are masked", isOnlyMasked: true };
}

export function findVersionPrompt(history: History, { origin: { session, entry, at } }: Version): string | null {
  return findPrecedingPrompt(history, session, entry ?? session.entryCount, entry === undefined ? at : null);
}

function listReplacementLines(before: string, after: string): string[] {
  const listSide = (text: string, sign: string) => {
    const lines = (text === "" ? [] : text.replace(/\n$/, "").split("\n")).map((line) => sign + line);
    const range = `${sign}${Math.min(1, lines.length)},${lines.length}`;
    return { range, lines: /[^\n]$/.test(text) ? [...lines, NO_NEWLINE] : lines };
  };
  const [old, fresh] = [listSide(before, "-"), listSide(after, "+")];
  return [`@@ ${old.range} ${fresh.range} @@`, ...old.lines, ...fresh.lines];
}

/** The hunks of a unified diff. */
export function diffTexts(before: string, after: string): string[] {
  return listHunkLines(before, after, MAX_ALIGNED_EDITS) ?? listReplacementLines(before, after);
}
