import type { Line } from "../model/line.ts";
import type { StatusMessage } from "./effects.ts";
import type { Size } from "./input.ts";
import { wrap } from "./transcript/wrap.ts";
import { ERROR, toSafeSpan } from "./widgets/theme.ts";

/** An error ends with what to do about it, so it may take a third of the screen. The last line is the status line. */
export function renderError(message: StatusMessage | null, { columns, rows }: Size): readonly Line[] {
  if (message?.tone !== "error") return [];
  return wrap([toSafeSpan(message.text, ERROR)], Math.max(1, columns - 2)).slice(0, Math.max(1, Math.floor(rows / 3)));
}
