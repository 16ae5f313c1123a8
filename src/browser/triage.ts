/** Joins the triage of candidates to the terminal. */
import { EventEmitter, on } from "node:events";
import { createElement } from "react";
import { Picker } from "../../components/picker.tsx";
import type { Host } from "../config/host.ts";
import type { Decision } from "../features/lessons/triage.ts";
import type { Lesson, LessonScope } from "../model/lesson.ts";
import { reasonOf } from "../model/user-error.ts";
import type { Input, Size } from "../view/input.ts";
import { pickerLayout } from "../view/picker/state.ts";
import { pressInTriage } from "../view/triage/keys.ts";
import { triageFrame } from "../view/triage/lines.ts";
import { decided, openTriage, resized, type TriageState } from "../view/triage/state.ts";
import { openTerminal } from "./terminal/terminal.ts";

/** Saves a decision on the lesson as it was shown, and gives the lesson as it is now. */
export type Decide = (shown: Lesson, decision: Decision) => Promise<Lesson>;

async function saved({ asked, ...state }: TriageState, decide: Decide): Promise<TriageState> {
  const shown = asked && state.lessons[asked.item];
  if (!shown) return state;
  try {
    return decided(state, asked.item, asked.decision, await decide(shown, asked.decision));
  } catch (error) {
    return { ...state, note: { text: reasonOf(error), failed: true } };
  }
}

/** Each decision is saved before the next key is read. Gives the lessons as they were left. */
export async function runTriage(
  host: Host,
  candidates: readonly Lesson[],
  scopes: readonly LessonScope[],
  decide: Decide,
): Promise<readonly Lesson[]> {
  const terminal = await openTerminal(host);
  let state = openTriage(candidates, scopes, host.home, terminal.size());
  const isTiny = () => pickerLayout(state.picker).shape === "tiny";
  const show = (next: TriageState) => {
    state = next;
    const frame = triageFrame(state);
    const cursor = (state.filtering || state.rewording) && !isTiny() ? { x: frame.box.caret, y: 0 } : null;
    terminal.draw(createElement(Picker, { state: state.picker, frame, palette: terminal.palette }), cursor);
  };
  const happenings = new EventEmitter();
  const queue = on(happenings, "next") as AsyncIterable<[readonly Input[], Size?]>;
  terminal.setMouse(true);
  show(state);
  terminal.listen({
    input: (inputs) => happenings.emit("next", inputs),
    resize: (size) => happenings.emit("next", [], size),
  });
  try {
    for await (const [inputs, size] of queue) {
      if (size) state = resized(state, size);
      for (const input of inputs) {
        const next = pressInTriage(state, input);
        const { wish, ...picker } = next.picker;
        if (wish === "quit") return state.lessons;
        // Nothing is decided on a screen too small to show it.
        if (!isTiny()) state = await saved({ ...next, picker }, decide);
        if (wish === "repaint") terminal.repaint();
        else if (wish === "suspend") terminal.suspend();
      }
      show(state);
    }
    return state.lessons;
  } finally {
    terminal.release();
  }
}
