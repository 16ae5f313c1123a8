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

/** Splits a long text at line ends, which are dropped, so that it is never laid out all at once. */
export function* stretchesOf(text: string): Generator<string> {
  const lineEnd = /(?<=\S)\r?\n(?=\s{0,200}\S)/g;
  for (let start = 0; ; start = lineEnd.lastIndex) {
    lineEnd.lastIndex = start + PART_LENGTH;
    const found = lineEnd.exec(text);
    yield text.slice(start, found?.index);
    if (!found) return;
  }
}

/** Returns a code fence that is longer than any run of backticks in `text`. */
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
