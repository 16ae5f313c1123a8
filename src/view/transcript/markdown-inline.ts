import type { MarkedToken, Token, Tokens } from "marked";
import { type Line, lineText, type Style, span } from "../../model/line.ts";
import { safeLine } from "../../model/safe-text.ts";
import { DIM } from "./layout.ts";
import { known } from "./markdown-tokens.ts";

/** A web address is shown after its label. Other targets are mostly long paths of the file that the label names. */
function linkSpans(link: Tokens.Link, style: Style): Line {
  const label = inlineSpans(link.tokens, { ...style, color: "blue", underline: true });
  const target = safeLine(link.href);
  const text = lineText(label);
  if (text === "") return [span(link.raw, style)];
  return /^https?:/.test(target) && !target.endsWith(text) ? [...label, span(` (${target})`, DIM)] : label;
}

function spansOf(token: MarkedToken, style: Style): Line {
  switch (token.type) {
    case "strong":
      // `__init__` is a name, not emphasis.
      if (/^__\w+__$/.test(token.raw)) return [span(token.raw, style)];
      return inlineSpans(token.tokens, { ...style, bold: true });
    case "em":
      return inlineSpans(token.tokens, { ...style, italic: true });
    case "del":
      // A single tilde is far more often "about" or a home folder than a deletion.
      return token.raw.startsWith("~~")
        ? inlineSpans(token.tokens, { ...style, strike: true })
        : [span("~", style), ...inlineSpans(token.tokens, style), span("~", style)];
    case "codespan":
      return [span(token.text, { ...style, color: "cyan" })];
    case "link":
      return linkSpans(token, style);
    case "image":
      return [span(`[image: ${safeLine(token.text || token.href)}]`, DIM)];
    case "br":
      return [span("\n")];
    case "escape":
      return [span(token.text, style)];
    case "checkbox":
      return [];
    default:
      return [span(token.raw, style)];
  }
}

/** Styled text that keeps its line feeds, as chat programs do. HTML and entities stay as they were written. */
export function inlineSpans(tokens: readonly Token[] | undefined, style: Style = {}): Line {
  return known(tokens).flatMap((token) => spansOf(token, style));
}
