/** Messages as Markdown. */
import { PART_LENGTH, sanitizeLine, sanitizeText } from "../model/safe-text.ts";
import type { TranscriptMessage } from "./messages.ts";

const TITLES: Readonly<Record<string, string>> = {
  user: "User",
  assistant: "Assistant",
  "tool-input": "Tool call",
  "tool-output": "Tool result",
  thinking: "Thinking",
};

/** Splits a long text at line ends, which are dropped, so that it is never laid out all at once. */
export function* splitIntoChunks(text: string): Generator<string> {
  const lineEnd = /(?<=\S)\r?\n(?=\s{0,200}\S)/g;
  for (let start = 0; ; start = lineEnd.lastIndex) {
    lineEnd.lastIndex = start + PART_LENGTH;
    const found = lineEnd.exec(text);
    yield text.slice(start, found?.index);
    if (!found) return;
  }
}

/** Returns a code fence that is longer than any run of backticks in `text`. */
export function createFence(text: string): string {
  const longest = (text.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  return `${"`".repeat(longest + 1)}\n`;
}

export function* formatMarkdownMessage(
  { role, text, tool, failed, cause, rewound }: TranscriptMessage,
  match = false,
): Generator<string> {
  const notes = [tool, failed && "failed", cause, rewound && "rewound", match && "match"].filter(Boolean).join(", ");
  const fence = role.startsWith("tool") ? createFence(text) : "";
  yield `${sanitizeLine(`## ${TITLES[role] ?? "Text"}${notes && ` (${notes})`}`)}\n\n${fence}`;
  for (const chunk of splitIntoChunks(text.trimEnd())) yield* [sanitizeText(chunk), "\n"];
  yield fence;
}
