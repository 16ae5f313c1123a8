import type { Line } from "../model/line.ts";
import type { Size } from "./input.ts";
import type { Status } from "./protocol.ts";
import { wrap } from "./transcript/wrap.ts";
import { indent, safe, WARNING } from "./widgets/theme.ts";

let last: Readonly<{ text: string; size: Size; lines: readonly Line[] }> | undefined;

/** The lines above the status line, a sentence to each. None where they would take over a quarter of the screen. */
export function announcementLines(status: Status | null, size: Size): readonly Line[] {
  const text = status?.announcement;
  if (!text) return [];
  // Every part of a frame asks for the layout, which depends on this.
  if (last?.text !== text || last.size !== size) {
    const lines = text.split(/(?<=\.) /).flatMap((sentence) => wrap([safe(sentence, WARNING)], size.columns - 1));
    last = { text, size, lines: lines.length <= size.rows / 4 ? indent(lines) : [] };
  }
  return last.lines;
}
