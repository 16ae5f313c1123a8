import { type LineCounts, lineCounts } from "../../insights/changes.ts";
import type { FileChange } from "../../model/event.ts";
import { type Line, type Style, span } from "../../model/line.ts";
import { type Fold, textRows } from "./folding.ts";
import { type Area, barred } from "./layout.ts";

const ADDED: Style = { color: "green" };
const REMOVED: Style = { color: "red" };
const STYLES: Readonly<Record<string, Style>> = { "+": ADDED, "-": REMOVED, "@": { color: "cyan", dim: true } };

export function diffRows(diff: string, fold: Fold | null, area: Area): Line[] {
  const dress = (line: string) => [span(line, STYLES[line.charAt(0)])];
  return barred(area, (inner) => textRows(diff, fold, { ...inner, signed: true }, dress));
}

/** "+9 -2", or nothing where the format records no diff. */
export function diffCounts(changes: readonly FileChange[]): Line {
  if (changes.every((change) => change.diff === "")) return [];
  const counts = changes.map((change) => lineCounts(change.diff));
  const total = (side: keyof LineCounts) => counts.reduce((sum, each) => sum + each[side], 0);
  return [span("  "), span(`+${total("added")}`, ADDED), span(" "), span(`-${total("removed")}`, REMOVED)];
}
