import { fit, type Line, lineWidth, span } from "../../model/line.ts";
import { ACCENT, DIM, HEADING } from "../widgets/look.ts";
import type { Tab } from "./content.ts";
import { TAB_ORDER } from "./showing.ts";

/** From the fullest wording to the shortest. The tab in front always has its whole name. */
const NAMES = [
  ["Transcript", "Changes", "Commands", "Plan", "Summary"],
  ["Talk", "Diff", "Cmds", "Plan", "Sum"],
  ["", "", "", "", ""],
] as const;

export function tabName(tab: Tab | null): string {
  return NAMES[0][TAB_ORDER.indexOf(tab)] ?? "";
}

function labels(front: Tab | null, names: readonly string[], gap: string): Line[] {
  return TAB_ORDER.map((tab, index) => {
    const name = names[index];
    const label =
      tab === front
        ? [span(` ${index + 1} ${tabName(tab)} `, { ...HEADING, inverse: true })]
        : [span(` ${index + 1}`, ACCENT), span(name ? ` ${name}` : "", DIM), span(gap && " ")];
    return [span(gap, DIM), ...label];
  }).map((label, index) => (gap === "" && TAB_ORDER[index] === front && index > 0 ? [span(" "), ...label] : label));
}

function fittingLabels(front: Tab | null, width: number): Line[] {
  const forms = [labels(front, NAMES[0], "─"), ...NAMES.map((names) => labels(front, names, ""))];
  return forms.find((form) => lineWidth(form.flat()) <= width) ?? forms.at(-1) ?? [];
}

/** The rule under the reader's title, with the tabs on it. */
export function tabBar(front: Tab | null, width: number): Line {
  const start = fittingLabels(front, width).flat();
  const room = width - lineWidth(start);
  const gap = start.at(-1)?.text === "" ? " " : "";
  return fit([...start, span(room > 1 ? gap.padEnd(room, "─") : "", DIM)], width);
}

/** The tab whose label covers a column. */
export function tabAt(front: Tab | null, width: number, x: number): Tab | null {
  let end = 0;
  for (const [index, label] of fittingLabels(front, width).entries()) {
    end += lineWidth(label);
    if (x < end) return TAB_ORDER[index] ?? null;
  }
  return front;
}
