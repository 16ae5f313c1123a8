/** Adds a marked paragraph or a whole file, and takes it out. */
import { type AdditionState, type Prose, revertSplice, type Splice } from "./addition.ts";
import { appendLines } from "./syntax/syntax.ts";

const BEGIN = "<!-- ah:begin (added by `ah setup`, removed by `ah uninstall`) -->";
const END = "<!-- ah:end -->";
/** Includes the blank line before the paragraph. */
const MARKED = /(?:(?<=\n)\r?\n)?(<!-- ah:begin\b[\s\S]*?<!-- ah:end -->)(?:\r?\n)?/;

export const markParagraph = (paragraph: string) => `${BEGIN}\n${paragraph.trim()}\n${END}\n`;

/** An editor may rewrap lines or change their line endings. */
const collapseSpaces = (text: string) => text.trim().replace(/\s+/g, " ");

export function getProseState(text: string, { kind, text: own }: Prose): AdditionState {
  if (kind === "file" ? text === "" : !/<!-- ah:(begin|end)\b/.test(text)) return "absent";
  const found = kind === "file" ? text : (MARKED.exec(text)?.[1] ?? "");
  return collapseSpaces(found) === collapseSpaces(own) ? "present" : "foreign";
}

export function addProse(text: string, prose: Prose): string {
  return getProseState(text, prose) === "absent" ? appendLines(text, prose.text) : text;
}

export function removeProse(text: string, prose: Prose, splice?: Splice): string {
  if (getProseState(text, prose) !== "present") return text;
  return prose.kind === "file" ? "" : ((splice && revertSplice(text, splice)) ?? text.replace(MARKED, ""));
}
