/** The hunks that Claude Code records for an edit. They show each leading tab as two spaces, which is undone here. */
import { applyPatch, structuredPatch } from "diff";
import { formatHunks } from "../../insights/unified-diff.ts";
import { attempt } from "../../model/attempt.ts";
import type { FileChange } from "../../model/event.ts";
import { asNumber, asRecords, asText, asTexts, type Json } from "../../model/json.ts";
import { toAbsolutePath } from "../../model/paths.ts";
import {
  computeChecksums,
  createAddChange,
  createPatchChange,
  createReplaceChange,
  MAX_ALIGNED_EDITS,
} from "../shared/changes.ts";

type Hunk = Readonly<{ oldStart: number; newStart: number; lines: readonly string[] }>;

const showTabs = (line: string) => line.replace(/^\t+/, (tabs) => "  ".repeat(tabs.length));

/** The file's text after the edit. */
function applyEdit(original: string, details: Json): string | undefined {
  const { oldString: from, newString: to, content } = details;
  if (typeof content === "string") return content;
  if (typeof from !== "string" || typeof to !== "string" || !original.includes(from)) return undefined;
  if (from === "") return to;
  // Deleting text also deletes its trailing line feed.
  const removed = to === "" && !from.endsWith("\n") && original.includes(`${from}\n`) ? `${from}\n` : from;
  return details.replaceAll === true ? original.replaceAll(removed, () => to) : original.replace(removed, () => to);
}

/** Gives the hunks the file's actual lines. Returns undefined if they do not turn the old text into the new. */
function restoreLines(hunks: readonly Hunk[], original: string, edited: string): Hunk[] | undefined {
  const [before, after] = [original.split("\n"), edited.split("\n")];
  let [old, fresh] = [0, 0];
  const skipTo = (end: number) => {
    while (old < end && old < before.length && before[old] === after[fresh]) [old, fresh] = [old + 1, fresh + 1];
    return old === end;
  };
  const restored: Hunk[] = [];
  for (const hunk of hunks) {
    if (!skipTo(Math.max(0, hunk.oldStart - 1))) return undefined;
    const lines: string[] = [];
    for (const line of hunk.lines) {
      const sign = line.charAt(0);
      const sides = [...(/[- ]/.test(sign) ? [before[old++]] : []), ...(/[+ ]/.test(sign) ? [after[fresh++]] : [])];
      const [real = line.slice(1)] = sides;
      if (sides.some((side) => side !== real) || showTabs(real) !== showTabs(line.slice(1))) return undefined;
      lines.push(sign + real);
    }
    restored.push({ ...hunk, lines });
  }
  const hasSameEnd = before.slice(old).join("\n") === after.slice(fresh).join("\n");
  return hasSameEnd ? restored : undefined;
}

function rebuildFromTexts(path: string, hunks: readonly Hunk[], original: string, edited: string): FileChange {
  // The recorded hunks miss a line whose only change is from tabs to spaces, or back.
  const exact =
    restoreLines(hunks, original, edited) ??
    structuredPatch("", "", original, edited, "", "", { context: 3, maxEditLength: MAX_ALIGNED_EDITS })?.hunks;
  const change = exact
    ? createPatchChange(path, exact)
    : createReplaceChange(path, [{ before: original, after: edited }]);
  return { ...change, checksums: computeChecksums(original, edited) };
}

/** Without the file's text, the indentation can only be inferred from the edit's own lines. */
function guessTabs(path: string, hunks: readonly Hunk[], details: Json): FileChange {
  const change = createPatchChange(path, hunks);
  if (!/^[-+ ] {2}/m.test(change.diff)) return change;
  const given = [details.oldString, details.newString, details.content].map((each) => asText(each) ?? "").join("\n\0");
  if (!/^\0?\t/m.test(given)) return /^ {2}/m.test(given) ? change : { ...change, inexact: true };
  const known = new Map(given.split(/\n\0?/).map((line) => [showTabs(line), line]));
  const guess = (line: string) => known.get(line) ?? line.replace(/^(?: {2})+/, (run) => "\t".repeat(run.length / 2));
  const diff = change.diff.replace(/(?<=^[-+ ]) {2}.*/gm, guess);
  return { ...change, diff, inexact: true };
}

function parseHunks(patch: unknown): Hunk[] {
  return asRecords(patch).map((hunk) => ({
    ...hunk,
    oldStart: asNumber(hunk.oldStart) ?? 0,
    newStart: asNumber(hunk.newStart) ?? 0,
    lines: asTexts(hunk.lines),
  }));
}

/** Repeats replacements on a file's text, and checks the result against the recorded hunks. Undefined if they do not fit. */
export function replayEdit(original: string, edits: readonly Json[], patch: unknown): string | undefined {
  const edited = edits.reduce<string | undefined>((text, edit) => {
    const from = asText(edit.oldString) ?? "";
    const isAmbiguous = edit.replaceAll !== true && text?.includes(from, text.indexOf(from) + from.length);
    return text === undefined || isAmbiguous ? undefined : applyEdit(text, edit);
  }, original);
  const hunks = parseHunks(patch);
  if (hunks.length === 0 || edited === undefined || restoreLines(hunks, original, edited)) return edited;
  // Only the hunks have the user's own changes and curled quotation marks, and they are exact if no line had a tab.
  if (/^\t/m.test(`${original}\n${edited}`)) return undefined;
  const patched = attempt(() => applyPatch(original, formatHunks(createPatchChange("", hunks)).join("\n")));
  return typeof patched === "string" && restoreLines(hunks, original, patched) ? patched : undefined;
}

/** The changes that a row's `toolUseResult` records. */
export function readChanges(details: Json, cwd: string | undefined): FileChange[] | undefined {
  const named = asText(details.filePath);
  if (!named) return undefined;
  const path = toAbsolutePath(named, cwd);
  const original = asText(details.originalFile);
  // An edit with an empty old string creates the file.
  if (details.oldString === "" && !original) return [createAddChange(path, asText(details.newString) ?? "")];
  const hunks = parseHunks(details.structuredPatch);
  // A file that was rewritten unchanged has no hunks, but is not new.
  if (details.type === "create" || (hunks.length === 0 && details.type !== "update")) return undefined;
  const edited = original ? applyEdit(original, details) : undefined;
  if (!original || edited === undefined) return [guessTabs(path, hunks, details)];
  // The user's own changes to a proposed edit may be in the hunks alone, as may quotation marks that Claude Code curled.
  const mayDiffer = details.userModified === true || /[‘’“”]/.test(asText(details.oldString) ?? "");
  const isOtherEdit = mayDiffer && !restoreLines(hunks, original, edited);
  return [isOtherEdit ? guessTabs(path, hunks, details) : rebuildFromTexts(path, hunks, original, edited)];
}
