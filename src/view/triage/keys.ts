/** Letter keys make decisions. Moving, reading and filtering are delegated to the picker. */
import type { Decision } from "../../features/lessons/triage.ts";
import type { Lesson } from "../../model/lesson.ts";
import type { Input } from "../input.ts";
import { press } from "../picker/keys.ts";
import { selectedItem } from "../picker/state.ts";
import { type Binding, type Direction, keyName, lookUp } from "../widgets/bindings.ts";
import { type Editor, edit, editorOf } from "../widgets/editor.ts";
import { nextScope, selectedLesson, type TriageState, withPicker } from "./state.ts";

const passed = (state: TriageState, input: Input) => withPicker(state, press(state.picker, input));
const pressed = (state: TriageState, name: string) => passed(state, { type: "key", name });
const unfiltered = (state: TriageState) => pressed(pressed({ ...state, filtering: false }, "ctrl+e"), "ctrl+u");

function asking(decide: (state: TriageState, lesson: Lesson, direction: Direction) => Decision) {
  return (state: TriageState, direction: Direction = 1): TriageState => {
    const [item, lesson] = [selectedItem(state.picker), selectedLesson(state)];
    return item === null || !lesson ? state : { ...state, asked: { item, decision: decide(state, lesson, direction) } };
  };
}

function reword(state: TriageState): TriageState {
  const lesson = selectedLesson(state);
  return lesson ? { ...state, rewording: editorOf(lesson.rule) } : state;
}

function undo(state: TriageState): TriageState {
  const last = state.past.at(-1);
  if (!last) return { ...state, note: { text: "There is nothing to undo." } };
  return { ...state, asked: { item: last.item, decision: { type: "undo", to: last.was } } };
}

const DECIDING: readonly Binding<TriageState>[] = [
  { keys: ["a"], help: "approve", run: asking(() => ({ type: "approve" })) },
  { keys: ["e"], help: "reword, then approve", run: reword },
  { keys: ["r"], help: "reject", run: asking(() => ({ type: "reject" })) },
  { keys: ["s"], help: "snooze", run: asking(() => ({ type: "snooze" })) },
  {
    keys: ["c"],
    back: ["C"],
    help: "next / previous scope",
    run: asking((state, lesson, direction) => ({ type: "scope", scope: nextScope(state, lesson, direction) })),
  },
  { keys: ["u"], help: "undo", run: undo },
  { keys: ["enter"], help: "read the evidence, or go back", run: (state) => pressed(state, "tab") },
];

const LISTING: readonly Binding<TriageState>[] = [
  { keys: ["j"], back: ["k"], help: "next / previous row", run: (state, by) => pressed(state, by > 0 ? "down" : "up") },
  { keys: ["/"], help: "filter", run: (state) => ({ ...state, filtering: true }) },
  { keys: ["q"], help: "quit", run: (state) => pressed(state, "ctrl+q") },
  {
    keys: ["escape"],
    help: "clear the filter, or quit",
    run: (state) => (state.picker.editor.text ? unfiltered(state) : pressed(state, "ctrl+q")),
  },
];

export const TRIAGE_KEYS = [...DECIDING, ...LISTING];

function whileRewording(state: TriageState, editor: Editor, input: Input): TriageState {
  const name = keyName(input) ?? "";
  if (name === "enter") return asking(() => ({ type: "approve", rule: editor.text }))(state);
  if (["escape", "ctrl+g", "ctrl+c"].includes(name)) return { ...state, rewording: null };
  if (["ctrl+q", "ctrl+l", "ctrl+z", "shift+up", "shift+down"].includes(name)) return passed(state, input);
  return { ...state, rewording: edit(editor, input) };
}

function whileFiltering(state: TriageState, input: Input): TriageState {
  const name = keyName(input);
  if (name === "enter" || name === "tab") return { ...state, filtering: false };
  return name === "escape" ? unfiltered(state) : passed(state, input);
}

export function pressInTriage(before: TriageState, input: Input): TriageState {
  const state = { ...before, note: null };
  if (state.rewording) return whileRewording(state, state.rewording, input);
  if (state.filtering) return whileFiltering(state, input);
  const { reading, editor } = state.picker;
  const found = lookUp(reading ? DECIDING : TRIAGE_KEYS, input);
  if (found) return found.binding.run(state, found.direction);
  const next = passed(state, input);
  // The search box ignores input until `/` is pressed.
  return next.picker.editor.text === editor.text ? next : state;
}
