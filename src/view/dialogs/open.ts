/** Opening, editing and closing dialogs. */

import Fuse from "fuse.js";
import { fold } from "../../model/normalize.ts";
import { splitArguments } from "../../system/split-arguments.ts";
import type { Input } from "../input.ts";
import { attemptAt, launchLine, start } from "../launching.ts";
import { withQuery } from "../list/listing.ts";
import type { Row } from "../protocol.ts";
import { find } from "../reading/matches.ts";
import { goToStep } from "../reading/moves.ts";
import { readingOf } from "../reading/sheet.ts";
import { type Choice, currentRow, type DialogOf, type State, say } from "../state.ts";
import { edit, editorOf } from "../widgets/editor.ts";

export function closeDialog(state: State): State {
  return { ...state, dialog: null };
}

export function openActions(state: State): State {
  return { ...state, dialog: { type: "actions", row: currentRow(state), index: 0 } };
}

export function openSheet(state: State, title: string, content: DialogOf<"sheet">["content"]): State {
  return { ...state, dialog: { type: "sheet", title, content, top: 0 } };
}

export function openHelp(state: State): State {
  return openSheet(state, "Help", "help");
}

/** Falls back to fuzzy matching to tolerate typos. A longer text was probably pasted, so it has none. */
function findSimilar(choices: readonly Choice[], typed: string): Choice[] {
  if (typed.length < 4 || typed.length > 32) return [];
  const options = { keys: ["label"], threshold: 0.3, ignoreLocation: true, ignoreDiacritics: true };
  return new Fuse(choices, options).search(typed).map(({ item }) => item);
}

function openPicker(state: State, title: string, choices: readonly Choice[], index = 0): State {
  return { ...state, dialog: { type: "picker", title, choices, found: choices, editor: editorOf(""), index, top: 0 } };
}

export function openQueries(state: State, queries: readonly string[]): State {
  if (queries.length === 0) return say(state, "No earlier queries yet");
  const choices = queries.map((query) => ({ label: query, note: "", run: (next: State) => withQuery(next, query) }));
  return openPicker(state, "Earlier queries", choices);
}

export function openOutline(state: State): State {
  const reading = readingOf(state);
  const prompts = reading?.page.overview.prompts ?? [];
  if (!reading || prompts.length === 0) return say(state, "No prompt in this session");
  const choices = prompts.map(({ number, text }, index) => ({
    label: text,
    note: String(index + 1),
    run: (next: State) => goToStep(next, number),
  }));
  const here = prompts.findLastIndex(({ number }) => number <= reading.step.number);
  return openPicker(state, "Prompts", choices, Math.max(0, here));
}

export function openFind(state: State): State {
  const dialog: DialogOf<"prompt"> = {
    type: "prompt",
    title: "Find in this session",
    placeholder: state.transcript.subject?.query || "text to find",
    editor: editorOf(""),
    submit: (next, text) => find(closeDialog(next), text),
  };
  return { ...state, dialog };
}

export function openArguments(state: State, row: Row): State {
  const attemptWith = (text: string) => attemptAt(row, { mode: "resume", extraArgs: splitArguments(text) });
  const dialog: DialogOf<"prompt"> = {
    type: "prompt",
    title: "Resume with arguments",
    placeholder: "further arguments for the agent",
    editor: editorOf(""),
    explain: (next, text) => launchLine(next, attemptWith(text), next.size.columns - 2),
    submit: (next, text) => start(next, attemptWith(text)),
  };
  return { ...state, dialog };
}

export function editDialog(state: State, input: Input): State {
  const { dialog } = state;
  if (dialog?.type !== "prompt" && dialog?.type !== "picker") return state;
  const editor = edit(dialog.editor, input);
  if (dialog.type === "prompt" || editor.text === dialog.editor.text)
    return { ...state, dialog: { ...dialog, editor } };
  const words = fold(editor.text).split(" ");
  const holding = dialog.choices.filter(({ label }) => words.every((word) => fold(label).includes(word)));
  const found = holding.length > 0 ? holding : findSimilar(dialog.choices, editor.text);
  return { ...state, dialog: { ...dialog, editor, found, index: 0, top: 0 } };
}
