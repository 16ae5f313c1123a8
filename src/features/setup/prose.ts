/** Adds a marked paragraph or a whole file, and takes it out. */
import { type Prose, reversed, type Splice, type Standing } from "./addition.ts";
import { append } from "./syntax/syntax.ts";

const BEGIN = "<!-- ah:begin (added by `ah setup`, removed by `ah uninstall`) -->";
const END = "<!-- ah:end -->";
/** Includes the blank line before the paragraph. */
const MARKED = /(?:(?<=\n)\r?\n)?(<!-- ah:begin\b[\s\S]*?<!-- ah:end -->)(?:\r?\n)?/;

export const marked = (paragraph: string) => `${BEGIN}\n${paragraph.trim()}\n${END}\n`;

/** An editor may rewrap lines or change their line endings. */
const words = (text: string) => text.trim().replace(/\s+/g, " ");

export function proseStanding(text: string, { kind, text: own }: Prose): Standing {
  if (kind === "file" ? text === "" : !/<!-- ah:(begin|end)\b/.test(text)) return "absent";
  return words(kind === "file" ? text : (MARKED.exec(text)?.[1] ?? "")) === words(own) ? "present" : "foreign";
}

export function addProse(text: string, prose: Prose): string {
  return proseStanding(text, prose) === "absent" ? append(text, prose.text) : text;
}

export function removeProse(text: string, prose: Prose, splice?: Splice): string {
  if (proseStanding(text, prose) !== "present") return text;
  return prose.kind === "file" ? "" : ((splice && reversed(text, splice)) ?? text.replace(MARKED, ""));
}
