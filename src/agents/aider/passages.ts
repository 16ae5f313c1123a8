/** Determines who wrote each line of a run. Replies are not escaped, so their lines can start with Aider's own prefixes. */
import { splitContentLines } from "../shared/changes.ts";

export type AiderPassage = Readonly<{ by: "person" | "aider" | "model"; lines: string[] }>;

const PREFIX = /^(####|>)(?: |$)/;
/** These are logged twice: as the command, and then as its plain text. */
export const ASKING = /^\/(?:ask|code|architect|context)\s+(\S.*)/s;
const FENCE = /^ {0,3}(`{3,}|~{3,})/;
/** The price can be on a line of its own, with or without the prefix. */
const SPLIT_COST = /^(> Tokens: .* received\.) *\r?\n(?:> )?(?=Cost: )/gm;

/** Aider ends its own lines with two spaces. */
const isMarked = (line: string) => line.endsWith("  ");

function trackFence(line: string, open: string | undefined): string | undefined {
  const fence = FENCE.exec(line)?.[1];
  if (!open) return fence;
  return fence?.startsWith(open) && line.trim() === fence ? undefined : open;
}

/**
 * Finds the first line from which the trailing two-space marks are reliable. An editor strips them all, and a Markdown
 * formatter strips those that end a heading or paragraph. No reply precedes the first input, so that input shows
 * whether they were stripped.
 */
function findMarkedPart(lines: readonly string[]): number {
  const isInput = (line: string) => PREFIX.exec(line)?.[1] === "####";
  const marked = lines.findIndex((line) => isInput(line) && isMarked(line));
  if (marked === lines.findIndex(isInput)) return 0;
  return marked < 0 ? lines.length : marked;
}

/** A formatter puts blank lines between the lines of one input. A command is one line, unless its text is logged again. */
function continuesInput([first = ""]: readonly string[], line: string): boolean {
  const asked = ASKING.exec(first)?.[1];
  return asked === undefined ? !/^([/!]|<blank>$)/.test(first) && !/^[/!]/.test(line) : asked !== line;
}

/** Each line of Aider's output is a passage of its own. */
export function splitPassages(run: string): AiderPassage[] {
  const lines = splitContentLines(run.replace(/^# aider chat started at .*/, "").replace(SPLIT_COST, "$1 "));
  const marksFrom = findMarkedPart(lines);
  const countsTokens = lines.some((line) => line.startsWith("> Tokens: "));
  // A last line that was truncated or trimmed has also lost its mark.
  const cutLine = run.endsWith("\n") ? -1 : lines.length - 1;
  const passages: AiderPassage[] = [];
  let fence: string | undefined;
  let inOutput = false;
  for (const [index, line] of lines.entries()) {
    const hasMarks = index >= marksFrom;
    // Without marks, a blank line starts no reply, since more of the input may follow it.
    if (!hasMarks && line === "" && passages.at(-1)?.by !== "model") continue;
    const last = passages.at(-1);
    const [prefix = "", sign] = PREFIX.exec(line) ?? [];
    // Multi-line output has the prefix on its first line and the mark on its last. A reply follows a blank line.
    const opensOutput: boolean = hasMarks && sign === ">" && last !== undefined && last.by !== "model";
    // Where each reply is followed by its tokens, a heading before those is part of the reply.
    const isHeading = !hasMarks && countsTokens && sign === "####" && last?.by === "model";
    const isOwn = sign && (isMarked(line) || (hasMarks && index !== cutLine ? opensOutput : !fence && !isHeading));
    const by = !isOwn ? "model" : sign === ">" ? "aider" : "person";
    if (inOutput && !isOwn && line !== "") {
      inOutput = !isMarked(line);
      continue;
    }
    inOutput = opensOutput && !isMarked(line);
    if (!isOwn) fence = trackFence(line, fence);
    const bare = line.slice(prefix.length).replace(/ {1,2}$/, "");
    const text = !isOwn ? line : hasMarks ? bare : bare.replace(/\\([_*])/g, "$1");
    const isSeparate = by === "person" && lines[index - 1] === "" && !continuesInput(last?.lines ?? [], text);
    if (by === last?.by && by !== "aider" && !isSeparate) last.lines.push(text);
    else passages.push({ by, lines: [text] });
  }
  return passages;
}
