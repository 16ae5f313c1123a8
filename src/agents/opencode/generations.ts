/**
 * Version 1 has the tables `session`, `message` and `part`, and version 2 has `session_v2` and `session_message`. An
 * upgrade copies the sessions one by one under their own ids, and never touches the old tables again.
 */
import { asTime } from "../../model/json.ts";
import { type DatabaseReader, readDatabase } from "../shared/database.ts";

export const hasVersion2 = (tables: DatabaseReader) => tables.listColumns("session_v2").size > 0;

/** Also returns false if the database is on another machine or cannot be read at the moment. */
export function isUpgraded(file: string): boolean {
  try {
    return readDatabase(file, hasVersion2);
  } catch {
    return false;
  }
}

const COPIED = "id IN (SELECT id FROM session_v2)";
/** Version 1 may still be installed, and may continue a session after it was copied. */
const WAS_CONTINUED = `(SELECT max(time_created) FROM message WHERE session_id = session.id AND data LIKE '%"role":"user"%')
  > (SELECT max(time_created) FROM session_message WHERE session_id = session.id)`;
const IS_NEWER = "time_updated > (SELECT time_updated FROM session_v2 WHERE session_v2.id = session.id)";

function findUpgradeEnd(tables: DatabaseReader): number | null {
  if (!tables.listColumns("kv").has("time_updated")) return null;
  const sql = `SELECT time_updated FROM kv WHERE key = 'migration.v1-v2' AND value LIKE '%"completed"%'`;
  return asTime(tables.queryRow(sql)?.time_updated);
}

/**
 * Builds the SQL condition for the rows of `session` that are still current. A row that a finished upgrade covered but
 * that has no copy was deleted.
 */
export function filterOldSessions(tables: DatabaseReader): string {
  if (!hasVersion2(tables)) return "1";
  const end = findUpgradeEnd(tables);
  return `CASE WHEN ${COPIED} THEN ${IS_NEWER} AND ${WAS_CONTINUED} ELSE ${end === null ? 1 : `time_updated > ${end}`} END`;
}

/** The old sessions that cannot be resumed: version 2 was the last to write, and would start an empty one under their id. */
export const UNRESUMABLE = `SELECT id, 'stranded' FROM session WHERE NOT ${COPIED}
  AND (SELECT max(time_updated) FROM session_v2) > (SELECT max(time_updated) FROM session)`;
