/** The browser as a pure function: it maps a state and a message to the next state and its effects. */

import { openReplace } from "./dialogs/export.ts";
import { openAgents, startOnPackage } from "./dialogs/handoff.ts";
import { openBlockerMenu } from "./dialogs/launch-blockers.ts";
import { closeDialog, openQueries, openTextPage } from "./dialogs/open.ts";
import type { Effect, Msg, TaskResult } from "./effects.ts";
import { handleInput, runQueuedKeys, syncWithSelection } from "./keys/press.ts";
import { startLaunch } from "./launching.ts";
import { getCurrentListing, receiveListing, setStatus } from "./list/listing.ts";
import type { EngineMessage } from "./protocol.ts";
import { receiveMatches } from "./reading/matches.ts";
import { receiveFailure, receivePage } from "./reading/pages.ts";
import { receiveChange } from "./session-changes.ts";
import { type BrowserState, emit, showMessage } from "./state.ts";
import { receiveTab, receiveTabFailure } from "./tabs/showing.ts";
import { createEditor } from "./widgets/editor.ts";

function applyEngineMessage(state: BrowserState, news: EngineMessage): BrowserState {
  switch (news.type) {
    case "listing":
      return receiveListing(state, news.listing);
    case "page":
      return receivePage(state, news.page);
    case "page-failed":
      return receiveFailure(state, news.request, news.reason);
    case "tab":
      return receiveTab(state, news.content);
    case "tab-failed":
      return receiveTabFailure(state, news.request, news.reason);
    case "matches":
      return receiveMatches(state, news.matches);
    case "status":
      return setStatus(state, news.status);
    case "failed":
      return { ...state, failure: news.reason, listing: null, reader: null };
  }
}

function applyTaskResult(state: BrowserState, answer: TaskResult): BrowserState {
  const { dialog } = state;
  switch (answer.type) {
    case "finished":
      // Keys that were typed ahead assumed success, so an error discards them.
      return { ...state, message: answer.message, queuedKeys: answer.message.tone === "error" ? [] : state.queuedKeys };
    case "returned":
      return state;
    case "changed":
      return receiveChange(state, answer.change);
    case "obstacle":
      return openBlockerMenu(state, answer.attempt, answer.obstacle);
    case "moved":
      return startLaunch(emit(closeDialog(state), { type: "request", request: { type: "reload" } }), answer.attempt);
    case "agents":
      return openAgents(state, answer.row, answer.agents);
    case "packaged":
      return startOnPackage(state, answer);
    case "exported":
      return showMessage(closeDialog(state), answer.text, "done");
    case "exists":
      return openReplace(state, answer.row, answer.file);
    case "folders":
      if (dialog?.type !== "prompt") return state;
      return { ...state, dialog: { ...dialog, editor: createEditor(answer.completed), folders: answer.names } };
    case "copy-unsure":
      return openTextPage(state, `Copy ${answer.what}`, { text: answer.text });
    case "queries":
      return openQueries(state, answer.queries);
  }
}

function advance(state: BrowserState, msg: Msg): BrowserState {
  switch (msg.type) {
    case "inputs":
      return msg.inputs.reduce(handleInput, state);
    case "news":
      return runQueuedKeys(syncWithSelection(applyEngineMessage(state, msg.news)));
    case "answer":
      return runQueuedKeys(syncWithSelection(applyTaskResult({ ...state, busy: false }, msg.answer)));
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
  return mouse && !(dialog?.type === "sheet" && typeof dialog.content === "object");
}

/** A burst of keys asks only for what the last of them needs. */
function deriveEffects(before: BrowserState, after: BrowserState): Effect[] {
  const effects: Effect[] = [];
  const page = after.transcript.request;
  if (after.request !== before.request) {
    effects.push({ type: "request", request: { type: "list", request: after.request } });
  }
  if (page && page !== before.transcript.request) {
    effects.push({ type: "request", request: { type: "page", request: page } });
  }
  if (after.tabs.request !== before.tabs.request) {
    effects.push({ type: "request", request: { type: "tab", request: after.tabs.request } });
  }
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
