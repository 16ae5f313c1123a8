import { fit, type Line, lineWidth, span } from "../../model/line.ts";
import { ACCENT, DIM, HEADING } from "../widgets/theme.ts";
import type { Tab } from "./content.ts";
import { TAB_ORDER } from "./showing.ts";

const NAMES = ["Transcript", "Changes", "Commands", "Plan", "Summary"];
const SHORT_NAMES = ["Trans", "Changes", "Cmds", "Plan", "Summary"];

export function tabName(tab: Tab | null): string {
  return NAMES[TAB_ORDER.indexOf(tab)] ?? "";
}

/** Without a `joint`, neighbours share the space between them. Each label keeps its place whichever is in front. */
function labels(front: number, names: readonly string[], joint = ""): Line[] {
  return names.map((name, index) => {
    const [number, rest] = [String(index + 1), name && ` ${name}`];
    if (index === front) return [span(joint, DIM), span(` ${number}${rest} `, { ...HEADING, inverse: true })];
    const before = joint || index === 0 || index < front ? " " : "";
    const after = joint || index > front ? " " : "";
    return [span(joint + before, DIM), span(number, ACCENT), span(rest + after, DIM)];
  });
}

function fittingLabels(tab: Tab | null, width: number): Line[] {
  const front = TAB_ORDER.indexOf(tab);
  const numbers = labels(
    front,
    NAMES.map((name, index) => (index === front ? name : "")),
  );
  const forms = [labels(front, NAMES, "─"), labels(front, NAMES), labels(front, SHORT_NAMES)];
  return forms.find((form) => lineWidth(form.flat()) <= width) ?? numbers;
}

/** The rule under the reader's title, with the tabs on it. */
export function tabBar(front: Tab | null, width: number): Line {
  const start = fittingLabels(front, width).flat();
  return fit([...start, span("─".repeat(Math.max(0, width - lineWidth(start))), DIM)], width);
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
