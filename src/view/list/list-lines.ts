import { type Line, restyle } from "../../model/line.ts";
import { measureText } from "../../model/width.ts";
import type { ListRow } from "../protocol.ts";
import { type BrowserState, getLayout } from "../state.ts";
import { DIM, renderRule, toSafeSpan } from "../widgets/theme.ts";
import { clamp } from "../widgets/window.ts";
import { getGroupHeading, mapLinesToRows, renderQueryNotes } from "./groups.ts";
import { renderRow } from "./row-lines.ts";

/** A longer name is cut: one rare agent must not narrow every title. */
const AGENT_WIDTH = { least: 6, most: 9 };

/** From all the rows, so that the column stays put while they scroll. */
function measureProjectColumn(rows: readonly ListRow[], width: number): number {
  const names = new Set(rows.map((row) => row.project));
  const widest = [...names].reduce((most, name) => Math.max(most, measureText(name)), 0);
  return clamp(widest, 1, Math.min(20, Math.floor(width / 6)));
}

export function renderList(state: BrowserState): Line[] {
  const { listing, selection, now, checked } = state;
  if (!listing) return [];
  const { shape, list } = getLayout(state);
  const { width } = list;
  const hasColumn = width >= (shape === "side" ? 76 : 60);
  const longestAgent = listing.rows.reduce((most, row) => Math.max(most, row.session.agent.length), 0);
  const agentWidth = clamp(longestAgent, AGENT_WIDTH.least, AGENT_WIDTH.most);
  const options = {
    width,
    now,
    checked,
    agentWidth,
    projectWidth: hasColumn ? measureProjectColumn(listing.rows, width) : 0,
  };
  const lines = [...new Set(mapLinesToRows(state))].flatMap((index) => {
    const row = listing.rows[index];
    const group = getGroupHeading(state, index, index === selection.top);
    const heading = group === null ? [] : [renderRule(width, [toSafeSpan(group, DIM)])];
    return row ? [...heading, ...renderRow(row, index === selection.index, options)] : [];
  });
  const all = [...renderQueryNotes(state), ...lines];
  return state.lagging ? all.map((line) => restyle(line, { dim: true, bold: false })) : all;
}
