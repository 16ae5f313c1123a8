/**
 * Counts each response once. If sessions of one root share a response and no reader marked the copy, the session that
 * began first owns it, or else the one that ended first. The result never depends on the order of indexing.
 */
import { ERRORED } from "./calls.ts";
import type { Index } from "./database.ts";
import { sumUsage } from "./usage.ts";

/** The input is compared as well, since some gateways give every response the same few ids. */
const SAME_RESPONSE = `
  FROM usage mine
  JOIN usage theirs ON theirs.response = mine.response AND theirs.source <> mine.source
    AND theirs.input IS mine.input AND theirs.cache_read IS mine.cache_read
  JOIN sources my_source ON my_source.id = mine.source
  JOIN sources their_source ON their_source.id = theirs.source AND their_source.root = my_source.root`;

/** The other sources that hold one of this source's responses, from a usage number on. */
export function listSharingSources(index: Index, source: number, from: number): number[] {
  const sql = `SELECT DISTINCT theirs.source ${SAME_RESPONSE} WHERE mine.source = ? AND mine.number >= ?`;
  return index.queryColumn(sql, source, from);
}

export function hasCopies(index: Index, source: number): boolean {
  const sql = "SELECT 1 FROM sessions WHERE copied_from = (SELECT id FROM sessions WHERE source = ?)";
  return index.queryValue(sql, source) !== undefined;
}

function listCopiedUsage(index: Index, source: number) {
  return index.queryRows<[number: number, entry: number, owner: string]>(
    `SELECT mine.number, mine.entry, them.id ${SAME_RESPONSE}
     JOIN sessions me ON me.source = mine.source
     JOIN sessions them ON them.source = theirs.source
     WHERE mine.source = ? AND mine.number >= me.marked_usage AND theirs.number >= them.marked_usage
       AND (them.created_at, them.modified_at, their_source.key) < (me.created_at, me.modified_at, my_source.key)
     ORDER BY mine.number, them.created_at DESC, them.modified_at DESC, their_source.key DESC`,
    source,
  );
}

/** Decides which usage a session owns and updates its counts. `shares` means that its copies may have changed. */
export function assignUsageOwners(index: Index, source: number, { shares }: { shares: boolean }): void {
  const marked = "(SELECT marked_usage FROM sessions WHERE source = @source)";
  if (shares) {
    const copies = listCopiedUsage(index, source);
    index.run("UPDATE usage SET own = 1 WHERE source = ? AND NOT own", source);
    for (const [number] of copies)
      index.run("UPDATE usage SET own = 0 WHERE source = ? AND number = ?", source, number);
    const [, entry = 0, owner = null] = copies.at(-1) ?? [];
    index.run("UPDATE sessions SET own_from = ?, copied_from = ? WHERE source = ?", entry, owner, source);
  }
  index.run(`UPDATE usage SET own = 0 WHERE source = @source AND number < ${marked} AND own`, { source });
  index.run("UPDATE sessions SET own_from = max(own_from, marked_entries) WHERE source = ?", source);
  index.run(
    `UPDATE sessions SET
       revision = revision + 1,
       prompt_count = (SELECT count(*) FROM prompts WHERE source = @source AND entry >= own_from),
       (tool_calls, tool_errors) =
         (SELECT count(*), total(${ERRORED}) FROM calls WHERE source = @source AND entry >= own_from),
       (input_tokens, output_tokens, cache_read_tokens, cache_write_tokens) =
         (SELECT sum(input * own), sum(output * own), sum(cache_read * own), sum(cache_write * own)
          FROM usage WHERE source = @source AND NOT background)
     WHERE source = @source`,
    { source },
  );
  sumUsage(index, source);
}
