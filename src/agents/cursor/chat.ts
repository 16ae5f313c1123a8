/** The terminal agent's chats: a tree of blobs, whose root lists the messages of the current branch. */
import type { Entry, ToolResult } from "../../model/event.ts";
import { groupBy } from "../../model/group-by.ts";
import { isRecord, type Json, parseJson, record, text, time } from "../../model/json.ts";
import type { Facts } from "../../model/session.ts";
import { jsonColumn, readDatabase, type Tables } from "../shared/database.ts";
import { repeatedBytes, textAt } from "../shared/protobuf.ts";
import { pathOfUri } from "../shared/source-paths.ts";
import type { Disk } from "../shared/tracked-fs.ts";

export const STORE = "store.db";
const MESSAGE_FIELD = 1;
const WORKSPACE_FIELD = 9;

export function chatFolders(stores: readonly string[], disk: Disk): string[] {
  const below = (folder: string) => disk.list(folder).flatMap(({ path, isFolder }) => (isFolder ? path : []));
  return stores.flatMap(below).flatMap(below);
}

/** Cursor writes these placeholders when no name or model was chosen. */
export const chosen = (value: unknown) =>
  value === "New Agent" || value === "default" ? undefined : text(value) || undefined;

const blob = (tables: Tables, id: unknown) => tables.row("SELECT data FROM blobs WHERE id = ?", text(id) ?? "")?.data;

function headOf(tables: Tables): { meta: Json; root: unknown } {
  const hex = String(tables.row("SELECT value FROM meta WHERE key = '0'")?.value);
  const meta = record(parseJson(Buffer.from(hex, "hex").toString()));
  return { meta, root: blob(tables, meta.latestRootBlobId) };
}

/** Blobs are named by their content, so the root's name is the version of the whole chat. */
export function chatSummary(path: string): { version?: string; facts: Facts } {
  const { meta, root } = readDatabase(path, headOf);
  return {
    version: text(meta.latestRootBlobId),
    facts: {
      title: chosen(meta.name),
      model: chosen(meta.lastUsedModel),
      createdAt: time(meta.createdAt) ?? undefined,
      cwd: pathOfUri(textAt(root, WORKSPACE_FIELD)),
    },
  };
}

export function chatRecords(path: string, skip: () => void): Json[] {
  return readDatabase(path, (tables) =>
    repeatedBytes(headOf(tables).root, MESSAGE_FIELD).flatMap((id) => {
      const message = jsonColumn(blob(tables, Buffer.from(id).toString("hex")));
      if (!isRecord(message)) skip();
      return isRecord(message) ? [message] : [];
    }),
  );
}

/** Serializes the part of a reply or call that is the same in both stores. */
const contentOf = (entry: Entry) =>
  JSON.stringify(entry.type === "call" ? [entry.name, entry.input.toSorted()] : entry.text);

/** Gives each reply and call a key that is the same in both stores: its turn's prompt, its content and its repeat count. */
function namer(): (entry: Entry) => string | undefined {
  const repeats = new Map<string, number>();
  let turn = "";
  return (entry) => {
    if (entry.type === "prompt") turn = `${entry.at} ${entry.text.slice(0, 200)}`;
    if (entry.type !== "call" && entry.type !== "reply") return undefined;
    const name = JSON.stringify(turn) + contentOf(entry);
    repeats.set(name, (repeats.get(name) ?? 0) + 1);
    return `${repeats.get(name)}${name}`;
  };
}

type Twin = Readonly<{ entry: Entry; thoughts: Entry[] }>;

/**
 * Finds each transcript entry's counterpart in the chat. A summary can remove a turn's prompt, so unmatched entries are
 * paired from the end.
 */
function twinsOf(transcript: readonly Entry[], named: ReadonlyMap<string | undefined, Twin>): (Twin | undefined)[] {
  const nameOf = namer();
  const twins = transcript.map((entry) => named.get(nameOf(entry)));
  const taken = new Set(twins);
  const left = groupBy(
    [...named.values()].filter((twin) => !taken.has(twin)),
    ({ entry }) => contentOf(entry),
  );
  for (const [index, entry] of [...transcript.entries()].reverse())
    if (entry.type === "call" || entry.type === "reply") twins[index] ??= left.get(contentOf(entry))?.pop();
  return twins;
}

/** A transcript has every turn, but only the chat, which may have been summarised, has results and thinking. */
export function completed(transcript: readonly Entry[], chat: readonly Entry[]): Entry[] {
  const has = (type: Entry["type"]) => transcript.some((entry) => entry.type === type);
  const [hasResults, hasThinking] = [has("result"), has("thinking")];
  const results = new Map<string, ToolResult>();
  const named = new Map<string, Twin>();
  const thoughts: Entry[] = [];
  const nameOf = namer();
  for (const entry of chat) {
    const name = nameOf(entry);
    if (name) named.set(name, { entry, thoughts: thoughts.splice(0) });
    else if (entry.type === "thinking" && !hasThinking) thoughts.push(entry);
    else if (entry.type === "result" && !hasResults) results.set(entry.callId, entry);
  }
  const twins = twinsOf(transcript, named);
  return transcript.flatMap((entry, index) => {
    const twin = twins[index];
    const result = twin?.entry.type === "call" && results.get(twin.entry.id);
    return [
      ...(twin?.thoughts ?? []),
      entry,
      ...(result && entry.type === "call" ? [{ ...result, callId: entry.id }] : []),
    ];
  });
}
