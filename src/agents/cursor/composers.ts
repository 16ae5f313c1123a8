/** The editor's database, in which a chat is a "composer" and a message a "bubble". */
import { join } from "node:path";
import { crc32 } from "node:zlib";
import { isRecord, type Json, number, record, records, text, texts, time } from "../../model/json.ts";
import type { Facts } from "../../model/session.ts";
import { jsonColumn, readDatabase, type Tables } from "../shared/database.ts";
import { pathOfUri } from "../shared/source-paths.ts";
import type { Disk } from "../shared/tracked-fs.ts";
import { chosen } from "./chat.ts";

export type Composer = Readonly<{
  id: string;
  version: string;
  size: number;
  modifiedAt: number;
  workspace?: string;
  facts: Facts;
}>;

const PREFIX = "composerData:";
/** A semicolon follows a colon, so this is every key with the prefix, found through the index. */
const WITH_PREFIX = "FROM cursorDiskKV WHERE key > ? || ':' AND key < ? || ';'";

function headersIn(tables: Tables): Map<unknown, Json> {
  if (!tables.columns("composerHeaders").has("composerId")) return new Map();
  const columns = tables.pick("composerHeaders", ["composerId", "workspaceId", "isArchived", "isSubagent"]);
  return new Map(Array.from(tables.rows(`SELECT ${columns} FROM composerHeaders`), (row) => [row.composerId, row]));
}

function factsOf(data: Json, header: Json): Facts {
  return {
    title: chosen(data.name),
    model: chosen(record(data.modelConfig).modelName),
    createdAt: time(data.createdAt) ?? undefined,
    cwd: text(record(record(data.workspaceIdentifier).uri).fsPath) || undefined,
    parentId: text(record(data.subagentInfo).parentComposerId) || undefined,
    subagent: header.isSubagent === 1 || undefined,
    archived: header.isArchived === 1,
  };
}

function listComposers(tables: Tables, writtenAt: number): Composer[] {
  if (tables.columns("cursorDiskKV").size === 0) return [];
  const headers = headersIn(tables);
  const found: Composer[] = [];
  for (const { key, value } of tables.rows(`SELECT key, value ${WITH_PREFIX}`, "composerData", "composerData")) {
    const [id, data] = [String(key).slice(PREFIX.length), record(jsonColumn(value))];
    if (records(data.fullConversationHeadersOnly).length + records(data.conversation).length === 0) continue;
    // A bubble that is written again gets a new row. Neither figure needs its content read.
    const figures = "total(octet_length(value)) AS size, total(rowid) AS writes";
    const bubbles = record(tables.row(`SELECT ${figures} ${WITH_PREFIX}`, `bubbleId:${id}`, `bubbleId:${id}`));
    const [header, json] = [record(headers.get(id)), String(value)];
    found.push({
      id,
      version: `${crc32(json)}:${bubbles.size}:${bubbles.writes}`,
      size: json.length + (number(bubbles.size) ?? 0),
      modifiedAt: time(data.lastUpdatedAt) ?? time(data.createdAt) ?? writtenAt,
      workspace: text(header.workspaceId),
      facts: factsOf(data, header),
    });
  }
  return found;
}

export function composersIn(file: string, disk: Disk): Composer[] {
  return (
    disk.remember(file, ({ modifiedAt }) => readDatabase(file, (tables) => listComposers(tables, modifiedAt))) ?? []
  );
}

function composerIds(tables: Tables): string[] {
  if (tables.columns("ItemTable").size === 0) return [];
  const data = record(jsonColumn(tables.row("SELECT value FROM ItemTable WHERE key = 'composer.composerData'")?.value));
  return [...texts(records(data.allComposers).map((each) => each.composerId)), ...texts(data.selectedComposerIds)];
}

/** Folders by the ids of workspaces and of their chats, for chats of the versions that did not record their own. */
export function workspaceFolders(editor: string, disk: Disk): Map<string | undefined, string> {
  const pairs = disk.list(join(editor, "workspaceStorage")).flatMap(({ name, path, isFolder }) => {
    const [about, state] = [join(path, "workspace.json"), join(path, "state.vscdb")];
    const folder = isFolder && disk.remember(about, () => pathOfUri(disk.json(about).folder));
    if (!folder) return [];
    const ids = disk.remember(state, () => readDatabase(state, composerIds)) ?? [];
    return [name, ...ids].map((id): [string, string] => [id, folder]);
  });
  return new Map(pairs);
}

/** Bubbles that the composer does not list were withdrawn. */
export function bubblesOf(file: string, id: string, skip: () => void): Json[] {
  return readDatabase(file, (tables) => {
    const value = (key: string) => jsonColumn(tables.row("SELECT value FROM cursorDiskKV WHERE key = ?", key)?.value);
    const data = record(value(PREFIX + id));
    const listed = records(data.fullConversationHeadersOnly);
    if (listed.length === 0) return records(data.conversation);
    return listed.flatMap(({ bubbleId }) => {
      const bubble = value(`bubbleId:${id}:${text(bubbleId)}`);
      if (!isRecord(bubble)) skip();
      return isRecord(bubble) ? [bubble] : [];
    });
  });
}
