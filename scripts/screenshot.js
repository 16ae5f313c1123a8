// Opens the demo in a pseudo-terminal, unfolds a thread, marks two rows, and saves the screen as docs/screen.svg.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { hasRows } from "../bench/browser.js";
import { BenchTerminal } from "../bench/terminal.js";
import { AH } from "../bench/workspace.js";
import { renderScreenSvg } from "./screen-svg.js";

const KEYS = { down: "\x1b[B", pageUp: "\x1b[5~", right: "\x1b[C", mark: "\x14" };
const SIZE = { columns: 120, rows: 32 };
const DOCS = new URL("../docs/", import.meta.url);

/** Counts and the colours of code come after the first paint. */
async function waitUntilStill(terminal) {
  for (let seen = -1; seen !== terminal.output.length; await pause(1500)) seen = terminal.output.length;
}

async function selectRow(terminal, title) {
  const isSelected = () => new RegExp(`^❯.*${title}`, "m").test(terminal.screen());
  for (let moves = 0; !isSelected(); moves++) {
    if (moves === SIZE.rows) throw new Error(`The demo has no row "${title}".`);
    terminal.type(KEYS.down);
    await pause(300);
  }
}

const home = mkdtempSync(join(tmpdir(), "ah-screenshot-"));
const env = { HOME: home, PATH: home, TERM: "xterm-256color", LANG: "C.UTF-8", TZ: "UTC" };
const terminal = new BenchTerminal([AH, "--demo"], { ...SIZE, cwd: home, env });
try {
  await terminal.until(hasRows);
  await terminal.until(() => /\d+ here, \d+ elsewhere/.test(terminal.screen()));
  await waitUntilStill(terminal);
  await selectRow(terminal, "Storm alerts");
  terminal.type(KEYS.right);
  await selectRow(terminal, "Plan API keys");
  terminal.type(KEYS.mark + KEYS.mark + KEYS.pageUp);
  await terminal.until(() => terminal.screen().includes("2 marked"));
  await waitUntilStill(terminal);

  const rows = Array.from({ length: SIZE.rows }, (_, y) => terminal.cells(y));
  const cursor = { x: terminal.buffer.cursorX, y: terminal.buffer.cursorY };
  mkdirSync(DOCS, { recursive: true });
  writeFileSync(new URL("screen.svg", DOCS), renderScreenSvg(rows, cursor, "ah, showing the demo"));
} finally {
  await terminal.close();
  rmSync(home, { recursive: true, force: true });
}
