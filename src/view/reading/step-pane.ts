import { type Line, span } from "../../model/line.ts";
import type { State } from "../state.ts";
import { wrap } from "../transcript/wrap.ts";
import { DIM, ERROR, HEADING, indent, SPACE, safe } from "../widgets/theme.ts";
import type { Reading } from "./sheet.ts";
import { lineAt } from "./viewport.ts";

/** The steps on screen, with the cursor in the first column; or why there are none. */
export function stepPane(state: State, reading: Reading | null, width: number): Line[] {
  const { failure, shown, anchor, pending } = state.transcript;
  if (failure !== null) return indent(wrap([safe(failure, ERROR)], width - 2));
  if (!reading) return shown && !pending ? [[span(" Nothing to show in this session.", DIM)]] : [];
  const pointing = state.reader !== null || (anchor !== "end" && anchor.line === "match");
  return reading.spots.map((spot, row) => [
    pointing && row === reading.row ? span("▌", HEADING) : SPACE,
    ...lineAt(reading.sheet, spot),
  ]);
}
