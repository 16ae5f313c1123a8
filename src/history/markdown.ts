/** Messages as Markdown. */
import { PART_LENGTH, safeLine, safeText } from "../model/safe-text.ts";
import type { Message } from "./messages.ts";

const TITLES: Readonly<Record<string, string>> = {
  user: "User",
  assistant: "Assistant",
  "tool-input": "Tool call",
  "tool-output": "Tool result",
  thinking: "Thinking",
};

/** Cuts a long text at ends of lines, which are left out, so that it is never laid out all at once. */
export function* stretchesOf(text: string): Generator<string> {
  const lineEnd = /(?<=\S)\r?\n(?=\s{0,200}\S)/g;
  for (let start = 0; ; start = lineEnd.lastIndex) {
    lineEnd.lastIndex = start + PART_LENGTH;
    const found = lineEnd.exec(text);
    yield text.slice(start, found?.index);
    if (!found) return;
  }
}

/** A line that opens and closes a block which nothing in `text` can close. */
function fenceFor(text: string): string {
  const longest = (text.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  return `${"`".repeat(longest + 1)}\n`;
}

export function* markdownMessage(
  { role, text, tool, failed, cause, rewound }: Message,
  match = false,
): Generator<string> {
  const notes = [tool, failed && "failed", cause, rewound && "rewound", match && "match"].filter(Boolean).join(", ");
  const fence = role.startsWith("tool") ? fenceFor(text) : "";
  yield `${safeLine(`## ${TITLES[role] ?? "Text"}${notes && ` (${notes})`}`)}\n\n${fence}`;
  for (const stretch of stretchesOf(text.trimEnd())) yield* [safeText(stretch), "\n"];
  yield fence;
}
