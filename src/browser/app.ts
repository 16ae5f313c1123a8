/** Connects the browser's reducer to the terminal loop, the engine and the components. */

import { createElement } from "react";
import { Browser } from "../../components/browser.tsx";
import type { Context } from "../config/context.ts";
import { vaultFolder } from "../config/context.ts";
import { pagerOf } from "../system/pager.ts";
import { insideTmux } from "../system/tmux.ts";
import { rememberQuery } from "../vault/queries.ts";
import { cursorOf } from "../view/cursor.ts";
import type { Effect, Happening, Task } from "../view/effects.ts";
import { currentListing } from "../view/list/listing.ts";
import { reduce } from "../view/reduce.ts";
import { initialState, type Picking, type State } from "../view/state.ts";
import { loadHighlighter } from "../view/transcript/highlight.ts";
import type { Engine } from "./engine.ts";
import { TerminalLoop } from "./loop.ts";
import { type Exit, runTask } from "./tasks.ts";
import { openTerminal, type Terminal } from "./terminal/terminal.ts";
import { Changer } from "./vault-actions.ts";

export type BrowserOptions = Readonly<{
  context: Context;
  engine: Engine;
  query: string;
  demo: boolean;
  picking?: Picking;
}>;
export type Outcome = Exit | Readonly<{ type: "demo" }> | Extract<Effect, { type: "picked" }>;

/** fzf exits with this status too, and a shell reports it after Ctrl-C. */
const QUIT_STATUS = 130;
/** Ages are shown in whole minutes. */
const CLOCK_INTERVAL = 60_000;
/** Loading the grammars takes a few frames' time, so it waits for a pause in the typing. */
const HIGHLIGHTER_DELAY = 250;
/** Rows of an earlier query stay as they are for this long, so that quick answers cause no flicker. */
const LAG_DELAY = 200;

class App {
  readonly #engine: Engine;
  readonly #loop: TerminalLoop<State, Outcome>;
  readonly #changer: Changer;
  readonly #clock = setInterval(() => this.#dispatch({ type: "time", now: Date.now() }), CLOCK_INTERVAL);
  #highlighter: NodeJS.Timeout | undefined;
  #lag: NodeJS.Timeout | undefined;
  #closing: Promise<void> | undefined;

  constructor({ context, engine, query, demo, picking }: BrowserOptions, terminal: Terminal) {
    const env = { context, demo, picking, tmux: insideTmux(context.host), pager: pagerOf(context.host) !== undefined };
    this.#engine = engine;
    this.#changer = new Changer(context);
    this.#loop = new TerminalLoop(terminal, initialState(env, query, terminal.size(), Date.now()));
  }

  run(): Promise<Outcome> {
    this.#engine.listen((news) => this.#dispatch({ type: "news", news }));
    return this.#loop.run({
      mouse: this.#loop.state.mouse,
      render: (state) => ({ element: createElement(Browser, { state }), cursor: cursorOf(state) }),
      onInputs: (inputs) => this.#dispatch({ type: "inputs", inputs }),
      onResize: (size) => this.#dispatch({ type: "resized", size }),
    });
  }

  #dispatch(happening: Happening): void {
    if (this.#loop.closed) return;
    const { state, effects } = reduce(this.#loop.state, happening);
    this.#loop.update(state);
    for (const effect of effects) this.#runEffect(effect);
    if (!this.#loop.closed) this.#setTimers(happening);
  }

  #setTimers({ type }: Happening): void {
    if (type === "inputs") this.#highlighter?.refresh();
    if (this.#loop.state.transcript.shown)
      this.#highlighter ??= setTimeout(() => this.#loadHighlighter(), HIGHLIGHTER_DELAY);
    if (currentListing(this.#loop.state)) {
      clearTimeout(this.#lag);
      this.#lag = undefined;
    } else {
      this.#lag ??= setTimeout(() => this.#dispatch({ type: "lagging" }), LAG_DELAY);
    }
  }

  async #loadHighlighter(): Promise<void> {
    if (this.#loop.state.highlight) return;
    await loadHighlighter();
    this.#dispatch({ type: "highlighter-loaded" });
  }

  #runEffect(effect: Effect): void {
    if (effect.type === "request") this.#engine.send(effect.request);
    else if (effect.type === "task") this.#perform(effect.task);
    else if (effect.type === "mouse") this.#loop.terminal.setMouse(effect.on);
    else if (effect.type === "repaint") this.#loop.terminal.repaint();
    else if (effect.type === "suspend") this.#loop.terminal.suspend();
    else if (effect.type === "picked") this.#finish(effect);
    else this.#finish(effect.type === "demo" ? { type: "demo" } : { type: "exit", status: QUIT_STATUS });
  }

  async #perform(task: Task): Promise<void> {
    const { context, demo } = this.#loop.state;
    const answer = await runTask(task, {
      context,
      demo,
      terminal: this.#loop.terminal,
      changer: this.#changer,
      isClosed: () => this.#loop.closed,
      onHandover: () => this.#close(),
    });
    if (answer.type === "exit") this.#finish(answer);
    else this.#dispatch({ type: "answer", answer });
  }

  #finish(outcome: Outcome): void {
    this.#loop.finish(this.#close().then(() => outcome));
  }

  #close(): Promise<void> {
    if (this.#closing) return this.#closing;
    this.#loop.close();
    clearInterval(this.#clock);
    clearTimeout(this.#highlighter);
    clearTimeout(this.#lag);
    this.#engine.close();
    const { context, editor } = this.#loop.state;
    // The query that found a forgotten session may quote it, so it is not saved.
    const query = this.#changer.hasForgotten ? "" : editor.text;
    // A failure to save the query is ignored, because an error would be printed over the agent's screen.
    this.#closing = rememberQuery(vaultFolder(context), query).catch(() => {});
    return this.#closing;
  }
}

/** Runs until the user quits, asks for the demo, or the agent that was started ends. It closes the engine. */
export async function runBrowser(options: BrowserOptions): Promise<Outcome> {
  return new App(options, await openTerminal(options.context.host)).run();
}
