/** Joins the reducer to the terminal, the engine and the components. */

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

/** As fzf, and a shell after Ctrl-C. */
const QUIT_STATUS = 130;
/** Ages are shown in whole minutes. */
const CLOCK_INTERVAL = 60_000;
/** Loading the grammars takes a few frames' time, so it waits for a pause in the typing. */
const HIGHLIGHTER_DELAY = 250;
/** Rows of an earlier query stay as they are for this long, so that quick answers cause no flicker. */
const LAG_DELAY = 200;

class App {
  readonly #engine: Engine;
  readonly #terminal: Terminal;
  readonly #changer: Changer;
  readonly #end: (outcome: Promise<Outcome>) => void;
  readonly #clock = setInterval(() => this.#dispatch({ type: "time", now: Date.now() }), CLOCK_INTERVAL);
  #highlighter: NodeJS.Timeout | undefined;
  #lag: NodeJS.Timeout | undefined;
  #nextFrame: NodeJS.Immediate | undefined;
  #closing: Promise<void> | undefined;
  #state: State;

  constructor(
    { context, engine, query, demo, picking }: BrowserOptions,
    terminal: Terminal,
    end: (outcome: Promise<Outcome>) => void,
  ) {
    const surroundings = { context, demo, tmux: insideTmux(context.host), pager: pagerOf(context.host) !== undefined };
    this.#engine = engine;
    this.#terminal = terminal;
    this.#changer = new Changer(context);
    this.#end = end;
    this.#state = initialState({ ...surroundings, picking }, query, terminal.size(), Date.now());
  }

  start(): void {
    this.#terminal.setMouse(this.#state.mouse);
    this.#engine.listen((news) => this.#dispatch({ type: "news", news }));
    this.#draw();
    this.#terminal.listen({
      input: (inputs) => this.#dispatch({ type: "inputs", inputs }),
      resize: (size) => this.#dispatch({ type: "resized", size }),
    });
  }

  #dispatch(happening: Happening): void {
    if (this.#closing) return;
    const { state, effects } = reduce(this.#state, happening);
    this.#state = state;
    for (const effect of effects) this.#run(effect);
    if (this.#closing) return;
    // News often comes in a bunch, which one frame can show.
    if (happening.type === "news") this.#nextFrame ??= setImmediate(() => this.#draw());
    else this.#draw();
    this.#setTimers(happening);
  }

  #setTimers({ type }: Happening): void {
    if (type === "inputs") this.#highlighter?.refresh();
    if (this.#state.transcript.shown)
      this.#highlighter ??= setTimeout(() => this.#loadHighlighter(), HIGHLIGHTER_DELAY);
    if (currentListing(this.#state)) {
      clearTimeout(this.#lag);
      this.#lag = undefined;
    } else {
      this.#lag ??= setTimeout(() => this.#dispatch({ type: "lagging" }), LAG_DELAY);
    }
  }

  #draw(): void {
    clearImmediate(this.#nextFrame);
    this.#nextFrame = undefined;
    const state = this.#state;
    this.#terminal.draw(createElement(Browser, { state, palette: this.#terminal.palette }), cursorOf(state));
  }

  async #loadHighlighter(): Promise<void> {
    if (this.#state.highlight) return;
    await loadHighlighter();
    this.#dispatch({ type: "highlighter-loaded" });
  }

  #run(effect: Effect): void {
    if (effect.type === "request") this.#engine.send(effect.request);
    else if (effect.type === "task") this.#perform(effect.task);
    else if (effect.type === "mouse") this.#terminal.setMouse(effect.on);
    else if (effect.type === "repaint") this.#terminal.repaint();
    else if (effect.type === "suspend") this.#terminal.suspend();
    else if (effect.type === "picked") this.#finish(effect);
    else this.#finish(effect.type === "demo" ? { type: "demo" } : { type: "exit", status: QUIT_STATUS });
  }

  async #perform(task: Task): Promise<void> {
    const { context, demo } = this.#state;
    const answer = await runTask(task, {
      context,
      demo,
      terminal: this.#terminal,
      changer: this.#changer,
      isClosed: () => this.#closing !== undefined,
      onHandover: () => this.#close(),
    });
    if (answer.type === "exit") this.#finish(answer);
    else this.#dispatch({ type: "answer", answer });
  }

  #finish(outcome: Outcome): void {
    this.#end(this.#close().then(() => outcome));
  }

  #close(): Promise<void> {
    if (this.#closing) return this.#closing;
    this.#terminal.release();
    clearInterval(this.#clock);
    clearTimeout(this.#highlighter);
    clearTimeout(this.#lag);
    clearImmediate(this.#nextFrame);
    this.#engine.close();
    const { context, editor } = this.#state;
    // The query that led to a forgotten session is a piece of its text.
    const query = this.#changer.hasForgotten ? "" : editor.text;
    // A query that cannot be kept is no reason to fail, or to write over the agent's screen.
    this.#closing = rememberQuery(vaultFolder(context), query).catch(() => {});
    return this.#closing;
  }
}

/** Runs until the user quits, asks for the demo, or the agent that was started ends. It closes the engine. */
export async function runBrowser(options: BrowserOptions): Promise<Outcome> {
  const terminal = await openTerminal(options.context.host);
  return new Promise((resolve) => new App(options, terminal, resolve).start());
}
