/** Pinning, naming, tagging, hiding, restoring and forgetting sessions, and undoing what can be undone. */
import { getAgent } from "../agents/roots.ts";
import { toSpan } from "../model/line.ts";
import { collapseWhitespace } from "../model/safe-text.ts";
import { formatTags } from "../model/tags.ts";
import { applyMarksChange, type MarksChange, type MarksChanges } from "../vault/marks.ts";
import { type Batch, getOnlyRow, nameBatch, reportBatch, toBatch } from "./batch.ts";
import type { SessionChange } from "./effects.ts";
import { uncheckRows } from "./list/checked.ts";
import { updateListRequest } from "./list/listing.ts";
import type { ListRow } from "./protocol.ts";
import { closeReader } from "./reading/reader.ts";
import { type BrowserState, getCurrentRow, openPrompt, showMessage, startTask } from "./state.ts";
import { getKeyLabel } from "./widgets/bindings.ts";
import { toSingleLine } from "./widgets/editor.ts";
import { DIM } from "./widgets/theme.ts";

export function explainUnchangeable({ demo }: BrowserState, { session }: ListRow): string | null {
  if (demo) return "Not available in the demo, which stores nothing.";
  return session.remote ? `This session is on ${session.remote}. Run ah there for this.` : null;
}

/** The selection stays with its session, wherever the change takes it in the list. An undo selects what it changes. */
export function requestChange(state: BrowserState, change: SessionChange): BrowserState {
  const followed = change.type === "undo" ? change.batch.rows[0] : getCurrentRow(state);
  const selection = { ...state.selection, key: followed?.session.key ?? null };
  return startTask({ ...state, selection, dialog: null }, { type: "change", change });
}

export const requestMarks = (state: BrowserState, batch: Batch, marks: MarksChange) =>
  requestChange(state, { type: "mark", batch, marks });

/** Sets a flag on all the sessions, or clears it if all have it. */
export const toggleFlag = (flag: "pinned" | "hidden") => (state: BrowserState, batch: Batch) =>
  requestMarks(state, batch, { [flag]: !batch.rows.every(({ session }) => session[flag]) });

export const requestRestore = (state: BrowserState, row: ListRow) =>
  showMessage(requestChange(state, { type: "restore", batch: toBatch([row]) }), "Restoring…");

export function undoChange(state: BrowserState): BrowserState {
  const last = state.undoStack.at(-1);
  return last ? requestChange(state, last) : state;
}

export function openRename(state: BrowserState, row: ListRow): BrowserState {
  const { title, named } = row.session;
  const name = named ? toSingleLine(title) : "";
  const explain = () => [toSpan("An empty name restores the original title. The agent's files do not change.", DIM)];
  const submit = (next: BrowserState, text: string) =>
    text === name ? { ...next, dialog: null } : requestMarks(next, toBatch([row]), { name: collapseWhitespace(text) });
  return openPrompt(state, { title: `Rename ${title}`, placeholder: "a name", explain, submit }, name);
}

/** Says what a change did, and names it for the undo action. */
export function describeMarks({ pinned, hidden, name, tag = [], untag = [] }: MarksChange, what = "") {
  if (pinned !== undefined)
    return pinned ? { noun: "pinning", done: `Pinned ${what}` } : { noun: "unpinning", done: `Unpinned ${what}` };
  if (hidden !== undefined)
    return hidden ? { noun: "hiding", done: `Hid ${what}` } : { noun: "unhiding", done: `Unhid ${what}` };
  if (name !== undefined) return { noun: "renaming", done: name ? "Renamed" : "Restored the original title" };
  if (tag.length === 0) return { noun: "untagging", done: `Removed ${formatTags(untag)} from ${what}` };
  const removed = untag.length > 0 ? ` and removed ${formatTags(untag)}` : "";
  return { noun: "tagging", done: `Tagged ${what} ${formatTags(tag)}${removed}` };
}

function describeChange(state: BrowserState, made: SessionChange): string {
  const what = nameBatch(made.batch);
  const session = getOnlyRow(made.batch)?.session;
  switch (made.type) {
    case "mark":
      return `${describeMarks(made.marks, what).done}. ${getKeyLabel(state, "actions.undo")} undoes it`;
    case "undo":
      return `Undid ${describeMarks(made.marks).noun} ${what}`;
    case "restore":
      return `Restored to ${session ? getAgent(session).name : "its agent"}`;
    case "forget":
      return session && !session.kept ? `Forgotten until: ah forget --undo ${session.id}` : `Forgot ${what}`;
  }
}

export function listMarksChanges(change: Extract<SessionChange, { marks: MarksChange }>): MarksChanges {
  const get = (key: string) => (change.type === "undo" ? (change.inverse.get(key) ?? {}) : change.marks);
  return new Map(change.batch.rows.map(({ session: { key } }) => [key, get(key)]));
}

/** The open session and the checked rows may not be listed, and then no listing updates their marks. */
function applyMarks(state: BrowserState, changes: MarksChanges): BrowserState {
  const update = (row: ListRow): ListRow => {
    const change = changes.get(row.session.key);
    if (!change) return row;
    const { name, pinned, hidden, tags } = applyMarksChange(row.session, change);
    return { ...row, session: { ...row.session, pinned, hidden, tags, ...(name ? { title: name, named: true } : {}) } };
  };
  const checked = new Map([...state.checked].map(([key, row]) => [key, update(row)]));
  return { ...state, checked, reader: state.reader && { ...state.reader, row: update(state.reader.row) } };
}

/** An undo must not give marks, such as an old name, back to a session that was forgotten. */
function dropForgotten(state: BrowserState, forgotten: readonly ListRow[]): BrowserState {
  const keys = new Set(forgotten.map(({ session }) => session.key));
  const undoStack = state.undoStack.flatMap((undo) => {
    const rows = undo.batch.rows.filter(({ session }) => !keys.has(session.key));
    return rows.length > 0 ? { ...undo, batch: toBatch(rows) } : [];
  });
  return { ...uncheckRows(keys.size > 0 ? closeReader(state) : state, forgotten), undoStack };
}

/** Keys that act on a row wait for a listing that has the change. */
export function receiveChange(state: BrowserState, made: SessionChange, inverse: MarksChanges): BrowserState {
  const { rows, skipped } = made.batch;
  const next: BrowserState = {
    ...updateListRequest(state, { revision: state.request.revision + 1, reach: state.selection.key }),
    message: reportBatch(made.batch, describeChange(state, made)),
    // Keys that were typed ahead assumed success.
    queuedKeys: skipped.length > 0 ? [] : state.queuedKeys,
  };
  if (made.type === "restore") return next;
  if (made.type === "forget") return dropForgotten(next, rows);
  const changed = applyMarks(next, listMarksChanges(made));
  if (made.type === "undo") return { ...changed, undoStack: state.undoStack.slice(0, -1) };
  const undo = { type: "undo", batch: toBatch(rows), marks: made.marks, inverse } as const;
  return { ...uncheckRows(changed, made.marks.hidden ? rows : []), undoStack: [...state.undoStack, undo] };
}
