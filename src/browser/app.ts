/** Connects the browser's reducer to the terminal loop, the engine and the components. */

import { createElement } from "react";
import { Browser } from "../../components/browser.tsx";
import { recordSignal } from "../agents/open-record.ts";
import type { Context } from "../config/context.ts";
import { getVaultFolder } from "../config/context.ts";
import { findPager } from "../system/pager.ts";
import { isInsideTmux } from "../system/tmux.ts";
import { rememberQuery } from "../vault/queries.ts";
import { getTerminalCursor } from "../view/cursor.ts";
import type { BrowserTask, Effect, Msg } from "../view/effects.ts";
import { getCurrentListing } from "../view/list/listing.ts";
import { findNextTick } from "../view/list/live-cells.ts";
import { reduce } from "../view/reduce.ts";
import { type BrowserState, createInitialState, type PickOptions } from "../view/state.ts";
import { loadHighlighter } from "../view/transcript/highlight.ts";
import type { Engine } from "./engine.ts";
import { TerminalLoop } from "./loop.ts";
import { type BrowserExit, runTask } from "./tasks.ts";
import { openTerminal, type Terminal } from "./terminal/terminal.ts";
import { VaultActions } from "./vault-actions.ts";

export type BrowserOptions = Readonly<{
  context: Context;
  engine: Engine;
  query: string;
  demo: boolean;
  prints?: boolean;
  liveOnly?: boolean;
  picking?: PickOptions;
}>;
export type BrowserOutcome = BrowserExit | Readonly<{ type: "demo" }> | Extract<Effect, { type: "picked" }>;

/** fzf exits with this status too, and a shell reports it after Ctrl-C. */
const QUIT_STATUS = 130;
/** The statuses after SIGHUP and SIGTERM. */
const SHUTDOWN_STATUSES = [129, 143];
/** Loading the grammars takes a few frames' time, so it waits for a pause in the typing. */
const HIGHLIGHTER_DELAY = 250;
/** Rows of an earlier query stay as they are for this long, so that quick answers cause no flicker. */
const LAG_DELAY = 200;

class BrowserApp {
  readonly #engine: Engine;
  readonly #loop: TerminalLoop<BrowserState, BrowserOutcome>;
  readonly #vaultActions: VaultActions;
  #clock: NodeJS.Timeout | undefined;
  #highlighterTimer: NodeJS.Timeout | undefined;
  #lagTimer: NodeJS.Timeout | undefined;
  #closing: Promise<void> | undefined;

  constructor({ context, engine, query, demo, prints, liveOnly, picking }: BrowserOptions, terminal: Terminal) {
    const { host } = context;
    const env = {
      context,
      demo,
      prints,
      liveOnly,
      picking,
      tmux: isInsideTmux(host),
      pager: findPager(host) !== undefined,
    };
    this.#engine = engine;
    this.#vaultActions = new VaultActions(context);
    this.#loop = new TerminalLoop(terminal, createInitialState(env, query, terminal.size(), Date.now()));
  }

  run(): Promise<BrowserOutcome> {
    process.once("exit", (status) => {
      if (!this.#closing && SHUTDOWN_STATUSES.includes(status)) recordSignal(this.#loop.state.context.host, Date.now());
    });
    this.#engine.listen((message) => this.#dispatch({ type: "engine", message }));
    return this.#loop.run({
      mouse: this.#loop.state.mouse,
      render: (state) => ({ element: createElement(Browser, { state }), cursor: getTerminalCursor(state) }),
      onInputs: (inputs) => this.#dispatch({ type: "inputs", inputs }),
      onResize: (size) => this.#dispatch({ type: "resized", size }),
    });
  }

  #dispatch(message: Msg): void {
    if (this.#loop.closed) return;
    const { state, effects } = reduce(this.#loop.state, message);
    this.#loop.update(state);
    for (const effect of effects) this.#runEffect(effect);
    if (!this.#loop.closed) this.#setTimers(message);
  }

  #setTimers({ type }: Msg): void {
    if (type === "inputs") this.#highlighterTimer?.refresh();
    if (type === "engine" || type === "time") this.#setClock();
    if (this.#loop.state.transcript.shown)
      this.#highlighterTimer ??= setTimeout(() => this.#loadHighlighter(), HIGHLIGHTER_DELAY);
    if (getCurrentListing(this.#loop.state)) {
      clearTimeout(this.#lagTimer);
      this.#lagTimer = undefined;
    } else {
      this.#lagTimer ??= setTimeout(() => this.#dispatch({ type: "lagging" }), LAG_DELAY);
    }
  }

  #setClock(): void {
    const { listing, now } = this.#loop.state;
    const delay = Math.max(0, findNextTick(listing?.rows ?? [], now) - Date.now());
    clearTimeout(this.#clock);
    this.#clock = setTimeout(() => this.#dispatch({ type: "time", now: Date.now() }), delay);
  }

  async #loadHighlighter(): Promise<void> {
    if (this.#loop.state.highlight) return;
    await loadHighlighter();
    this.#dispatch({ type: "highlighter-loaded" });
  }

  #runEffect(effect: Effect): void {
    if (effect.type === "request") this.#engine.send(effect.request);
    else if (effect.type === "task") this.#performTask(effect.task);
    else if (effect.type === "mouse") this.#loop.terminal.setMouse(effect.on);
    else if (effect.type === "notify")
      this.#loop.terminal.notify({ ...effect, method: this.#loop.state.context.settings.browser.notify });
    else if (effect.type === "repaint") this.#loop.terminal.repaint();
    else if (effect.type === "suspend") this.#loop.terminal.suspend();
    else if (effect.type === "picked") this.#finish(effect);
    else this.#finish(effect.type === "demo" ? { type: "demo" } : { type: "exit", status: QUIT_STATUS });
  }

  async #performTask(task: BrowserTask): Promise<void> {
    const { context, demo, prints } = this.#loop.state;
    const result = await runTask(task, {
      context,
      demo,
      prints,
      terminal: this.#loop.terminal,
      vaultActions: this.#vaultActions,
      isClosed: () => this.#loop.closed,
      onHandover: () => this.#close(),
    });
    if (result.type === "exit") this.#finish(result);
    else this.#dispatch({ type: "task-result", result });
  }

  #finish(outcome: BrowserOutcome): void {
    this.#loop.finish(this.#close().then(() => outcome));
  }

  #close(): Promise<void> {
    if (this.#closing) return this.#closing;
    this.#loop.close();
    clearTimeout(this.#clock);
    clearTimeout(this.#highlighterTimer);
    clearTimeout(this.#lagTimer);
    this.#engine.close();
    const { context, editor } = this.#loop.state;
    // The query that found a forgotten session may quote it, so it is not saved.
    const query = this.#vaultActions.hasForgotten ? "" : editor.text;
    // A failure to save the query is ignored, because an error would be printed over the agent's screen.
    this.#closing = rememberQuery(getVaultFolder(context), query).catch(() => {});
    return this.#closing;
  }
}

/** Runs until the user quits, asks for the demo, or the agent that was started ends. It closes the engine. */
export async function runBrowser(options: BrowserOptions): Promise<BrowserOutcome> {
  return new BrowserApp(options, await openTerminal(options.context.host, options.context.settings)).run();
}
