/** Opening, editing and closing dialogs. */

import Fuse from "fuse.js";
import { normalize } from "../../model/normalize.ts";
import { splitArguments } from "../../system/split-arguments.ts";
import type { Input } from "../input.ts";
import { createLaunchAttempt, renderLaunchLine, startLaunch } from "../launching.ts";
import { setQuery } from "../list/listing.ts";
import type { ListRow } from "../protocol.ts";
import { findInSession } from "../reading/matches.ts";
import { goToStep } from "../reading/moves.ts";
import { getTranscriptView } from "../reading/transcript-view.ts";
import { type BrowserState, type Choice, type DialogOfType, getCurrentRow, showMessage } from "../state.ts";
import { applyEditorInput, createEditor } from "../widgets/editor.ts";

export function closeDialog(state: BrowserState): BrowserState {
  return { ...state, dialog: null };
}

export function openActions(state: BrowserState): BrowserState {
  return { ...state, dialog: { type: "actions", row: getCurrentRow(state), index: 0 } };
}

export function openTextPage(
  state: BrowserState,
  title: string,
  content: DialogOfType<"sheet">["content"],
): BrowserState {
  return { ...state, dialog: { type: "sheet", title, content, top: 0 } };
}

export function openHelp(state: BrowserState): BrowserState {
  return openTextPage(state, "Help", "help");
}

/** Falls back to fuzzy matching to tolerate typos. A longer text was probably pasted, so it has none. */
function findSimilar(choices: readonly Choice[], typed: string): Choice[] {
  if (typed.length < 4 || typed.length > 32) return [];
  const options = { keys: ["label"], threshold: 0.3, ignoreLocation: true, ignoreDiacritics: true };
  return new Fuse(choices, options).search(typed).map(({ item }) => item);
}

function openChoiceList(state: BrowserState, title: string, choices: readonly Choice[], index = 0): BrowserState {
  return {
    ...state,
    dialog: { type: "picker", title, choices, found: choices, editor: createEditor(""), index, top: 0 },
  };
}

export function openQueries(state: BrowserState, queries: readonly string[]): BrowserState {
  if (queries.length === 0) return showMessage(state, "No earlier queries yet");
  const choices = queries.map((query) => ({
    label: query,
    note: "",
    run: (next: BrowserState) => setQuery(next, query),
  }));
  return openChoiceList(state, "Earlier queries", choices);
}

export function openOutline(state: BrowserState): BrowserState {
  const reading = getTranscriptView(state);
  const prompts = reading?.page.overview.prompts ?? [];
  if (!reading || prompts.length === 0) return showMessage(state, "No prompt in this session");
  const choices = prompts.map(({ number, text }, index) => ({
    label: text,
    note: String(index + 1),
    run: (next: BrowserState) => goToStep(next, number),
  }));
  const here = prompts.findLastIndex(({ number }) => number <= reading.step.number);
  return openChoiceList(state, "Prompts", choices, Math.max(0, here));
}

export function openFind(state: BrowserState): BrowserState {
  const dialog: DialogOfType<"prompt"> = {
    type: "prompt",
    title: "Find in this session",
    placeholder: state.transcript.subject?.query || "text to find",
    editor: createEditor(""),
    submit: (next, text) => findInSession(closeDialog(next), text),
  };
  return { ...state, dialog };
}

export function openArguments(state: BrowserState, row: ListRow): BrowserState {
  const createAttempt = (text: string) => createLaunchAttempt(row, { mode: "resume", extraArgs: splitArguments(text) });
  const dialog: DialogOfType<"prompt"> = {
    type: "prompt",
    title: "Resume with arguments",
    placeholder: "further arguments for the agent",
    editor: createEditor(""),
    explain: (next, text) => renderLaunchLine(next, createAttempt(text), next.size.columns - 2),
    submit: (next, text) => startLaunch(next, createAttempt(text)),
  };
  return { ...state, dialog };
}

export function editDialog(state: BrowserState, input: Input): BrowserState {
  const { dialog } = state;
  if (dialog?.type !== "prompt" && dialog?.type !== "picker") return state;
  const editor = applyEditorInput(dialog.editor, input);
  if (dialog.type === "prompt" || editor.text === dialog.editor.text)
    return { ...state, dialog: { ...dialog, editor } };
  const words = normalize(editor.text).split(" ");
  const holding = dialog.choices.filter(({ label }) => words.every((word) => normalize(label).includes(word)));
  const found = holding.length > 0 ? holding : findSimilar(dialog.choices, editor.text);
  return { ...state, dialog: { ...dialog, editor, found, index: 0, top: 0 } };
}
