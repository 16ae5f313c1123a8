/** Cuts an agent's memory file into notes that are short enough to be rules. */
import { LIST_MARK, splitProseLines, splitSentences } from "./sentences.ts";

/** Headings, tables, rules, `@` imports, and the links of an index. */
const STRUCTURE = /^(?:#{1,6}\s|\||[-*_=§]+$|@\S+$|\[[^\]]*\]\([^)]*\.md\))/;
/** Claude Code explains a memory under these labels. They mean nothing alone. */
const EXPLANATION = /^(?:Why|How to apply):/;

function stripComments(text: string): string {
  const [first = "", ...rest] = text.split("<!--");
  return first + rest.map((part) => (part.includes("-->") ? part.slice(part.indexOf("-->") + 3) : part)).join("");
}

/** Paragraphs and list items. An item keeps the line that introduces its list, since that may be "Never:". */
function splitBlocks(text: string): string[] {
  const blocks: { lead: string; lines: string[] }[] = [];
  let [lead, open] = ["", false];
  for (const line of splitProseLines(stripComments(text))) {
    const item = LIST_MARK.test(line);
    const bare = line.replace(LIST_MARK, "").replace(/^>\s*/, "").trim();
    if (bare === "" || STRUCTURE.test(bare)) {
      if (bare !== "")
        lead = /^#+ (?:never|don't|do not|avoid)\b/i.test(bare) ? `${bare.replace(/^#+ |:$/g, "")}: ` : "";
      open = false;
    } else if (/:\**$/.test(bare) && (item || !open)) {
      [lead, open] = [`${bare} `, false];
    } else if (open && !item) {
      blocks.at(-1)?.lines.push(bare);
    } else {
      if (!item) lead = "";
      blocks.push({ lead, lines: [bare] });
      open = true;
    }
  }
  return blocks.map((block) => `${block.lead}${block.lines.join(" ")}`.replace(/\*\*(\w[^*]*)\*\*/g, "$1"));
}

/** A block of more than `longest` characters is cut between sentences. A single sentence may still be too long. */
export function splitNotes(text: string, longest: number): string[] {
  return splitBlocks(text)
    .filter((block) => !EXPLANATION.test(block) && (block.includes(" ") || /[^ -~]/.test(block)))
    .flatMap((block) => {
      const notes: string[] = [];
      for (const sentence of splitSentences(block)) {
        const last = notes.at(-1);
        if (last !== undefined && last.length + sentence.length < longest)
          notes[notes.length - 1] = `${last} ${sentence}`;
        else notes.push(sentence);
      }
      return notes;
    });
}

export type HermesEntry = Readonly<{ text: string; project?: string }>;

/** pi-hermes puts `§` lines between entries, and ends each with a comment that may name its project. */
export function parseHermesEntries(text: string): HermesEntry[] {
  return text.split(/^[ \t]*§[ \t]*$/m).map((entry) => {
    const project = /, ?project64=([\w-]+) ?-->\s*$/.exec(entry)?.[1];
    return {
      text: entry.trim().replace(/^\[[a-z-]+\] /, ""),
      project: project && Buffer.from(project, "base64url").toString(),
    };
  });
}
