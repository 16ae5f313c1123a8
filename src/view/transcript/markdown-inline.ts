import type { MarkedToken, Token, Tokens } from "marked";
import { getLineText, type Line, type Style, toSpan } from "../../model/line.ts";
import { filterKnownTokens, isFalseMarkup } from "../../model/markdown-tokens.ts";
import { sanitizeLine } from "../../model/safe-text.ts";
import { DIM, THEME } from "../widgets/theme.ts";

/** A web address is shown after its label. Other targets are mostly long paths of the file that the label names. */
function renderLink(link: Tokens.Link, style: Style): Line {
  const label = renderInline(link.tokens, { ...style, ...THEME.link });
  const target = sanitizeLine(link.href);
  const text = getLineText(label);
  if (text === "") return [toSpan(link.raw, style)];
  return /^https?:/.test(target) && !target.endsWith(text) ? [...label, toSpan(` (${target})`, DIM)] : label;
}

function renderToken(token: MarkedToken, style: Style): Line {
  switch (token.type) {
    case "strong":
      if (isFalseMarkup(token)) return [toSpan(token.raw, style)];
      return renderInline(token.tokens, { ...style, bold: true });
    case "em":
      return renderInline(token.tokens, { ...style, italic: true });
    case "del":
      return isFalseMarkup(token)
        ? [toSpan("~", style), ...renderInline(token.tokens, style), toSpan("~", style)]
        : renderInline(token.tokens, { ...style, strike: true });
    case "codespan":
      return [toSpan(token.text, { ...style, ...THEME.code })];
    case "link":
      return renderLink(token, style);
    case "image":
      return [toSpan(`[image: ${sanitizeLine(token.text || token.href)}]`, DIM)];
    case "br":
      return [toSpan("\n")];
    case "escape":
      return [toSpan(isFalseMarkup(token) ? token.raw : token.text, style)];
    case "checkbox":
      return [];
    default:
      return [toSpan(token.raw, style)];
  }
}

/** Styled text that keeps its line feeds, as chat programs do. HTML and entities stay as they were written. */
export function renderInline(tokens: readonly Token[] | undefined, style: Style = {}): Line {
  return filterKnownTokens(tokens).flatMap((token) => renderToken(token, style));
}
