// Starts the browser and reads its screen. All that the measures know of the screen's wording is here.
import { treeOf, untilEnded } from "./processes.js";
import { Terminal } from "./terminal.js";
import { AH } from "./workspace.js";

const SIZE = { columns: 120, rows: 40 };
const LIST_COLUMNS = 54;

export const KEYS = { down: "\x1b[B", up: "\x1b[A", tab: "\t", clear: "\x15" };

/** Runs Node in a terminal while `use` lasts, and leaves no process behind to slow the next measure. */
export async function withTerminal({ home, env }, args, use) {
  const terminal = new Terminal(args, { ...SIZE, cwd: home, env });
  try {
    return await use(terminal);
  } finally {
    const tree = treeOf(terminal.pid);
    await terminal.close();
    await untilEnded(tree);
  }
}

export const withBrowser = (workspace, args, use) => withTerminal(workspace, [AH, ...args], use);

export const hasRows = (terminal) => /\b(claude|codex) +(now|\d+[a-z]+)\b/.test(terminal.screen());
export const isIndexing = (terminal) => /reading [\d,]+ of/.test(terminal.line(0));
export const searchBox = (terminal) => terminal.line(0);

/** The line that says what Enter will run. It names the selected session. */
export const enterLine = (terminal) => terminal.line(SIZE.rows - 2).slice(0, 60);

export const inReader = (terminal) => /prompt [\d,]+\/[\d,]+/.test(terminal.line(0));
export const atFirstPrompt = (terminal) => /prompt 1\//.test(terminal.line(0));

/** Whether a row of the list marks `text` as a match, which only the results for that text do. */
export function listMarks(terminal, text) {
  const marked = (cell) => (cell.isUnderline() ? cell.getChars() : "\n");
  for (let y = 2; y < SIZE.rows - 2; y++) {
    const row = terminal.cells(y).slice(0, LIST_COLUMNS).map(marked).join("");
    if (row.toLowerCase().includes(text)) return true;
  }
  return false;
}
