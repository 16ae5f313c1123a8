import { structuredPatch } from "diff";
import type { FileChange } from "../../model/event.ts";
import { type Json, list, text } from "../../model/json.ts";
import { absolutePath } from "../../model/paths.ts";
import { MAX_ALIGNED_EDITS, patchedFile } from "../shared/changes.ts";

/** The recorded hunks may show leading tabs as spaces, so those of a file with tabs are made again from its text. */
function withTabs(details: Json): unknown[] | undefined {
  const [original, from, to] = [details.originalFile, details.oldString, details.newString].map(text);
  if (original === undefined || details.userModified === true) return undefined;
  const method = details.replaceAll === true ? "replaceAll" : "replace";
  const edited = from && to && original.includes(from) ? original[method](from, () => to) : text(details.content);
  if (edited === undefined || !/^\t/m.test(`${original}\n${edited}`)) return undefined;
  return structuredPatch("", "", original, edited, "", "", { context: 3, maxEditLength: MAX_ALIGNED_EDITS })?.hunks;
}

/** The changes that a row's `toolUseResult` records. */
export function readChanges(details: Json, cwd: string | undefined): FileChange[] | undefined {
  const path = text(details.filePath);
  // A file that was written again unchanged has no hunks, and still is not new.
  const isExact = list(details.structuredPatch).length > 0 ? details.type !== "create" : details.type === "update";
  return path && isExact
    ? [patchedFile(absolutePath(path, cwd), withTabs(details) ?? details.structuredPatch)]
    : undefined;
}
