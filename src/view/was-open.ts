/** The group of sessions that were open when the machine or their agent stopped, and the actions on it. */
import { listReopenCommands } from "../history/reopen.ts";
import { openTextPage } from "./dialogs/open.ts";
import { NOT_WHILE_PICKING } from "./launching.ts";
import { type BrowserState, startTask } from "./state.ts";

const listWasOpen = ({ status }: BrowserState) => status?.wasOpen?.sessions ?? [];

export function explainNoneWasOpen(state: BrowserState): string | null {
  if (state.picking) return NOT_WHILE_PICKING;
  return listWasOpen(state).length > 0 ? null : "No session was open when this machine or its agent stopped.";
}

export function reopenAll(state: BrowserState): BrowserState {
  const sessions = listWasOpen(state);
  if (state.tmux && !state.demo) return startTask(state, { type: "reopen", sessions });
  const text = listReopenCommands(state.context, sessions).join("\n\n");
  return openTextPage(state, "Run each in a terminal of its own", { text });
}

export function dismissAll(state: BrowserState): BrowserState {
  return startTask(state, { type: "dismiss", sessions: listWasOpen(state) });
}
