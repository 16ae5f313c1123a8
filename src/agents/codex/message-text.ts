import { asList, asRecord, asRecords, asText, parseJson } from "../../model/json.ts";
import { stripElement } from "../shared/elements.ts";

/** The texts of a message or an output, which is a string or a list of strings or parts. */
export function extractTexts(content: unknown): string[] {
  if (typeof content === "string") return [content];
  const found: string[] = [];
  for (const part of asList(content)) {
    const words = asText(part) ?? asText(asRecord(part).text);
    if (words !== undefined) found.push(words);
  }
  return found;
}

/** Returns the text between `<tag>` and the last `</tag>`, or to the end if the text was truncated. */
export function extractOpenTag(tag: string, words: string): string | undefined {
  const start = words.indexOf(`<${tag}>`);
  if (start < 0) return undefined;
  const end = words.lastIndexOf(`</${tag}>`);
  return words.slice(start + tag.length + 2, end > start ? end : undefined);
}

export function findContextFolder(parts: readonly string[]): string | undefined {
  return extractOpenTag("cwd", parts.find((part) => part.startsWith("<environment_context>")) ?? "");
}

const INJECTED_TAGS = [
  ...["user_instructions", "environment_context", "user_shell_command", "user_action", "hook_prompt", "turn_aborted"],
  ...["subagent_notification", "skill", "image", "recommended_plugins", "codex_internal_context", "goal_context"],
  ...["app-context", "external_codex_apps_\\w+"],
];
const INJECTED = new RegExp(`^\\s*(# AGENTS\\.md instructions|</?(${INJECTED_TAGS.join("|")})[\\s>])`);

export const isInjected = (part: string) => INJECTED.test(part);

/** An event holds typed text, which may start with any tag, so only one whole element counts as injected. */
export function isInjectedEvent(words: string): boolean {
  const tag = INJECTED.exec(words)?.[2];
  return tag !== undefined && words.trimEnd().endsWith(`</${tag}>`);
}

const REQUEST = /^## My request(?: for Codex)?:/m;
const BROWSER_CONTEXT = "in-app-browser-context";

/** An editor or the desktop app puts open files, a selection or its browser's state before what the user typed. */
export function stripEditorContext(words: string): string {
  const hasBrowser = words.trimStart().startsWith(`<${BROWSER_CONTEXT}`);
  const rest = hasBrowser ? stripElement(words, BROWSER_CONTEXT).trim() : words;
  const heading = /^\s*#/.test(rest) ? REQUEST.exec(rest) : null;
  return heading ? rest.slice(heading.index + heading[0].length).trim() : rest;
}

/** Finds the answers to questions that the model asked without waiting. They arrive as a user message. */
export function findLateAnswers(words: string): string | undefined {
  const tag = "send_user_message_question_reply";
  if (!words.trimStart().startsWith(`<${tag}>`)) return undefined;
  const answers = asRecords(parseJson(extractOpenTag(tag, words) ?? "")).flatMap(({ answer }) => extractTexts(answer));
  return answers.join("\n") || undefined;
}

/** A reply can end in a list of the memories that it used, which the screen does not show. */
export function stripCitation(words: string): string {
  const start = words.lastIndexOf("<oai-mem-citation>");
  const isAtEnd = start >= 0 && words.trimEnd().endsWith("</oai-mem-citation>");
  return isAtEnd ? words.slice(0, start).trimEnd() : words;
}
