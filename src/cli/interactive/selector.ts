/** Picking with another program. It gets numbered lines, and its shell gets only a number, never a row's text. */

import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { type CommandContext, SILENT_CALLER } from "../../command/command-context.ts";
import type { AnyValues } from "../../command/options.ts";
import type { Row } from "../../command/result.ts";
import { withCommandContext } from "../../command/with-context.ts";
import type { Context } from "../../config/context.ts";
import { pluralize } from "../../model/amounts.ts";
import { asList, asRecord, parseJson } from "../../model/json.ts";
import { getLineText, type Line, MATCH, mark, toDim } from "../../model/line.ts";
import { locate } from "../../model/normalize.ts";
import { UserError } from "../../model/user-error.ts";
import { measureText } from "../../model/width.ts";
import { shouldMask } from "../../search/audience.ts";
import { findProgram } from "../../system/find-program.ts";
import { formatShellCommand } from "../../system/launch.ts";
import { askInTerminal } from "../../system/run.ts";
import { splitArguments } from "../../system/split-arguments.ts";
import { PREVIEW_FLAG } from "../flags.ts";
import { formatTsvCell } from "../print/cells.ts";
import { paintLines } from "../print/style.ts";
import { writeOut } from "../streams.ts";
import type { PickerRows } from "./picker-rows.ts";
import { PREVIEWS } from "./previews.ts";

/** What fzf and its like exit with when nothing matched, and when they were cancelled. */
const NO_CHOICE = [1, 130];
const LINES_BEFORE_MATCH = 5;
const MAX_PADDED_WIDTH = 50;

/** `padded`: for a selector that is known to show the lines to a person, so that the columns line up. */
function formatLines({ rows, shown, labelled }: PickerRows, padded: boolean): string {
  const table = rows.map((row) => shown.map((name) => (labelled ? `${name}:` : "") + formatTsvCell(row[name])));
  const measureColumn = (column: number) =>
    table.reduce((most, cells) => Math.max(most, measureText(cells[column] ?? "")), 0);
  const widths = padded ? shown.slice(0, -1).map((_, at) => Math.min(MAX_PADDED_WIDTH, measureColumn(at)) + 1) : [];
  const pad = (cell: string, at: number) => cell + " ".repeat(Math.max(0, (widths[at] ?? 0) - measureText(cell)));
  return table.map((cells, index) => `${[index + 1, ...cells.map(pad)].join("\t")}\n`).join("");
}

/** Leaves what the previews need in a file, and gives the shell command that prints one. */
function preparePreviewCommand({ picker, rows }: PickerRows, color: boolean, folder: string, context: Context): string {
  const { platform } = context.host;
  const path = join(folder, "rows.json");
  const kept = JSON.stringify(rows, ["remote", ...PREVIEWS[picker.previews].needs]);
  writeFileSync(path, `{"kind":"${picker.previews}","color":${color},"redact":${shouldMask(context)},"rows":${kept}}`);
  const args = [process.argv[1] ?? "", PREVIEW_FLAG, path];
  // On Windows the selector's shell is cmd.
  const command =
    platform === "win32"
      ? [process.execPath, ...args].map((word) => `"${word}"`).join(" ")
      : formatShellCommand({ program: process.execPath, args, cwd: null, env: {} }, platform);
  return `${command} {1} {q}`;
}

function getChosenRow(program: string, { status, lines }: { status: number; lines: string[] }, rows: readonly Row[]) {
  if (NO_CHOICE.includes(status) || (status === 0 && lines.join("").trim() === "")) return undefined;
  const remedy = "Check -s or AH_SELECTOR, or use neither for the built-in finder.";
  if (status !== 0) throw new UserError(`The selector ${program} failed with status ${status}. ${remedy}`);
  const row = rows[Number(lines.find((line) => /^\d+\t/.test(line))?.split("\t", 1)[0]) - 1];
  if (!row) throw new UserError(`The selector ${program} did not print one of the lines that it was given. ${remedy}`);
  return row;
}

export async function pickWithSelector(selector: string, offer: PickerRows, values: AnyValues, context: Context) {
  const { host } = context;
  const [program = "", ...own] = splitArguments(selector);
  if (findProgram(program, host) === undefined) {
    throw new UserError(
      `The selector ${program} was not found. Install it, or use neither -s nor AH_SELECTOR for the built-in finder.`,
    );
  }
  const name = basename(program).replace(/\.exe$/i, "");
  const known = name === "fzf" || name === "sk";
  const folder = known && offer.preview ? mkdtempSync(join(tmpdir(), "ah-")) : null;
  try {
    const color = !host.env.NO_COLOR && !values.no_color;
    const ours = [
      ...(known ? ["--delimiter", "\t", "--with-nth", "2..", "--tabstop", "1", "--tiebreak", "index"] : []),
      ...(folder ? ["--preview", preparePreviewCommand(offer, color, folder, context)] : []),
      ...(folder && name === "fzf" ? ["--bind", "ctrl-s:toggle-search"] : []),
    ];
    // The user's own arguments come last, so that they win.
    const launch = { program, args: [...ours, ...own], cwd: null, env: {} };
    return getChosenRow(program, await askInTerminal(launch, formatLines(offer, known), host), offer.rows);
  } finally {
    if (folder) rmSync(folder, { recursive: true, force: true });
  }
}

/** A selector's preview always opens at its top, so it starts just before the match, or else before the typed words. */
function scrollToMatch(lines: readonly Line[], query: string): Line[] {
  const words = query.split(/\s+/).filter(Boolean);
  const marked = lines.map((line) => mark(line, locate(getLineText(line), words)));
  const own = lines.findIndex((line) => line.some(({ style }) => style === MATCH));
  const start = (own < 0 ? marked.findIndex((line, i) => line !== lines[i]) : own) - LINES_BEFORE_MATCH;
  if (start <= LINES_BEFORE_MATCH) return marked;
  return [[toDim(pluralize(start, "earlier line"))], ...marked.slice(start)];
}

/** Answers the command of `preparePreviewCommand`. */
export async function printPreview([path = "", number = "", query = ""]: readonly string[], context: Context) {
  const saved = asRecord(parseJson(readFileSync(path, "utf8")));
  const [, kind] = Object.entries(PREVIEWS).find(([name]) => name === saved.kind) ?? [];
  const row = asList(saved.rows)[Number.parseInt(number, 10) - 1];
  if (!kind || !row) return 0;
  const audience = { redact: saved.redact === true };
  const load = (run: CommandContext) => kind.load(asRecord(row), run);
  const preview = await withCommandContext({ ...context, audience }, SILENT_CALLER, load);
  const { FZF_PREVIEW_COLUMNS, COLUMNS } = context.host.env;
  const lines = scrollToMatch(preview.lines(Math.max(20, Number(FZF_PREVIEW_COLUMNS ?? COLUMNS) || 80)), query);
  await writeOut(paintLines(lines, { palette: saved.color ? "color" : "styled" }));
  return 0;
}
