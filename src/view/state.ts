import type { Context } from "../config/context.ts";
import type { Line } from "../model/line.ts";
import { announcementLines } from "./announcement.ts";
import type { Effect, Message, Task } from "./effects.ts";
import { errorLines } from "./error-lines.ts";
import type { Input, Size } from "./input.ts";
import { type Layout, layoutOf } from "./layout.ts";
import {
  firstRequest,
  type Listing,
  type ListRequest,
  type Matches,
  type Page,
  type PageRequest,
  pickingRequest,
  type Row,
  type Status,
} from "./protocol.ts";
import type { Tab, TabContent, TabRequest } from "./tabs/content.ts";
import { type Editor, editorOf } from "./widgets/editor.ts";
import { indent } from "./widgets/theme.ts";

type Selection = Readonly<{
  index: number;
  /** The first row on screen. */
  top: number;
  /** The session to stay on, once the user has chosen one. Until then the top row is selected. */
  key: string | null;
  /** The search has completed once, so rows that arrive later do not move the selection. */
  resting?: boolean;
}>;

/** The cursor in a transcript: a line of a step, and the row of the pane that it is drawn on. `best` is the fullest match. */
export type Anchor = "end" | Readonly<{ step: number; line: number | "start" | "match" | "best"; row: number | null }>;

/** What the preview and the reader show. */
export type Transcript = Readonly<{
  /** The listed session and the query that are wanted. `shown` may lag behind. */
  subject: Readonly<{ key: string; query: string; exact: boolean }> | null;
  request: PageRequest | null;
  /** The request has not been answered yet. */
  pending: boolean;
  /** Where the cursor goes when the page arrives. `focus` lets the page decide. It is null when only reading ahead. */
  goal: Anchor | "focus" | null;
  /** Pages that touch are joined into one. */
  shown: Readonly<{ row: Row; page: Page }> | null;
  failure: string | null;
  anchor: Anchor;
  matches: Matches | null;
  /** Go to the first match from the cursor on, as soon as the matches are known. */
  seeking: boolean;
  /** The steps whose folding the user has inverted, by `stepKey`. */
  toggled: ReadonlySet<string>;
}>;

export type Reader = Readonly<{
  /** Kept here, since the session may drop out of the list while it is read. */
  row: Row;
  /** What `/` looks for, in place of the list's query. */
  find: string | null;
  /** How many subagents deep `o` has led. */
  depth: number;
  /** Null is the transcript. */
  tab: Tab | null;
  /** The tab whose item led to the transcript, for Esc to go back to. */
  cameFrom: Tab | null;
}>;

/** As an `Anchor`, but on the part with this id. */
export type TabCursor = "end" | Readonly<{ id: string; line: number | "start" | "match"; row: number }>;

/** The reader's other tabs, for the session with this `key`. */
export type Tabs = Readonly<{
  key: string | null;
  /** Null while the transcript is in front. */
  request: TabRequest | null;
  contents: Readonly<Partial<Record<Tab, TabContent>>>;
  cursors: Readonly<Partial<Record<Tab, TabCursor>>>;
  failure: string | null;
  find: string;
}>;

export const NO_TABS: Tabs = { key: null, request: null, contents: {}, cursors: {}, failure: null, find: "" };

export type Choice = Readonly<{ label: string; note: string; run(state: State): State }>;

export type Dialog =
  | Readonly<{ type: "actions"; row: Row | null; index: number }>
  | Readonly<{
      type: "menu";
      title: string;
      intro: string | readonly string[];
      choices: readonly Choice[];
      index: number;
    }>
  | Readonly<{
      type: "picker";
      title: string;
      choices: readonly Choice[];
      /** Those of them that contain the typed text or, if none does, something like it. */
      found: readonly Choice[];
      editor: Editor;
      index: number;
      top: number;
    }>
  | Readonly<{
      type: "prompt";
      title: string;
      placeholder: string;
      editor: Editor;
      /** Set where the text is a path: the folders that Tab last found. */
      folders?: readonly string[];
      explain?(state: State, text: string): Line;
      submit(state: State, text: string): State;
    }>
  | Readonly<{ type: "sheet"; title: string; content: "help" | "sources" | Readonly<{ text: string }>; top: number }>;

export type DialogOf<Type extends Dialog["type"]> = Extract<Dialog, { type: Type }>;

/** The browser was opened to choose a session for a command. `verb` says what Enter leads to. */
export type Picking = Readonly<{ verb: string; preview: boolean }>;

export type Surroundings = Readonly<{
  context: Context;
  demo: boolean;
  tmux: boolean;
  pager: boolean;
  picking?: Picking;
}>;

export type State = Surroundings &
  Readonly<{
    size: Size;
    now: number;
    editor: Editor;
    /** The latest that was made. `listing` may answer an earlier one. */
    request: ListRequest;
    listing: Listing | null;
    /** The listing has lagged behind the request for long enough to show an indicator. */
    lagging: boolean;
    status: Status | null;
    /** Why the history cannot be opened. */
    failure: string | null;
    selection: Selection;
    transcript: Transcript;
    reader: Reader | null;
    tabs: Tabs;
    dialog: Dialog | null;
    /** Shown until the next key. */
    message: Message | null;
    /** The sessions that were hidden in this run, to undo from the last. */
    justHidden: readonly Row[];
    preview: boolean;
    mouse: boolean;
    tools: "line" | "full" | "hidden";
    thinking: boolean;
    highlight: boolean;
    /** A task is under way, or the browser is closing. */
    busy: boolean;
    /** Keys typed ahead of what they act on, oldest first. */
    held: readonly Input[];
    /** The effects collected during one reduction, which are returned at its end. */
    effects: readonly Effect[];
  }>;

export const NO_TRANSCRIPT: Transcript = {
  subject: null,
  request: null,
  pending: false,
  goal: null,
  shown: null,
  failure: null,
  anchor: "end",
  matches: null,
  seeking: false,
  toggled: new Set(),
};

export function initialState(surroundings: Surroundings, query: string, size: Size, now: number): State {
  return {
    ...surroundings,
    size,
    now,
    editor: editorOf(query),
    request: surroundings.picking ? pickingRequest(query) : firstRequest(query),
    listing: null,
    lagging: false,
    status: null,
    failure: null,
    selection: { index: 0, top: 0, key: null },
    transcript: NO_TRANSCRIPT,
    reader: null,
    tabs: NO_TABS,
    dialog: null,
    message: null,
    justHidden: [],
    preview: surroundings.picking?.preview ?? true,
    mouse: true,
    tools: "line",
    thinking: false,
    highlight: false,
    busy: false,
    held: [],
    effects: [],
  };
}

export function emit(state: State, effect: Effect): State {
  return { ...state, effects: [...state.effects, effect] };
}

export function begin(state: State, task: Task): State {
  return emit({ ...state, busy: true }, { type: "task", task });
}

export function leave(state: State, how: "quit" | "demo"): State {
  return emit({ ...state, busy: true, held: [] }, { type: how });
}

export function say(state: State, text: string, tone: Message["tone"] = "note"): State {
  return { ...state, message: { text, tone } };
}

/** Renders the lines between the body and the status line. */
export function extraLines({ status, message, size }: State, reading: boolean): readonly Line[] {
  return [...(reading ? [] : announcementLines(status, size)), ...indent(errorLines(message, size).slice(0, -1))];
}

export function layout(state: State): Layout {
  return state.reader ? layoutOf(state.size, "reader", extraLines(state, true).length) : listLayout(state);
}

export function listLayout(state: State): Layout {
  return layoutOf(state.size, state.preview ? "preview" : "list", extraLines(state, false).length);
}

/** The session that Enter and the actions apply to. */
export function currentRow(state: State): Row | null {
  return state.reader?.row ?? state.listing?.rows[state.selection.index] ?? null;
}
