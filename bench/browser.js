// Starts the browser and reads its screen. This is the only benchmark file that depends on the screen's wording.
import { setTimeout as pause } from "node:timers/promises";
import { listProcessTree, waitUntilEnded } from "./processes.js";
import { BenchTerminal } from "./terminal.js";
import { AH } from "./workspace.js";

const SIZE = { columns: 120, rows: 40 };
const LIST_COLUMNS = 73;
const PROMPT_COLUMNS = 2;
const CACHING_MS = 3000;

export const KEYS = { down: "\x1b[B", up: "\x1b[A", tab: "\t", clear: "\x15", pageDown: "\x1b[6~", actions: "\x18" };

/** Runs Node in a terminal while `use` lasts, and leaves no process behind to slow the next measure. */
export async function withTerminal({ home, env }, args, use) {
  const terminal = new BenchTerminal(args, { ...SIZE, cwd: home, env });
  try {
    return await use(terminal);
  } finally {
    const tree = listProcessTree(terminal.pid);
    await terminal.close();
    await waitUntilEnded(tree);
  }
}

export const withBrowser = (workspace, args, use) => withTerminal(workspace, [AH, ...args], use);

/** Indexes, and leaves the browser open for as long as its threads need to cache their compiled code. */
export async function warmUp(workspace) {
  workspace.ah(["sync"]);
  await withBrowser(workspace, [], async (browser) => {
    await browser.until(hasRows);
    await pause(CACHING_MS);
  });
}

const countRows = (terminal) => terminal.screen().match(/ (now|<?\d+[a-z]) [│├]/g)?.length ?? 0;

export const hasRows = (terminal) => countRows(terminal) > 0;
/** Whether the list has enough rows to move the selection in. */
export const hasList = (terminal) => countRows(terminal) >= 10;
export const isIndexing = (terminal) => /reading [\d,]+ of/.test(terminal.line(0));

/** Returns the text between the prompt and the caret, which excludes the placeholder and any completion. */
export function readSearchBox({ buffer }) {
  return buffer.getLine(buffer.baseY).translateToString(false, PROMPT_COLUMNS, buffer.cursorX);
}

/** The line that says what Enter will run. It names the selected session. */
export const readEnterLine = (terminal) => terminal.line(SIZE.rows - 2).slice(0, 70);

export const findSelectedLine = (terminal) =>
  terminal
    .screen()
    .split("\n")
    .findIndex((line) => line.startsWith("❯"));
export const countWorking = (terminal) => Number(/(\d+) working/.exec(terminal.line(0))?.[1] ?? 0);

export const isInReader = (terminal) => /prompt [\d,]+\/[\d,]+/.test(terminal.line(0));
export const isAtFirstPrompt = (terminal) => /prompt 1\//.test(terminal.line(0));

/** The first page of the list without its counts of matches, which are filled in later. */
export function readFirstPage(terminal) {
  const lines = Array.from({ length: SIZE.rows - 4 }, (_, y) => terminal.line(y + 2).slice(0, LIST_COLUMNS));
  const titles = lines.filter((line) => !/^.\s{4}/.test(line));
  return [...titles, ...new Set(listMarks(terminal).slice(0, 3))].join("\n");
}

export const isSearching = (terminal) => terminal.line(0).includes("searching…");

/**
 * Returns the parts of the list that are highlighted as matches. They change only when results arrive, never from
 * typing alone.
 */
export function listMarks(terminal) {
  const readMarkedText = (cell) => (cell.isUnderline() ? cell.getChars() : "\n");
  const rows = Array.from({ length: SIZE.rows - 4 }, (_, y) => terminal.cells(y + 2).slice(0, LIST_COLUMNS));
  return rows.flatMap((cells) => cells.map(readMarkedText).join("").toLowerCase().split("\n")).filter(Boolean);
}
