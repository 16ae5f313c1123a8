/** The kinds of preview. Each is made from what a command prints, so a row of another machine has one too. */
import type { Run } from "../../command/declare.ts";
import type { AnyValues } from "../../command/options.ts";
import type { Picker } from "../../command/picker.ts";
import type { Row } from "../../command/result.ts";
import { type Json, text } from "../../model/json.ts";
import { fit, type Line, lineWidth, MATCH, type Style, span, truncate } from "../../model/line.ts";
import { shortPath } from "../../model/paths.ts";
import { shorten } from "../../model/safe-text.ts";
import type { Preview } from "../../view/picker/state.ts";
import { markdownLines } from "../../view/transcript/markdown.ts";
import { wrap } from "../../view/transcript/wrap.ts";
import { DIM, HEADING, safe } from "../../view/widgets/theme.ts";
import { cellText } from "../print/cells.ts";
import { FOUND, markedIn, markedLines } from "../print/style.ts";
import { commandCalled, machineOf, rowsFrom } from "./calls.ts";
import { cellOf } from "./cells.ts";

type Kind = Readonly<{ needs: readonly string[]; of(row: Json, run: Run): Promise<Preview> }>;

const MOST_ROWS = 200;
/** Characters of one text. A tool's output can run to megabytes. */
const MOST_TEXT = 20_000;

async function ask(name: string, values: AnyValues, row: Json, run: Run): Promise<Row[]> {
  const rows: Row[] = [];
  const result = await rowsFrom(commandCalled(name), { ...values, ...machineOf(row) }, run);
  // A listing of another machine comes with this one's rows.
  const belongs = (each: Row) => name !== "log" || (each.remote ?? null) === (row.remote ?? null);
  for await (const each of result.rows) if (belongs(each) && rows.push(each) === MOST_ROWS) break;
  return rows;
}

/** Wrapped lines of a row's text, from not far before its mark. */
function textLines(row: Row, width: number, style?: Style): Line[] {
  const [range] = markedIn(row);
  const from = Math.max(0, (range?.[0] ?? 0) - MOST_TEXT / 2);
  const lead = from > 0 ? "…" : "";
  const shift = lead.length - from;
  const shown = shorten(lead + cellText(row.text).slice(from, from + 2 * MOST_TEXT), MOST_TEXT).trimEnd();
  return markedLines(shown, range ? [[range[0] + shift, range[1] + shift]] : [], style)
    .map((line) =>
      line.map((part) => span(part.text.replaceAll("\t", "  "), part.style === FOUND ? MATCH : part.style)),
    )
    .flatMap((line) => wrap(line, width));
}

function prose(source: string, width: number): Line[] {
  return markdownLines(
    shorten(source, MOST_TEXT),
    { width, needles: [], highlight: false, openHint: false },
    { open: true, spaced: true },
  );
}

function messageLines(message: Row, width: number): Line[] {
  if (message.role !== "user") return prose(cellText(message.text), width);
  return textLines(message, width - 2, HEADING).map((line, i) => [span(i === 0 ? "❯ " : "  ", HEADING), ...line]);
}

function recordLines(record: Row, width: number): Line[] {
  const label = safe(cellText(record.kind), record.selected ? HEADING : DIM);
  return [[label], ...textLines(record, width - 2).map((line) => [span("  "), ...line])];
}

const spaced = (blocks: readonly Line[][]): Line[] => blocks.flatMap((block) => [[], ...block]).slice(1);

export const PREVIEWS: Readonly<Record<Picker["previews"], Kind>> = {
  transcript: {
    needs: ["path", "title"],
    async of(row, run) {
      const messages = await ask("show", { session: row.path, head: MOST_ROWS }, row, run);
      return {
        title: text(row.title) ?? "",
        lines: (width) => spaced(messages.map((each) => messageLines(each, width))),
      };
    },
  },
  context: {
    needs: ["path", "title", "position"],
    async of(row, run) {
      const records = await ask("show", { session: row.path, at: row.position }, row, run);
      return {
        title: text(row.title) ?? "",
        lines: (width) => spaced(records.map((each) => recordLines(each, width))),
      };
    },
  },
  sessions: {
    needs: ["cwd"],
    async of(row, run) {
      const fields = ["modified_at", "agent", "title"];
      const sessions = await ask("log", { dir: row.cwd, fields, title_limit: 120 }, row, run);
      const { home } = run.context.host;
      const agentCells = Math.max(...sessions.map((session) => lineWidth(cellOf(session, "agent", home))));
      const cell = (session: Row, name: string) =>
        name === "agent" ? fit(cellOf(session, name, home), agentCells) : cellOf(session, name, home);
      const lineOf = (session: Row) => fields.flatMap((name) => [span("  "), ...cell(session, name)]).slice(1);
      return {
        title: shortPath(text(row.cwd) ?? "", home),
        lines: (width) => sessions.map((session) => truncate(lineOf(session), width)),
      };
    },
  },
  file: {
    needs: ["path", "body"],
    of: async (row, run) => ({
      title: shortPath(text(row.path) ?? "", run.context.host.home),
      lines: (width) => prose(text(row.body) ?? "", width),
    }),
  },
};
