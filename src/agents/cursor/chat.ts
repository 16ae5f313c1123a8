/** The terminal agent's chats: a tree of blobs, whose root lists the messages of the current branch. */
import type { Entry, ToolResult } from "../../model/event.ts";
import { groupBy } from "../../model/group-by.ts";
import { asRecord, asText, asTime, isRecord, type Json, parseJson } from "../../model/json.ts";
import type { SessionFacts } from "../../model/session.ts";
import { type DatabaseReader, parseJsonColumn, readDatabase } from "../shared/database.ts";
import { listSubfolders } from "../shared/listing.ts";
import { getProtoText, listProtoBytes } from "../shared/protobuf.ts";
import { parseUriPath } from "../shared/source-paths.ts";
import type { TrackedFs } from "../shared/tracked-fs.ts";

export const STORE = "store.db";
const MESSAGE_FIELD = 1;
const WORKSPACE_FIELD = 9;

export function listChatFolders(stores: readonly string[], disk: TrackedFs): string[] {
  const projects = stores.flatMap((store) => listSubfolders(store, disk));
  return projects.flatMap(({ path }) => listSubfolders(path, disk)).map(({ path }) => path);
}

/** Cursor writes these placeholders when no name or model was chosen. */
export const dropPlaceholder = (value: unknown) =>
  value === "New Agent" || value === "default" ? undefined : asText(value) || undefined;

const readBlob = (tables: DatabaseReader, id: unknown) =>
  tables.queryRow("SELECT data FROM blobs WHERE id = ?", asText(id) ?? "")?.data;

function readHeader(tables: DatabaseReader): { meta: Json; root: unknown } {
  const hex = String(tables.queryRow("SELECT value FROM meta WHERE key = '0'")?.value);
  const meta = asRecord(parseJson(Buffer.from(hex, "hex").toString()));
  return { meta, root: readBlob(tables, meta.latestRootBlobId) };
}

/** Blobs are named by their content, so the root's name is the version of the whole chat. */
export function readChatSummary(path: string): { version?: string; facts: SessionFacts } {
  const { meta, root } = readDatabase(path, readHeader);
  return {
    version: asText(meta.latestRootBlobId),
    facts: {
      title: dropPlaceholder(meta.name),
      model: dropPlaceholder(meta.lastUsedModel),
      createdAt: asTime(meta.createdAt) ?? undefined,
      cwd: parseUriPath(getProtoText(root, WORKSPACE_FIELD)),
    },
  };
}

export function readChatRecords(path: string, skip: () => void): Json[] {
  return readDatabase(path, (tables) =>
    listProtoBytes(readHeader(tables).root, MESSAGE_FIELD).flatMap((id) => {
      const message = parseJsonColumn(readBlob(tables, Buffer.from(id).toString("hex")));
      if (!isRecord(message)) skip();
      return isRecord(message) ? [message] : [];
    }),
  );
}

/** Serializes the part of a reply or call that is the same in both stores. */
const serializeContent = (entry: Entry) =>
  JSON.stringify(entry.type === "call" ? [entry.name, entry.input.toSorted()] : entry.text);

/** Gives each reply and call a key that is the same in both stores: its turn's prompt, its content and its repeat count. */
function createKeyGenerator(): (entry: Entry) => string | undefined {
  const repeats = new Map<string, number>();
  let turn = "";
  return (entry) => {
    if (entry.type === "prompt") turn = `${entry.at} ${entry.text.slice(0, 200)}`;
    if (entry.type !== "call" && entry.type !== "reply") return undefined;
    const name = JSON.stringify(turn) + serializeContent(entry);
    repeats.set(name, (repeats.get(name) ?? 0) + 1);
    return `${repeats.get(name)}${name}`;
  };
}

type Counterpart = Readonly<{ entry: Entry; thoughts: Entry[] }>;

/**
 * Finds each transcript entry's counterpart in the chat. A summary can remove a turn's prompt, so unmatched entries are
 * paired from the end.
 */
function findCounterparts(transcript: readonly Entry[], named: ReadonlyMap<string | undefined, Counterpart>) {
  const toKey = createKeyGenerator();
  const counterparts = transcript.map((entry) => named.get(toKey(entry)));
  const taken = new Set(counterparts);
  const left = groupBy(
    [...named.values()].filter((counterpart) => !taken.has(counterpart)),
    ({ entry }) => serializeContent(entry),
  );
  for (const [index, entry] of [...transcript.entries()].reverse())
    if (entry.type === "call" || entry.type === "reply")
      counterparts[index] ??= left.get(serializeContent(entry))?.pop();
  return counterparts;
}

/** A transcript has every turn, but only the chat, which may have been summarised, has results and thinking. */
export function mergeChatEntries(transcript: readonly Entry[], chat: readonly Entry[]): Entry[] {
  const has = (type: Entry["type"]) => transcript.some((entry) => entry.type === type);
  const [hasResults, hasThinking] = [has("result"), has("thinking")];
  const results = new Map<string, ToolResult>();
  const named = new Map<string, Counterpart>();
  const thoughts: Entry[] = [];
  const toKey = createKeyGenerator();
  for (const entry of chat) {
    const name = toKey(entry);
    if (name) named.set(name, { entry, thoughts: thoughts.splice(0) });
    else if (entry.type === "thinking" && !hasThinking) thoughts.push(entry);
    else if (entry.type === "result" && !hasResults) results.set(entry.callId, entry);
  }
  const counterparts = findCounterparts(transcript, named);
  return transcript.flatMap((entry, index) => {
    const counterpart = counterparts[index];
    const result = counterpart?.entry.type === "call" && results.get(counterpart.entry.id);
    return [
      ...(counterpart?.thoughts ?? []),
      entry,
      ...(result && entry.type === "call" ? [{ ...result, callId: entry.id }] : []),
    ];
  });
}
