import type { Amounts } from "../../../insights/usage/figures.ts";
import { formatCompactCount, markDollars, markTokens } from "../../../insights/usage/format.ts";
import { type Content, type Html, html } from "../../../pages/html.ts";

export function renderCard(id: string, title: string, about: string, body: Content, wide = false): Html {
  return html`<section id="${id}" class="${wide && "wide"}"><h2>${title}</h2><p class="about">${about}</p>${body}</section>\n`;
}

type Figure = readonly [name: string, value: string, counts: string];

export function renderFigures(all: readonly (Figure | null | false)[]): Html {
  const renderFigure = ([name, value, counts]: Figure) =>
    html`<div data-figure="${name}"><dt>${name}</dt><dd><b>${value}</b><small>${counts}</small></dd></div>`;
  return html`<dl class="figures">${all.map((figure) => figure && renderFigure(figure))}</dl>`;
}

/** A `minor` column is left out on a narrow screen. */
export type TableColumn<T> = Readonly<{ name: string; counts?: string; minor?: boolean; cell(row: T): Content }>;

export function renderHtmlTable<T>(fields: readonly TableColumn<T>[], rows: readonly T[]): Html {
  const heads = fields.map(
    ({ name, counts, minor }) =>
      html`<th class="${minor && "minor"}" ${counts && html`title="${counts}"`}>${name}</th>`,
  );
  const renderCells = (row: T) =>
    fields.map(({ cell, minor }) => html`<td class="${minor && "minor"}">${cell(row)}</td>`);
  return html`<table><thead><tr>${heads}</tr></thead><tbody>${rows.map((row) => html`<tr>${renderCells(row)}</tr>`)}</tbody></table>`;
}

const keepTogether = (text: string) => text.replace(" ", "\u00a0");

/** Formats an amount that is derived from these totals, with their estimate and lower-bound marks. */
export function formatDollars(usd: number, amounts: Amounts): string {
  return keepTogether(markDollars(usd, amounts));
}

export function formatTokens(amounts: Amounts): string {
  return keepTogether(markTokens(formatCompactCount(amounts.total_tokens), amounts));
}

export function formatReportCost(amounts: Amounts): string {
  if (amounts.cost_usd === null) return amounts.responses === 0 ? "no usage" : "no price";
  return formatDollars(amounts.cost_usd, amounts);
}
