/** Turns the lines of a prompt log into entries. */
import type { Notice, Prompt, Time } from "../../model/event.ts";

/** A command with three or more words after it, such as a skill with its task, says something and so is a prompt. */
const COMMAND = /^(?:\/[\w:.-]+(?:\s+\S+){0,2}|exit|quit|:w?q!?)$/;

/** Gives undefined for an empty line. */
export function parseTypedLine(line: string | undefined, at: Time): Prompt | Notice | undefined {
  const text = line?.trim();
  if (!text) return undefined;
  if (text.startsWith("!")) return { type: "notice", at, notice: "shell", text: text.slice(1).trim() };
  return COMMAND.test(text) ? { type: "notice", at, notice: "command", text } : { type: "prompt", at, text };
}
