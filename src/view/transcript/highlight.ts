import { type Line, toSpan } from "../../model/line.ts";

/** Highlighting time grows faster than the input, especially with the length of a line. */
const LONGEST_CODE = 12_000;
const LONGEST_LINE = 400;

let colour: ((code: string, language: string) => Line | null) | undefined;

export async function loadHighlighter(): Promise<void> {
  colour = (await import("./grammars.ts")).colourCode;
}

export function isHighlighterLoaded(): boolean {
  return colour !== undefined;
}

/** Safe text as coloured spans that keep its line feeds; plain until the highlighter is loaded, or if it cannot be coloured. */
export function highlightCode(code: string, language: string): Line {
  const affordable = code.length <= LONGEST_CODE && code.split("\n").every((line) => line.length <= LONGEST_LINE);
  return (affordable && colour?.(code, language)) || [toSpan(code)];
}
