/** Chooses a layout for rows, and prints them. */

import type { Format } from "../../command/declaration.ts";
import type { AnyValues } from "../../command/options.ts";
import type { Look, Row, Rows } from "../../command/result.ts";
import type { Host } from "../../config/host.ts";
import { text } from "../../model/json.ts";
import { UserError } from "../../model/user-error.ts";
import { Matcher } from "../../search/matcher.ts";
import { pageText } from "../../system/pager.ts";
import { readAhead } from "../read-ahead.ts";
import { type Output, writeOut } from "../streams.ts";
import { calls } from "./calls.ts";
import { hits } from "./hits.ts";
import { json, layOutCsv, ltsv, tsv } from "./plain-formats.ts";
import { sessions } from "./sessions.ts";
import type { Display, Layout } from "./style.ts";
import { table } from "./table.ts";
import { markdown, messages, records } from "./transcript.ts";
import { usage } from "./usage.ts";

type LayOut = (rows: Rows, display: Display) => Layout;

const LOOKS: Readonly<Record<Look, LayOut>> = {
  table,
  values: tsv,
  sessions,
  hits,
  ranked: hits,
  calls,
  messages,
  records,
  usage,
};
const FORMATS: Readonly<Record<Exclude<Format, "pretty">, LayOut>> = {
  table,
  tsv,
  ltsv,
  csv: layOutCsv,
  json,
  md: markdown,
};
/** These are read as prose, also through a pipe. */
const PROSE: readonly Look[] = ["messages", "records"];
/** Beyond this, text is laid out only as the pager asks for it. */
const PAGED_LENGTH = 2 * 1024 * 1024;

export function usesColor(values: AnyValues, { env }: Host): boolean {
  if (env.NO_COLOR || values.no_color) return false;
  return Boolean(values.color) || env.AH_COLOR === "1" || (process.stdout.isTTY && env.TERM !== "dumb");
}

export function usesPager(values: AnyValues, { env }: Host): boolean {
  return process.stdout.isTTY && !values.no_pager && env.TERM !== "dumb";
}

function displayOf(values: AnyValues, host: Host): Display {
  const pattern = text(values.highlight) || text(values.query);
  const matcher = pattern ? new Matcher(pattern) : null;
  return {
    palette: usesColor(values, host) ? "color" : "plain",
    columns: (process.stdout.isTTY && process.stdout.columns) || null,
    verbose: Boolean(values.verbose),
    highlight: matcher && ((shown) => matcher.ranges([shown])[0] ?? []),
  };
}

/** `onRead` is called once the last row has been read, which may be long before a pager has shown it. */
export async function printRows(
  result: Rows,
  values: AnyValues,
  host: Host,
  output: Output,
  onRead: () => void,
): Promise<void> {
  const [format, chosen] = Object.entries(FORMATS).find(([name]) => values[name]) ?? [];
  const layOut = chosen ?? (process.stdout.isTTY || PROSE.includes(result.look) ? LOOKS[result.look] : tsv);
  const layout = layOut(result, displayOf(values, host));
  const forPerson = layOut !== tsv && format !== "json" && format !== "ltsv" && format !== "csv";
  const paged = forPerson && !result.endless && usesPager(values, host);
  let count = 0;
  function* blocksOf(row: Row): Generator<string> {
    count += 1;
    const text = layout.row(row);
    for (const part of typeof text === "string" ? [text] : text)
      if (output.add(part, paged ? PAGED_LENGTH : undefined)) yield output.take();
    if (result.endless) yield output.take();
  }
  async function* allBlocks(): AsyncGenerator<string, undefined> {
    // Waiting for each row in turn is a good part of a long listing's time.
    if (Symbol.iterator in result.rows) {
      for (const row of result.rows) for (const block of blocksOf(row)) yield block;
    } else {
      for await (const row of result.rows) yield* blocksOf(row);
    }
    if (count === 0 && result.whenEmpty) throw new UserError(await result.whenEmpty());
    output.add(layout.end?.() ?? "");
    yield output.take();
  }
  const blocks = result.endless ? allBlocks() : readAhead(allBlocks(), onRead);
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
