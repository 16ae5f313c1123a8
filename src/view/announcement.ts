import type { Line } from "../model/line.ts";
import type { Size } from "./input.ts";
import type { EngineStatus } from "./protocol.ts";
import { wrap } from "./transcript/wrap.ts";
import { indent, toSafeSpan, WARNING } from "./widgets/theme.ts";

let last: Readonly<{ text: string; size: Size; lines: readonly Line[] }> | undefined;

/**
 * Renders the announcement above the status line, one sentence to a line. It is omitted if it would take over a quarter
 * of the screen.
 */
export function renderAnnouncement(status: EngineStatus | null, size: Size): readonly Line[] {
  const text = status?.announcement;
  if (!text) return [];
  // The result is cached because the layout depends on it, and every part of a frame computes the layout.
  if (last?.text !== text || last.size !== size) {
    const lines = text.split(/(?<=\.) /).flatMap((sentence) => wrap([toSafeSpan(sentence, WARNING)], size.columns - 1));
    last = { text, size, lines: lines.length <= size.rows / 4 ? indent(lines) : [] };
  }
  return last.lines;
}
