/** A transcript records neither its folder, its title nor its parent, so those are read from the files beside it. */
import { tmpdir } from "node:os";
import { join } from "node:path";
import { list, record, text } from "../../model/json.ts";
import type { Facts } from "../../model/session.ts";
import { jsonColumn, readDatabase, type Tables } from "../shared/database.ts";
import { readRecords, UNCOUNTED } from "../shared/lines.ts";
import { pathOfUri } from "../shared/source-paths.ts";
import type { Disk } from "../shared/tracked-fs.ts";

type Entries = [id: string, facts: Facts][];

const TEMPORARY = /^(\/private)?(\/tmp|\/var\/folders\/[^/]+\/[^/]+\/T)\/?$|\\AppData\\Local\\Temp\\?$/;
const SUMMARY = ["conversation_id", "title", "workspace_uris", "parent_conversation_id"];

/** The agent adds the system's temporary folder to a workspace. */
export function workspaceOf(uris: unknown): string | undefined {
  return list(uris)
    .map(pathOfUri)
    .find((path) => path && path !== tmpdir() && !TEMPORARY.test(path));
}

/** An empty string means that the value is not set. */
const given = (value: unknown) => text(value) || undefined;

function summaries(tables: Tables): Entries {
  const rowsOf = (table: string, columns: readonly string[]) =>
    tables.columns(table).has("conversation_id")
      ? [...tables.rows(`SELECT ${tables.pick(table, columns)} FROM ${table}`)]
      : [];
  const rows = [
    ...rowsOf("conversation_summaries", SUMMARY),
    ...rowsOf("conversation_parents", ["conversation_id", "parent_id"]),
    ...rowsOf("conversations_fts", ["conversation_id", "archived"]),
  ];
  return rows.map((row) => [
    String(row.conversation_id),
    {
      title: given(row.title),
      cwd: workspaceOf(jsonColumn(row.workspace_uris)),
      parentId: given(row.parent_conversation_id ?? row.parent_id),
      archived: /^(1|true)$/.test(String(row.archived)) || undefined,
    },
  ]);
}

function lastUsed(path: string, disk: Disk): Entries {
  return Object.entries(disk.json(path)).map(([cwd, id]) => [String(id), { cwd }]);
}

function cached(path: string, disk: Disk): Entries {
  return Object.entries(record(disk.json(path).conversations)).map(([id, entry]) => [
    id,
    { cwd: workspaceOf(record(record(entry).summary).WorkspaceURIs) },
  ]);
}

function typedLines(path: string): Entries {
  const folders = new Map<string, Facts>();
  readRecords(path, UNCOUNTED, (row) => {
    const [id, cwd] = [given(row.conversationId), given(row.workspace)];
    if (id && cwd && !folders.has(id)) folders.set(id, { cwd });
  });
  return [...folders];
}

/** The first file that has a fact wins. `summarised` lists the conversations whose parent, if any, is known. */
export function readCatalog(root: string, disk: Disk): { facts: Map<string, Facts>; summarised: Set<string> } {
  const from = (name: string, look: (path: string, disk: Disk) => Entries) =>
    disk.remember(join(root, name), () => look(join(root, name), disk)) ?? [];
  const indexed = from("conversation_summaries.db", (path) => readDatabase(path, summaries));
  const facts = new Map<string, Facts>();
  for (const [id, found] of [
    ...indexed,
    ...from("cache/last_conversations.json", lastUsed),
    ...from("cache/conversation_metadata.json", cached),
    ...from("history.jsonl", typedLines),
  ])
    facts.set(id, { ...found, ...facts.get(id) });
  return { facts, summarised: new Set(indexed.map(([id]) => id)) };
}
