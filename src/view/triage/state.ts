/** Candidates in the picker. One that was decided keeps its row, so that the decision can be seen and changed. */
import type { Keymap } from "../../config/default-keys.ts";
import type { LessonDecision } from "../../features/lessons/triage.ts";
import type { Lesson, LessonScope } from "../../model/lesson.ts";
import type { Size } from "../input.ts";
import {
  getSelectedItem,
  openPicker,
  type PickerState,
  reflowPicker,
  selectItem,
  setPreview,
} from "../picker/state.ts";
import type { Editor } from "../widgets/editor.ts";
import { createLessonPreview, renderLessonCells } from "./rows.ts";

export type TriageState = Readonly<{
  picker: PickerState;
  home: string;
  lessons: readonly Lesson[];
  /** The scopes that each row can be given. */
  scopes: readonly (readonly LessonScope[])[];
  /** What each decision replaced, the latest last. */
  past: readonly Readonly<{ item: number; was: Lesson }>[];
  filtering: boolean;
  rewording: Editor | null;
  note: Readonly<{ text: string; failed?: boolean }> | null;
  /** The decision that the last key requested, to be written to the vault. */
  pendingDecision?: Readonly<{ item: number; decision: LessonDecision }>;
}>;

const isEqualScope = (a: LessonScope, b: LessonScope) => JSON.stringify(a) === JSON.stringify(b);

const toPickerContent = (lessons: readonly Lesson[]) => ({
  noun: "lesson",
  verb: "",
  items: lessons.map(renderLessonCells),
  note: "",
  preview: true,
});

/** Puts the selected lesson in the preview, unless it is there. */
export function setPicker(state: TriageState, picker: PickerState): TriageState {
  const item = getSelectedItem(picker);
  const lesson = state.lessons[item ?? -1];
  if (item === null || !lesson || picker.shown?.item === item) return { ...state, picker };
  return { ...state, picker: setPreview(picker, item, createLessonPreview(lesson, state.home)) };
}

export function openTriage(
  lessons: readonly Lesson[],
  offered: readonly LessonScope[],
  home: string,
  size: Size,
  keys: Keymap,
) {
  const picker = openPicker(toPickerContent(lessons), size, keys);
  const scopes = lessons.map(({ scope }) => [scope, ...offered.filter((other) => !isEqualScope(other, scope))]);
  return setPicker({ picker, home, lessons, scopes, past: [], filtering: false, rewording: null, note: null }, picker);
}

export const resizeTriage = (state: TriageState, size: Size) =>
  setPicker(state, reflowPicker({ ...state.picker, size }));

export const getSelectedLesson = ({ lessons, picker }: TriageState) => lessons[getSelectedItem(picker) ?? -1];

export function getNextScope(state: TriageState, { scope }: Lesson, direction: number): LessonScope {
  const scopes = state.scopes[getSelectedItem(state.picker) ?? -1] ?? [];
  return scopes.at((scopes.findIndex((each) => isEqualScope(each, scope)) + direction) % scopes.length) ?? scope;
}

/** The place of the next candidate from here on, or else of the first. */
function findNextCandidate({ found, index }: PickerState, lessons: readonly Lesson[]): number {
  const isOpen = (item: number) => lessons[item]?.state === "candidate";
  const after = found.findIndex((item, place) => place >= index && isOpen(item));
  const place = after < 0 ? found.findIndex(isOpen) : after;
  return place < 0 ? index : place;
}

const NOTES = {
  approve: "Approved.",
  reject: "Rejected.",
  snooze: "Snoozed.",
  scope: "Scope changed.",
  undo: "Undone.",
};

/** Updates the state after the vault has stored a decision. `lesson` is the stored result. */
export function applyDecision(state: TriageState, item: number, { type }: LessonDecision, lesson: Lesson): TriageState {
  const was = state.lessons[item] ?? lesson;
  const lessons = state.lessons.with(item, lesson);
  const { subject, normalized, widths, ...whole } = openPicker(
    toPickerContent(lessons),
    state.picker.size,
    state.picker.keys,
  );
  // What is undone must be in sight, whatever the filter.
  const kept = state.picker.found.includes(item) ? state.picker : whole;
  const picker = { ...kept, subject, normalized, widths, shown: null };
  const place = type === "undo" || type === "scope" ? picker.found.indexOf(item) : findNextCandidate(picker, lessons);
  const past = type === "undo" ? state.past.slice(0, -1) : [...state.past, { item, was }];
  const done = lessons.every((each) => each.state !== "candidate") ? " No candidate is left: q quits." : "";
  const note = { text: NOTES[type] + done };
  return setPicker({ ...state, lessons, past, rewording: null, note }, selectItem(picker, place));
}
