/** Takes the first or last messages of a transcript, limited by count and by characters. */
import { clipMiddle } from "../insights/budget.ts";
import { createFence } from "./markdown.ts";
import { formatPlainMessage, type TranscriptMessage } from "./messages.ts";

/** Returns an upper bound on a message's length as plain text or Markdown, including the blank line after it. */
function measureMessage(message: TranscriptMessage): number {
  const { role, text, tool = "", failed, cause, rewound } = message;
  const around = role.startsWith("tool")
    ? "## Tool result ()".length + 2 * createFence(text).length
    : "## Assistant".length;
  const notes = (tool ? tool.length + 3 : 0) + (failed ? 9 : 0) + (cause ? cause.length + 3 : 0) + (rewound ? 10 : 0);
  return Math.max(formatPlainMessage(message).length, around + notes + 2 + text.length) + 2;
}

/** A message is dropped rather than truncated below this length, unless it is the only one. */
const MIN_TRUNCATED_LENGTH = 80;

function truncateMessage(message: TranscriptMessage, room: number, alone: boolean): TranscriptMessage[] {
  for (let limit = Math.min(room, message.text.length); limit >= (alone ? 1 : MIN_TRUNCATED_LENGTH); ) {
    const cut = { ...message, text: clipMiddle(message.text, limit) };
    const size = measureMessage(cut);
    if (size <= room) return [cut];
    limit = Math.min(limit - 1, Math.floor((limit * room) / size));
  }
  return [];
}

export function* takeFirstMessages(
  messages: Iterable<TranscriptMessage>,
  count: number,
  budget: number,
): Generator<TranscriptMessage> {
  let [taken, room] = [0, budget];
  for (const message of messages) {
    if (taken++ >= count) return;
    const size = budget === Number.POSITIVE_INFINITY ? 0 : measureMessage(message);
    if (size > room) return yield* truncateMessage(message, room, taken === 1);
    room -= size;
    yield message;
  }
}

/** Holds at most about twice the returned messages in memory. */
export function takeLastMessages(
  messages: Iterable<TranscriptMessage>,
  count: number,
  budget: number,
): TranscriptMessage[] {
  const takeNewest = (held: TranscriptMessage[]) => [...takeFirstMessages(held.reverse(), count, budget)].reverse();
  let held: TranscriptMessage[] = [];
  let length = 0;
  for (const message of messages) {
    held.push(message);
    length += message.text.length + 1;
    if (held.length <= 2 * count + 1 && length <= 2 * budget) continue;
    // Whole messages only, so that none is cut twice.
    held = held.slice(Math.max(0, held.length - takeNewest([...held]).length - 1));
    length = 0;
  }
  return takeNewest(held);
}
