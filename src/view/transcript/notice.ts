import type { Notice } from "../../model/event.ts";
import type { Span, Style } from "../../model/line.ts";
import { type Line, toSpan } from "../../model/line.ts";
import { DIM, ERROR, THEME, WARNING } from "../widgets/theme.ts";
import { createStyler, type Fold, renderText } from "./folding.ts";
import { drawIndented, drawWithBar, drawWithLabel, renderLabelledRule, type TextArea } from "./layout.ts";

const START: Fold = { head: 4, tail: 0, rows: 3 };
const TASK: Fold = { head: 12, tail: 0, rows: 6 };

const COMPACTED = "compacted here; the agent sees only a summary of the above";

/** A line that the person typed, with what it printed below it. */
function renderTypedCommand(text: string, sign: string, fold: Fold | null, area: TextArea): Line[] {
  const [typed = ""] = text.split("\n", 1);
  const line = typed.startsWith(sign) ? typed.slice(1).trimStart() : typed;
  const label = toSpan(sign === "!" ? "! " : sign, THEME.run);
  return [
    ...drawWithLabel(area, [label], (inner) => renderText(line, fold, inner, createStyler(THEME.run))),
    ...drawWithBar(area, (inner) => renderText(text.slice(typed.length), fold, inner, createStyler(DIM))),
  ];
}

export function renderNotice({ notice, text = "" }: Notice, open: boolean, area: TextArea): Line[] {
  const fold = open ? null : START;
  const renderRuled = (label: Span, detailFold: Fold | null, style?: Style) => [
    renderLabelledRule([label], area.width),
    ...drawIndented(area, 2, (inner) => renderText(text, detailFold, inner, createStyler(style))),
  ];
  const renderDivider = (label: Span) =>
    open ? renderRuled(label, null, DIM) : [renderLabelledRule([label], area.width)];
  switch (notice) {
    case "compacted":
      return renderDivider(toSpan(area.width > COMPACTED.length + 5 ? COMPACTED : "compacted here", DIM));
    case "copied":
      return renderDivider(toSpan("copied up to here", DIM));
    case "interrupted":
      return renderDivider(toSpan("interrupted", WARNING));
    case "error":
      return renderRuled(toSpan("API error", { ...ERROR, bold: true }), fold, ERROR);
    case "task":
      return renderRuled(toSpan("task from the parent session", DIM), open ? null : TASK);
    case "command":
      return renderTypedCommand(text, "/", fold, area);
    case "shell":
      return renderTypedCommand(text, "!", fold, area);
  }
}
