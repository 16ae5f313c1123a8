import { type Line, type Style, toSpan } from "../../model/line.ts";
import type { SyntaxRole, tokenizeCode } from "../../model/syntax.ts";
import { THEME } from "../widgets/theme.ts";

/** Yellow is left to matches. */
const STYLES: Readonly<Partial<Record<SyntaxRole, Style>>> = {
  keyword: THEME.keyword,
  string: THEME.string,
  literal: THEME.literal,
  symbol: THEME.symbol,
  section: { ...THEME.symbol, bold: true },
  meta: THEME.muted,
  comment: THEME.comment,
};

let tokenize: typeof tokenizeCode | undefined;

export async function loadHighlighter(): Promise<void> {
  tokenize = (await import("../../model/syntax.ts")).tokenizeCode;
}

export function isHighlighterLoaded(): boolean {
  return tokenize !== undefined;
}

/** Safe text as coloured spans that keep its line feeds; plain until the highlighter is loaded, or if it cannot be coloured. */
export function highlightCode(code: string, language: string): Line {
  return tokenize?.(code, language).map(({ text, role }) => toSpan(text, STYLES[role])) ?? [toSpan(code)];
}
