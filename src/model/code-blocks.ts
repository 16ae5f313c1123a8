/** Finds the fenced code of a Markdown text. A full parser is slower, and turns the tabs in a list item into spaces. */
import type { Entry } from "./event.ts";
import { sanitizeText } from "./safe-text.ts";

/** The code is on the lines numbered from `from` up to `to`, and is given without the indentation of its fence. */
export type CodeBlock = Readonly<{ from: number; to: number; code: string }>;

/** Indentation, quote signs and list markers may precede the fence. */
const OPENING = /^((?:[ \t>]|[-*+] |\d{1,9}[.)] ){0,60})(`{3,}(?=[^`]*$)(?!`)|~{3,})/;

/** Removes as much of the fence's own margin as the line has. */
function removeMargin(line: string, margin: string): string {
  let at = 0;
  for (const character of margin) if (line[at] === character) at += 1;
  return line.slice(at);
}

/** The text must be sanitized. A block that is never closed ends with the text, or with the quote that it is in. */
export function findCodeBlocks(text: string): CodeBlock[] {
  if (!text.includes("```") && !text.includes("~~~")) return [];
  const lines = text.split("\n");
  const blocks: CodeBlock[] = [];
  for (let at = 0; at < lines.length; at++) {
    const [, lead, fence] = OPENING.exec(lines[at]?.slice(0, 400) ?? "") ?? [];
    if (lead === undefined || fence === undefined) continue;
    const margin = lead.replace(/[^\t>]/g, " ");
    const closing = new RegExp(`^ {0,3}${fence.charAt(0)}{${fence.length},}[ \\t]*$`);
    const from = at + 1;
    const own: string[] = [];
    for (at = from; at < lines.length; at++) {
      const whole = lines[at] ?? "";
      const line = removeMargin(whole, margin);
      if (closing.test(line) || (margin.includes(">") && !whole.trimStart().startsWith(">"))) break;
      own.push(line);
    }
    if (own.some((line) => line.trim() !== "")) blocks.push({ from, to: at, code: own.join("\n") });
  }
  return blocks;
}

/** The code blocks of a prompt, a reply or a plan. */
export function listEntryBlocks(entry: Entry): CodeBlock[] {
  const isMessage = entry.type === "prompt" || entry.type === "reply";
  const text = isMessage ? entry.text : entry.type === "call" ? entry.plan?.text : undefined;
  return findCodeBlocks(sanitizeText(text ?? "").trimEnd());
}
