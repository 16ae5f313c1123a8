/** Formatting that the outputs of `ah doctor` share. */
import { grouped } from "../../model/amounts.ts";
import { bold, dim, type Line, type Span, span } from "../../model/line.ts";
import { shortPath } from "../../model/paths.ts";
import type { Finding } from "./findings.ts";

const SHOWN = 10;

export const SIGNS = {
  fine: span("✓ ", { color: "green" }),
  warning: span("! ", { color: "yellow" }),
  problem: span("✗ ", { color: "red" }),
  none: dim("· "),
} satisfies Record<string, Span>;

export const indented = (lines: readonly Line[]): Line[] =>
  lines.map((line) => (line.length > 0 ? [span("    "), ...line] : line));

/** Writes `~` for the home folder wherever a path in a sentence starts with it. */
export function fromHome(sentence: string, home: string): string {
  return sentence.replace(/[^ ]+/g, (word) => shortPath(word, home));
}

export function findingLine({ level, path, message }: Finding, home: string): Line {
  const said = fromHome(message, home);
  return [SIGNS[level], ...(path === null ? [span(said)] : [span(shortPath(path, home)), dim(": "), bold(said)])];
}

/** The first few lines, and how to see the rest. */
export function firstOf(lines: readonly Line[], how: string): readonly Line[] {
  const more = lines.length - SHOWN;
  return more > 1 ? [...lines.slice(0, SHOWN), [dim(`  and ${grouped(more)} more: ${how}`)]] : lines;
}
