/** Stores the normalized names of each session's changed files, so that one query finds the sessions to check. */
import { foldToBytes } from "../model/normalize.ts";
import { shortPath } from "../model/paths.ts";
import { EDITED } from "./calls.ts";
import type { Index } from "./database.ts";

export const editedName = (path: string, cwd: string | null) => foldToBytes(shortPath(path, "", cwd));

/** Stores the names and returns them. */
export function noteEditedNames(index: Index, source: number, cwd: string | null): string[] {
  const sql = `SELECT DISTINCT path FROM files JOIN calls USING (source, entry) WHERE source = ? AND ${EDITED}`;
  const names = index.column<string>(sql, source).map((path) => shortPath(path, "", cwd));
  if (names.length > 0) index.run("REPLACE INTO edited_names VALUES (?, ?)", source, foldToBytes(names.join("\0")));
  return names;
}

/** The rows of the sessions that may have changed a file with this in its name. */
export function rowsEditing(index: Index, needle: Buffer): Set<number> {
  const sql = "SELECT json_group_array(source) FROM edited_names WHERE instr(names, ?)";
  return new Set(JSON.parse(index.value<string>(sql, needle) ?? "[]"));
}
