/** Stores the normalized names of each session's changed files, so that one query finds the sessions to check. */
import { normalizeToBytes } from "../model/normalize.ts";
import { shortenPath } from "../model/paths.ts";
import { EDITED } from "./calls.ts";
import type { Index } from "./database.ts";

export const toEditedName = (path: string, cwd: string | null) => normalizeToBytes(shortenPath(path, "", cwd));

/** Stores the names and returns them. */
export function saveEditedNames(index: Index, source: number, cwd: string | null): string[] {
  const sql = `SELECT DISTINCT path FROM files JOIN calls USING (source, entry) WHERE source = ? AND ${EDITED}`;
  const names = index.queryColumn<string>(sql, source).map((path) => shortenPath(path, "", cwd));
  if (names.length > 0)
    index.run("REPLACE INTO edited_names VALUES (?, ?)", source, normalizeToBytes(names.join("\0")));
  return names;
}

/** The rows of the sessions that may have changed a file with this in its name. */
export function findRowsEditing(index: Index, needle: Buffer): Set<number> {
  const sql = "SELECT json_group_array(source) FROM edited_names WHERE instr(names, ?)";
  return new Set(index.queryJsonList<number>(sql, needle));
}
