import { type Line, restyle } from "../../model/line.ts";
import { textWidth } from "../../model/width.ts";
import type { Row } from "../protocol.ts";
import { layout, type State } from "../state.ts";
import { DIM, rule, safe } from "../widgets/theme.ts";
import { clamp } from "../widgets/window.ts";
import { rowsByLine, ruleAbove, understoodLines } from "./groups.ts";
import { rowLines } from "./row-lines.ts";

/** A longer name is cut: one rare agent must not narrow every title. */
const AGENT_WIDTH = { least: 6, most: 9 };

/** From all the rows, so that the column stays put while they scroll. */
function projectWidthOf(rows: readonly Row[], width: number): number {
  const names = new Set(rows.map((row) => row.project));
  const widest = [...names].reduce((most, name) => Math.max(most, textWidth(name)), 0);
  return clamp(widest, 1, Math.min(20, Math.floor(width / 6)));
}

export function listLines(state: State): Line[] {
  const { listing, selection, now } = state;
  if (!listing) return [];
  const { shape, list } = layout(state);
  const { width } = list;
  const hasColumn = width >= (shape === "side" ? 76 : 60);
  const options = {
    width,
    now,
    agentWidth: clamp(
      listing.rows.reduce((most, row) => Math.max(most, row.session.agent.length), 0),
      AGENT_WIDTH.least,
      AGENT_WIDTH.most,
    ),
    projectWidth: hasColumn ? projectWidthOf(listing.rows, width) : 0,
  };
  const lines = [...new Set(rowsByLine(state))].flatMap((index) => {
    const row = listing.rows[index];
    const group = ruleAbove(state, index, index === selection.top);
    const heading = group === null ? [] : [rule(width, [safe(group, DIM)])];
    return row ? [...heading, ...rowLines(row, index === selection.index, options)] : [];
  });
  const all = [...understoodLines(state), ...lines];
  return state.lagging ? all.map((line) => restyle(line, { dim: true, bold: false })) : all;
}
