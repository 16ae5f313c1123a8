import { isatty, ReadStream } from "node:tty";
import { type ActionName, getKeys, type Keymap } from "../../config/default-keys.ts";
import type { Host } from "../../config/host.ts";
import { openTerminalDevice } from "../../system/terminal-device.ts";
import type { Input } from "../../view/input.ts";
import { KeyDecoder } from "./key-decoder.ts";

/** What is typed after one of these may be meant for the next program. */
const HANDOVER_ACTIONS: readonly ActionName[] = [
  "list.accept",
  "reader.accept",
  "dialog.accept",
  "global.quit",
  "global.suspend",
];
/** Reading pauses for this many milliseconds after such a key, so that the browser can act on it. */
const HANDOVER_PAUSE = 50;

/** Nobody types this many characters at once. */
const SHORTEST_PASTE = 200;

const PASTED_KEYS: Readonly<Record<string, string>> = { tab: "\t", "ctrl+j": "\n" };

function toPastedText(input: Input): string | undefined {
  if (input.type === "key") return PASTED_KEYS[input.name];
  return input.type === "text" ? input.text : undefined;
}

/** Some terminals do not bracket a paste. As keys, its characters would be slow to handle, and could run commands. */
function joinPastedText(burst: readonly Input[]): Input[] {
  const runs: Input[][] = [[]];
  for (const input of burst) {
    if (toPastedText(input) === undefined) runs.push([input], []);
    else runs.at(-1)?.push(input);
  }
  const isPaste = (run: readonly Input[]) => run.filter(({ type }) => type === "text").length >= SHORTEST_PASTE;
  return runs.flatMap((run) => (isPaste(run) ? { type: "paste", text: run.map(toPastedText).join("") } : run));
}

const isKey = (input: Input, name: string) => input.type === "key" && input.name === name;

/**
 * Reads keys in raw mode. A byte that was read cannot be given back, so it reads one at a time and pauses after a key
 * that may hand the terminal over: what follows stays in the terminal's queue for the agent or the shell.
 */
export class Keyboard {
  readonly #stream: ReadStream;
  readonly #handoverKeys: ReadonlySet<string>;
  #decoder = new KeyDecoder();
  #onInputs: ((inputs: Input[]) => void) | undefined;
  #inputs: Input[] = [];
  #raw = false;
  #typedAhead = true;
  #moreCame = false;
  /** The characters since the terminal last had nothing more to read. */
  #charactersAtOnce = 0;
  #delivery: NodeJS.Immediate | undefined;
  #timer: NodeJS.Timeout | undefined;

  /** Returns undefined if there is no terminal. */
  static open(host: Host, keys: Keymap, onGone: () => void): Keyboard | undefined {
    const own = openTerminalDevice("input", host);
    return own === undefined && !isatty(0) ? undefined : new Keyboard(own, keys, onGone);
  }

  private constructor(own: number | undefined, keys: Keymap, onGone: () => void) {
    this.#handoverKeys = new Set(HANDOVER_ACTIONS.flatMap((name) => getKeys(keys, name)));
    const large = Buffer.alloc(65_536);
    // A child makes the stdin that it shares with us blocking, and Node reads again whenever the buffer came back full.
    const small = own === undefined ? large : Buffer.alloc(1);
    const onread = {
      buffer: () => (this.#decoder.pasting ? large : small),
      callback: (length: number, buffer: Uint8Array) => this.#receive(buffer.subarray(0, length)),
    };
    const options = { readable: true, onread };
    this.#stream = new ReadStream(own ?? 0, options).on("end", onGone).on("error", onGone);
  }

  /** Until there is a listener, keys wait in the terminal's queue. */
  listen(onInputs: (inputs: Input[]) => void): void {
    this.#onInputs = onInputs;
    if (this.#raw) this.#read();
  }

  start(): void {
    this.#stream.setRawMode(true);
    this.#raw = true;
    if (this.#onInputs) this.#read();
  }

  stop(): void {
    this.#raw = false;
    this.#stream.pause();
    clearTimeout(this.#timer);
    clearImmediate(this.#delivery);
    this.#delivery = undefined;
    this.#inputs = [];
    this.#charactersAtOnce = 0;
    this.#decoder = new KeyDecoder();
    this.#stream.setRawMode(false);
  }

  #read(): void {
    this.#stream.resume();
    this.#scheduleDelivery();
  }

  /** Returns false to stop reading. */
  #receive(bytes: Uint8Array): boolean {
    clearTimeout(this.#timer);
    for (const input of this.#decoder.push(bytes)) {
      // Before raw mode the terminal turned Enter into a line feed. With no text before it, it was pressed by accident.
      const wasEnter = this.#typedAhead && isKey(input, "ctrl+j");
      if (input.type === "text") this.#charactersAtOnce += 1;
      // Terminals send a pasted line break as Enter.
      if (this.#charactersAtOnce >= SHORTEST_PASTE && (wasEnter || isKey(input, "enter")))
        this.#inputs.push({ type: "text", text: "\n" });
      else if (!wasEnter) this.#inputs.push(input);
      else if (this.#inputs.some(({ type }) => type === "text")) this.#inputs.push({ type: "key", name: "enter" });
    }
    this.#scheduleDelivery();
    return !this.#endsWithHandoverKey();
  }

  #endsWithHandoverKey(): boolean {
    const last = this.#inputs.at(-1);
    return last?.type === "key" && this.#handoverKeys.has(last.name);
  }

  /** Waits for a turn of the event loop without new bytes, so that a burst of keys is delivered together. */
  #scheduleDelivery(): void {
    this.#moreCame = true;
    const check = () => {
      this.#delivery = this.#moreCame ? setImmediate(check) : undefined;
      if (this.#moreCame) this.#moreCame = false;
      else this.#deliver();
    };
    this.#delivery ??= setImmediate(check);
  }

  #deliver(): void {
    const { timeout } = this.#decoder;
    this.#typedAhead = false;
    if (!this.#endsWithHandoverKey()) this.#charactersAtOnce = 0;
    if (this.#endsWithHandoverKey()) this.#timer = setTimeout(() => this.#read(), HANDOVER_PAUSE);
    else if (timeout !== undefined) this.#timer = setTimeout(() => this.#flushIncompleteKey(), timeout);
    if (this.#inputs.length > 0) this.#onInputs?.(joinPastedText(this.#inputs.splice(0)));
  }

  /** After a busy moment timers run before reads, so the rest of the key gets one more turn to arrive. */
  #flushIncompleteKey(): void {
    this.#delivery = setImmediate(() => {
      this.#delivery = undefined;
      if (this.#moreCame) return this.#scheduleDelivery();
      this.#inputs.push(...this.#decoder.flush());
      this.#deliver();
    });
  }
}
