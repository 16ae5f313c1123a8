/** Routes each input to the active mode. A key that is typed before its target has loaded is queued. */

import type { Keymap } from "../../config/default-keys.ts";
import { buildQueryFromPaste } from "../../search/query.ts";
import { editDialog } from "../dialogs/open.ts";
import type { Input } from "../input.ts";
import { isCheckingAll, stopCheckingAll } from "../list/checked.ts";
import { foldsByArrow, toggleThread } from "../list/folding.ts";
import { getCurrentListing, setEditor } from "../list/listing.ts";
import { followSelection } from "../list/selection.ts";
import { followLineSelection } from "../reading/copying.ts";
import { followSession } from "../reading/pages.ts";
import { followOrigin } from "../reading/thread-moves.ts";
import { type BrowserState, getCurrentRow, showMessage } from "../state.ts";
import { followTab } from "../tabs/showing.ts";
import { findBinding, getKeyLabel, isKeyOf } from "../widgets/bindings.ts";
import { applyEditorInput, insertText } from "../widgets/editor.ts";
import { choose, DIALOG_KEYS } from "./dialog-keys.ts";
import { DIRECT_KEYS } from "./direct-keys.ts";
import type { KeyCommand } from "./global-keys.ts";
import { GLOBAL_KEYS } from "./global-keys.ts";
import { LIST_KEYS } from "./list-keys.ts";
import { applyMouse } from "./mouse.ts";
import { READER_KEYS } from "./reader-keys.ts";
import { TAB_KEYS } from "./tab-keys.ts";

/** Updates the scroll position and the transcript to match the selection. */
export function syncWithSelection(state: BrowserState): BrowserState {
  return followLineSelection(followTab(followOrigin(followSession(followSelection(state)))));
}

function getKeyTable({ dialog, reader, keys }: BrowserState, input: Input): readonly Omit<KeyCommand, "help">[] {
  if (dialog) return DIALOG_KEYS[dialog.type];
  if (input.type === "key" && findBinding(DIRECT_KEYS, input, keys)) return DIRECT_KEYS;
  if (reader?.tab) return TAB_KEYS;
  return reader ? READER_KEYS : LIST_KEYS;
}

function typeInput(state: BrowserState, input: Input): BrowserState {
  if (state.dialog?.type === "menu" && input.type === "text" && /^[1-9]$/.test(input.text))
    return choose(state, Number(input.text) - 1);
  if (state.dialog) return editDialog(state, input);
  if (state.reader) return state;
  const { editor } = state;
  const arrow = findBinding([{ name: "search.right", back: "search.left" }] as const, input, state.keys);
  if (arrow && foldsByArrow(state, arrow.direction)) return toggleThread(state);
  if (input.type === "paste") return setEditor(state, insertText(editor, buildQueryFromPaste(input.text)));
  return setEditor(state, applyEditorInput(editor, input, state.keys));
}

/** Null if the input has to wait. */
function apply(before: BrowserState, input: Input, waited: boolean): BrowserState | null {
  if (before.busy || isCheckingAll(before)) return null;
  if (input.type === "mouse") {
    // Mouse coordinates refer to the screen as drawn, where a long message may have shifted the layout.
    const next = applyMouse(before, input);
    return next.message === before.message ? { ...next, message: null } : next;
  }
  const state = { ...before, message: null };
  const typing = input.type === "text" && state.dialog !== null && "editor" in state.dialog && state.dialog.editor;
  const found = typing ? null : findBinding(getKeyTable(state, input), input, state.keys);
  if (!found) return typeInput(state, input);
  const { binding, direction } = found;
  if (binding.isReady?.(state, direction) === false) return null;
  if (!waited || binding.isSafeUnseen?.(state) !== false) return binding.run(state, direction);
  if (!getCurrentRow(state)) return state;
  const enter = getKeyLabel(state, "list.accept");
  return showMessage(
    state,
    `No exact match. Press ${enter} again to ${state.picking ? "pick" : "resume"} this session.`,
  );
}

const isEnter = (keys: Keymap, input: Input | undefined) => input !== undefined && isKeyOf(keys, "list.accept", input);
const isEscape = ({ keys, reader }: BrowserState, input: Input) =>
  input.type === "key" && isKeyOf(keys, reader ? "reader.back" : "list.quit", input);

export function isEnterWaiting({ keys, queuedKeys, busy, reader, dialog }: BrowserState): boolean {
  return isEnter(keys, queuedKeys[0]) && !busy && !reader && !dialog;
}

/** Keys that were read here cannot be passed on to the agent, so they cancel an Enter that is queued before them. */
function isEnterCancelled(state: BrowserState): boolean {
  return isEnterWaiting(state) && !state.queuedKeys.every((input) => isEnter(state.keys, input));
}

/** Acts on the waiting keys, as far as they are ready. */
export function runQueuedKeys(state: BrowserState): BrowserState {
  let current = state;
  for (const input of state.queuedKeys) {
    const rest = { ...current, queuedKeys: current.queuedKeys.slice(1) };
    const next = isEnterCancelled(current) ? rest : apply(rest, input, true);
    if (!next) break;
    current = syncWithSelection(next);
  }
  return current;
}

/** Esc ends any wait. So does every key during a wait for the whole history to be read, which can be long. */
function endsWait(state: BrowserState, input: Input): boolean {
  if (state.busy) return false;
  const long = !state.reader && Boolean(state.status?.indexing) && getCurrentListing(state)?.rows.length === 0;
  return long || isEscape(state, input);
}

export function handleInput(state: BrowserState, input: Input): BrowserState {
  const global = findBinding(GLOBAL_KEYS, input, state.keys);
  if (global) return global.binding.run(state, global.direction);
  if (isCheckingAll(state) && isEscape(state, input)) return { ...stopCheckingAll(state), queuedKeys: [] };
  const waiting = state.queuedKeys.length > 0;
  if (waiting && !endsWait(state, input)) {
    const queued = { ...state, queuedKeys: [...state.queuedKeys, input] };
    return isEnterCancelled(queued) ? runQueuedKeys(queued) : queued;
  }
  const free = waiting ? { ...state, queuedKeys: [] } : state;
  if (waiting && !state.reader && isEscape(state, input)) return free;
  const next = apply(free, input, false);
  return next ? syncWithSelection(next) : { ...free, queuedKeys: [input] };
}
