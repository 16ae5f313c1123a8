import type { MarkedToken, Token, Tokens } from "marked";
import { type Line, type Style, toSpan } from "../../model/line.ts";
import {
  filterKnownTokens,
  getCodeLanguage,
  LONGEST_MARKDOWN,
  parseMarkdownBlocks,
} from "../../model/markdown-tokens.ts";
import { trimBlankLines } from "../../model/safe-text.ts";
import { DIM, THEME } from "../widgets/theme.ts";
import { renderDiff } from "./diff.ts";
import { type Fold, renderText } from "./folding.ts";
import { highlightCode } from "./highlight.ts";
import { drawWithBar, drawWithLabel, flowText, narrowForProse, type TextArea } from "./layout.ts";
import { renderInline } from "./markdown-inline.ts";
import { renderMarkdownTable } from "./markdown-table.ts";
import { hidesMatch } from "./matches.ts";
import { createCopiedSpan, tagBlock } from "./row-source.ts";

/** A text that is too long to parse is shown as it was written, and folded until it is opened. */
const LONG_TEXT: Fold = { head: 40, tail: 10, rows: 8 };

const BULLETS = ["•", "◦"];

type Nesting = Readonly<{ style: Style; lists: number }>;

function getHeadingStyle(depth: number): Style {
  return depth <= 2 ? { ...THEME.heading, underline: depth === 1 } : { bold: true };
}

function renderCode(code: Tokens.Code, area: TextArea): Line[] {
  const language = getCodeLanguage(code);
  if (language === "diff" || language === "patch") return renderDiff(code.text, null, area);
  const text = area.highlight ? highlightCode(code.text, language) : [toSpan(code.text)];
  return drawWithBar(area, (inner) => flowText(text, inner));
}

function renderMarker(list: Tokens.List, item: Tokens.ListItem, index: number, nesting: Nesting): Line {
  const box = item.task ? [item.checked ? createCopiedSpan("[x] ", THEME.success) : createCopiedSpan("[ ] ", DIM)] : [];
  if (!list.ordered)
    return item.task ? box : [createCopiedSpan(`${BULLETS[nesting.lists % BULLETS.length]} `, DIM, "- ")];
  const start = Number(list.start);
  const digits = String(start + list.items.length - 1).length;
  return [createCopiedSpan(`${String(start + index).padStart(digits)}. `, DIM), ...box];
}

function renderList(list: Tokens.List, area: TextArea, nesting: Nesting): Line[] {
  const deeper = { ...nesting, lists: nesting.lists + 1 };
  const items = list.items.map((item, index) =>
    drawWithLabel(area, renderMarker(list, item, index, nesting), (inner) => {
      const lines = renderBlocks(item.tokens, inner, deeper, list.loose);
      return lines.length > 0 ? lines : [[]];
    }),
  );
  return stackBlocks(items, list.loose);
}

function renderBlock(token: MarkedToken, area: TextArea, nesting: Nesting): Line[] {
  switch (token.type) {
    case "heading":
      return flowText(renderInline(token.tokens, getHeadingStyle(token.depth)), area);
    case "paragraph":
    case "text":
      return flowText(renderInline(token.tokens ?? [token], nesting.style), narrowForProse(area));
    case "code":
      return tagBlock(renderCode(token, area), { code: token.text });
    case "list":
      return renderList(token, area, nesting);
    case "table":
      return renderMarkdownTable(token, area);
    case "blockquote": {
      const quoted = { ...nesting, style: { italic: true } };
      return drawWithBar(area, (inner) => renderBlocks(token.tokens, inner, quoted, true), THEME.quote);
    }
    case "hr":
      return [[toSpan("─".repeat(area.width), DIM)]];
    case "checkbox":
      return [];
    default:
      return renderText(token.raw, null, area);
  }
}

function renderBlocks(tokens: readonly Token[], area: TextArea, nesting: Nesting, spaced: boolean): Line[] {
  const blocks = filterKnownTokens(tokens).map((token) => renderBlock(token, area, nesting));
  return stackBlocks(blocks, spaced);
}

function stackBlocks(blocks: readonly Line[][], spaced: boolean): Line[] {
  return blocks
    .filter((lines) => lines.length > 0)
    .flatMap((lines, index) => (spaced && index > 0 ? [[], ...lines] : lines));
}

/** The lines, or their source if a match lies in something that they leave out, such as a link's target. */
function ensureMatchesVisible(lines: Line[], source: string, area: TextArea): Line[] {
  return hidesMatch(lines, source, area.needles) ? renderText(source, null, { ...area, fenced: true }) : lines;
}

export function renderMarkdown(raw: string, area: TextArea, options: { open: boolean; spaced: boolean }): Line[] {
  if (raw.length > LONGEST_MARKDOWN) return renderText(raw, options.open ? null : LONG_TEXT, { ...area, fenced: true });
  const source = trimBlankLines(raw);
  const blocks = parseMarkdownBlocks(source)?.map((token) =>
    ensureMatchesVisible(renderBlock(token, area, { style: {}, lists: 0 }), token.raw, area),
  );
  if (!blocks) return renderText(source, null, { ...area, fenced: true });
  return ensureMatchesVisible(stackBlocks(blocks, options.spaced), source, area);
}
