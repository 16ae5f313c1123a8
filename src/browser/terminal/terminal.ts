import { constants } from "node:os";
import type { WriteStream } from "node:tty";
import type { ReactElement } from "react";
import type { Host } from "../../config/host.ts";
import { NO_SETTINGS, type Settings } from "../../config/settings.ts";
import { type Line, paint, type Theme } from "../../model/line.ts";
import { UserError } from "../../model/user-error.ts";
import type { Input, Point, Size } from "../../view/input.ts";
import { reportCrash } from "./crash.ts";
import { closeDeadStreams, measureDisplay, openDisplay } from "./display.ts";
import { loadLayoutEngine } from "./ink-parts/yoga-layout.ts";
import { InkRenderer } from "./ink-renderer.ts";
import { Keyboard } from "./keyboard.ts";
import { BASE_MODES, MOUSE_MODES, turnOff, turnOn } from "./modes.ts";
import { formatNotification, type Notification } from "./notification.ts";
import { Screen } from "./screen.ts";

type TerminalHandlers = { input(inputs: Input[]): void; resize(size: Size): void };

/** A role whose colours are left out keeps its default style, which can be seen without them. */
function createPainter(theme: Theme, noColor: boolean): (line: Line) => string {
  if (!noColor) return (line) => paint(line, "color", theme);
  const roles = Object.entries(theme).filter(([, style]) => !("color" in style || "background" in style));
  const colorless = Object.fromEntries(roles);
  return (line) => paint(line, "styled", colorless);
}

export class Terminal {
  readonly paintLine: (line: Line) => string;
  readonly #host: Host;
  readonly #display: WriteStream;
  readonly #keyboard: Keyboard;
  readonly #screen = new Screen();
  readonly #ink = new InkRenderer(
    (frame) => this.#onFrame(frame),
    (error) => this.#crash(error),
  );
  #size: Size;
  #handlers: TerminalHandlers | undefined;
  #frame = "";
  #cursor: Point | null = null;
  #drawing = false;
  #acquired = false;
  #mouse = false;

  /** These listeners are installed only while we control the terminal. */
  readonly #listeners = Object.entries({
    exit: () => this.release(),
    uncaughtException: (error: unknown) => this.#crash(error),
    unhandledRejection: (error: unknown) => this.#crash(error),
    SIGHUP: () => this.#end("SIGHUP"),
    SIGINT: () => this.#end("SIGINT"),
    SIGQUIT: () => this.#end("SIGQUIT"),
    SIGTERM: () => this.#end("SIGTERM"),
    SIGTSTP: () => this.suspend(),
    // After SIGSTOP, which cannot be caught, the shell has set its own terminal modes.
    SIGCONT: () => this.#withReleased(() => {}),
    SIGWINCH: () => this.repaint(),
  });

  constructor(host: Host, { keys, theme }: Settings) {
    const onGone = () => this.#acquired && this.#end("SIGHUP");
    const display = openDisplay(host);
    const keyboard = display && Keyboard.open(host, keys, onGone);
    if (!display || !keyboard)
      throw new UserError("This needs a terminal. For a plain list, leave -i out or run: ah log");
    this.paintLine = createPainter(theme, Boolean(host.env.NO_COLOR));
    this.#host = host;
    this.#display = display.prependListener("error", onGone);
    this.#keyboard = keyboard;
    this.#size = measureDisplay(display);
    this.#acquire();
  }

  size = (): Size => this.#size;

  /** Renders at once and writes the rows that changed. `cursor` places the real cursor; null hides it. */
  draw = (element: ReactElement, cursor: Point | null): void => {
    this.#cursor = cursor;
    this.#drawing = true;
    this.#ink.render(element, this.#size.columns);
    this.#drawing = false;
    this.#paint();
  };

  /** A burst of inputs comes in one call, so that it draws one frame. */
  listen = (handlers: TerminalHandlers): void => {
    this.#handlers = handlers;
    this.#keyboard.listen((inputs) => handlers.input(inputs));
  };

  setMouse = (on: boolean): void => {
    if (this.#acquired && on !== this.#mouse) this.#display.write(on ? turnOn(MOUSE_MODES) : turnOff(MOUSE_MODES));
    this.#mouse = on;
  };

  repaint = (): void => {
    const before = this.#size;
    this.#size = measureDisplay(this.#display);
    this.#screen.invalidate();
    if (this.#size.columns !== before.columns || this.#size.rows !== before.rows) this.#handlers?.resize(this.#size);
    this.#paint();
  };

  /** Acts as Ctrl-Z does. The whole process group stops, so that the shell gets its prompt under `npm start` too. */
  suspend = (): void => {
    if (this.#host.platform !== "win32") this.#withReleased(() => process.kill(0, "SIGTSTP"));
  };

  /** Restores every mode and stops reading keys. Safe to call twice. */
  release = (): void => {
    if (!this.#acquired) return;
    this.#acquired = false;
    this.#display.write(turnOff(this.#listModes()));
    this.#keyboard.stop();
    for (const [event, listener] of this.#listeners) process.off(event, listener);
  };

  /** Takes the terminal back after `release`, and shows the last frame. */
  reclaim = (): void => {
    if (this.#acquired) return;
    this.#acquire();
    this.repaint();
  };

  /** Returns "sure" if a clipboard tool took the text, or "sent" if only the terminal was asked, which may ignore it. */
  copy = async (text: string): Promise<"sure" | "sent"> => {
    const { formatOsc52, copyWithTool } = await import("../../system/clipboard.ts");
    if (await copyWithTool(text, this.#host)) return "sure";
    this.#display.write(formatOsc52(text));
    return "sent";
  };

  /** Does nothing while another program has the terminal, since the sequence could land inside one of its own. */
  notify = (notification: Notification): void => {
    if (this.#acquired) this.#display.write(formatNotification(notification, this.#host));
  };

  #listModes() {
    return this.#mouse ? [...BASE_MODES, ...MOUSE_MODES] : BASE_MODES;
  }

  /** Raw mode is set first, because that stops a background job before it has written anything. */
  #acquire(): void {
    this.#keyboard.start();
    this.#acquired = true;
    for (const [event, listener] of this.#listeners) process.on(event, listener);
    this.#display.write(turnOn(this.#listModes()));
  }

  #withReleased(act: () => void): void {
    if (!this.#acquired) return;
    this.release();
    act();
    this.reclaim();
  }

  #onFrame(frame: string): void {
    this.#frame = frame;
    if (!this.#drawing) this.#paint();
  }

  #paint(): void {
    const bytes = this.#acquired ? this.#screen.update(this.#frame, this.#cursor, this.#size) : "";
    if (bytes !== "") this.#display.write(bytes);
  }

  #end(signal: NodeJS.Signals): void {
    this.release();
    process.once("exit", closeDeadStreams);
    process.exit(128 + constants.signals[signal]);
  }

  #crash(error: unknown): void {
    this.release();
    process.stderr.write(reportCrash(error, this.#host));
    process.exit(1);
  }
}

/** Takes the terminal over, even if stdin or stdout is a pipe. It is restored on exit, on signals and on crashes. */
export async function openTerminal(host: Host, settings = NO_SETTINGS): Promise<Terminal> {
  await loadLayoutEngine();
  return new Terminal(host, settings);
}
