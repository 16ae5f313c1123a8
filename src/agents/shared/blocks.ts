import type { Speech, Time } from "../../model/event.ts";
import { type Json, records, text } from "../../model/json.ts";

/** Normalizes message content in Anthropic's format, which is a list of blocks or a plain string. */
export function blocksOf(content: unknown): Json[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : records(content);
}

/** The text of each text block. Images and other payloads are left out. */
export function blockTexts(content: unknown): string[] {
  if (typeof content === "string") return [content];
  return records(content).flatMap((block) => (block.type === "text" ? (text(block.text) ?? []) : []));
}

export function contentText(content: unknown): string {
  return typeof content === "string" ? content : blockTexts(content).join("\n");
}

export function imageCount(content: unknown): number {
  return records(content).filter((block) => block.type === "image").length;
}

/** Returns a block's reply or thinking, if it has any. Thinking is often recorded as a signature with no text. */
export function speechOf(block: Json, at: Time): Speech | undefined {
  const isThinking = block.type === "thinking";
  const said = isThinking ? text(block.thinking) : block.type === "text" ? text(block.text) : undefined;
  return said?.trim() ? { type: isThinking ? "thinking" : "reply", at, text: said } : undefined;
}
