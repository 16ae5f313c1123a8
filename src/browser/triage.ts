/** Runs the screen on which the user approves or rejects candidate lessons. */
import type { Context } from "../config/context.ts";
import type { LessonDecision } from "../features/lessons/triage.ts";
import type { Lesson, LessonScope } from "../model/lesson.ts";
import { describeError } from "../model/user-error.ts";
import type { Input } from "../view/input.ts";
import { getPickerLayout } from "../view/picker/state.ts";
import { handleTriageInput } from "../view/triage/keys.ts";
import { renderTriageFrame } from "../view/triage/lines.ts";
import { applyDecision, openTriage, resizeTriage, type TriageState } from "../view/triage/state.ts";
import { TerminalLoop } from "./loop.ts";
import { renderPicker } from "./picker.ts";
import { openTerminal } from "./terminal/terminal.ts";

/** Saves a decision on the lesson as it was shown, and returns the updated lesson. */
export type Decide = (shown: Lesson, decision: LessonDecision) => Promise<Lesson>;

type TriageLoop = TerminalLoop<TriageState, readonly Lesson[]>;

async function handleInput(loop: TriageLoop, input: Input, decide: Decide): Promise<void> {
  if (loop.closed) return;
  const { pendingDecision, ...next } = handleTriageInput(loop.state, input);
  const { effect, ...picker } = next.picker;
  if (effect === "quit") return loop.finish(next.lessons);
  // Nothing is decided on a screen too small to show it.
  const visible = getPickerLayout(picker).shape !== "tiny";
  if (visible) loop.update({ ...next, picker });
  if (effect === "repaint" || effect === "suspend") loop.terminal[effect]();
  const shown = visible && pendingDecision && next.lessons[pendingDecision.item];
  if (!shown) return;
  try {
    const lesson = await decide(shown, pendingDecision.decision);
    loop.update(applyDecision(loop.state, pendingDecision.item, pendingDecision.decision, lesson));
  } catch (error) {
    loop.update({ ...loop.state, note: { text: describeError(error), failed: true } });
  }
}

/** Each decision is saved before the next key is handled. Returns the lessons in their final state. */
export async function runTriage(
  { host, settings }: Context,
  candidates: readonly Lesson[],
  scopes: readonly LessonScope[],
  decide: Decide,
): Promise<readonly Lesson[]> {
  const terminal = await openTerminal(host, settings);
  const loop: TriageLoop = new TerminalLoop(
    terminal,
    openTriage(candidates, scopes, host.home, terminal.size(), settings.keys),
  );
  return loop.run({
    mouse: settings.browser.mouse,
    render: (state) =>
      renderPicker(state.picker, renderTriageFrame(state), state.filtering || state.rewording !== null),
    async onInputs(inputs) {
      for (const input of inputs) await handleInput(loop, input, decide);
    },
    onResize: (size) => loop.update(resizeTriage(loop.state, size)),
  });
}
