import type { Notice } from "../../model/event.ts";
import { type Line, toSpan } from "../../model/line.ts";
import { createStyler, type Fold, renderText } from "./folding.ts";
import { DIM, drawIndented, drawWithBar, drawWithLabel, renderLabelledRule, type TextArea } from "./layout.ts";

const START: Fold = { head: 4, tail: 0, rows: 3 };
const TASK: Fold = { head: 12, tail: 0, rows: 6 };

const COMPACTED = "compacted here; the agent sees only a summary of the above";

/** A line that the person typed, with what it printed below it. */
function renderTypedCommand(text: string, sign: string, fold: Fold | null, area: TextArea): Line[] {
  const [typed = ""] = text.split("\n", 1);
  const line = typed.startsWith(sign) ? typed.slice(1).trimStart() : typed;
  const label = toSpan(sign === "!" ? "! " : sign, { color: "cyan" });
  return [
    ...drawWithLabel(area, [label], (inner) => renderText(line, fold, inner, createStyler({ color: "cyan" }))),
    ...drawWithBar(area, (inner) => renderText(text.slice(typed.length), fold, inner, createStyler(DIM))),
  ];
}

export function renderNotice({ notice, text = "" }: Notice, open: boolean, area: TextArea): Line[] {
  const fold = open ? null : START;
  const renderDetail = (shown: Fold | null, styleLine = createStyler(DIM)) =>
    drawIndented(area, 2, (inner) => renderText(text, shown, inner, styleLine));
  switch (notice) {
    case "compacted":
      return [
        renderLabelledRule([toSpan(area.width > COMPACTED.length + 5 ? COMPACTED : "compacted here", DIM)], area.width),
        ...(open ? renderDetail(null) : []),
      ];
    case "interrupted":
      return [
        renderLabelledRule([toSpan("interrupted", { color: "yellow" })], area.width),
        ...(open ? renderDetail(null) : []),
      ];
    case "error":
      return [
        renderLabelledRule([toSpan("API error", { color: "red", bold: true })], area.width),
        ...renderDetail(fold, createStyler({ color: "red" })),
      ];
    case "task":
      return [
        renderLabelledRule([toSpan("task from the parent session", DIM)], area.width),
        ...renderDetail(open ? null : TASK, createStyler()),
      ];
    case "command":
      return renderTypedCommand(text, "/", fold, area);
    case "shell":
      return renderTypedCommand(text, "!", fold, area);
  }
}
