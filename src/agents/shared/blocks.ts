import type { AgentText, Time } from "../../model/event.ts";
import { asRecords, asText, type Json } from "../../model/json.ts";

/** Normalizes message content in Anthropic's format, which is a list of blocks or a plain string. */
export function toBlocks(content: unknown): Json[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : asRecords(content);
}

/** The text of each text block. Images and other payloads are left out. */
export function extractBlockTexts(content: unknown): string[] {
  if (typeof content === "string") return [content];
  return asRecords(content).flatMap((block) => (block.type === "text" ? (asText(block.text) ?? []) : []));
}

export function joinBlockTexts(content: unknown): string {
  return typeof content === "string" ? content : extractBlockTexts(content).join("\n");
}

export function countImages(content: unknown): number {
  return asRecords(content).filter((block) => block.type === "image").length;
}

/** Returns a block's reply or thinking, if it has any. Thinking is often recorded as a signature with no text. */
export function parseSpeechBlock(block: Json, at: Time): AgentText | undefined {
  const isThinking = block.type === "thinking";
  const said = isThinking ? asText(block.thinking) : block.type === "text" ? asText(block.text) : undefined;
  return said?.trim() ? { type: isThinking ? "thinking" : "reply", at, text: said } : undefined;
}
