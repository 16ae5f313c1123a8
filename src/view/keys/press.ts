/** Routes each input to the active mode. A key that is typed before its target has loaded is queued. */

import { pastedQuery } from "../../search/query.ts";
import { editDialog } from "../dialogs/open.ts";
import type { Input } from "../input.ts";
import { currentListing, withEditor } from "../list/listing.ts";
import { followSelection } from "../list/selection.ts";
import { followSession } from "../reading/pages.ts";
import { currentRow, type State, say } from "../state.ts";
import { followTab } from "../tabs/showing.ts";
import { keyName, lookUp } from "../widgets/bindings.ts";
import { edit, insert } from "../widgets/editor.ts";
import type { Command } from "./command.ts";
import { DIALOG_KEYS } from "./dialog-keys.ts";
import { GLOBAL_KEYS } from "./global-keys.ts";
import { LIST_KEYS } from "./list-keys.ts";
import { applyMouse } from "./mouse.ts";
import { READER_KEYS } from "./reader-keys.ts";
import { TAB_KEYS } from "./tab-keys.ts";

/** Updates the scroll position and the transcript to match the selection. */
export function settle(state: State): State {
  return followTab(followSession(followSelection(state)));
}

function tableOf({ dialog, reader }: State): readonly Command[] {
  if (dialog) return DIALOG_KEYS[dialog.type];
  if (reader?.tab) return TAB_KEYS;
  return reader ? READER_KEYS : LIST_KEYS;
}

function type(state: State, input: Input): State {
  if (state.dialog) return editDialog(state, input);
  if (state.reader) return state;
  const { editor } = state;
  return withEditor(state, input.type === "paste" ? insert(editor, pastedQuery(input.text)) : edit(editor, input));
}

/** Null if the input has to wait. */
function apply(before: State, input: Input, waited: boolean): State | null {
  if (before.busy) return null;
  if (input.type === "mouse") {
    // Mouse coordinates refer to the screen as drawn, where a long message may have shifted the layout.
    const next = applyMouse(before, input);
    return next.message === before.message ? { ...next, message: null } : next;
  }
  const state = { ...before, message: null };
  const found = lookUp(tableOf(state), input);
  if (!found) return type(state, input);
  const { binding, direction } = found;
  if (binding.ready?.(state, direction) === false) return null;
  if (!waited || binding.safeUnseen?.(state) !== false) return binding.run(state, direction);
  const verb = state.picking ? "pick" : "resume";
  return currentRow(state) ? say(state, `No exact match. Press Enter again to ${verb} this session.`) : state;
}

const isEnter = (input: Input | undefined) => input !== undefined && keyName(input) === "enter";

export function isEnterWaiting({ held, busy, reader, dialog }: State): boolean {
  return isEnter(held[0]) && !busy && !reader && !dialog;
}

/** Keys that were read here cannot be passed on to the agent, so they cancel an Enter that is queued before them. */
function isEnterTakenBack(state: State): boolean {
  return isEnterWaiting(state) && !state.held.every(isEnter);
}

/** Acts on the waiting keys, as far as they are ready. */
export function releaseHeld(state: State): State {
  let current = state;
  for (const input of state.held) {
    const rest = { ...current, held: current.held.slice(1) };
    const next = isEnterTakenBack(current) ? rest : apply(rest, input, true);
    if (!next) break;
    current = settle(next);
  }
  return current;
}

/** Esc ends any wait. So does every key during a wait for the whole history to be read, which can be long. */
function endsWait(state: State, input: Input): boolean {
  if (state.busy) return false;
  const long = !state.reader && Boolean(state.status?.indexing) && currentListing(state)?.rows.length === 0;
  return long || keyName(input) === "escape";
}

export function press(state: State, input: Input): State {
  const global = lookUp(GLOBAL_KEYS, input);
  if (global) return global.binding.run(state, global.direction);
  const waiting = state.held.length > 0;
  if (waiting && !endsWait(state, input)) {
    const queued = { ...state, held: [...state.held, input] };
    return isEnterTakenBack(queued) ? releaseHeld(queued) : queued;
  }
  const free = waiting ? { ...state, held: [] } : state;
  if (waiting && !state.reader && keyName(input) === "escape") return free;
  const next = apply(free, input, false);
  return next ? settle(next) : { ...free, held: [input] };
}
