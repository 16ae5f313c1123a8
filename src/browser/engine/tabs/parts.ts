/** Parts that several tabs have. */
import type { ChangedFile } from "../../../insights/changes.ts";
import type { Time } from "../../../model/event.ts";
import { oneLine, shorten } from "../../../model/safe-text.ts";
import type { FileTotal, Origin, Part, Tone } from "../../../view/tabs/content.ts";

const LINE_LENGTH = 240;

export const brief = (text: string) => shorten(oneLine(text.slice(0, 4 * LINE_LENGTH)), LINE_LENGTH);

export const listed = (...items: (string | false | null | undefined)[]) => items.filter(Boolean).join(" · ");

export function heading(id: string, text: string, note = "", origin?: Origin): Part {
  return { type: "heading", id, text, note, origin };
}

export function note(id: string, text: string, origin?: Origin): Part {
  return { type: "note", id, text, origin };
}

type FactMore = Readonly<{ id?: string; note?: string; tone?: Tone; origin?: Origin }>;

export function fact(label: string, text: string, more: FactMore = {}): Part {
  return { type: "fact", id: label, label, text, note: "", tone: "plain", ...more };
}

export function cause(id: string, by: "you" | "agent", said: { text: string; at: Time }, origin: Origin): Part {
  return { type: "cause", id, by, text: brief(said.text) || "(an image)", at: said.at, origin };
}

/** Returns no parts, not even the heading, if the section is empty. */
export function section(title: string, parts: readonly Part[], remark = ""): Part[] {
  return parts.length > 0 ? [heading(title, title, remark), ...parts] : [];
}

export function totalOf({ path, movedFrom, kind, added, removed }: ChangedFile): FileTotal {
  return { path: movedFrom ?? path, movedTo: movedFrom && path, kind, added, removed };
}
