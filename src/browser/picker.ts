/** Runs the picker of a command's rows. */
import { createElement } from "react";
import { Picker } from "../../components/picker.tsx";
import type { Context } from "../config/context.ts";
import { describeError } from "../model/user-error.ts";
import type { Input } from "../view/input.ts";
import { handlePickerInput } from "../view/picker/keys.ts";
import { type PickerFrame, renderPickerFrame } from "../view/picker/lines.ts";
import {
  getPickerLayout,
  getSelectedItem,
  openPicker,
  type PickerContent,
  type PickerPreview,
  type PickerState,
  reflowPicker,
  setPreview,
} from "../view/picker/state.ts";
import { wrap } from "../view/transcript/wrap.ts";
import { ERROR, toSafeSpan } from "../view/widgets/theme.ts";
import { type Scene, TerminalLoop } from "./loop.ts";
import { openTerminal } from "./terminal/terminal.ts";

const toErrorPreview = (error: unknown): PickerPreview => ({
  title: "",
  lines: (width) => wrap([toSafeSpan(describeError(error), ERROR)], width),
});

export function renderPicker(state: PickerState, frame: PickerFrame, editing: boolean): Scene {
  const cursor = editing && getPickerLayout(state).shape !== "tiny" ? { x: frame.box.caret, y: 0 } : null;
  return { element: createElement(Picker, { state, frame }), cursor };
}

function handleInput(loop: TerminalLoop<PickerState, number | null>, input: Input): void {
  if (loop.closed) return;
  const { effect, ...state } = handlePickerInput(loop.state, input);
  loop.update(state);
  if (effect === "repaint" || effect === "suspend") loop.terminal[effect]();
  else if (effect) loop.finish(effect === "pick" ? getSelectedItem(state) : null);
}

/** Returns the index of the item that was picked, or null. */
export async function runPicker(
  { host, settings }: Context,
  subject: PickerContent,
  loadPreview: (item: number) => Promise<PickerPreview>,
): Promise<number | null> {
  const terminal = await openTerminal(host, settings);
  const loop = new TerminalLoop<PickerState, number | null>(
    terminal,
    openPicker(subject, terminal.size(), settings.keys),
  );
  let loading = false;

  // Only one preview loads at a time, so rows that the user scrolls past cost nothing.
  async function refreshPreview(): Promise<void> {
    const item = getSelectedItem(loop.state);
    const wanted = item !== null && item !== loop.state.shown?.item && getPickerLayout(loop.state).preview;
    if (!wanted || loading || loop.closed) return;
    loading = true;
    const preview = await loadPreview(item).catch(toErrorPreview);
    loading = false;
    loop.update(item === getSelectedItem(loop.state) ? setPreview(loop.state, item, preview) : loop.state);
  }

  return loop.run({
    mouse: settings.browser.mouse,
    render: (state) => renderPicker(state, renderPickerFrame(state), true),
    onInputs(inputs) {
      for (const input of inputs) handleInput(loop, input);
    },
    onResize: (size) => loop.update(reflowPicker({ ...loop.state, size })),
    onDrawn: () => setImmediate(refreshPreview),
  });
}
