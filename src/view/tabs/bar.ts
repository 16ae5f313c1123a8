import type { Keymap } from "../../config/default-keys.ts";
import { fit, type Line, measureLine, toSpan } from "../../model/line.ts";
import { findKeyLabel } from "../widgets/bindings.ts";
import { ACCENT, DIM, HEADING, THEME } from "../widgets/theme.ts";
import type { Tab } from "./content.ts";
import { getTabAction, TAB_ORDER } from "./showing.ts";

const NAMES = ["Transcript", "Changes", "Commands", "Plan", "Summary"];
const SHORT_NAMES = ["Trans", "Changes", "Cmds", "Plan", "Summary"];

export function getTabName(tab: Tab | null): string {
  return NAMES[TAB_ORDER.indexOf(tab)] ?? "";
}

/** Without a `joint`, neighbours share the space between them. Each label keeps its place whichever is in front. */
function renderLabels(keys: Keymap, front: number, names: readonly string[], joint = ""): Line[] {
  return names.map((name, index) => {
    const [number, rest] = [findKeyLabel({ keys }, getTabAction(TAB_ORDER[index] ?? null)) ?? "–", name && ` ${name}`];
    if (index === front)
      return [toSpan(joint, THEME.border), toSpan(` ${number}${rest} `, { ...HEADING, inverse: true })];
    const before = joint || index === 0 || index < front ? " " : "";
    const after = joint || index > front ? " " : "";
    return [toSpan(joint + before, THEME.border), toSpan(number, ACCENT), toSpan(rest + after, DIM)];
  });
}

function fitLabels(keys: Keymap, tab: Tab | null, width: number): Line[] {
  const front = TAB_ORDER.indexOf(tab);
  const frontNameOnly = NAMES.map((name, index) => (index === front ? name : ""));
  const forms = [
    renderLabels(keys, front, NAMES, "─"),
    renderLabels(keys, front, NAMES),
    renderLabels(keys, front, SHORT_NAMES),
  ];
  return forms.find((form) => measureLine(form.flat()) <= width) ?? renderLabels(keys, front, frontNameOnly);
}

/** The rule under the reader's title, with the tabs on it. */
export function renderTabBar(keys: Keymap, front: Tab | null, width: number): Line {
  const start = fitLabels(keys, front, width).flat();
  return fit([...start, toSpan("─".repeat(Math.max(0, width - measureLine(start))), THEME.border)], width);
}

/** The tab whose label covers a column. */
export function findTabAt(keys: Keymap, front: Tab | null, width: number, x: number): Tab | null {
  let end = 0;
  for (const [index, label] of fitLabels(keys, front, width).entries()) {
    end += measureLine(label);
    if (x < end) return TAB_ORDER[index] ?? null;
  }
  return front;
}
