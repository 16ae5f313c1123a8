import type { MarkedToken, Tokens } from "marked";
import { type Line, type Style, span } from "../../model/line.ts";
import { diffRows } from "./diff.ts";
import { type Fold, textRows, tidy } from "./folding.ts";
import { highlightCode } from "./highlight.ts";
import { type Area, barred, DIM, flow, hanging } from "./layout.ts";
import { inlineSpans } from "./markdown-inline.ts";
import { tableLines } from "./markdown-table.ts";
import { known, markdownBlocks } from "./markdown-tokens.ts";
import { hidesMatch } from "./matches.ts";

/** A longer text is shown as it was written, and folded until it is opened. */
const LONGEST = 40_000;
const LONG_TEXT: Fold = { head: 40, tail: 10, rows: 8 };

const BULLETS = ["•", "◦"];

type Nesting = Readonly<{ style: Style; lists: number }>;

function headingStyle(depth: number): Style {
  return depth <= 2 ? { bold: true, color: "magenta", underline: depth === 1 } : { bold: true };
}

function codeLines(code: Tokens.Code, area: Area): Line[] {
  const language = /^[\w+#-]*/.exec(code.lang ?? "")?.[0] ?? "";
  if (language === "diff" || language === "patch") return diffRows(code.text, null, area);
  const text = area.highlight ? highlightCode(code.text, language) : [span(code.text)];
  return barred(area, (inner) => flow(text, inner));
}

function marker(list: Tokens.List, item: Tokens.ListItem, index: number, nesting: Nesting): Line {
  const box = item.task ? [item.checked ? span("[x] ", { color: "green" }) : span("[ ] ", DIM)] : [];
  if (!list.ordered) return item.task ? box : [span(`${BULLETS[nesting.lists % BULLETS.length]} `, DIM)];
  const start = Number(list.start);
  const digits = String(start + list.items.length - 1).length;
  return [span(`${String(start + index).padStart(digits)}. `, DIM), ...box];
}

function listLines(list: Tokens.List, area: Area, nesting: Nesting): Line[] {
  const deeper = { ...nesting, lists: nesting.lists + 1 };
  const items = list.items.map((item, index) =>
    hanging(area, marker(list, item, index, nesting), (inner) => {
      const lines = stacked(
        known(item.tokens).map((token) => blockLines(token, inner, deeper)),
        list.loose,
      );
      return lines.length > 0 ? lines : [[]];
    }),
  );
  return stacked(items, list.loose);
}

function blockLines(token: MarkedToken, area: Area, nesting: Nesting): Line[] {
  switch (token.type) {
    case "heading":
      return flow(inlineSpans(token.tokens, headingStyle(token.depth)), area);
    case "paragraph":
    case "text":
      return flow(inlineSpans(token.tokens ?? [token], nesting.style), area);
    case "code":
      return codeLines(token, area);
    case "list":
      return listLines(token, area, nesting);
    case "table":
      return tableLines(token, area);
    case "blockquote": {
      const quoted = { ...nesting, style: { italic: true } };
      const draw = (inner: Area) =>
        stacked(
          known(token.tokens).map((each) => blockLines(each, inner, quoted)),
          true,
        );
      return barred(area, draw, { color: "magenta" });
    }
    case "hr":
      return [[span("─".repeat(area.width), DIM)]];
    case "checkbox":
      return [];
    default:
      return textRows(token.raw, null, area);
  }
}

function stacked(blocks: readonly Line[][], spaced: boolean): Line[] {
  return blocks
    .filter((lines) => lines.length > 0)
    .flatMap((lines, index) => (spaced && index > 0 ? [[], ...lines] : lines));
}

/** The lines, or their source if a match lies in something that they leave out, such as a link's target. */
function showingMatches(lines: Line[], source: string, area: Area): Line[] {
  return hidesMatch(lines, source, area.needles) ? textRows(source, null, area) : lines;
}

export function markdownLines(raw: string, area: Area, options: Readonly<{ open: boolean; spaced: boolean }>): Line[] {
  if (raw.length > LONGEST) return textRows(raw, options.open ? null : LONG_TEXT, area);
  const source = tidy(raw);
  const blocks = markdownBlocks(source)?.map((token) =>
    showingMatches(blockLines(token, area, { style: {}, lists: 0 }), token.raw, area),
  );
  return blocks ? showingMatches(stacked(blocks, options.spaced), source, area) : textRows(source, null, area);
}
