/** Inline SVG. Widths are percentages, so a chart fills its container and its text keeps its size. */
import { type Html, html } from "./html.ts";
import { SERIES } from "./theme.ts";

/** `values` are stacked, one for each series. `tip` shows on hover. */
export type ChartColumn = Readonly<{ label: string; tip: string; values: readonly number[] }>;
type Chart = Readonly<{ name: string; columns: readonly ChartColumn[]; tick(value: number): string; height: number }>;

const MOST_LABELS = 8;
const getSeriesClass = (i: number) => `s${Math.min(i, SERIES - 1)}`;
const toPercent = (share: number) => `${(share * 100).toFixed(3)}%`;
const sum = (values: readonly number[]) => values.reduce((a, b) => a + b, 0);

/** Round values from 0 to at least `largest`. */
function computeTicks(largest: number): number[] {
  if (largest <= 0) return [0, 1];
  const unit = 10 ** Math.floor(Math.log10(largest / 4));
  const step = unit * ([1, 2, 5].find((times) => times * unit * 4 >= largest) ?? 10);
  return Array.from({ length: Math.ceil(largest / step) + 1 }, (_, i) => Number((i * step).toPrecision(6)));
}

export function renderColumnChart({ name, columns, tick, height }: Chart): Html {
  const amounts = columns.map(({ values }) => sum(values));
  const counts = amounts.every(Number.isInteger);
  const all = computeTicks(amounts.reduce((a, b) => Math.max(a, b), 0));
  const ticks = counts ? all.filter(Number.isInteger) : all;
  const toHeight = (value: number) => (value / (all.at(-1) ?? 1)) * height;
  const toY = (value: number) => (height - toHeight(value)).toFixed(1);
  const slot = 1 / columns.length;
  const bar = Math.min(slot * 0.78, 0.12);
  const every = Math.ceil(columns.length / MOST_LABELS);
  const axis = 7 * Math.max(...ticks.map((value) => tick(value).length));

  const drawn = columns.map(({ label, tip, values }, i) => {
    const middle = (i + 0.5) * slot;
    const stack = values.map(
      (value, series) =>
        value > 0 &&
        html`<rect class="${getSeriesClass(series)}" x="${toPercent(middle - bar / 2)}" width="${toPercent(bar)}" y="${toY(sum(values.slice(0, series + 1)))}" height="${toHeight(value).toFixed(1)}"/>`,
    );
    const minor = (i / every) % 2 === 1 && (label.length > 4 || every > 1) && columns.length > 4;
    return html`<g><title>${tip}</title><rect class="slot" x="${toPercent(i * slot)}" width="${toPercent(slot)}" height="${height}"/>${stack}</g>${
      i % every === 0 &&
      html`<text class="${minor && "minor"}" x="${toPercent(middle)}" y="${height + 17}" text-anchor="middle">${label}</text>`
    }`;
  });
  return html`<figure class="chart">
<svg width="${axis}" height="${height}" aria-hidden="true">${ticks.map((value) => html`<text x="100%" y="${toY(value)}" dy="4" text-anchor="end">${tick(value)}</text>`)}</svg>
<svg width="100%" height="${height + 22}" role="img" aria-label="${name}">${ticks.map((value) => html`<line x2="100%" y1="${toY(value)}" y2="${toY(value)}"/>`)}${drawn}</svg>
</figure>`;
}

export function renderLegend(names: readonly string[]): Html {
  return html`<ul class="legend">${names.map((name, i) => html`<li><i class="${getSeriesClass(i)}"></i>${name}</li>`)}</ul>`;
}

/** A horizontal bar, filled from the left by fractions of 1. */
export function renderMeter(shares: readonly number[], height: number): Html {
  const parts = shares.map(
    (share, i) =>
      html`<rect class="${getSeriesClass(i)}" x="${toPercent(sum(shares.slice(0, i)))}" width="${toPercent(Math.max(0, share))}" height="100%"/>`,
  );
  return html`<svg class="meter" width="100%" height="${height}" aria-hidden="true">${parts}</svg>`;
}
