/** Formatting that the outputs of `ah doctor` share. */
import { formatNumber } from "../../model/amounts.ts";
import { type Line, type Span, toBold, toDim, toSpan } from "../../model/line.ts";
import { shortenPath } from "../../model/paths.ts";
import type { DoctorFinding } from "./findings.ts";

const SHOWN = 10;

export const SIGNS = {
  fine: toSpan("✓ ", { color: "green" }),
  warning: toSpan("! ", { color: "yellow" }),
  problem: toSpan("✗ ", { color: "red" }),
  none: toDim("· "),
} satisfies Record<string, Span>;

export const indentLines = (lines: readonly Line[]): Line[] =>
  lines.map((line) => (line.length > 0 ? [toSpan("    "), ...line] : line));

/** Writes `~` for the home folder wherever a path in a sentence starts with it. */
export function abbreviateHomePaths(sentence: string, home: string): string {
  return sentence.replace(/[^ ]+/g, (word) => shortenPath(word, home));
}

export function renderDoctorFinding({ level, path, message }: DoctorFinding, home: string): Line {
  const said = abbreviateHomePaths(message, home);
  if (path === null) return [SIGNS[level], toSpan(said)];
  return [SIGNS[level], toSpan(shortenPath(path, home)), toDim(": "), toBold(said)];
}

/** The first few lines, and how to see the rest. */
export function limitLines(lines: readonly Line[], how = "--json lists them"): readonly Line[] {
  const more = lines.length - SHOWN;
  return more > 1 ? [...lines.slice(0, SHOWN), [toDim(`  and ${formatNumber(more)} more: ${how}`)]] : lines;
}
