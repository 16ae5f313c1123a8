import { type Line, toSpan } from "../../model/line.ts";
import type { BrowserState } from "../state.ts";
import { wrap } from "../transcript/wrap.ts";
import { DIM, ERROR, HEADING, indent, SPACE, toSafeSpan } from "../widgets/theme.ts";
import type { TranscriptView } from "./transcript-view.ts";
import { getLineAt } from "./viewport.ts";

/** The steps on screen, with the cursor in the first column; or why there are none. */
export function renderStepPane(state: BrowserState, reading: TranscriptView | null, width: number): Line[] {
  const { failure, shown, anchor, pending } = state.transcript;
  if (failure !== null) return indent(wrap([toSafeSpan(failure, ERROR)], width - 2));
  if (!reading) return shown && !pending ? [[toSpan(" Nothing to show in this session.", DIM)]] : [];
  const pointing = state.reader !== null || (anchor !== "end" && anchor.line === "match");
  return reading.positions.map((position, row) => [
    pointing && row === reading.row ? toSpan("▌", HEADING) : SPACE,
    ...getLineAt(reading.scrollable, position),
  ]);
}
