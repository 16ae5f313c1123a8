/** What `digest` and `context` have in common: the budget, and their two forms of output. */

import { createBudgetError } from "../../command/options.ts";
import type { Document, Row } from "../../command/result.ts";
import { getStartPosition } from "../../history/entries.ts";
import { type Line, toSpan } from "../../model/line.ts";
import type { Session, SessionState } from "../../model/session.ts";
import { toDate } from "../../model/time-spec.ts";
import type { History } from "../../search/history.ts";
import type { DigestExcerpt } from "./excerpt.ts";

/** A budget of 0 means no limit. */
export function resolveBudget(given: number | undefined, fallback: number): number {
  // The final line feed would use the whole budget.
  if (given === 1) throw createBudgetError(given);
  return (given ?? fallback) || Number.POSITIVE_INFINITY;
}

export function createMarkdownDocument(text: string, data: Row): Document {
  const toLine = (line: string): Line => [toSpan(line, line.startsWith("#") ? { bold: true } : undefined)];
  return { type: "document", data: { ...data, markdown: text }, lines: text.split("\n").map(toLine) };
}

export function toDigestSessionRow(session: Session, state: SessionState | undefined): Row {
  const { agent, id, path, title, cwd, branch, createdAt, modifiedAt } = session;
  const times = { created_at: new Date(createdAt), modified_at: new Date(modifiedAt) };
  return { agent, id, path, title, cwd, branch, ...times, state: state?.state ?? null };
}

export function toExcerptRow(history: History, session: Session, excerpt: DigestExcerpt): Row {
  const addPosition = <T extends { number: number }>({ number, ...rest }: T) => ({
    ...rest,
    position: getStartPosition(history.texts.readEntry(session.row, number)),
  });
  return {
    ...excerpt,
    turns: excerpt.turns.map(({ at, asked, answer, ...turn }) => ({
      prompt: asked,
      reply: answer,
      ...addPosition(turn),
      asked_at: toDate(at),
    })),
    files: excerpt.files.map(({ path, kind, added, removed }) => ({ file: path, kind, added, removed })),
    commands: excerpt.commands.map(addPosition),
    failures: excerpt.failures.map(addPosition),
  };
}
