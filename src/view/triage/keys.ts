/** Letter keys make decisions. Moving, reading and filtering are delegated to the picker. */
import { type ActionName, getKeys } from "../../config/default-keys.ts";
import type { LessonDecision } from "../../features/lessons/triage.ts";
import type { Lesson } from "../../model/lesson.ts";
import type { Input } from "../input.ts";
import { ALWAYS, handlePickerInput, toggleReading } from "../picker/keys.ts";
import { getSelectedItem, selectItem, setPickerEditor } from "../picker/state.ts";
import { type Binding, type Direction, findBinding, isKeyOf } from "../widgets/bindings.ts";
import { applyEditorInput, createEditor, type Editor } from "../widgets/editor.ts";
import { getNextScope, getSelectedLesson, setPicker, type TriageState } from "./state.ts";

const forwardInput = (state: TriageState, input: Input) => setPicker(state, handlePickerInput(state.picker, input));
const quit = (state: TriageState) => setPicker(state, { ...state.picker, effect: "quit" });
const clearFilter = (state: TriageState) =>
  setPicker({ ...state, filtering: false }, setPickerEditor(state.picker, createEditor("")));

function createDecisionHandler(decide: (state: TriageState, lesson: Lesson, direction: Direction) => LessonDecision) {
  return (state: TriageState, direction: Direction = 1): TriageState => {
    const [item, lesson] = [getSelectedItem(state.picker), getSelectedLesson(state)];
    if (item === null || !lesson) return state;
    return { ...state, pendingDecision: { item, decision: decide(state, lesson, direction) } };
  };
}

function reword(state: TriageState): TriageState {
  const lesson = getSelectedLesson(state);
  return lesson ? { ...state, rewording: createEditor(lesson.rule) } : state;
}

function undo(state: TriageState): TriageState {
  const last = state.past.at(-1);
  if (!last) return { ...state, note: { text: "There is nothing to undo." } };
  return { ...state, pendingDecision: { item: last.item, decision: { type: "undo", to: last.was } } };
}

const DECIDING: readonly Binding<TriageState>[] = [
  { name: "triage.approve", help: "approve", run: createDecisionHandler(() => ({ type: "approve" })) },
  { name: "triage.reword", help: "reword, then approve", run: reword },
  { name: "triage.reject", help: "reject", run: createDecisionHandler(() => ({ type: "reject" })) },
  { name: "triage.snooze", help: "snooze", run: createDecisionHandler(() => ({ type: "snooze" })) },
  {
    name: "triage.next_scope",
    back: "triage.previous_scope",
    help: "next / previous scope",
    run: createDecisionHandler((state, lesson, direction) => ({
      type: "scope",
      scope: getNextScope(state, lesson, direction),
    })),
  },
  { name: "triage.undo", help: "undo", run: undo },
  {
    name: "triage.read",
    help: "read the evidence, or go back",
    run: (state) => setPicker(state, toggleReading(state.picker)),
  },
];

const LISTING: readonly Binding<TriageState>[] = [
  {
    name: "triage.down",
    back: "triage.up",
    help: "next / previous row",
    run: (state, by) => setPicker(state, selectItem(state.picker, state.picker.index + by)),
  },
  { name: "triage.filter", help: "filter", run: (state) => ({ ...state, filtering: true }) },
  { name: "triage.quit", help: "quit", run: quit },
  {
    name: "triage.back",
    help: "clear the filter, or quit",
    run: (state) => (state.picker.editor.text ? clearFilter(state) : quit(state)),
  },
];

export const TRIAGE_KEYS = [...DECIDING, ...LISTING];

/** While text is being edited, a printable key types even if it is bound. */
const isCommand = ({ picker }: TriageState, name: ActionName, input: Input) =>
  input.type === "key" && isKeyOf(picker.keys, name, input);

function handleRewordInput(state: TriageState, editor: Editor, input: Input): TriageState {
  if (isCommand(state, "dialog.accept", input))
    return createDecisionHandler(() => ({ type: "approve", rule: editor.text }))(state);
  const interrupts = input.type === "key" && input.name === getKeys(state.picker.keys, "global.quit")[0];
  if (isCommand(state, "dialog.close", input) || interrupts) return { ...state, rewording: null };
  if (findBinding(ALWAYS, input, state.picker.keys)) return forwardInput(state, input);
  return { ...state, rewording: applyEditorInput(editor, input, state.picker.keys) };
}

function handleFilterInput(state: TriageState, input: Input): TriageState {
  if (
    isCommand(state, "dialog.accept", input) ||
    isCommand(state, "list.read", input) ||
    isCommand(state, "list.accept", input)
  )
    return { ...state, filtering: false };
  return isCommand(state, "dialog.close", input) ? clearFilter(state) : forwardInput(state, input);
}

export function handleTriageInput(before: TriageState, input: Input): TriageState {
  const state = { ...before, note: null };
  if (state.rewording) return handleRewordInput(state, state.rewording, input);
  if (state.filtering) return handleFilterInput(state, input);
  const { reading, editor } = state.picker;
  const found = findBinding(reading ? DECIDING : TRIAGE_KEYS, input, state.picker.keys);
  if (found) return found.binding.run(state, found.direction);
  const next = forwardInput(state, input);
  // The search box ignores input until `/` is pressed.
  return next.picker.editor.text === editor.text ? next : state;
}
