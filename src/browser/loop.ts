/** The event loop that the browser, the pickers and the triage share: read keys, update the state, draw. */
import { createElement, type ReactElement } from "react";
import { PainterContext } from "../../components/pane.tsx";
import type { Input, Point, Size } from "../view/input.ts";
import type { Terminal } from "./terminal/terminal.ts";

/** What to draw. A null cursor is hidden. */
export type Scene = Readonly<{ element: ReactElement; cursor: Point | null }>;

type Program<State> = Readonly<{
  mouse: boolean;
  render(state: State): Scene;
  /** Handles a burst of keys. If it returns a promise, later keys wait for it. */
  onInputs(inputs: readonly Input[]): void | Promise<void>;
  onResize(size: Size): void;
  onDrawn?(): void;
}>;

export class TerminalLoop<State, Result> {
  readonly terminal: Terminal;
  /** The first burst is the one being handled. */
  readonly #bursts: (readonly Input[])[] = [];
  #state: State;
  #program: Program<State> | undefined;
  #resolve: ((result: Result | Promise<Result>) => void) | undefined;
  #nextFrame: NodeJS.Immediate | undefined;
  #closed = false;

  constructor(terminal: Terminal, state: State) {
    this.terminal = terminal;
    this.#state = state;
  }

  get state(): State {
    return this.#state;
  }

  get closed(): boolean {
    return this.#closed;
  }

  /** Draws the first frame, and handles keys until `finish` is called. */
  run(program: Program<State>): Promise<Result> {
    return new Promise((resolve) => {
      this.#program = program;
      this.#resolve = resolve;
      this.terminal.setMouse(program.mouse);
      this.#draw();
      this.terminal.listen({
        input: (inputs) => this.#handleInputs(inputs),
        resize: (size) => {
          program.onResize(size);
          this.#draw();
        },
      });
    });
  }

  /** A key is drawn as soon as it is handled. Other updates often come in groups, so they share the next frame. */
  update(state: State): void {
    this.#state = state;
    if (this.#bursts.length === 0) this.#nextFrame ??= setImmediate(() => this.#draw());
  }

  /** Gives the terminal back for good. `run` keeps waiting, for example while an agent uses the terminal. */
  close(): void {
    this.#closed = true;
    this.terminal.release();
  }

  finish(result: Result | Promise<Result>): void {
    this.close();
    this.#resolve?.(result);
  }

  async #handleInputs(inputs: readonly Input[]): Promise<void> {
    if (this.#bursts.push(inputs) > 1) return;
    for (let burst = this.#bursts[0]; burst && !this.#closed; burst = this.#bursts[0]) {
      const pending = this.#program?.onInputs(burst);
      if (pending) await pending;
      this.#bursts.shift();
      this.#draw();
    }
  }

  #draw(): void {
    clearImmediate(this.#nextFrame);
    this.#nextFrame = undefined;
    if (this.#closed || !this.#program) return;
    const { element, cursor } = this.#program.render(this.#state);
    this.terminal.draw(createElement(PainterContext, { value: this.terminal.paintLine }, element), cursor);
    this.#program.onDrawn?.();
  }
}
