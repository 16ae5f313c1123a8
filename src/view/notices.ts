import type { Line } from "../model/line.ts";
import type { StatusMessage } from "./effects.ts";
import type { Size } from "./input.ts";
import type { EngineStatus } from "./protocol.ts";
import { wrap } from "./transcript/wrap.ts";
import { ERROR, indent, toSafeSpan, WARNING } from "./widgets/theme.ts";

let last: Readonly<{ text: string; size: Size; lines: readonly Line[] }> | undefined;

/** Renders one sentence to a line, or nothing if that would take over a quarter of the screen. */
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

/** An error ends with what to do about it, so it may take a third of the screen. The last line is the status line. */
export function renderError(message: StatusMessage | null, { columns, rows }: Size): readonly Line[] {
  if (message?.tone !== "error") return [];
  return wrap([toSafeSpan(message.text, ERROR)], Math.max(1, columns - 2)).slice(0, Math.max(1, Math.floor(rows / 3)));
}
