/** The table of links: commits, pull requests, and what ties sessions to each other. */
import type { Link, LinkKind } from "../model/link.ts";
import type { Session } from "../model/session.ts";
import type { Index } from "./database.ts";
import { FIELD, replaceLabel, type WordDocument } from "./word-documents.ts";

export type LinkRow = [source: number, entry: number, value: string];

export function addLink(index: Index, source: number, entry: number, { kind, value, label }: Link): void {
  // A plan that is proposed again counts from the last time, and all else from the first.
  const verb = kind === "plan-proposed" || kind === "summary" ? "REPLACE" : "INSERT OR IGNORE";
  index.run(`${verb} INTO links VALUES (?, ?, ?, ?, ?)`, source, kind, value, entry, label ?? null);
}

/** Those of a session's own turns, in order. */
export function listLinks(index: Index, { row, ownFrom }: Session, kind: LinkKind): LinkRow[] {
  const sql = "SELECT source, entry, value FROM links WHERE source = ? AND kind = ? AND entry >= ? ORDER BY entry";
  return index.rows(sql, row, kind, ownFrom);
}

export function listAllLinks(index: Index, kind: LinkKind): LinkRow[] {
  return index.rows("SELECT source, entry, value FROM links WHERE kind = ?", kind);
}

/** A session's `named` is 2 while its title is a summary that another file holds. */
const BORROWED = 2;

/** Gives the summaries that this source holds or awaits to the sessions that they sum up, unless those have names. */
export function applySummaries(index: Index, source: number): WordDocument[] {
  const described = index.column<number>(
    `SELECT DISTINCT leaf.source FROM links summary CROSS JOIN links leaf ON leaf.kind = 'leaf' AND leaf.value = summary.value
     WHERE summary.source = ? AND summary.kind = 'summary' AND leaf.source <> summary.source`,
    source,
  );
  return [source, ...described].flatMap((row) => {
    const title = index.value<string>(
      `SELECT summary.label FROM links leaf CROSS JOIN links summary ON summary.kind = 'summary' AND summary.value = leaf.value
       WHERE leaf.source = ? AND leaf.kind = 'leaf' ORDER BY leaf.entry DESC, summary.label LIMIT 1`,
      row,
    );
    const sql = `UPDATE sessions SET title = ?, named = ${BORROWED}, revision = revision + 1 WHERE source = ? AND named <> 1`;
    if (title !== undefined) index.run(sql, title, row);
    const current = index.value<string>("SELECT title FROM sessions WHERE source = ?", row);
    return current === undefined ? [] : replaceLabel(index, row, FIELD.title, current);
  });
}
