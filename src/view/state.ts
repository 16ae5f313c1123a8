import type { Context } from "../config/context.ts";
import type { Keymap } from "../config/default-keys.ts";
import type { Line } from "../model/line.ts";
import type { Batch } from "./batch.ts";
import type { BrowserTask, Effect, StatusMessage, Undo } from "./effects.ts";
import type { Input, Size } from "./input.ts";
import { computeLayout, type ScreenLayout } from "./layout.ts";
import { renderAnnouncement, renderError } from "./notices.ts";
import {
  createInitialRequest,
  createPickingRequest,
  type EngineStatus,
  type Listing,
  type ListRequest,
  type ListRow,
  type PageRequest,
  type ThreadLink,
  type TranscriptMatches,
  type TranscriptPage,
} from "./protocol.ts";
import type { Tab, TabContent, TabRequest, VersionRequest } from "./tabs/content.ts";
import { renderLinksRule } from "./thread-links.ts";
import { createEditor, type Editor } from "./widgets/editor.ts";
import { indent } from "./widgets/theme.ts";

type Selection = Readonly<{
  index: number;
  /** The first row on screen. */
  top: number;
  /** The session to stay on, once the user has chosen one. Until then the top row is selected. */
  key: string | null;
  /** The search has completed once, so rows that arrive later do not move the selection. */
  stable?: boolean;
}>;

/** The cursor in a transcript: a line of a step, and the row of the pane that it is drawn on. `best` is the fullest match. */
export type Anchor = "end" | Readonly<{ step: number; line: AnchorLine; row: number | null }>;
/** `block` counts the step's code blocks from 0. */
type AnchorLine = number | "start" | "match" | "best" | Readonly<{ block: number }>;

/** Where a selection of lines began; the cursor is its other end. It is valid for as long as `drawing` stays the same. */
export type LineSelection = Readonly<{ step: number; line: number; drawing: string }>;

/** What the preview and the reader show. */
export type TranscriptState = Readonly<{
  /** The listed session and the query that are wanted. `shown` may lag behind. */
  subject: Readonly<{ key: string; query: string; exact: boolean }> | null;
  request: PageRequest | null;
  /** The request has not been answered yet. */
  pending: boolean;
  /** Where the cursor goes when the page arrives. `focus` lets the page decide. It is null when only reading ahead. */
  goal: Anchor | "focus" | null;
  /** Pages that touch are joined into one. */
  shown: Readonly<{ row: ListRow; page: TranscriptPage }> | null;
  failure: string | null;
  anchor: Anchor;
  matches: TranscriptMatches | null;
  /** Go to the first match from the cursor on, as soon as the matches are known. */
  seeking: boolean;
  /** The steps whose folding the user has inverted, by `getStepKey`. */
  toggled: ReadonlySet<string>;
}>;

export type ReaderState = Readonly<{
  /** Kept here, since the session may drop out of the list while it is read. */
  row: ListRow;
  /** What `/` looks for, in place of the list's query. */
  find: string | null;
  /** How many subagents deep `o` has led. */
  depth: number;
  /** Null is the transcript. */
  tab: Tab | null;
  /** The tab whose item led to the transcript, for Esc to go back to. */
  cameFrom: Tab | null;
  /** Where a link of the thread was followed from, for Esc to go back to. */
  previous?: "list" | Readonly<{ reader: ReaderState; key: string; anchor: Anchor; cursors: TabsState["cursors"] }>;
  /** It goes on to the session's origin as soon as that is known. */
  seeksOrigin?: boolean;
  selection?: LineSelection;
}>;

/** As an `Anchor`, but on the part with this id. */
export type TabCursor = "end" | Readonly<{ id: string; line: number | "start" | "match"; row: number }>;

/** The reader's other tabs, for the session with this `key`. */
export type TabsState = Readonly<{
  key: string | null;
  /** Null while the transcript is in front. */
  request: TabRequest | null;
  contents: Readonly<Partial<Record<Tab, TabContent>>>;
  cursors: Readonly<Partial<Record<Tab, TabCursor>>>;
  failure: string | null;
  find: string;
  /** Set while the changes tab shows a version of a file. `back` is where its cursor was before. */
  version?: Readonly<{ request: VersionRequest; back: TabCursor | undefined }>;
}>;

export const NO_TABS: TabsState = { key: null, request: null, contents: {}, cursors: {}, failure: null, find: "" };

export type Choice = Readonly<{
  label: string;
  note?: string;
  /** Further words by which a picker finds it. */
  keywords?: string;
  /** Why it cannot be chosen now. */
  disabled?: string | null;
  run(state: BrowserState): BrowserState;
}>;

export type TextPageContent = "help" | "sources" | Readonly<{ text: string }>;
export type Menu = Readonly<{ title: string; intro: string | readonly string[]; choices: readonly Choice[] }>;

export type DialogState =
  | Readonly<{ type: "actions"; row: ListRow | null; index: number }>
  | (Menu & Readonly<{ type: "menu"; index: number }>)
  | Readonly<{
      type: "picker";
      title: string;
      choices: readonly Choice[];
      /** Those of them that contain the typed text or, if none does, something like it. */
      found: readonly Choice[];
      /** Those that start with the text come first, and disabled ones last. Otherwise they keep their order. */
      ranked: boolean;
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
      explain?(state: BrowserState, text: string): Line;
      submit(state: BrowserState, text: string): BrowserState;
    }>
  | Readonly<{ type: "text-page"; title: string; content: TextPageContent; top: number }>;

export type DialogOfType<Type extends DialogState["type"]> = Extract<DialogState, { type: Type }>;

type PromptOptions = Omit<DialogOfType<"prompt">, "type" | "editor">;

/** The browser was opened to choose a session for a command. `verb` says what Enter leads to. */
export type PickOptions = Readonly<{ verb: string; preview: boolean }>;

export type BrowserEnv = Readonly<{
  context: Context;
  demo: boolean;
  /** A command that would take over the terminal is printed instead. */
  prints?: boolean;
  tmux: boolean;
  pager: boolean;
  /** The list holds only the live sessions. */
  liveOnly?: boolean;
  picking?: PickOptions;
}>;

export type BrowserState = BrowserEnv &
  Readonly<{
    keys: Keymap;
    size: Size;
    now: number;
    editor: Editor;
    /** The latest that was made. `listing` may answer an earlier one. */
    request: ListRequest;
    listing: Listing | null;
    /** The listing has lagged behind the request for long enough to show an indicator. */
    lagging: boolean;
    status: EngineStatus | null;
    /** Why the history cannot be opened. */
    failure: string | null;
    selection: Selection;
    /** Whether each thread that the user has folded or unfolded is open. */
    unfolded: ReadonlyMap<string, boolean>;
    transcript: TranscriptState;
    reader: ReaderState | null;
    tabs: TabsState;
    dialog: DialogState | null;
    /** Shown until the next key. */
    message: StatusMessage | null;
    /** The rows that actions apply to in place of the selected one, by their sessions' keys. They outlast the query. */
    checked: ReadonlyMap<string, ListRow>;
    /** The changes that undo those of this run, the last on top. */
    undoStack: readonly Undo[];
    preview: boolean;
    mouse: boolean;
    tools: "line" | "full" | "hidden";
    thinking: boolean;
    highlight: boolean;
    /** A task is under way, or the browser is closing. */
    busy: boolean;
    /** Keys typed ahead of what they act on, oldest first. */
    queuedKeys: readonly Input[];
    /** The effects collected during one reduction, which are returned at its end. */
    effects: readonly Effect[];
  }>;

export const NO_TRANSCRIPT: TranscriptState = {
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

export function createInitialState(env: BrowserEnv, query: string, size: Size, now: number): BrowserState {
  const { browser, keys } = env.context.settings;
  return {
    ...env,
    keys,
    size,
    now,
    editor: createEditor(query),
    request: env.picking
      ? createPickingRequest(query, browser)
      : { ...createInitialRequest(query, browser), liveOnly: env.liveOnly },
    listing: null,
    lagging: false,
    status: null,
    failure: null,
    selection: { index: 0, top: 0, key: null },
    unfolded: new Map(),
    transcript: NO_TRANSCRIPT,
    reader: null,
    tabs: NO_TABS,
    dialog: null,
    message: null,
    checked: new Map(),
    undoStack: [],
    preview: browser.preview && env.picking?.preview !== false,
    mouse: browser.mouse,
    tools: browser.tools,
    thinking: browser.thinking,
    highlight: false,
    busy: false,
    queuedKeys: [],
    effects: [],
  };
}

export function emit(state: BrowserState, effect: Effect): BrowserState {
  return { ...state, effects: [...state.effects, effect] };
}

export function startTask(state: BrowserState, task: BrowserTask): BrowserState {
  return emit({ ...state, busy: true }, { type: "task", task });
}

/** `what` names the text in the message that confirms it. */
export function copyText(state: BrowserState, what: string, text: string, batch?: Batch): BrowserState {
  return startTask(state, { type: "copy", what, text, batch });
}

export function leave(state: BrowserState, how: "quit" | "demo"): BrowserState {
  return emit({ ...state, busy: true, queuedKeys: [] }, { type: how });
}

export function showMessage(state: BrowserState, text: string, tone: StatusMessage["tone"] = "note"): BrowserState {
  return { ...state, message: { text, tone } };
}

export function openMenu(state: BrowserState, menu: Menu): BrowserState {
  return { ...state, dialog: { ...menu, type: "menu", index: 0 } };
}

export function openPrompt(state: BrowserState, prompt: PromptOptions, text = ""): BrowserState {
  return { ...state, dialog: { ...prompt, type: "prompt", editor: createEditor(text) } };
}

/** The neighbours of the current session in its thread. There are none until its page has come. */
export function getLinks(state: BrowserState): readonly ThreadLink[] {
  const { shown } = state.transcript;
  return shown && shown.row.session.key === getCurrentRow(state)?.session.key ? shown.page.links : [];
}

const MIN_ROWS_FOR_LINKS = 14;

function renderLinkLines({ transcript: { shown }, size }: BrowserState): Line[] {
  if (!shown || shown.page.links.length === 0 || size.rows < MIN_ROWS_FOR_LINKS) return [];
  return [renderLinksRule(shown.page.links, shown.row.session, size.columns)];
}

/** Renders the lines between the body and the status line. */
export function renderExtraLines(state: BrowserState, reading: boolean): readonly Line[] {
  const { status, message, size } = state;
  const first = reading ? renderLinkLines(state) : renderAnnouncement(status, size);
  return [...first, ...indent(renderError(message, size).slice(0, -1))];
}

export function getLayout(state: BrowserState): ScreenLayout {
  if (!state.reader) return getListLayout(state);
  return computeLayout(state.size, "reader", renderExtraLines(state, true).length);
}

export function getListLayout(state: BrowserState): ScreenLayout {
  return computeLayout(state.size, state.preview ? "sessions" : "list", renderExtraLines(state, false).length);
}

/** The session that Enter and the actions apply to. */
export function getCurrentRow(state: BrowserState): ListRow | null {
  return state.reader?.row ?? state.listing?.rows[state.selection.index] ?? null;
}
