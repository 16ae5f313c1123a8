import { list, record, text } from "../../model/json.ts";

/** The texts of a message or an output, which is a string or a list of strings or parts. */
export function partTexts(content: unknown): string[] {
  if (typeof content === "string") return [content];
  const found: string[] = [];
  for (const part of list(content)) {
    const words = text(part) ?? text(record(part).text);
    if (words !== undefined) found.push(words);
  }
  return found;
}

/** What stands between `<tag>` and the last `</tag>`, or the end if it was cut short. */
export function inside(tag: string, words: string): string | undefined {
  const start = words.indexOf(`<${tag}>`);
  if (start < 0) return undefined;
  const end = words.lastIndexOf(`</${tag}>`);
  return words.slice(start + tag.length + 2, end > start ? end : undefined);
}

export function folderIn(parts: readonly string[]): string | undefined {
  return inside("cwd", parts.find((part) => part.startsWith("<environment_context>")) ?? "");
}

const INJECTED =
  /^\s*(# AGENTS\.md instructions|<\/?(user_instructions|environment_context|user_shell_command|user_action|hook_prompt|turn_aborted|subagent_notification|skill|image)[\s>])/;

export function isInjected(part: string): boolean {
  return INJECTED.test(part);
}

const REQUEST = "## My request for Codex:";

/** An editor puts its open files and its selection, under headings, before what the person typed. */
export function withoutEditorContext(words: string): string {
  const start = /^\s*#/.test(words) ? words.indexOf(REQUEST) : -1;
  return start < 0 ? words : words.slice(start + REQUEST.length).trim();
}
