/** The browser as a pure function: it maps a state and a message to the next state and its effects. */

import { receiveChange } from "./changing.ts";
import { openReplace } from "./dialogs/export.ts";
import { openAgents, startOnPackage } from "./dialogs/handoff.ts";
import { openObstacle } from "./dialogs/obstacles.ts";
import { closeDialog, openQueries, openSheet } from "./dialogs/open.ts";
import type { Answer, Effect, Happening } from "./effects.ts";
import { press, releaseHeld, settle } from "./keys/press.ts";
import { start } from "./launching.ts";
import { currentListing, receiveListing, withStatus } from "./list/listing.ts";
import type { News } from "./protocol.ts";
import { receiveMatches } from "./reading/matches.ts";
import { receiveFailure, receivePage } from "./reading/pages.ts";
import { emit, type State, say } from "./state.ts";
import { receiveTab, receiveTabFailure } from "./tabs/showing.ts";
import { editorOf } from "./widgets/editor.ts";

function hear(state: State, news: News): State {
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
      return withStatus(state, news.status);
    case "failed":
      return { ...state, failure: news.reason, listing: null, reader: null };
  }
}

function takeAnswer(state: State, answer: Answer): State {
  const { dialog } = state;
  switch (answer.type) {
    case "finished":
      // Keys that were typed ahead assumed success, so an error discards them.
      return { ...state, message: answer.message, held: answer.message.tone === "error" ? [] : state.held };
    case "returned":
      return state;
    case "changed":
      return receiveChange(state, answer.change);
    case "obstacle":
      return openObstacle(state, answer.attempt, answer.obstacle);
    case "moved":
      return start(emit(closeDialog(state), { type: "request", request: { type: "reload" } }), answer.attempt);
    case "agents":
      return openAgents(state, answer.row, answer.agents);
    case "packaged":
      return startOnPackage(state, answer);
    case "exported":
      return say(closeDialog(state), answer.text, "done");
    case "exists":
      return openReplace(state, answer.row, answer.file);
    case "folders":
      if (dialog?.type !== "prompt") return state;
      return { ...state, dialog: { ...dialog, editor: editorOf(answer.completed), folders: answer.names } };
    case "copy-unsure":
      return openSheet(state, `Copy ${answer.what}`, { text: answer.text });
    case "queries":
      return openQueries(state, answer.queries);
  }
}

function advance(state: State, happening: Happening): State {
  switch (happening.type) {
    case "inputs":
      return happening.inputs.reduce(press, state);
    case "news":
      return releaseHeld(settle(hear(state, happening.news)));
    case "answer":
      return releaseHeld(settle(takeAnswer({ ...state, busy: false }, happening.answer)));
    case "resized":
      return releaseHeld(settle({ ...state, size: happening.size }));
    case "time":
      return settle({ ...state, now: happening.now });
    case "lagging":
      return { ...state, lagging: true };
    case "highlighter-loaded":
      return { ...state, highlight: true };
  }
}

/** Text that is shown to be copied has to be selectable. */
function wantsMouse({ mouse, dialog }: State): boolean {
  return mouse && !(dialog?.type === "sheet" && typeof dialog.content === "object");
}

/** A burst of keys asks only for what the last of them needs. */
function consequences(before: State, after: State): Effect[] {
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

export function reduce(state: State, happening: Happening): { state: State; effects: readonly Effect[] } {
  const next = advance(state, happening);
  return {
    state: { ...next, lagging: next.lagging && currentListing(next) === null, effects: [] },
    effects: [...consequences(state, next), ...next.effects],
  };
}
