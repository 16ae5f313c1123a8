/** Pinning, naming, hiding, restoring and forgetting a session. */

import { getAgent } from "../agents/roots.ts";
import { pluralize } from "../model/amounts.ts";
import { toSpan } from "../model/line.ts";
import { shortenPath } from "../model/paths.ts";
import { collapseWhitespace, shorten } from "../model/safe-text.ts";
import type { Marks } from "../vault/marks.ts";
import type { SessionChange } from "./effects.ts";
import { updateListRequest } from "./list/listing.ts";
import type { ListRow } from "./protocol.ts";
import { closeReader } from "./reading/reader.ts";
import { type BrowserState, type Choice, openMenu, openPrompt, showMessage, startTask } from "./state.ts";
import { getKeyLabel } from "./widgets/bindings.ts";
import { toSingleLine } from "./widgets/editor.ts";
import { DIM } from "./widgets/theme.ts";

export function explainUnchangeable({ demo }: BrowserState, { session }: ListRow): string | null {
  if (demo) return "Not available in the demo, which stores nothing.";
  return session.remote ? `This session is on ${session.remote}. Run ah there for this.` : null;
}

/** The selection stays with the session, wherever the change takes it in the list. */
function requestChange(state: BrowserState, wanted: SessionChange): BrowserState {
  const selection = { ...state.selection, key: wanted.row.session.key };
  return startTask({ ...state, selection, dialog: null }, { type: "change", change: wanted });
}

const requestMarks = (state: BrowserState, row: ListRow, marks: Marks) =>
  requestChange(state, { type: "mark", row, marks });

export const togglePin = (state: BrowserState, row: ListRow) =>
  requestMarks(state, row, { pinned: !row.session.pinned });
export const toggleHidden = (state: BrowserState, row: ListRow) =>
  requestMarks(state, row, { hidden: !row.session.hidden });
export const requestRestore = (state: BrowserState, row: ListRow) =>
  showMessage(requestChange(state, { type: "restore", row }), "Restoring…");

export function undoHiding(state: BrowserState): BrowserState {
  const row = state.justHidden.at(-1);
  return row ? requestMarks(state, row, { hidden: false }) : state;
}

export function openRename(state: BrowserState, row: ListRow): BrowserState {
  const { title, named } = row.session;
  const name = named ? toSingleLine(title) : "";
  const explain = () => [toSpan("An empty name restores the original title. The agent's files do not change.", DIM)];
  const submit = (next: BrowserState, text: string) =>
    text === name ? { ...next, dialog: null } : requestMarks(next, row, { name: collapseWhitespace(text) });
  return openPrompt(state, { title: `Rename ${title}`, placeholder: "a name", explain, submit }, name);
}

function describeWhatRemains({ session, forks }: ListRow, home: string): string[] {
  const { name } = getAgent(session);
  const own = session.kept
    ? [`${name} no longer has it, so this cannot be undone.`]
    : [`${name}'s own record remains:`, shortenPath(session.path, home)];
  const verb = forks === 1 ? "remains" : "remain";
  return [...own, ...(forks > 0 ? [`${pluralize(forks, "fork")} ${verb}, with the turns inherited from it.`] : [])];
}

export function openForget(state: BrowserState, row: ListRow): BrowserState {
  const choices: Choice[] = [
    { label: "Keep it", run: (next) => next },
    {
      label: "Forget it",
      note: row.session.kept ? "permanently" : "until ah forget --undo",
      run: (next) => showMessage(requestChange(next, { type: "forget", row }), "Forgetting it…"),
    },
  ];
  const intro = [
    "Its text and its subagents' are removed from ah's index and vault.",
    ...describeWhatRemains(row, state.context.host.home),
  ];
  return openMenu(state, { title: `Forget ${row.session.title}`, intro, choices });
}

function describeChange(state: BrowserState, made: SessionChange): string {
  const { session } = made.row;
  const title = `"${shorten(session.title, 40)}"`;
  if (made.type !== "mark") {
    if (made.type === "restore") return `Restored to ${getAgent(session).name}`;
    return session.kept ? `Forgot ${title}` : `Forgotten until: ah forget --undo ${session.id}`;
  }
  const { pinned, hidden, name } = made.marks;
  if (pinned !== undefined) return `${pinned ? "Pinned" : "Unpinned"} ${title}`;
  if (hidden !== undefined)
    return hidden ? `Hid ${title}. ${getKeyLabel(state, "actions.undo")} undoes it` : `${title} is no longer hidden`;
  return name ? "Renamed" : "Restored the original title";
}

/** The open session may have left the list, and then no listing updates its marks, so they are applied here. */
function applyMarks(state: BrowserState, row: ListRow, { name, ...flags }: Marks): BrowserState {
  const { reader } = state;
  const isOther = ({ session }: ListRow) => session.key !== row.session.key;
  const others = flags.hidden === undefined ? state.justHidden : state.justHidden.filter(isOther);
  const justHidden = flags.hidden ? [...others, row] : others;
  if (!reader || isOther(reader.row)) return { ...state, justHidden };
  const session = { ...reader.row.session, ...flags, ...(name ? { title: name, named: true } : {}) };
  return { ...state, justHidden, reader: { ...reader, row: { ...reader.row, session } } };
}

/** Keys that act on a row wait for a listing that has the change. */
export function receiveChange(state: BrowserState, made: SessionChange): BrowserState {
  const request = { revision: state.request.revision + 1, reach: made.row.session.key };
  const next = showMessage(updateListRequest(state, request), describeChange(state, made), "done");
  if (made.type === "mark") return applyMarks(next, made.row, made.marks);
  if (made.type === "restore") return next;
  const justHidden = next.justHidden.filter(({ session }) => session.key !== made.row.session.key);
  return { ...closeReader(next), justHidden };
}
