/** Chooses a layout for rows, and prints them. */

import type { OutputFormat } from "../../command/declaration.ts";
import type { AnyValues } from "../../command/options.ts";
import type { Row, RowLayout, Rows } from "../../command/result.ts";
import type { Host } from "../../config/host.ts";
import { asText } from "../../model/json.ts";
import { UserError } from "../../model/user-error.ts";
import { RegexMatcher } from "../../search/regex-matcher.ts";
import { pageText } from "../../system/pager.ts";
import { readAhead } from "../read-ahead.ts";
import { type OutputBuffer, writeOut } from "../streams.ts";
import { layOutCalls } from "./calls.ts";
import { layOutHits } from "./hits.ts";
import { layOutCsv, layOutJson, layOutLtsv, layOutTsv } from "./plain-formats.ts";
import { layOutSessions } from "./sessions.ts";
import type { Display, RowPrinter } from "./style.ts";
import { layOutTable } from "./table.ts";
import { layOutMarkdown, layOutMessages, layOutRecords } from "./transcript.ts";
import { layOutUsage } from "./usage.ts";

type PrinterFactory = (rows: Rows, display: Display) => RowPrinter;

const LAYOUTS: Readonly<Record<RowLayout, PrinterFactory>> = {
  table: layOutTable,
  values: layOutTsv,
  sessions: layOutSessions,
  hits: layOutHits,
  ranked: layOutHits,
  calls: layOutCalls,
  messages: layOutMessages,
  records: layOutRecords,
  usage: layOutUsage,
};
const FORMATS: Readonly<Record<Exclude<OutputFormat, "pretty">, PrinterFactory>> = {
  table: layOutTable,
  tsv: layOutTsv,
  ltsv: layOutLtsv,
  csv: layOutCsv,
  json: layOutJson,
  md: layOutMarkdown,
};
/** These are read as prose, also through a pipe. */
const PROSE: readonly RowLayout[] = ["messages", "records"];
/** Beyond this, text is laid out only as the pager asks for it. */
const PAGED_LENGTH = 2 * 1024 * 1024;

export function usesColor(values: AnyValues, { env }: Host): boolean {
  if (env.NO_COLOR || values.no_color) return false;
  return Boolean(values.color) || env.AH_COLOR === "1" || (process.stdout.isTTY && env.TERM !== "dumb");
}

export function usesPager(values: AnyValues, { env }: Host): boolean {
  return process.stdout.isTTY && !values.no_pager && env.TERM !== "dumb";
}

function getDisplay(values: AnyValues, host: Host): Display {
  const pattern = asText(values.highlight) || asText(values.query);
  const matcher = pattern ? new RegexMatcher(pattern) : null;
  return {
    palette: usesColor(values, host) ? "color" : "plain",
    columns: (process.stdout.isTTY && process.stdout.columns) || null,
    verbose: Boolean(values.verbose),
    highlight: matcher && ((shown) => matcher.findRanges([shown])[0] ?? []),
  };
}

/** `onRead` is called once the last row has been read, which may be long before a pager has shown it. */
export async function printRows(
  result: Rows,
  values: AnyValues,
  host: Host,
  output: OutputBuffer,
  onRead: () => void,
): Promise<void> {
  const [format, chosen] = Object.entries(FORMATS).find(([name]) => values[name]) ?? [];
  const layOut = chosen ?? (process.stdout.isTTY || PROSE.includes(result.layout) ? LAYOUTS[result.layout] : layOutTsv);
  const layout = layOut(result, getDisplay(values, host));
  const forPerson = layOut !== layOutTsv && format !== "json" && format !== "ltsv" && format !== "csv";
  const paged = forPerson && !result.endless && usesPager(values, host);
  let count = 0;
  function* generateBlocks(row: Row): Generator<string> {
    count += 1;
    const text = layout.row(row);
    for (const part of typeof text === "string" ? [text] : text)
      if (output.add(part, paged ? PAGED_LENGTH : undefined)) yield output.take();
    if (result.endless) yield output.take();
  }
  async function* generateAllBlocks(): AsyncGenerator<string, undefined> {
    // Waiting for each row in turn is a good part of a long listing's time.
    if (Symbol.iterator in result.rows) {
      for (const row of result.rows) for (const block of generateBlocks(row)) yield block;
    } else {
      for await (const row of result.rows) yield* generateBlocks(row);
    }
    if (count === 0 && result.whenEmpty) throw new UserError(await result.whenEmpty());
    output.add(layout.end?.() ?? "");
    yield output.take();
  }
  const blocks = result.endless ? generateAllBlocks() : readAhead(generateAllBlocks(), onRead);
  if (!paged) {
    for await (const block of blocks) await writeOut(block);
    return;
  }
  try {
    const { value: first = "" } = await blocks.next();
    if (count === 0) return await writeOut(first);
    await pageText(first, host, { quitIfShort: true, more: first.length < PAGED_LENGTH ? undefined : blocks });
  } finally {
    await blocks.return(undefined);
  }
}
