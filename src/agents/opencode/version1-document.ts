/** Turns a session's rows into the document that `opencode import` takes. */
import { groupBy } from "../../model/group-by.ts";
import { isRecord, type Json } from "../../model/json.ts";
import type { TableRow } from "../agent.ts";
import { parseJsonColumn } from "../shared/database.ts";

export const selectTable = (rows: readonly TableRow[], name: string) =>
  rows.flatMap(({ table, row }) => (table === name ? [row] : []));

/** The import refuses a null where it allows a field to be missing. */
export const dropNulls = (fields: Json): Json =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== null));

/** The import takes the project and the folder from where it runs. */
export function toSessionInfo(stored: Json): Json {
  const row = dropNulls(stored);
  const count = (column: string) => row[column] ?? 0;
  const parse = (column: string) => {
    const value = parseJsonColumn(row[column]) ?? undefined;
    return isRecord(value) && column !== "metadata" ? dropNulls(value) : value;
  };
  const { id, slug, directory, title, version, agent, cost } = row;
  const hasSummary = ["summary_additions", "summary_deletions", "summary_files"].some((column) => column in row);
  const summary = {
    additions: count("summary_additions"),
    deletions: count("summary_deletions"),
    files: count("summary_files"),
    diffs: parse("summary_diffs"),
  };
  return {
    ...{ id, parentID: row.parent_id, slug, directory, title, version, agent, cost },
    ...Object.fromEntries(["model", "metadata", "revert", "permission"].map((column) => [column, parse(column)])),
    summary: hasSummary ? summary : undefined,
    tokens: {
      input: count("tokens_input"),
      output: count("tokens_output"),
      reasoning: count("tokens_reasoning"),
      cache: { read: count("tokens_cache_read"), write: count("tokens_cache_write") },
    },
    time: { created: row.time_created, updated: row.time_updated, archived: row.time_archived },
  };
}

/** A row that was damaged in the database is left out, as it is when the session is read. */
function expandData({ id, data }: Json, links: Json): Json[] {
  const fields = parseJsonColumn(data);
  return isRecord(fields) ? [{ ...fields, id, ...links }] : [];
}

export function toVersion1Document(rows: readonly TableRow[]): Json {
  const select = (name: string) => selectTable(rows, name);
  const [session = {}] = select("session");
  const sessionID = session.id;
  const parts = groupBy(select("part"), (part) => part.message_id);
  const expandParts = (messageID: unknown) =>
    (parts.get(messageID) ?? []).flatMap((part) => expandData(part, { sessionID, messageID }));
  const messages = select("message").flatMap((message) => expandData(message, { sessionID }));
  return { info: toSessionInfo(session), messages: messages.map((info) => ({ info, parts: expandParts(info.id) })) };
}
