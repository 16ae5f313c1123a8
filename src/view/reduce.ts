/** The browser as a pure function: it maps a state and a message to the next state and its effects. */

import { openReplace } from "./dialogs/export.ts";
import { openForkAtTurn } from "./dialogs/fork-at-turn.ts";
import { openAgents, startHandoff } from "./dialogs/handoff.ts";
import { openBlockerMenu } from "./dialogs/launch-blockers.ts";
import { closeDialog, openQueries, openTextPage } from "./dialogs/open.ts";
import type { Effect, Msg, TaskResult } from "./effects.ts";
import { handleInput, runQueuedKeys, syncWithSelection } from "./keys/press.ts";
import { startLaunch } from "./launching.ts";
import { updateChecked } from "./list/checked.ts";
import { getCurrentListing, receiveListing, setStatus } from "./list/listing.ts";
import type { EngineMessage, EngineRequest } from "./protocol.ts";
import { receiveMatches } from "./reading/matches.ts";
import { receiveFailure, receivePage } from "./reading/pages.ts";
import { receiveChange } from "./session-changes.ts";
import { type BrowserState, emit } from "./state.ts";
import { receiveTab, receiveTabFailure } from "./tabs/showing.ts";
import { createEditor } from "./widgets/editor.ts";

function applyEngineMessage(state: BrowserState, message: EngineMessage): BrowserState {
  switch (message.type) {
    case "listing":
      return updateChecked(receiveListing(state, message.listing));
    case "page":
      return receivePage(state, message.page);
    case "page-failed":
      return receiveFailure(state, message.request, message.reason);
    case "tab":
      return receiveTab(state, message.content);
    case "tab-failed":
      return receiveTabFailure(state, message.request, message.reason);
    case "matches":
      return receiveMatches(state, message.matches);
    case "status":
      return setStatus(state, message.status);
    case "waiting":
      return state.picking ? state : emit(state, { ...message, type: "notify" });
    case "failed":
      return { ...state, failure: message.reason, listing: null, reader: null };
  }
}

function applyTaskResult(state: BrowserState, result: TaskResult): BrowserState {
  const { dialog } = state;
  switch (result.type) {
    case "finished":
      // Keys that were typed ahead assumed success, so an error discards them.
      return { ...state, message: result.message, queuedKeys: result.message.tone === "error" ? [] : state.queuedKeys };
    case "was-open-changed":
      return emit({ ...state, message: result.message }, { type: "request", request: { type: "reload" } });
    case "returned":
      return state;
    case "changed":
      return receiveChange(state, result.change, result.inverse);
    case "blocked":
      return openBlockerMenu(state, result.attempt, result.blocker);
    case "moved":
      return startLaunch(emit(state, { type: "request", request: { type: "reload" } }), result.attempt);
    case "agents":
      return result.at === undefined
        ? openAgents(state, result.row, result.agents)
        : openForkAtTurn(state, result.row, result.agents, result.at);
    case "handoff-prepared":
      return startHandoff(state, result);
    case "exported":
      return applyTaskResult(closeDialog(state), { ...result, type: "finished" });
    case "exists":
      return openReplace(state, result.request, result.files);
    case "folders":
      if (dialog?.type !== "prompt") return state;
      return { ...state, dialog: { ...dialog, editor: createEditor(result.completed), folders: result.names } };
    case "copy-unsure":
      return openTextPage({ ...state, message: result.message }, `Copy ${result.what}`, { text: result.text });
    case "queries":
      return openQueries(state, result.queries);
  }
}

function advance(state: BrowserState, msg: Msg): BrowserState {
  switch (msg.type) {
    case "inputs":
      return msg.inputs.reduce(handleInput, state);
    case "engine":
      return runQueuedKeys(syncWithSelection(applyEngineMessage(state, msg.message)));
    case "task-result":
      return runQueuedKeys(syncWithSelection(applyTaskResult({ ...state, busy: false }, msg.result)));
    case "resized":
      return runQueuedKeys(syncWithSelection({ ...state, size: msg.size }));
    case "time":
      return syncWithSelection({ ...state, now: msg.now });
    case "lagging":
      return { ...state, lagging: true };
    case "highlighter-loaded":
      return { ...state, highlight: true };
  }
}

/** Text that is shown to be copied has to be selectable. */
function wantsMouse({ mouse, dialog }: BrowserState): boolean {
  return mouse && !(dialog?.type === "text-page" && typeof dialog.content === "object");
}

/** A burst of keys asks only for what the last of them needs. */
function deriveEffects(before: BrowserState, after: BrowserState): Effect[] {
  const requests: EngineRequest[] = [];
  const page = after.transcript.request;
  if (after.request !== before.request) requests.push({ type: "list", request: after.request });
  if (page && page !== before.transcript.request) requests.push({ type: "page", request: page });
  if (after.tabs.request !== before.tabs.request) requests.push({ type: "tab", request: after.tabs.request });
  const effects = requests.map((request): Effect => ({ type: "request", request }));
  if (wantsMouse(after) !== wantsMouse(before)) effects.push({ type: "mouse", on: wantsMouse(after) });
  return effects;
}

export function reduce(state: BrowserState, msg: Msg): { state: BrowserState; effects: readonly Effect[] } {
  const next = advance(state, msg);
  return {
    state: { ...next, lagging: next.lagging && getCurrentListing(next) === null, effects: [] },
    effects: [...deriveEffects(state, next), ...next.effects],
  };
}
