import type { Notice } from "../../model/event.ts";
import { type Line, span } from "../../model/line.ts";
import { type Fold, styled, textRows } from "./folding.ts";
import { type Area, barred, DIM, hanging, indented, rule } from "./layout.ts";

const START: Fold = { head: 4, tail: 0, rows: 3 };
const TASK: Fold = { head: 12, tail: 0, rows: 6 };

const COMPACTED = "compacted here; the agent sees only a summary of the above";

/** A line that the person typed, with what it printed below it. */
function typedLines(text: string, sign: string, fold: Fold | null, area: Area): Line[] {
  const [typed = ""] = text.split("\n", 1);
  const line = typed.startsWith(sign) ? typed.slice(1).trimStart() : typed;
  const label = span(sign === "!" ? "! " : sign, { color: "cyan" });
  return [
    ...hanging(area, [label], (inner) => textRows(line, fold, inner, styled({ color: "cyan" }))),
    ...barred(area, (inner) => textRows(text.slice(typed.length), fold, inner, styled(DIM))),
  ];
}

export function noticeLines({ notice, text = "" }: Notice, open: boolean, area: Area): Line[] {
  const fold = open ? null : START;
  const detail = (shown: Fold | null, dress = styled(DIM)) =>
    indented(area, 2, (inner) => textRows(text, shown, inner, dress));
  switch (notice) {
    case "compacted":
      return [
        rule([span(area.width > COMPACTED.length + 5 ? COMPACTED : "compacted here", DIM)], area.width),
        ...(open ? detail(null) : []),
      ];
    case "interrupted":
      return [rule([span("interrupted", { color: "yellow" })], area.width), ...(open ? detail(null) : [])];
    case "error":
      return [
        rule([span("API error", { color: "red", bold: true })], area.width),
        ...detail(fold, styled({ color: "red" })),
      ];
    case "task":
      return [rule([span("task from the parent session", DIM)], area.width), ...detail(open ? null : TASK, styled())];
    case "command":
      return typedLines(text, "/", fold, area);
    case "shell":
      return typedLines(text, "!", fold, area);
  }
}
