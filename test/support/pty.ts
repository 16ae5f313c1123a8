import { spawn } from "@lydell/node-pty";
import unicode from "@xterm/addon-unicode11";
import xterm from "@xterm/headless";
import { onTestFinished } from "vitest";
import { AH } from "./home.ts";

export const KEYS = {
  enter: "\r",
  tab: "\t",
  shiftTab: "\x1b[Z",
  escape: "\x1b",
  backspace: "\x7f",
  delete: "\x1b[3~",
  up: "\x1b[A",
  down: "\x1b[B",
  right: "\x1b[C",
  left: "\x1b[D",
  home: "\x1b[H",
  end: "\x1b[F",
  pageUp: "\x1b[5~",
  pageDown: "\x1b[6~",
  f1: "\x1bOP",
  ctrl: (letter) => String.fromCharCode(letter.charCodeAt(0) & 31),
  alt: (letter) => `\x1b${letter}`,
  paste: (text) => `\x1b[200~${text}\x1b[201~`,
  click: (x, y) => `\x1b[<0;${x + 1};${y + 1}M\x1b[<0;${x + 1};${y + 1}m`,
  wheelUp: (x, y) => `\x1b[<64;${x + 1};${y + 1}M`,
  wheelDown: (x, y) => `\x1b[<65;${x + 1};${y + 1}M`,
};

/** A terminal without a window, which counts emoji as two cells. */
export function openXterm(columns, rows) {
  const terminal = new xterm.Terminal({ cols: columns, rows, allowProposedApi: true });
  terminal.loadAddon(new unicode.Unicode11Addon());
  terminal.unicode.activeVersion = "11";
  return terminal;
}

export function readScreenLines(terminal) {
  const buffer = terminal.buffer.active;
  const rows = Array.from({ length: terminal.rows }, (_, y) => buffer.getLine(buffer.baseY + y));
  return rows.map((row) => row.translateToString(true, 0, terminal.cols).trimEnd());
}

/** With `shell`, a script for /bin/sh in which `"$@"` is the program and its arguments. */
function buildCommand(args, { shell, entry = AH }) {
  const command = [process.execPath, entry, ...args];
  return shell ? ["/bin/sh", "-c", shell, "sh", ...command] : command;
}

/**
 * Runs the built `ah`, or the script `entry`, in a pseudo-terminal until the test ends.
 * Options: columns, rows, cwd, env, shell, entry.
 */
export function openPty(home, args, options = {}) {
  const { columns = 120, rows = 32, cwd = home.path } = options;
  const env = { ...home.env, ...options.env };
  const [file, ...words] = buildCommand(args, options);
  const terminal = openXterm(columns, rows);
  const child = spawn(file, words, { name: env.TERM, cols: columns, rows, cwd, env });
  const waiting = new Set();
  let output = "";
  let running = true;

  // A frame can come in pieces, and only whole ones are looked at.
  const checkWaiters = () => {
    if (!terminal.modes.synchronizedOutputMode) for (const check of waiting) check();
  };
  child.onData((data) => {
    output += data;
    terminal.write(data, checkWaiters);
  });
  const exited = new Promise((resolve) => {
    child.onExit(({ exitCode, signal }) => {
      running = false;
      terminal.write("", () => resolve({ exitCode, signal }));
    });
  });
  onTestFinished(async () => {
    // The child leads a process group of its own, which holds whatever it started.
    try {
      if (running) process.kill(-child.pid, "SIGKILL");
    } catch (error) {
      if (error.code !== "ESRCH") throw error;
    }
    await exited;
  });

  const screen = () => readScreenLines(terminal).join("\n");
  const isShown = (wanted) => {
    if (typeof wanted === "function") return wanted(screen());
    return typeof wanted === "string" ? screen().includes(wanted) : wanted.test(screen());
  };
  /** Waits for text, a regular expression or a predicate of the screen. A predicate may also look elsewhere. */
  const waitFor = (wanted, timeout = 30_000) =>
    new Promise((resolve, reject) => {
      const finish = (error) => {
        waiting.delete(check);
        clearInterval(poll);
        clearTimeout(deadline);
        error ? reject(error) : resolve();
      };
      const check = () => isShown(wanted) && finish();
      const poll = setInterval(checkWaiters, 25);
      const deadline = setTimeout(() => finish(new Error(`Never saw ${wanted} on:\n${screen()}`)), timeout);
      waiting.add(check);
      checkWaiters();
    });

  return {
    pid: child.pid,
    terminal,
    exited,
    screen,
    waitFor,
    type: (text) => child.write(text),
    lines: () => readScreenLines(terminal),
    cursor: () => ({ x: terminal.buffer.active.cursorX, y: terminal.buffer.active.cursorY }),
    output: () => output,
    resize: (newColumns, newRows) => {
      terminal.resize(newColumns, newRows);
      child.resize(newColumns, newRows);
    },
    /** Closes the terminal's side, as closing its window does. */
    hangUp: () => child.destroy(),
  };
}
