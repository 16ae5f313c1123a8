import { countDiffLines, type LineCounts } from "../../insights/changes.ts";
import type { FileChange } from "../../model/event.ts";
import { type Line, type Style, toSpan } from "../../model/line.ts";
import { SPACE, THEME } from "../widgets/theme.ts";
import { type Fold, renderText } from "./folding.ts";
import { drawWithBar, type TextArea } from "./layout.ts";

const STYLES: Readonly<Record<string, Style>> = { "+": THEME.added, "-": THEME.removed, "@": THEME.hunk };

export function renderDiff(diff: string, fold: Fold | null, area: TextArea): Line[] {
  const styleLine = (line: string) => [toSpan(line, STYLES[line.charAt(0)])];
  return drawWithBar(area, (inner) => renderText(diff, fold, { ...inner, signed: true }, styleLine));
}

/** "+9 -2", or nothing where the format records no diff. */
export function renderDiffCounts(changes: readonly FileChange[]): Line {
  if (changes.every((change) => change.diff === "")) return [];
  const counts = changes.map((change) => countDiffLines(change.diff));
  const sum = (side: keyof LineCounts) => counts.reduce((total, each) => total + each[side], 0);
  return [toSpan("  "), toSpan(`+${sum("added")}`, THEME.added), SPACE, toSpan(`-${sum("removed")}`, THEME.removed)];
}
