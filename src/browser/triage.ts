/** Runs the screen on which the user approves or rejects candidate lessons. */
import type { Host } from "../config/host.ts";
import type { Decision } from "../features/lessons/triage.ts";
import type { Lesson, LessonScope } from "../model/lesson.ts";
import { reasonOf } from "../model/user-error.ts";
import type { Input } from "../view/input.ts";
import { pickerLayout } from "../view/picker/state.ts";
import { pressInTriage } from "../view/triage/keys.ts";
import { triageFrame } from "../view/triage/lines.ts";
import { decided, openTriage, resized, type TriageState } from "../view/triage/state.ts";
import { TerminalLoop } from "./loop.ts";
import { renderPicker } from "./picker.ts";
import { openTerminal } from "./terminal/terminal.ts";

/** Saves a decision on the lesson as it was shown, and returns the updated lesson. */
export type Decide = (shown: Lesson, decision: Decision) => Promise<Lesson>;

type TriageLoop = TerminalLoop<TriageState, readonly Lesson[]>;

async function handleInput(loop: TriageLoop, input: Input, decide: Decide): Promise<void> {
  if (loop.closed) return;
  const { asked, ...next } = pressInTriage(loop.state, input);
  const { wish, ...picker } = next.picker;
  if (wish === "quit") return loop.finish(next.lessons);
  // Nothing is decided on a screen too small to show it.
  const visible = pickerLayout(picker).shape !== "tiny";
  if (visible) loop.update({ ...next, picker });
  if (wish === "repaint" || wish === "suspend") loop.terminal[wish]();
  const shown = visible && asked && next.lessons[asked.item];
  if (!shown) return;
  try {
    const lesson = await decide(shown, asked.decision);
    loop.update(decided(loop.state, asked.item, asked.decision, lesson));
  } catch (error) {
    loop.update({ ...loop.state, note: { text: reasonOf(error), failed: true } });
  }
}

/** Each decision is saved before the next key is handled. Returns the lessons in their final state. */
export async function runTriage(
  host: Host,
  candidates: readonly Lesson[],
  scopes: readonly LessonScope[],
  decide: Decide,
): Promise<readonly Lesson[]> {
  const terminal = await openTerminal(host);
  const loop: TriageLoop = new TerminalLoop(terminal, openTriage(candidates, scopes, host.home, terminal.size()));
  return loop.run({
    mouse: true,
    render: (state) => renderPicker(state.picker, triageFrame(state), state.filtering || state.rewording !== null),
    async onInputs(inputs) {
      for (const input of inputs) await handleInput(loop, input, decide);
    },
    onResize: (size) => loop.update(resized(loop.state, size)),
  });
}
