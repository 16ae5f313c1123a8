import type { Notice, Prompt, Time } from "../../model/event.ts";
import { type Json, record } from "../../model/json.ts";
import { blockTexts, imageCount } from "../shared/blocks.ts";
import { inTag, leadingTag, withoutLeadingContext, withoutTrailingContext } from "./injected.ts";

/** The second half of a `!` line, which has a row of its own. */
export type ShellOutput = Readonly<{ type: "shell-output"; at: Time; text: string }>;
export type Typed = Prompt | Notice | ShellOutput;

const PASTE_TAG = /<pasted_content id="[^"\n]{0,64}">\n?|\n?<\/pasted_content id="[^"\n]{0,64}">/g;
const INTERRUPTION = /^\[Request interrupted by user( for tool use)?\]$/;

function commandNotice(text: string, at: Time): Notice | undefined {
  const name = inTag(text, "command-name")?.trim();
  if (!name) return undefined;
  const line = `${name.startsWith("/") ? "" : "/"}${name} ${inTag(text, "command-args") ?? ""}`;
  return { type: "notice", at, notice: "command", text: line.trim() };
}

/** Null for text that says nothing to a reader; undefined for text with none of Claude Code's marks. */
function markedText(text: string, at: Time): Typed | null | undefined {
  if (INTERRUPTION.test(text)) return { type: "notice", at, notice: "interrupted" };
  switch (leadingTag(text)) {
    case "command-name":
    case "command-message":
      return commandNotice(text, at);
    case "bash-input":
      return { type: "notice", at, notice: "shell", text: inTag(text, "bash-input") };
    case "bash-stdout":
    case "bash-stderr": {
      const streams = [inTag(text, "bash-stdout"), inTag(text, "bash-stderr")];
      return { type: "shell-output", at, text: streams.filter(Boolean).join("\n") };
    }
    case "local-command-stdout":
    case "local-command-stderr":
    case "local-command-caveat":
    case "task-notification":
    case "user-prompt-submit-hook":
      return null;
    default:
      return undefined;
  }
}

function ownWords(content: unknown): string {
  const parts = blockTexts(content).map((part) => withoutTrailingContext(withoutLeadingContext(part)));
  return parts.filter(Boolean).join("\n").trim();
}

/** What a message in the user's role holds. `marks` is its row or, for a queued prompt, its attachment. */
export function typedIn(content: unknown, marks: Json, at: Time): Typed | undefined {
  if (marks.isMeta === true) return undefined;
  const text = ownWords(content);
  const marked = marks.promptSource === "typed" ? undefined : markedText(text, at);
  if (marked !== undefined) return marked ?? undefined;

  const images = imageCount(content);
  if (!text && images === 0) return undefined;
  const prompt: Prompt = { type: "prompt", at, text: text.replace(PASTE_TAG, "") };
  return images > 0 ? { ...prompt, images } : prompt;
}

/** Older versions do not say who sent a message. */
export function isFromPerson(marks: Json): boolean {
  return (record(marks.origin).kind ?? "human") === "human" && marks.promptSource !== "system";
}
