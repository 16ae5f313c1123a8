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
import type { TextPageContent } from "../state.ts";
import { type BrowserState, type Choice, openPrompt, showMessage } from "../state.ts";
import { applyEditorInput, createEditor } from "../widgets/editor.ts";

export function closeDialog(state: BrowserState): BrowserState {
  return { ...state, dialog: null };
}

export function openTextPage(state: BrowserState, title: string, content: TextPageContent): BrowserState {
  return { ...state, dialog: { type: "text-page", title, content, top: 0 } };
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

export function openChoiceList(
  state: BrowserState,
  title: string,
  choices: readonly Choice[],
  { index = 0, ranked = false } = {},
): BrowserState {
  const editor = createEditor("");
  return { ...state, dialog: { type: "picker", title, choices, found: choices, ranked, editor, index, top: 0 } };
}

export function openQueries(state: BrowserState, queries: readonly string[]): BrowserState {
  if (queries.length === 0) return showMessage(state, "No earlier queries yet");
  const choices = queries.map((query): Choice => ({ label: query, run: (next) => setQuery(next, query) }));
  return openChoiceList(state, "Earlier queries", choices);
}

export function openOutline(state: BrowserState): BrowserState {
  const view = getTranscriptView(state);
  const prompts = view?.page.overview.prompts ?? [];
  if (!view || prompts.length === 0) return showMessage(state, "No prompt in this session");
  const choices = prompts.map(
    ({ number, text }, index): Choice => ({
      label: text,
      note: String(index + 1),
      run: (next) => goToStep(next, number),
    }),
  );
  const here = prompts.findLastIndex(({ number }) => number <= view.step.number);
  return openChoiceList(state, "Prompts", choices, { index: Math.max(0, here) });
}

export function openFind(state: BrowserState): BrowserState {
  return openPrompt(state, {
    title: "Find in this session",
    placeholder: state.transcript.subject?.query || "text to find",
    submit: (next, text) => findInSession(closeDialog(next), text),
  });
}

export function openArguments(state: BrowserState, row: ListRow): BrowserState {
  const createAttempt = (text: string) => createLaunchAttempt(row, { mode: "resume", extraArgs: splitArguments(text) });
  return openPrompt(state, {
    title: "Resume with arguments",
    placeholder: "further arguments for the agent",
    explain: (next, text) => renderLaunchLine(next, createAttempt(text), next.size.columns - 2),
    submit: (next, text) => startLaunch(next, createAttempt(text)),
  });
}

export function editDialog(state: BrowserState, input: Input): BrowserState {
  const { dialog } = state;
  if (dialog?.type !== "prompt" && dialog?.type !== "picker") return state;
  const editor = applyEditorInput(dialog.editor, input, state.keys);
  if (dialog.type === "prompt" || editor.text === dialog.editor.text)
    return { ...state, dialog: { ...dialog, editor } };
  const words = normalize(editor.text).split(" ");
  const matching = dialog.choices.filter(({ label, keywords = "" }) =>
    words.every((word) => normalize(`${label} ${keywords}`).includes(word)),
  );
  const rank = ({ label, disabled }: Choice) =>
    (disabled ? 2 : 0) + (normalize(label).startsWith(words[0] ?? "") ? 0 : 1);
  if (dialog.ranked) matching.sort((a, b) => rank(a) - rank(b));
  const found = matching.length > 0 ? matching : findSimilar(dialog.choices, editor.text);
  return { ...state, dialog: { ...dialog, editor, found, index: 0, top: 0 } };
}
