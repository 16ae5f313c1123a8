/** Tells who wrote each line of a run. Replies are not escaped, so they can hold lines that begin as Aider's own do. */
import { linesOf } from "../shared/changes.ts";

export type Passage = Readonly<{ by: "person" | "aider" | "model"; lines: string[] }>;

const PREFIX = /^(####|>)(?: |$)/;
const FENCE = /^ {0,3}(`{3,}|~{3,})/;
/** The price can be on a line of its own, with or without the prefix. */
const PARTED_COST = /^(> Tokens: .* received\.) *\r?\n(?:> )?(?=Cost: )/gm;

/** Aider ends its own lines with two spaces. */
const isMarked = (line: string) => line.endsWith("  ");

function fenceAfter(line: string, open: string | undefined): string | undefined {
  const fence = FENCE.exec(line)?.[1];
  if (!open) return fence;
  return fence?.startsWith(open) && line.trim() === fence ? undefined : open;
}

/** Each line of Aider's output is a passage of its own. */
export function passagesOf(run: string): Passage[] {
  const lines = linesOf(run.replace(/^# aider chat started at .*/, "").replace(PARTED_COST, "$1 "));
  // Where an editor has stripped the marks, the prefix alone must do, outside code.
  const hasMarks = lines.some((line) => PREFIX.test(line) && isMarked(line));
  // A last line that was cut off, or trimmed, has lost its mark too.
  const cutLine = run.endsWith("\n") ? -1 : lines.length - 1;
  const passages: Passage[] = [];
  let fence: string | undefined;
  let inOutput = false;
  for (const [index, line] of lines.entries()) {
    const last = passages.at(-1);
    const [prefix = "", sign] = PREFIX.exec(line) ?? [];
    // Output of several lines has the prefix on its first and the mark on its last. A reply comes after a blank line.
    const opensOutput: boolean = hasMarks && sign === ">" && last !== undefined && last.by !== "model";
    const isOwn = sign && (hasMarks && index !== cutLine ? isMarked(line) || opensOutput : !fence || isMarked(line));
    const by = !isOwn ? "model" : sign === ">" ? "aider" : "person";
    if (inOutput && !isOwn && line !== "") {
      inOutput = !isMarked(line);
      continue;
    }
    inOutput = opensOutput && !isMarked(line);
    if (!isOwn) fence = fenceAfter(line, fence);
    const text = isOwn ? line.slice(prefix.length).replace(/ {1,2}$/, "") : line;
    if (by === last?.by && by !== "aider") last.lines.push(text);
    else passages.push({ by, lines: [text] });
  }
  return passages;
}
