// Searches the demo in a pseudo-terminal and saves the screen as docs/screen.svg.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { hasRows } from "../bench/browser.js";
import { BenchTerminal } from "../bench/terminal.js";
import { AH } from "../bench/workspace.js";
import { renderScreenSvg } from "./screen-svg.js";

const QUERY = "timezone";
const SIZE = { columns: 120, rows: 32 };
const DOCS = new URL("../docs/", import.meta.url);

/** Counts and the colours of code come after the first paint. */
async function waitUntilStill(terminal) {
  for (let seen = -1; seen !== terminal.output.length; await pause(1500)) seen = terminal.output.length;
}

const home = mkdtempSync(join(tmpdir(), "ah-screenshot-"));
const env = { HOME: home, PATH: home, TERM: "xterm-256color", LANG: "C.UTF-8", TZ: "UTC" };
const terminal = new BenchTerminal([AH, "--demo"], { ...SIZE, cwd: home, env });
try {
  await terminal.until(hasRows);
  await waitUntilStill(terminal);
  terminal.type(QUERY);
  await terminal.until(() => /match \d+ of \d+/.test(terminal.screen()));
  await waitUntilStill(terminal);

  const rows = Array.from({ length: SIZE.rows }, (_, y) => terminal.cells(y));
  const cursor = { x: terminal.buffer.cursorX, y: terminal.buffer.cursorY };
  mkdirSync(DOCS, { recursive: true });
  writeFileSync(new URL("screen.svg", DOCS), renderScreenSvg(rows, cursor, `ah, searching the demo for "${QUERY}"`));
} finally {
  await terminal.close();
  rmSync(home, { recursive: true, force: true });
}
