/** Joins the picker of plain rows to the terminal. */
import { createElement } from "react";
import { Picker } from "../../components/picker.tsx";
import type { Host } from "../config/host.ts";
import { reasonOf } from "../model/user-error.ts";
import type { Input } from "../view/input.ts";
import { press } from "../view/picker/keys.ts";
import { pickerBox } from "../view/picker/lines.ts";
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
import { openTerminal, type Terminal } from "./terminal/terminal.ts";

type PreviewOf = (item: number) => Promise<Preview>;

const failed = (error: unknown): Preview => ({
  title: "",
  lines: (width) => wrap([safe(reasonOf(error), ERROR)], width),
});

class PickerApp {
  readonly #terminal: Terminal;
  readonly #previewOf: PreviewOf;
  readonly #end: (item: number | null) => void;
  #state: PickerState;
  #loading = false;
  #ended = false;

  constructor(terminal: Terminal, subject: Subject, previewOf: PreviewOf, end: (item: number | null) => void) {
    this.#terminal = terminal;
    this.#previewOf = previewOf;
    this.#end = end;
    this.#state = openPicker(subject, terminal.size());
  }

  start(): void {
    this.#terminal.setMouse(true);
    this.#show(this.#state);
    this.#terminal.listen({
      input: (inputs) => this.#take(inputs),
      resize: (size) => this.#show(withSize(this.#state, size)),
    });
  }

  #take(inputs: readonly Input[]): void {
    for (const input of inputs) {
      if (this.#ended) return;
      const { wish, ...state } = press(this.#state, input);
      this.#state = state;
      if (wish === "repaint") this.#terminal.repaint();
      else if (wish === "suspend") this.#terminal.suspend();
      else if (wish) this.#finish(wish === "pick" ? selectedItem(state) : null);
    }
    this.#show(this.#state);
  }

  #show(state: PickerState): void {
    if (this.#ended) return;
    this.#state = state;
    const cursor = pickerLayout(state).shape === "tiny" ? null : { x: pickerBox(state).caret, y: 0 };
    this.#terminal.draw(createElement(Picker, { state, palette: this.#terminal.palette }), cursor);
    if (!this.#loading) setImmediate(() => this.#load());
  }

  /** One at a time, so that rows which are only passed over cost nothing. */
  async #load(): Promise<void> {
    const item = selectedItem(this.#state);
    const wanted = item !== null && item !== this.#state.shown?.item && pickerLayout(this.#state).preview;
    if (!wanted || this.#loading || this.#ended) return;
    this.#loading = true;
    const preview = await this.#previewOf(item).catch(failed);
    this.#loading = false;
    this.#show(item === selectedItem(this.#state) ? withPreview(this.#state, item, preview) : this.#state);
  }

  #finish(item: number | null): void {
    this.#ended = true;
    this.#terminal.release();
    this.#end(item);
  }
}

/** Gives the index of the item that was picked, or null. */
export async function runPicker(host: Host, subject: Subject, previewOf: PreviewOf): Promise<number | null> {
  const terminal = await openTerminal(host);
  return new Promise((resolve) => new PickerApp(terminal, subject, previewOf, resolve).start());
}
