import { type Line, span } from "../../model/line.ts";
import { safeText } from "../../model/safe-text.ts";
import { sourceLines } from "../sources.ts";
import type { DialogOf, State } from "../state.ts";
import { wrap } from "../transcript/wrap.ts";
import { DIM, indent } from "../widgets/theme.ts";
import { helpLines } from "./help.ts";

const UNSURE = "The terminal was asked to copy this. If it did not, select it here:";

/** All the lines of a page that fills the screen and scrolls. */
export function sheetLines(state: State, { content }: DialogOf<"sheet">): Line[] {
  const { columns } = state.size;
  if (content === "help") return indent(helpLines(state.reader !== null, columns - 2));
  if (content === "sources") return indent(sourceLines(state.status, state.context.host.home, columns - 2));
  const lines = safeText(content.text).replaceAll("\t", "    ").split("\n");
  return [
    ...indent(wrap([span(UNSURE, DIM)], columns - 2)),
    [],
    ...lines.flatMap((line) => wrap([span(line)], columns)),
  ];
}
