import { fit, type Line, measureLine, toSpan } from "../../model/line.ts";
import { ACCENT, DIM, HEADING } from "../widgets/theme.ts";
import type { Tab } from "./content.ts";
import { TAB_ORDER } from "./showing.ts";

const NAMES = ["Transcript", "Changes", "Commands", "Plan", "Summary"];
const SHORT_NAMES = ["Trans", "Changes", "Cmds", "Plan", "Summary"];

export function getTabName(tab: Tab | null): string {
  return NAMES[TAB_ORDER.indexOf(tab)] ?? "";
}

/** Without a `joint`, neighbours share the space between them. Each label keeps its place whichever is in front. */
function renderLabels(front: number, names: readonly string[], joint = ""): Line[] {
  return names.map((name, index) => {
    const [number, rest] = [String(index + 1), name && ` ${name}`];
    if (index === front) return [toSpan(joint, DIM), toSpan(` ${number}${rest} `, { ...HEADING, inverse: true })];
    const before = joint || index === 0 || index < front ? " " : "";
    const after = joint || index > front ? " " : "";
    return [toSpan(joint + before, DIM), toSpan(number, ACCENT), toSpan(rest + after, DIM)];
  });
}

function fitLabels(tab: Tab | null, width: number): Line[] {
  const front = TAB_ORDER.indexOf(tab);
  const frontNameOnly = NAMES.map((name, index) => (index === front ? name : ""));
  const forms = [renderLabels(front, NAMES, "─"), renderLabels(front, NAMES), renderLabels(front, SHORT_NAMES)];
  return forms.find((form) => measureLine(form.flat()) <= width) ?? renderLabels(front, frontNameOnly);
}

/** The rule under the reader's title, with the tabs on it. */
export function renderTabBar(front: Tab | null, width: number): Line {
  const start = fitLabels(front, width).flat();
  return fit([...start, toSpan("─".repeat(Math.max(0, width - measureLine(start))), DIM)], width);
}

/** The tab whose label covers a column. */
export function findTabAt(front: Tab | null, width: number, x: number): Tab | null {
  let end = 0;
  for (const [index, label] of fitLabels(front, width).entries()) {
    end += measureLine(label);
    if (x < end) return TAB_ORDER[index] ?? null;
  }
  return front;
}
