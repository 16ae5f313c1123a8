/** Runs the picker of a command's rows. */
import { createElement } from "react";
import { Picker } from "../../components/picker.tsx";
import type { Host } from "../config/host.ts";
import { reasonOf } from "../model/user-error.ts";
import type { Input } from "../view/input.ts";
import { press } from "../view/picker/keys.ts";
import { type Frame, pickerFrame } from "../view/picker/lines.ts";
import {
  openPicker,
  type PickerState,
  type Preview,
  pickerLayout,
  type Subject,
  selectedItem,
  withPreview,
  withSize,
} from "../view/picker/state.ts";
import { wrap } from "../view/transcript/wrap.ts";
import { ERROR, safe } from "../view/widgets/theme.ts";
import { type Scene, TerminalLoop } from "./loop.ts";
import { openTerminal } from "./terminal/terminal.ts";

const toErrorPreview = (error: unknown): Preview => ({
  title: "",
  lines: (width) => wrap([safe(reasonOf(error), ERROR)], width),
});

export function renderPicker(state: PickerState, frame: Frame, editing: boolean): Scene {
  const cursor = editing && pickerLayout(state).shape !== "tiny" ? { x: frame.box.caret, y: 0 } : null;
  return { element: createElement(Picker, { state, frame }), cursor };
}

function handleInput(loop: TerminalLoop<PickerState, number | null>, input: Input): void {
  if (loop.closed) return;
  const { wish, ...state } = press(loop.state, input);
  loop.update(state);
  if (wish === "repaint" || wish === "suspend") loop.terminal[wish]();
  else if (wish) loop.finish(wish === "pick" ? selectedItem(state) : null);
}

/** Returns the index of the item that was picked, or null. */
export async function runPicker(
  host: Host,
  subject: Subject,
  loadPreview: (item: number) => Promise<Preview>,
): Promise<number | null> {
  const terminal = await openTerminal(host);
  const loop = new TerminalLoop<PickerState, number | null>(terminal, openPicker(subject, terminal.size()));
  let loading = false;

  // Only one preview loads at a time, so rows that the user scrolls past cost nothing.
  async function refreshPreview(): Promise<void> {
    const item = selectedItem(loop.state);
    const wanted = item !== null && item !== loop.state.shown?.item && pickerLayout(loop.state).preview;
    if (!wanted || loading || loop.closed) return;
    loading = true;
    const preview = await loadPreview(item).catch(toErrorPreview);
    loading = false;
    loop.update(item === selectedItem(loop.state) ? withPreview(loop.state, item, preview) : loop.state);
  }

  return loop.run({
    mouse: true,
    render: (state) => renderPicker(state, pickerFrame(state), true),
    onInputs(inputs) {
      for (const input of inputs) handleInput(loop, input);
    },
    onResize: (size) => loop.update(withSize(loop.state, size)),
    onDrawn: () => setImmediate(refreshPreview),
  });
}
