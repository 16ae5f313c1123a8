import type { Time } from "../../../model/event.ts";
import { collapseWhitespace, shorten } from "../../../model/safe-text.ts";
import type { StepRef, TabPart, Tone } from "../../../view/tabs/content.ts";

const LINE_LENGTH = 240;

export const toBriefLine = (text: string) => shorten(collapseWhitespace(text.slice(0, 4 * LINE_LENGTH)), LINE_LENGTH);

export const joinDetails = (...items: (string | false | null | undefined)[]) => items.filter(Boolean).join(" · ");

export function createHeadingPart(id: string, text: string, note = "", origin?: StepRef): TabPart {
  return { type: "heading", id, text, note, origin };
}

export function createNotePart(id: string, text: string, origin?: StepRef): TabPart {
  return { type: "note", id, text, origin };
}

type TimedText = Readonly<{ text: string; at: Time }>;
type FactOptions = Readonly<{ id?: string; note?: string; tone?: Tone; origin?: StepRef }>;

export function createFactPart(label: string, text: string, more: FactOptions = {}): TabPart {
  return { type: "fact", id: label, label, text, note: "", tone: "plain", ...more };
}

export function createCausePart(id: string, by: "you" | "agent", said: TimedText, origin: StepRef): TabPart {
  return { type: "cause", id, by, text: toBriefLine(said.text) || "(an image)", at: said.at, origin };
}

/** Returns no parts, not even the heading, if the section is empty. */
export function createSectionParts(title: string, parts: readonly TabPart[], remark = ""): TabPart[] {
  return parts.length > 0 ? [createHeadingPart(title, title, remark), ...parts] : [];
}
