/** What `digest` and `context` have in common: the budget, and their two forms of output. */

import { noRoomIn } from "../../command/options.ts";
import type { Document, Row } from "../../command/result.ts";
import { startPosition } from "../../history/entries.ts";
import { type Line, span } from "../../model/line.ts";
import type { Session, SessionState } from "../../model/session.ts";
import { dateOf } from "../../model/time-spec.ts";
import type { History } from "../../search/history.ts";
import type { Excerpt } from "./excerpt.ts";

/** A budget of 0 means no limit. */
export function budgetOf(given: number | undefined, usual: number): number {
  // The final line feed would use the whole budget.
  if (given === 1) throw noRoomIn(given);
  return (given ?? usual) || Number.POSITIVE_INFINITY;
}

export function markdownDocument(text: string, data: Row): Document {
  const lineOf = (line: string): Line => [span(line, line.startsWith("#") ? { bold: true } : undefined)];
  return { type: "document", data: { ...data, markdown: text }, lines: text.split("\n").map(lineOf) };
}

export function sessionData(session: Session, state: SessionState | undefined): Row {
  const { agent, id, path, title, cwd, branch, createdAt, modifiedAt } = session;
  const times = { created_at: new Date(createdAt), modified_at: new Date(modifiedAt) };
  return { agent, id, path, title, cwd, branch, ...times, state: state?.state ?? null };
}

export function excerptData(history: History, session: Session, excerpt: Excerpt): Row {
  const placed = <T extends { number: number }>({ number, ...rest }: T) => ({
    ...rest,
    position: startPosition(history.texts.entry(session.row, number)),
  });
  return {
    ...excerpt,
    turns: excerpt.turns.map(({ at, asked, answer, ...turn }) => ({
      prompt: asked,
      reply: answer,
      ...placed(turn),
      asked_at: dateOf(at),
    })),
    files: excerpt.files.map(({ path, kind, added, removed }) => ({ file: path, kind, added, removed })),
    commands: excerpt.commands.map(placed),
    failures: excerpt.failures.map(placed),
  };
}
