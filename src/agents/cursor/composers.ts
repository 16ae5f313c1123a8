/** The editor's database, in which a chat is a "composer" and a message a "bubble". */
import { join } from "node:path";
import { crc32 } from "node:zlib";
import { asNumber, asRecord, asRecords, asText, asTexts, asTime, isRecord, type Json } from "../../model/json.ts";
import type { SessionFacts } from "../../model/session.ts";
import type { Source } from "../agent.ts";
import { type DatabaseReader, parseJsonColumn, readDatabase } from "../shared/database.ts";
import { joinSessionPath, parseUriPath } from "../shared/source-paths.ts";
import type { TrackedFs } from "../shared/tracked-fs.ts";
import { dropPlaceholder } from "./chat.ts";

type Composer = Omit<Source, "path"> & Readonly<{ workspace?: string; facts: SessionFacts }>;

const PREFIX = "composerData:";
/** A semicolon follows a colon, so this is every key with the prefix, found through the index. */
const WITH_PREFIX = "FROM cursorDiskKV WHERE key > ? || ':' AND key < ? || ';'";

function readHeaders(tables: DatabaseReader): Map<unknown, Json> {
  if (!tables.listColumns("composerHeaders").has("composerId")) return new Map();
  const columns = tables.buildColumnList("composerHeaders", ["composerId", "workspaceId", "isArchived", "isSubagent"]);
  const rows = tables.queryRows(`SELECT ${columns} FROM composerHeaders`);
  return new Map(Array.from(rows, (row) => [row.composerId, row]));
}

function parseFacts(data: Json, header: Json): SessionFacts {
  return {
    title: dropPlaceholder(data.name),
    model: dropPlaceholder(asRecord(data.modelConfig).modelName),
    createdAt: asTime(data.createdAt) ?? undefined,
    cwd: asText(asRecord(asRecord(data.workspaceIdentifier).uri).fsPath) || undefined,
    parentId: asText(asRecord(data.subagentInfo).parentComposerId) || undefined,
    subagent: header.isSubagent === 1 || undefined,
    archived: header.isArchived === 1,
  };
}

function listComposers(tables: DatabaseReader, writtenAt: number): Composer[] {
  if (tables.listColumns("cursorDiskKV").size === 0) return [];
  const headers = readHeaders(tables);
  const found: Composer[] = [];
  for (const { key, value } of tables.queryRows(`SELECT key, value ${WITH_PREFIX}`, "composerData", "composerData")) {
    const [id, data] = [String(key).slice(PREFIX.length), asRecord(parseJsonColumn(value))];
    if (asRecords(data.fullConversationHeadersOnly).length + asRecords(data.conversation).length === 0) continue;
    // A bubble that is written again gets a new row. Neither figure needs its content read.
    const figures = "total(octet_length(value)) AS size, total(rowid) AS writes";
    const bubbles = asRecord(tables.queryRow(`SELECT ${figures} ${WITH_PREFIX}`, `bubbleId:${id}`, `bubbleId:${id}`));
    const [header, json] = [asRecord(headers.get(id)), String(value)];
    found.push({
      key: id,
      fingerprint: `${crc32(json)}:${bubbles.size}:${bubbles.writes}`,
      size: json.length + (asNumber(bubbles.size) ?? 0),
      modifiedAt: asTime(data.lastUpdatedAt) ?? asTime(data.createdAt) ?? writtenAt,
      workspace: asText(header.workspaceId),
      facts: parseFacts(data, header),
    });
  }
  return found;
}

function readComposerIds(tables: DatabaseReader): string[] {
  if (tables.listColumns("ItemTable").size === 0) return [];
  const row = tables.queryRow("SELECT value FROM ItemTable WHERE key = 'composer.composerData'");
  const { allComposers, selectedComposerIds } = asRecord(parseJsonColumn(row?.value));
  return [...asTexts(asRecords(allComposers).map((each) => each.composerId)), ...asTexts(selectedComposerIds)];
}

/** Folders by the ids of workspaces and of their chats, for chats of the versions that did not record their own. */
function readWorkspaceFolders(editor: string, disk: TrackedFs): Map<string | undefined, string> {
  const pairs = disk.list(join(editor, "workspaceStorage")).flatMap(({ name, path, isFolder }) => {
    const [about, state] = [join(path, "workspace.json"), join(path, "state.vscdb")];
    const folder = isFolder && disk.remember(about, () => parseUriPath(disk.json(about).folder));
    if (!folder) return [];
    const ids = disk.remember(state, () => readDatabase(state, readComposerIds)) ?? [];
    return [name, ...ids].map((id): [string, string] => [id, folder]);
  });
  return new Map(pairs);
}

export function listComposerSources(file: string, editor: string, disk: TrackedFs): Source[] {
  const composers =
    disk.remember(file, ({ modifiedAt }) => readDatabase(file, (tables) => listComposers(tables, modifiedAt))) ?? [];
  const folders = composers.some(({ facts }) => !facts.cwd) ? readWorkspaceFolders(editor, disk) : undefined;
  return composers.map(({ workspace, facts, ...source }) => {
    const id = source.key;
    const cwd = facts.cwd ?? folders?.get(id) ?? folders?.get(workspace);
    return { ...source, path: joinSessionPath(file, id), facts: { ...facts, id, cwd, resumable: false } };
  });
}

/** Bubbles that the composer does not list were withdrawn. */
export function readBubbles(file: string, id: string, skip: () => void): Json[] {
  return readDatabase(file, (tables) => {
    const readValue = (key: string) =>
      parseJsonColumn(tables.queryRow("SELECT value FROM cursorDiskKV WHERE key = ?", key)?.value);
    const data = asRecord(readValue(PREFIX + id));
    const listed = asRecords(data.fullConversationHeadersOnly);
    if (listed.length === 0) return asRecords(data.conversation);
    return listed.flatMap(({ bubbleId }) => {
      const bubble = readValue(`bubbleId:${id}:${asText(bubbleId)}`);
      if (!isRecord(bubble)) skip();
      return isRecord(bubble) ? [bubble] : [];
    });
  });
}
