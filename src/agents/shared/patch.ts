import type { FileChange } from "../../model/event.ts";
import { toAbsolutePath } from "../../model/paths.ts";
import { flagCrlf, parseHunkLines, splitContentLines } from "./changes.ts";

/** Lists each path that the changes touch, without duplicates. */
export function listChangedPaths(changes: readonly FileChange[]): string[] {
  return [...new Set(changes.flatMap(({ path, movedTo }) => (movedTo ? [path, movedTo] : path)))];
}

type PendingChange = { path: string; kind: FileChange["kind"]; movedTo?: string; lines: string[] };

function toFileChange({ path, kind, movedTo, lines }: PendingChange, folder: string | undefined): FileChange {
  const change = { path: toAbsolutePath(path, folder), kind, diff: lines.join("\n") };
  return movedTo ? { ...change, movedTo: toAbsolutePath(movedTo, folder) } : change;
}

const PATCH_HEADER = /^\*\*\* (Add File|Update File|Delete File|Move to): (.+)/;

/** Parses the changes in a `*** Begin Patch` text. Anything around the patch, such as a here-document, is ignored. */
export function parsePatch(patch: string, folder?: string): FileChange[] {
  const drafts: PendingChange[] = [];
  let draft: PendingChange | undefined;
  for (const line of splitContentLines(patch)) {
    if (!line.startsWith("*** ")) {
      // A blank context line often lacks its leading space.
      if (/^([-+ ]|@@|$)/.test(line)) draft?.lines.push(line || " ");
      continue;
    }
    const [, header, name] = PATCH_HEADER.exec(line) ?? [];
    if (line.startsWith("*** End Patch")) draft = undefined;
    if (!name) continue;
    if (header !== "Move to") {
      const kind = header === "Add File" ? "add" : header === "Delete File" ? "delete" : "update";
      draft = { path: name.trim(), kind, lines: [] };
      drafts.push(draft);
    } else if (draft) draft.movedTo = name.trim();
  }
  return drafts.map((each) => toFileChange(each, folder));
}

/** The hunks of one file's unified diff, without the headers before them. */
export function parseDiffHunks(diff: string): Pick<FileChange, "diff" | "unterminated" | "inexact"> {
  const start = diff.search(/^@@/m);
  const hunks = start < 0 ? "" : diff.slice(start);
  return { ...parseHunkLines(splitContentLines(hunks)), ...flagCrlf(hunks) };
}
