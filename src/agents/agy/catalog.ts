/** A transcript records neither its folder, its title nor its parent, so those are read from the files beside it. */
import { tmpdir } from "node:os";
import { join } from "node:path";
import { asList, asRecord, asText } from "../../model/json.ts";
import type { SessionFacts } from "../../model/session.ts";
import { type DatabaseReader, parseJsonColumn, readDatabase } from "../shared/database.ts";
import { readRecords, UNCOUNTED } from "../shared/lines.ts";
import { parseUriPath } from "../shared/source-paths.ts";
import type { TrackedFs } from "../shared/tracked-fs.ts";

type Entries = [id: string, facts: SessionFacts][];

const TEMPORARY = /^(\/private)?(\/tmp|\/var\/folders\/[^/]+\/[^/]+\/T)\/?$|\\AppData\\Local\\Temp\\?$/;
const SUMMARY = ["conversation_id", "title", "workspace_uris", "parent_conversation_id"];

/** The agent adds the system's temporary folder to a workspace. */
export function findWorkspaceFolder(uris: unknown): string | undefined {
  return asList(uris)
    .map(parseUriPath)
    .find((path) => path && path !== tmpdir() && !TEMPORARY.test(path));
}

/** An empty string means that the value is not set. */
const toNonEmptyText = (value: unknown) => asText(value) || undefined;

function readSummaries(tables: DatabaseReader): Entries {
  const selectRows = (table: string, columns: readonly string[]) =>
    tables.listColumns(table).has("conversation_id")
      ? [...tables.queryRows(`SELECT ${tables.buildColumnList(table, columns)} FROM ${table}`)]
      : [];
  const rows = [
    ...selectRows("conversation_summaries", SUMMARY),
    ...selectRows("conversation_parents", ["conversation_id", "parent_id"]),
    ...selectRows("conversations_fts", ["conversation_id", "archived"]),
  ];
  return rows.map((row) => [
    String(row.conversation_id),
    {
      title: toNonEmptyText(row.title),
      cwd: findWorkspaceFolder(parseJsonColumn(row.workspace_uris)),
      parentId: toNonEmptyText(row.parent_conversation_id ?? row.parent_id),
      archived: /^(1|true)$/.test(String(row.archived)) || undefined,
    },
  ]);
}

function readLastUsed(path: string, disk: TrackedFs): Entries {
  return Object.entries(disk.json(path)).map(([cwd, id]) => [String(id), { cwd }]);
}

function readMetadataCache(path: string, disk: TrackedFs): Entries {
  return Object.entries(asRecord(disk.json(path).conversations)).map(([id, entry]) => [
    id,
    { cwd: findWorkspaceFolder(asRecord(asRecord(entry).summary).WorkspaceURIs) },
  ]);
}

function readPromptLogFolders(path: string): Entries {
  const folders = new Map<string, SessionFacts>();
  readRecords(path, UNCOUNTED, (row) => {
    const [id, cwd] = [toNonEmptyText(row.conversationId), toNonEmptyText(row.workspace)];
    if (id && cwd && !folders.has(id)) folders.set(id, { cwd });
  });
  return [...folders];
}

/** The first file that has a fact wins. `summarised` lists the conversations whose parent, if any, is known. */
export function readCatalog(root: string, disk: TrackedFs) {
  const readCached = (name: string, load: (path: string, disk: TrackedFs) => Entries) =>
    disk.remember(join(root, name), () => load(join(root, name), disk)) ?? [];
  const indexed = readCached("conversation_summaries.db", (path) => readDatabase(path, readSummaries));
  const facts = new Map<string, SessionFacts>();
  for (const [id, found] of [
    ...indexed,
    ...readCached("cache/last_conversations.json", readLastUsed),
    ...readCached("cache/conversation_metadata.json", readMetadataCache),
    ...readCached("history.jsonl", readPromptLogFolders),
  ])
    facts.set(id, { ...found, ...facts.get(id) });
  return { facts, summarised: new Set(indexed.map(([id]) => id)) };
}
