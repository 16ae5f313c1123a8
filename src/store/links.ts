/** The table of links: commits, pull requests, and relations between sessions. */
import type { Link, LinkKind } from "../model/link.ts";
import type { Session } from "../model/session.ts";
import type { Index } from "./database.ts";
import { FIELD, replaceLabel, type WordDocument } from "./word-documents.ts";

export type LinkRow = [source: number, entry: number, value: string];

export function addLink(index: Index, source: number, entry: number, { kind, value, label }: Link): void {
  // A plan that is proposed again, or a summary, replaces the earlier link. Other links keep their first entry.
  const verb = kind === "plan-proposed" || kind === "summary" ? "REPLACE" : "INSERT OR IGNORE";
  index.run(`${verb} INTO links VALUES (?, ?, ?, ?, ?)`, source, kind, value, entry, label ?? null);
}

/** The links from a session's own turns, in order. */
export function listLinks(index: Index, { row, ownFrom }: Session, kind: LinkKind): LinkRow[] {
  const sql = "SELECT source, entry, value FROM links WHERE source = ? AND kind = ? AND entry >= ? ORDER BY entry";
  return index.queryRows(sql, row, kind, ownFrom);
}

export function listAllLinks(index: Index, kind: LinkKind): LinkRow[] {
  return index.queryRows("SELECT source, entry, value FROM links WHERE kind = ?", kind);
}

/** The sessions whose text each copy holds. */
export const listCopySources = (index: Index) => [
  ...listAllLinks(index, "copy"),
  ...listAllLinks(index, "copy-ancestor"),
];

/** The same for one source, with the session that was copied first. */
export function listCopiedIds(index: Index, source: number): string[] {
  const sql = "SELECT value FROM links WHERE source = ? AND kind IN ('copy', 'copy-ancestor') ORDER BY kind";
  return index.queryColumn(sql, source);
}

/** The first entry after the part that `ah` copied into this source. */
export function findCopyEnd(index: Index, source: number): number | undefined {
  return index.queryValue("SELECT entry FROM links WHERE source = ? AND kind = 'copy'", source);
}

/** Whether any of these sources opens with text of another session. */
export function hasOriginLinks(index: Index, sources: readonly number[]): boolean {
  const sql = `SELECT 1 FROM links
    WHERE source IN (SELECT value FROM json_each(?)) AND kind IN ('origin', 'copy', 'handoff', 'plan-carried')`;
  return index.queryValue(sql, JSON.stringify(sources)) !== undefined;
}

/** Pairs each session's last message with the summaries of it. `CROSS JOIN` makes SQLite start from the first table. */
const LEAF_SUMMARIES = `links leaf CROSS JOIN links summary ON summary.kind = 'summary' AND summary.value = leaf.value
  WHERE leaf.source = ? AND leaf.kind = 'leaf'`;

/** The other sources whose files hold a summary of this one. */
export function listSummaryHolders(index: Index, source: number): number[] {
  return index.queryColumn(
    `SELECT DISTINCT summary.source FROM ${LEAF_SUMMARIES} AND summary.source <> leaf.source`,
    source,
  );
}

/** The other sources that this one's file holds a summary of. */
export function listSummarized(index: Index, source: number): number[] {
  return index.queryColumn(
    `SELECT DISTINCT leaf.source FROM links summary CROSS JOIN links leaf ON leaf.kind = 'leaf' AND leaf.value = summary.value
     WHERE summary.source = ? AND summary.kind = 'summary' AND leaf.source <> summary.source`,
    source,
  );
}

/** Removes other files' summaries of this source, unless a copy shares them. Saved progress can hold the same text. */
export function removeSummaries(index: Index, source: number): void {
  for (const holder of listSummaryHolders(index, source)) index.run("DELETE FROM progress WHERE source = ?", holder);
  index.run(
    `DELETE FROM links WHERE kind = 'summary' AND value IN (SELECT value FROM links WHERE source = @source AND kind = 'leaf')
     AND NOT EXISTS (SELECT 1 FROM links leaf WHERE leaf.kind = 'leaf' AND leaf.value = links.value AND leaf.source <> @source)`,
    { source },
  );
}

/** A session's `named` is 2 while its title is a summary that another file holds. */
const BORROWED = 2;

/** Applies the summaries in or about this source as titles of the sessions they describe, unless those are named. */
export function applySummaries(index: Index, source: number): WordDocument[] {
  return [source, ...listSummarized(index, source)].flatMap((row) => {
    const latest = `SELECT summary.label FROM ${LEAF_SUMMARIES} ORDER BY leaf.entry DESC, summary.label LIMIT 1`;
    const title = index.queryValue<string>(latest, row);
    const sql = `UPDATE sessions SET title = ?, named = ${BORROWED}, revision = revision + 1 WHERE source = ? AND named <> 1`;
    if (title !== undefined) index.run(sql, title, row);
    const current = index.queryValue<string>("SELECT title FROM sessions WHERE source = ?", row);
    return current === undefined ? [] : replaceLabel(index, row, FIELD.title, current);
  });
}
