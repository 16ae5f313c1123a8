/** Groups of usage, with bars and a total. */
import type { Row, Rows } from "../../command/result.ts";
import { usageChart } from "../../features/usage/lines.ts";
import { list, number } from "../../model/json.ts";
import { paint } from "../../model/line.ts";
import { cellText } from "./cells.ts";
import type { Display, Layout } from "./style.ts";

export function usage({ columns: [by = ""] }: Rows, { columns, palette }: Display): Layout {
  const rows: Row[] = [];
  const figuresOf = (row: Row) => ({
    label: by === "session" ? `${cellText(row.id).slice(0, 8)} ${cellText(row.title)}` : cellText(row[by]),
    input_tokens: number(row.input_tokens) ?? 0,
    output_tokens: number(row.output_tokens) ?? 0,
    cache_read_tokens: number(row.cache_read_tokens) ?? 0,
    cache_write_tokens: number(row.cache_write_tokens) ?? 0,
    cost_usd: number(row.cost_usd) ?? null,
    unpriced_models: list(row.unpriced_models).map(String),
    unpriced_fees: list(row.unpriced_fees).map(String),
    estimated_models: list(row.estimated_models).map(String),
    cost_is_lower_bound: row.cost_is_lower_bound === true,
    tokens_are_lower_bound: row.tokens_are_lower_bound === true,
  });
  return {
    row(row) {
      rows.push(row);
      return "";
    },
    end() {
      const lines = rows.length > 0 ? usageChart(by, rows.map(figuresOf), columns ?? 100) : [];
      return lines.map((line) => `${paint(line, palette)}\n`).join("");
    },
  };
}
