/** Turns the lines of a prompt log into entries. */
import type { Notice, Prompt, Time } from "../../model/event.ts";

/** A command followed by three or more words, such as a skill with its task, counts as a prompt. */
const COMMAND = /^(?:\/[\w:.-]+(?:\s+\S+){0,2}|exit|quit|:w?q!?)$/;

/** Returns undefined for an empty line. */
export function parseTypedLine(line: string | undefined, at: Time): Prompt | Notice | undefined {
  const text = line?.trim();
  if (!text) return undefined;
  if (text.startsWith("!")) return { type: "notice", at, notice: "shell", text: text.slice(1).trim() };
  return COMMAND.test(text) ? { type: "notice", at, notice: "command", text } : { type: "prompt", at, text };
}
