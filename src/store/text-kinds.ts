import type { Entry } from "../model/event.ts";

/**
 * Kinds of text are kept apart, so that a search reads only those that it wants, in the order that it ranks them.
 * `Candidates` has room for eight.
 */
export const TEXT_KIND = {
  user: 0,
  assistant: 1,
  input: 2,
  failure: 3,
  output: 4,
  thinking: 5,
  other: 6,
  /** Output that a reader of changes cannot skip: a result with a diff or without a call, or the user's shell line. */
  change: 7,
} as const;
export const TEXT_KINDS: readonly number[] = Object.values(TEXT_KIND);

/** What people and agents said to each other, as opposed to tool text and thinking. */
export const CONVERSATION_KINDS: readonly number[] = [TEXT_KIND.user, TEXT_KIND.assistant, TEXT_KIND.other];

/** `hasCall` is false for a result whose call is not in the transcript. */
export function getTextKind(entry: Entry, hasCall = true): number {
  switch (entry.type) {
    case "prompt":
      return TEXT_KIND.user;
    case "reply":
      return TEXT_KIND.assistant;
    case "call":
      return TEXT_KIND.input;
    case "result":
      if (entry.failed) return TEXT_KIND.failure;
      return entry.changes || !hasCall ? TEXT_KIND.change : TEXT_KIND.output;
    case "thinking":
      return TEXT_KIND.thinking;
    case "notice":
      if (entry.notice === "error") return TEXT_KIND.failure;
      return entry.notice === "shell" ? TEXT_KIND.change : TEXT_KIND.other;
    default:
      return TEXT_KIND.other;
  }
}
