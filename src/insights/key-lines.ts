/** Picks the most informative lines of a text. */
import type { ToolResult } from "../model/event.ts";
import { collapseWhitespace, sanitizeText } from "../model/safe-text.ts";
import { clip } from "./budget.ts";

const EDGE = 20_000;
/** What agents wrap around a command's output. */
const OUTPUT_WRAPPER =
  /^(?:(?:process |(?:the )?command (?:failed with )?)?(?:exit(?:ed with)?(?: code| status)?|return ?code):? -?\d+\.?|(?:error: )?command failed \(exit code: \d+\)|<(?:exited|shellId).*exit code \d+>|\(no output\)|(?:wall time|chunk id|original token count|process group pgid|directory|command):.*|(?:output|stdout|stderr|error|signal|background pids):?(?: \((?:none|empty)\))?|<\/?[\w-]+>|[^\p{L}\p{N}]*)$/iu;
const FAULT = /error|fail|fatal|panic|exception|denied|reject|refus|not found|no such|cannot|can't|timed out|✗|✖/i;

/** Returns a call's own output without the agent's wrapper text. Only the start and end of a long output are read. */
export function listOutputLines(text: string): string[] {
  const edges = text.length > 2 * EDGE ? `${text.slice(0, EDGE)}\n${text.slice(-EDGE)}` : text;
  return sanitizeText(edges)
    .replace(/<\/?(?:tool_use_error|error|untrusted_context)>/g, "")
    .split("\n")
    .map(collapseWhitespace)
    .filter((line) => !OUTPUT_WRAPPER.test(line))
    .map((line) => line.replace(/^(?:output|stdout|stderr): /i, ""));
}

/** The first and last lines that name a fault, else the last lines. */
export function summarizeFailure({ text, exitCode }: Pick<ToolResult, "text" | "exitCode">): string {
  const lines = listOutputLines(text);
  // A line that ends in a colon introduces the next, and one in brackets is advice.
  const faults = lines.flatMap((line, i) => {
    if (!FAULT.test(line) || /^\(.*\)$/.test(line)) return [];
    return line.endsWith(":") && lines[i + 1] ? `${line} ${lines[i + 1]}` : line;
  });
  const [first, last = ""] = [faults[0], faults.at(-1)];
  const picked = first === undefined ? lines.slice(-2) : first.endsWith(last) ? [first] : [first, last];
  const gist = picked.map((line) => clip(line, 240)).join(" … ");
  return gist || (exitCode === undefined ? "no output" : `exit code ${exitCode}, no output`);
}

const UNFINISHED_PHRASE =
  /\b(?:still (?:needs?|fails?|failing|to do|broken|missing)|not yet|(?:have|has)(?: not|n['’]t) (?:yet|been (?:tested|run|verified))|(?:I|we) (?:did(?: not|n['’]t)|have(?: not|n['’]t)|could(?: not|n['’]t)|was(?: not|n['’]t) able to|was unable to) (?:run|test|verif|finish|fix|get|implement|complet)\w*|remains? to be|left to do)\b/i;
const LEFT = /^(?:todo|to do|next steps?|remaining(?: work)?|still to do|follow-ups?|not done)(?::\s*|$)/i;
const ITEM = /^\s*(?:[-*+]|\d+[.)])\s+/;

/** Where a reply says that work is left: a sentence, an unticked box, or a list under "Next steps". English only. */
export function findUnfinishedWork(reply: string): string[] {
  const found: string[] = [];
  let [fenced, listed] = [false, false];
  for (const raw of reply.split("\n")) {
    if (/^\s*(?:```|~~~)/.test(raw)) fenced = !fenced;
    const line = collapseWhitespace(raw.replace(ITEM, "").replace(/^#+ |\*\*/g, ""));
    if (fenced || line === "") continue;
    listed &&= ITEM.test(raw);
    const rest = LEFT.test(line) ? line.replace(LEFT, "") : null;
    if (rest === "") listed = true;
    else if (/^(?:none|nothing)\b/i.test(rest ?? line)) continue;
    else if (listed || rest !== null || line.startsWith("[ ] ")) found.push(line.replace("[ ] ", ""));
    else found.push(...line.split(/(?<=[.!?]) /).filter((sentence) => UNFINISHED_PHRASE.test(sentence)));
  }
  return found.slice(0, 10);
}
