import { spawn } from "@lydell/node-pty";
import unicode11 from "@xterm/addon-unicode11";
import xterm from "@xterm/headless";

const TIMEOUT_MS = 60_000;

/** Runs Node in a pseudo-terminal, with an emulator that tracks the screen. */
export class BenchTerminal {
  output = "";
  hasEnded = false;
  #pty;
  #emulator;
  #arrivedAt = 0;
  #onChange = () => {};

  constructor(args, { columns, rows, cwd, env }) {
    this.#emulator = new xterm.Terminal({ cols: columns, rows, allowProposedApi: true });
    this.#emulator.loadAddon(new unicode11.Unicode11Addon());
    this.#emulator.unicode.activeVersion = "11";
    this.startedAt = performance.now();
    this.#pty = spawn(process.execPath, args, { name: env.TERM, cols: columns, rows, cwd, env });
    this.pid = this.#pty.pid;
    this.#pty.onData((data) => this.#receive(data));
    /** Returns `{ exitCode, signal }` once the last output is on the screen. */
    this.ended = new Promise((resolve) => this.#pty.onExit(resolve)).then((status) => this.#finish(status));
  }

  async #finish(status) {
    await new Promise((resolve) => this.#emulator.write("", resolve));
    this.hasEnded = true;
    this.#onChange();
    return status;
  }

  /** Output is timestamped on arrival, so that the emulator's own delay is not counted. */
  #receive(data) {
    const now = performance.now();
    this.output += data;
    this.#emulator.write(data, () => {
      this.#arrivedAt = now;
      this.#onChange();
    });
  }

  get buffer() {
    return this.#emulator.buffer.active;
  }

  line(y) {
    return this.buffer.getLine(this.buffer.baseY + y).translateToString(true);
  }

  cells(y) {
    const line = this.buffer.getLine(this.buffer.baseY + y);
    return Array.from({ length: this.#emulator.cols }, (_, x) => line.getCell(x));
  }

  screen() {
    return Array.from({ length: this.#emulator.rows }, (_, y) => this.line(y)).join("\n");
  }

  type(keys) {
    this.#pty.write(keys);
  }

  /** Waits until `holds(this)` is true of a whole frame, and returns the time at which that frame arrived. */
  until(holds, timeoutMs = TIMEOUT_MS) {
    return new Promise((resolve, reject) => {
      const settle = (finish, value) => {
        clearTimeout(timer);
        this.#onChange = () => {};
        finish(value);
      };
      const fail = (why) => settle(reject, new Error(`${why} before ${holds}\n${this.screen()}`));
      const timer = setTimeout(() => fail("Time ran out"), timeoutMs);
      this.#onChange = () => {
        if (!this.#emulator.modes.synchronizedOutputMode && holds(this)) settle(resolve, this.#arrivedAt);
        else if (this.hasEnded) fail("The program ended");
      };
      this.#onChange();
    });
  }

  /** The milliseconds from typing `keys` to the frame of which `holds` is true. */
  async time(keys, holds) {
    if (holds(this)) throw new Error(`Already true before ${JSON.stringify(keys)}: ${holds}\n${this.screen()}`);
    const start = performance.now();
    this.type(keys);
    return (await this.until(holds)) - start;
  }

  /** The milliseconds from typing `keys` to the last change of what `read` gives, once it has been still for `quiet`. Null if it never changed. */
  async timeLastChange(keys, read, quiet) {
    const start = performance.now();
    let [seen, changedAt] = [read(this), null];
    this.#onChange = () => {
      if (this.#emulator.modes.synchronizedOutputMode || read(this) === seen) return;
      [seen, changedAt] = [read(this), this.#arrivedAt];
    };
    this.type(keys);
    while (performance.now() < (changedAt ?? start) + quiet) await new Promise((resolve) => setTimeout(resolve, 20));
    this.#onChange = () => {};
    return changedAt && changedAt - start;
  }

  async close() {
    if (!this.hasEnded) this.#pty.kill("SIGTERM");
    await this.ended;
  }
}
