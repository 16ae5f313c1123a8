/** Pinning, naming, hiding, restoring and forgetting a session. */
import { agentOf } from "../agents/roots.ts";
import { counted } from "../model/amounts.ts";
import { span } from "../model/line.ts";
import { shortPath } from "../model/paths.ts";
import { oneLine, shorten } from "../model/safe-text.ts";
import type { Marks } from "../vault/marks.ts";
import type { Change } from "./effects.ts";
import { withRequest } from "./list/listing.ts";
import type { Row } from "./protocol.ts";
import { closeReader } from "./reading/reader.ts";
import { begin, type Choice, type DialogOf, type State, say } from "./state.ts";
import { editorOf } from "./widgets/editor.ts";
import { DIM } from "./widgets/theme.ts";

export function whyUnchangeable({ demo }: State, { session }: Row): string | null {
  if (demo) return "Not available in the demo, which stores nothing.";
  return session.remote ? `This session is on ${session.remote}. Run ah there for this.` : null;
}

/** The selection stays with the session, wherever the change takes it in the list. */
function change(state: State, wanted: Change): State {
  const selection = { ...state.selection, key: wanted.row.session.key };
  return begin({ ...state, selection, dialog: null }, { type: "change", change: wanted });
}

const mark = (state: State, row: Row, marks: Marks) => change(state, { type: "mark", row, marks });

export const togglePin = (state: State, row: Row) => mark(state, row, { pinned: !row.session.pinned });
export const toggleHidden = (state: State, row: Row) => mark(state, row, { hidden: !row.session.hidden });
export const restore = (state: State, row: Row) => say(change(state, { type: "restore", row }), "Restoring…");

export function undoHiding(state: State): State {
  const row = state.justHidden.at(-1);
  return row ? mark(state, row, { hidden: false }) : state;
}

export function openRename(state: State, row: Row): State {
  const editor = editorOf(row.session.named ? row.session.title : "");
  const dialog: DialogOf<"prompt"> = {
    type: "prompt",
    title: `Rename ${row.session.title}`,
    placeholder: "a name",
    editor,
    explain: () => [span("An empty name restores the original title. The agent's files do not change.", DIM)],
    submit: (next, text) =>
      text === editor.text ? { ...next, dialog: null } : mark(next, row, { name: oneLine(text) }),
  };
  return { ...state, dialog };
}

function whatRemains({ session, forks }: Row, home: string): string[] {
  const { name } = agentOf(session);
  const own = session.kept
    ? [`${name} no longer has it, so this cannot be undone.`]
    : [`${name}'s own record remains:`, shortPath(session.path, home)];
  const verb = forks === 1 ? "remains" : "remain";
  return [...own, ...(forks > 0 ? [`${counted(forks, "fork")} ${verb}, with the turns inherited from it.`] : [])];
}

export function openForget(state: State, row: Row): State {
  const choices: Choice[] = [
    { label: "Keep it", note: "", run: (next) => next },
    {
      label: "Forget it",
      note: row.session.kept ? "permanently" : "until ah forget --undo",
      run: (next) => say(change(next, { type: "forget", row }), "Forgetting it…"),
    },
  ];
  const intro = [
    "Its text and its subagents' are removed from ah's index and vault.",
    ...whatRemains(row, state.context.host.home),
  ];
  return { ...state, dialog: { type: "menu", title: `Forget ${row.session.title}`, intro, choices, index: 0 } };
}

function report(made: Change): string {
  const { session } = made.row;
  const title = `"${shorten(session.title, 40)}"`;
  if (made.type !== "mark") {
    if (made.type === "restore") return `Restored to ${agentOf(session).name}`;
    return session.kept ? `Forgot ${title}` : `Forgotten until: ah forget --undo ${session.id}`;
  }
  const { pinned, hidden, name } = made.marks;
  if (pinned !== undefined) return `${pinned ? "Pinned" : "Unpinned"} ${title}`;
  if (hidden !== undefined) return hidden ? `Hid ${title}. ^X u undoes it` : `${title} is no longer hidden`;
  return name ? "Renamed" : "Restored the original title";
}

/** The open session may have left the list, and then no listing updates its marks, so they are applied here. */
function withMarks(state: State, row: Row, { name, ...flags }: Marks): State {
  const { reader } = state;
  const isOther = ({ session }: Row) => session.key !== row.session.key;
  const justHidden =
    flags.hidden === undefined
      ? state.justHidden
      : [...state.justHidden.filter(isOther), ...(flags.hidden ? [row] : [])];
  if (!reader || isOther(reader.row)) return { ...state, justHidden };
  const session = { ...reader.row.session, ...flags, ...(name ? { title: name, named: true } : {}) };
  return { ...state, justHidden, reader: { ...reader, row: { ...reader.row, session } } };
}

/** Keys that act on a row wait for a listing that has the change. */
export function receiveChange(state: State, made: Change): State {
  const next = say(
    withRequest(state, { revision: state.request.revision + 1, reach: made.row.session.key }),
    report(made),
    "done",
  );
  if (made.type === "mark") return withMarks(next, made.row, made.marks);
  if (made.type === "restore") return next;
  const justHidden = next.justHidden.filter(({ session }) => session.key !== made.row.session.key);
  return { ...closeReader(next), justHidden };
}
