/** The kinds of preview. Each is made from what a command prints, so a row of another machine has one too. */
import type { CommandContext } from "../../command/command-context.ts";
import type { AnyValues } from "../../command/options.ts";
import type { PickerSpec } from "../../command/picker.ts";
import type { Row } from "../../command/result.ts";
import { asText, type Json } from "../../model/json.ts";
import { fit, type Line, MATCH, measureLine, type Style, toSpan, truncate } from "../../model/line.ts";
import { shortenPath } from "../../model/paths.ts";
import { shorten } from "../../model/safe-text.ts";
import type { PickerPreview } from "../../view/picker/state.ts";
import { renderMarkdown } from "../../view/transcript/markdown.ts";
import { wrap } from "../../view/transcript/wrap.ts";
import { DIM, HEADING, toSafeSpan } from "../../view/widgets/theme.ts";
import { toCellText } from "../print/cells.ts";
import { FOUND, getMarkedRanges, renderMarkedLines } from "../print/style.ts";
import { renderPickerCell } from "./cells.ts";
import { getMachineValues, requireCommand, runForRows } from "./run-for-rows.ts";

type PreviewKind = Readonly<{ needs: readonly string[]; load(row: Json, run: CommandContext): Promise<PickerPreview> }>;

const MAX_ROWS = 200;
/** Characters of one text. A tool's output can run to megabytes. */
const MAX_TEXT_LENGTH = 20_000;

async function queryRows(name: string, values: AnyValues, row: Json, run: CommandContext): Promise<Row[]> {
  const rows: Row[] = [];
  const result = await runForRows(requireCommand(name), { ...values, ...getMachineValues(row) }, run);
  // A listing of another machine comes with this one's rows.
  const isSameMachine = (each: Row) => name !== "log" || (each.remote ?? null) === (row.remote ?? null);
  for await (const each of result.rows) if (isSameMachine(each) && rows.push(each) === MAX_ROWS) break;
  return rows;
}

/** Wrapped lines of a row's text, from not far before its mark. */
function renderText(row: Row, width: number, style?: Style): Line[] {
  const [range] = getMarkedRanges(row);
  const from = Math.max(0, (range?.[0] ?? 0) - MAX_TEXT_LENGTH / 2);
  const lead = from > 0 ? "…" : "";
  const shift = lead.length - from;
  const shown = shorten(lead + toCellText(row.text).slice(from, from + 2 * MAX_TEXT_LENGTH), MAX_TEXT_LENGTH).trimEnd();
  return renderMarkedLines(shown, range ? [[range[0] + shift, range[1] + shift]] : [], style)
    .map((line) =>
      line.map((part) => toSpan(part.text.replaceAll("\t", "  "), part.style === FOUND ? MATCH : part.style)),
    )
    .flatMap((line) => wrap(line, width));
}

function renderProse(source: string, width: number): Line[] {
  const view = { width, needles: [], highlight: false, openKey: null };
  return renderMarkdown(shorten(source, MAX_TEXT_LENGTH), view, { open: true, spaced: true });
}

function renderMessage(message: Row, width: number): Line[] {
  if (message.role !== "user") return renderProse(toCellText(message.text), width);
  return renderText(message, width - 2, HEADING).map((line, i) => [toSpan(i === 0 ? "❯ " : "  ", HEADING), ...line]);
}

function renderRecord(record: Row, width: number): Line[] {
  const label = toSafeSpan(toCellText(record.kind), record.selected ? HEADING : DIM);
  return [[label], ...renderText(record, width - 2).map((line) => [toSpan("  "), ...line])];
}

function previewRows(row: Json, rows: readonly Row[], render: (row: Row, width: number) => Line[]): PickerPreview {
  const lines = (width: number) => rows.flatMap((each) => [[], ...render(each, width)]).slice(1);
  return { title: asText(row.title) ?? "", lines };
}

export const PREVIEWS: Readonly<Record<PickerSpec["previews"], PreviewKind>> = {
  transcript: {
    needs: ["path", "title"],
    load: async (row, run) =>
      previewRows(row, await queryRows("show", { session: row.path, head: MAX_ROWS }, row, run), renderMessage),
  },
  context: {
    needs: ["path", "title", "position"],
    load: async (row, run) =>
      previewRows(row, await queryRows("show", { session: row.path, at: row.position }, row, run), renderRecord),
  },
  sessions: {
    needs: ["cwd"],
    async load(row, run) {
      const fields = ["modified_at", "agent", "title"];
      const sessions = await queryRows("log", { dir: row.cwd, fields, title_limit: 120 }, row, run);
      const { home } = run.context.host;
      const renderCell = (session: Row, name: string) => renderPickerCell(session, name, home);
      const agentCells = Math.max(...sessions.map((session) => measureLine(renderCell(session, "agent"))));
      const renderLine = (session: Row) => [
        ...renderCell(session, "modified_at"),
        toSpan("  "),
        ...fit(renderCell(session, "agent"), agentCells),
        toSpan("  "),
        ...renderCell(session, "title"),
      ];
      return {
        title: shortenPath(asText(row.cwd) ?? "", home),
        lines: (width) => sessions.map((session) => truncate(renderLine(session), width)),
      };
    },
  },
  file: {
    needs: ["path", "body"],
    load: async (row, run) => ({
      title: shortenPath(asText(row.path) ?? "", run.context.host.home),
      lines: (width) => renderProse(asText(row.body) ?? "", width),
    }),
  },
};
