/** Groups clues by session, with the prompt, the edit and the command to resume. */

import { findPrecedingPrompt } from "../../history/entries.ts";
import { formatResumeCommand, getSessionTitle } from "../../history/fields.ts";
import { groupBy } from "../../model/group-by.ts";
import { shorten } from "../../model/safe-text.ts";
import type { Session } from "../../model/session.ts";
import type { History } from "../../search/history.ts";
import { formatPosition } from "../../search/position.ts";
import { type Clue, GRADES } from "./evidence.ts";

const TEXT_LENGTH = 1000;
const EDIT_ROWS = 12;
const ROW_LENGTH = 200;

/** Returns the diff rows around the first line that the edit wrote, or else around its first change. */
function excerptDiff({ diff, written }: Clue): string | null {
  if (!diff) return null;
  const rows = diff.replace(/\r?\n$/, "").split(/\r?\n/);
  const focus = written?.values().next().value ?? rows.findIndex((row) => /^[+-]/.test(row));
  const start = Math.max(0, focus - 4);
  const shown = rows.slice(start, start + EDIT_ROWS).map((row) => shorten(row, ROW_LENGTH));
  if (shown[0]?.startsWith("@@")) shown.shift();
  return [...shown, ...(start + EDIT_ROWS < rows.length ? ["…"] : [])].join("\n");
}

export const compareStrength = (a: Clue, b: Clue) =>
  GRADES.indexOf(a.grade) - GRADES.indexOf(b.grade) || (b.written?.size ?? 0) - (a.written?.size ?? 0);

function buildFinding(history: History, top: Session, best: Clue, clues: readonly Clue[]) {
  const { session, entry } = best;
  const stored = history.texts.readEntry(session.row, entry);
  const step = stored?.entry;
  const prompt = findPrecedingPrompt(history, session, entry);
  const lines = clues.flatMap(({ file, written }) => Array.from(written?.keys() ?? [], (line) => `${line}:${file}`));
  const command = step?.type === "call" && best.grade !== "time" ? step.command : undefined;
  return {
    evidence: best.grade,
    made_commit: clues.some(({ grade }) => grade === "committed"),
    lines_written: new Set(lines).size,
    files: [...new Set(clues.flatMap(({ file }) => file ?? []))],
    agent: top.agent,
    id: top.id,
    title: getSessionTitle(history, top, 80),
    subagent_id: session === top ? null : session.id,
    acted_at: new Date(step?.at ?? session.modifiedAt),
    prompt: prompt && shorten(prompt, TEXT_LENGTH),
    edit: excerptDiff(best),
    command: command === undefined ? null : shorten(command, TEXT_LENGTH),
    path: session.path,
    position: stored ? formatPosition({ stored, fragment: 0, range: [0, 0] }) : null,
    resume_cmd: formatResumeCommand(history, top),
  };
}

export type WhyFinding = ReturnType<typeof buildFinding>;

/** Returns one finding for each session and its subagents: the strongest first, and among equals the latest. */
export function buildWhyFindings(history: History, clues: readonly Clue[]): WhyFinding[] {
  const strongestFirst = clues.toReversed().sort(compareStrength);
  const trees = groupBy(strongestFirst, ({ session }) => history.catalog.getTree(session).session);
  return [...trees]
    .flatMap(([top, own]) => (own[0] ? buildFinding(history, top, own[0], own) : []))
    .sort(
      (a, b) =>
        GRADES.indexOf(a.evidence) - GRADES.indexOf(b.evidence) ||
        b.lines_written - a.lines_written ||
        +b.made_commit - +a.made_commit ||
        +b.acted_at - +a.acted_at,
    );
}
