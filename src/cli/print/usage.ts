/** Groups of usage, with bars and a total. */
import type { Row, Rows } from "../../command/result.ts";
import { renderUsageChart } from "../../features/usage/lines.ts";
import { asList, asNumber } from "../../model/json.ts";
import { toCellText } from "./cells.ts";
import { type Display, paintLines, type RowPrinter } from "./style.ts";

function formatLabel(row: Row, by: string): string {
  if (by === "session") return `${toCellText(row.id).slice(0, 8)} ${toCellText(row.title)}`;
  if (by !== "window") return toCellText(row[by]);
  const used = asNumber(row.used_percent);
  // Without the year, the label fits beside the figures on 80 columns.
  return `${toCellText(row.window).slice(5)} ${toCellText(row.agent)}${used === undefined ? "" : ` ${Math.floor(used)}%`}`;
}

export function layOutUsage({ columns: [by = ""] }: Rows, display: Display): RowPrinter {
  const rows: Row[] = [];
  const readFigures = (row: Row) => ({
    label: formatLabel(row, by),
    input_tokens: asNumber(row.input_tokens) ?? 0,
    output_tokens: asNumber(row.output_tokens) ?? 0,
    cache_read_tokens: asNumber(row.cache_read_tokens) ?? 0,
    cache_write_tokens: asNumber(row.cache_write_tokens) ?? 0,
    cost_usd: asNumber(row.cost_usd) ?? null,
    unpriced_models: asList(row.unpriced_models).map(String),
    unpriced_fees: asList(row.unpriced_fees).map(String),
    estimated_models: asList(row.estimated_models).map(String),
    cost_is_lower_bound: row.cost_is_lower_bound === true,
    tokens_are_lower_bound: row.tokens_are_lower_bound === true,
  });
  return {
    row(row) {
      rows.push(row);
      return "";
    },
    end: () =>
      rows.length > 0 ? paintLines(renderUsageChart(by, rows.map(readFigures), display.columns ?? 100), display) : "",
  };
}
