import { type Line, toSpan } from "../../model/line.ts";
import { sanitizeText } from "../../model/safe-text.ts";
import { renderSources } from "../sources.ts";
import type { BrowserState, DialogOfType } from "../state.ts";
import { wrap } from "../transcript/wrap.ts";
import { DIM, indent } from "../widgets/theme.ts";
import { renderHelp } from "./help.ts";

const UNSURE = "The terminal was asked to copy this. If it did not, select it here:";

/** All the lines of a page that fills the screen and scrolls. */
export function renderTextPage(state: BrowserState, { content }: DialogOfType<"sheet">): Line[] {
  const { columns } = state.size;
  if (content === "help") return indent(renderHelp(state.reader !== null, columns - 2));
  if (content === "sources") return indent(renderSources(state.status, state.context.host.home, columns - 2));
  const lines = sanitizeText(content.text).replaceAll("\t", "    ").split("\n");
  return [
    ...indent(wrap([toSpan(UNSURE, DIM)], columns - 2)),
    [],
    ...lines.flatMap((line) => wrap([toSpan(line)], columns)),
  ];
}
