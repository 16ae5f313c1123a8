/** Small tables with a bar in each row. */
import { fit, type Line, toSpan } from "../../model/line.ts";
import { collapseWhitespace, sanitizeText } from "../../model/safe-text.ts";
import { measureText } from "../../model/width.ts";

/** A row without a `size` has no bar. */
export type ChartRow = Readonly<{ label: string; cells: readonly string[]; size?: number; bold?: boolean }>;

const EIGHTHS = " ▏▎▍▌▋▊▉";
const [SHORTEST_BAR, LONGEST_BAR, SHORTEST_LABEL] = [6, 20, 10];

function drawBar(share: number, width: number): string {
  const eighths = share > 0 ? Math.max(1, Math.round(share * width * 8)) : 0;
  return ("█".repeat(eighths >> 3) + EIGHTHS.charAt(eighths % 8)).trimEnd();
}

/** `headings` are those of the labels and of each cell. Labels are truncated before figures are. */
export function renderBarChart(headings: readonly string[], rows: readonly ChartRow[], width: number): Line[] {
  const [title = "", ...names] = headings;
  const all = [{ label: title, cells: names }, ...rows].map(
    (row): ChartRow => ({ ...row, label: sanitizeText(collapseWhitespace(row.label)) }),
  );
  const findMax = (measure: (row: ChartRow) => number) => all.reduce((max, row) => Math.max(max, measure(row)), 0);
  const widths = names.map((_, i) => findMax(({ cells }) => cells[i]?.length ?? 0) + 2);
  const room = width - widths.reduce((sum, each) => sum + each, 0) - 2;
  const longest = findMax(({ label }) => measureText(label));
  const labelWidth = Math.min(longest, Math.max(SHORTEST_LABEL, room - SHORTEST_BAR));
  const barWidth = Math.min(LONGEST_BAR, room - labelWidth);
  const largest = findMax(({ size }) => size ?? 0);
  return all.map(({ label, cells, size, bold }, place) => {
    const style = { bold, dim: place === 0 };
    const drawn = size && barWidth > 0 ? [toSpan(`  ${drawBar(size / largest, barWidth)}`, { color: "cyan" })] : [];
    const figures = cells.map((cell, i) => cell.padStart(widths[i] ?? 0)).join("");
    return [...fit([toSpan(label, style)], labelWidth), toSpan(figures, style), ...drawn];
  });
}
