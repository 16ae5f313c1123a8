/** Where each session's rows lie in the agents' prompt logs. None of their text is stored here. */
import type { Index } from "./database.ts";
import { ensureRoot, findRoot, type RootName } from "./sources.ts";

export const PROMPT_ROOT_SUFFIX = "\nprompts";

/**
 * The root under which the index stores another root's prompts-only sessions. It belongs to no agent, so listing,
 * counting, backing up and embedding all skip them.
 */
export const toPromptRoot = <T extends RootName>(root: T): T => ({ ...root, path: root.path + PROMPT_ROOT_SUFFIX });

/** The path of the agent's own root, given that of any root in the index. */
export const toAgentRootPath = (path: string) =>
  path.endsWith(PROMPT_ROOT_SUFFIX) ? path.slice(0, -PROMPT_ROOT_SUFFIX.length) : path;

/** Log rows of one session. `spans` has each row's offset and length, and `checksum` is the sum of their checksums. */
export type LoggedRows = { spans: number[]; size: number; checksum: number; prompts: number; lastAt: number };

export function addLoggedRows(index: Index, root: RootName, log: string, found: ReadonlyMap<string, LoggedRows>): void {
  const rootId = ensureRoot(index, root);
  const sql = `INSERT INTO logged_sessions VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
    size = size + excluded.size, checksum = checksum + excluded.checksum, prompts = prompts + excluded.prompts,
    last_at = max(last_at, excluded.last_at), spans = spans || ',' || excluded.spans`;
  for (const [id, { size, checksum, prompts, lastAt, spans }] of found)
    index.run(sql, rootId, id, log, size, checksum, prompts, lastAt, spans.join());
}

/** Removes the rows of every log but these. */
export function retainLogs(index: Index, root: RootName, logs: readonly string[]): void {
  const sql = "DELETE FROM logged_sessions WHERE root = ? AND log NOT IN (SELECT value FROM json_each(?))";
  index.run(sql, findRoot(index, root) ?? 0, JSON.stringify(logs));
}

const listRootIds = (index: Index, roots: readonly RootName[]) =>
  JSON.stringify(roots.flatMap((root) => findRoot(index, root) ?? []));

/** Changes whenever a source of these roots is added or removed, since row ids are never reused. */
export function stampSources(index: Index, roots: readonly RootName[]): string {
  const sql = "SELECT count(*) || ' ' || total(id) FROM sources WHERE root IN (SELECT value FROM json_each(?))";
  return index.queryValue<string>(sql, listRootIds(index, roots)) ?? "";
}

export type LoggedSession = Readonly<Omit<LoggedRows, "prompts"> & { id: string; log: string }>;

/**
 * Compares a prompt root's sources with its logs. A logged session is wanted if it has a prompt, is not `barred` and
 * has no source under `rivals`. Returns the wanted ones that are new or changed, and the unwanted sources.
 */
export function compareWithLogs(
  index: Index,
  root: RootName,
  rivals: readonly RootName[],
  barred: readonly string[],
): { changed: LoggedSession[]; gone: number[] } {
  const values = {
    root: findRoot(index, root) ?? 0,
    rivals: listRootIds(index, rivals),
    barred: JSON.stringify(barred),
  };
  const taken = `WITH rivals AS (SELECT id, key FROM sources WHERE root IN (SELECT value FROM json_each(@rivals))),
    taken AS (SELECT key FROM rivals UNION ALL SELECT sessions.id FROM rivals JOIN sessions ON source = rivals.id
      UNION ALL SELECT value FROM json_each(@barred))`;
  // Where a copied folder has a session in two logs, the longer record counts.
  const changed = index.queryJsonList<LoggedSession>(
    `${taken} SELECT json_group_array(json_object(
       'id', id, 'log', log, 'size', size, 'checksum', checksum, 'lastAt', last_at, 'spans', json('[' || spans || ']')))
     FROM logged_sessions AS logged
     WHERE root = @root AND prompts > 0 AND id NOT IN taken
       AND NOT EXISTS (SELECT 1 FROM sources
         WHERE root = @root AND key = logged.id AND fingerprint = logged.size || ' ' || logged.checksum)
       AND NOT EXISTS (SELECT 1 FROM logged_sessions
         WHERE root = @root AND id = logged.id AND (size, log) > (logged.size, logged.log))`,
    values,
  );
  const gone = index.queryColumn<number>(
    `${taken} SELECT id FROM sources WHERE root = @root AND (key IN taken
       OR NOT EXISTS (SELECT 1 FROM logged_sessions WHERE root = @root AND id = key AND prompts > 0))`,
    values,
  );
  return { changed, gone };
}
