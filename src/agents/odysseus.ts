import { join } from "node:path";
import { expandPath, type Host } from "../config/host.ts";
import type { Event, Time, Usage } from "../model/event.ts";
import { asRecord, asRecords, asText, type Json, parseJson } from "../model/json.ts";
import type { Agent, Recorder, Source } from "./agent.ts";
import { odysseusFormat } from "./known-formats.ts";
import { joinBlockTexts } from "./shared/blocks.ts";
import { parseJsonColumn } from "./shared/database.ts";
import { createSpeech, createUsage, hasTokens } from "./shared/events.ts";
import { parseDiffHunks } from "./shared/patch.ts";
import { dedupeSources, parseUtcTime, SessionTables } from "./shared/session-tables.ts";
import { createCallParser, type DescribeTool, edit, read, toExitStatus, write } from "./shared/tools.ts";
import type { TrackedFs } from "./shared/tracked-fs.ts";

const BLOCK_TYPE = /^(text|image|image_url|audio|input_audio|input_image|document|file)$/;

/** The input is a JSON object, or a path on one line and the content on the rest. */
function withLeadingPath(describe: DescribeTool): DescribeTool {
  return (input, cwd, raw) => {
    if (typeof raw !== "string") return describe(input, cwd, raw);
    const [path = "", ...lines] = raw.split("\n");
    return describe({ path: path.trim(), content: lines.join("\n") }, cwd, raw);
  };
}

const parseCall = createCallParser({
  bash: (input, _, raw) => ({ action: "run", command: asText(raw) ?? asText(input.command) }),
  python: (input, _, raw) => ({ action: "run", subject: asText(raw) ?? asText(input.code) }),
  read_file: withLeadingPath(read),
  write_file: withLeadingPath(write),
  edit_file: withLeadingPath(edit),
  web_search: (input, _, raw) => ({ action: "fetch", subject: asText(raw) ?? asText(input.query) }),
  web_fetch: (input, _, raw) => ({ action: "fetch", subject: asText(raw) ?? asText(input.url) }),
});

function parseToolEvents(event: Json, id: string, at: Time, cwd: string | undefined): Event[] {
  const call = parseCall({ at, id, name: event.tool, input: event.command, cwd });
  const hunks = parseDiffHunks(asText(event.diff) ?? asText(asRecord(event.diff).text) ?? "");
  const changes = hunks.diff ? call.changes?.map((change) => ({ ...change, ...hunks })) : undefined;
  return [
    { ...call, subject: call.subject ?? asText(event.doc_title) },
    { type: "result", at, callId: id, text: asText(event.output) ?? "", ...toExitStatus(event.exit_code), changes },
  ];
}

/** Older rows with attachments hold a list of blocks. Any other JSON is something that the user pasted. */
function parseContent(content: string): { text: string; images: number } {
  const blocks = content.startsWith("[") ? parseJson(content) : undefined;
  const types = Array.isArray(blocks) ? blocks.map((block) => asText(asRecord(block).type) ?? "") : [];
  if (types.length === 0 || !types.every((type) => BLOCK_TYPE.test(type))) return { text: content, images: 0 };
  return { text: joinBlockTexts(blocks), images: types.filter((type) => type.includes("image")).length };
}

function parseResponse(content: string, metadata: Json, at: Time, idPrefix: number, cwd: string | undefined): Event[] {
  // Splitting on a capture group leaves the reasoning at the odd indexes.
  const pieces = content.split(/<think>(.*?)(?:<\/think>|$)/s);
  const thoughts = [asText(metadata.thinking), ...pieces.filter((_, i) => i % 2 === 1)].map((each) => each?.trim());
  const reply = pieces.filter((_, i) => i % 2 === 0).join("");
  return [
    ...[...new Set(thoughts)].flatMap((thought) => createSpeech("thinking", at, thought)),
    ...asRecords(metadata.tool_events).flatMap((event, i) => parseToolEvents(event, `${idPrefix}.${i}`, at, cwd)),
    ...createSpeech("reply", at, reply.trim()),
  ];
}

/**
 * Compaction deletes messages, so the session's totals are authoritative. The per-message counts are used if they add
 * up to the totals.
 */
function chooseUsage(session: Json, responses: readonly Usage[]): readonly Usage[] {
  const at = parseUtcTime(session.last_message_at);
  const total = createUsage(at, session.model, [session.total_input_tokens, session.total_output_tokens]);
  const sum = (name: "input" | "output") => responses.reduce((count, usage) => count + (usage[name] ?? 0), 0);
  return !hasTokens(total) || (total.input === sum("input") && total.output === sum("output")) ? responses : [total];
}

function readSession(session: Json, rows: Iterable<Json>, out: Recorder): void {
  const cwd = asText(session.cwd) || undefined;
  const title = asText(session.name);
  out.facts({ id: asText(session.id), cwd, title, model: asText(session.model), archived: Boolean(session.archived) });
  const responses: Usage[] = [];
  for (const row of rows) {
    const at = parseUtcTime(row.timestamp);
    const metadata = asRecord(parseJsonColumn(row.metadata));
    const said = parseContent(asText(row.content) ?? "");
    if (typeof row.content !== "string") out.skip();
    else if (metadata.source === "slash") {
      if (row.role === "user") out.add({ type: "notice", at, notice: "command", text: said.text });
    } else if (row.role === "system") {
      if (metadata.compacted) out.add({ type: "notice", at, notice: "compacted", text: said.text });
    } else if (row.role === "user") out.add({ type: "prompt", at, ...said });
    else if (row.role === "assistant") {
      for (const event of parseResponse(said.text, metadata, at, out.next, cwd)) out.add(event);
      const usage = createUsage(at, metadata.model ?? session.model, [metadata.input_tokens, metadata.output_tokens]);
      if (hasTokens(usage)) responses.push(usage);
    }
  }
  for (const usage of chooseUsage(session, responses)) out.add(usage);
}

const database = new SessionTables({
  table: "sessions",
  // `headers` is never selected, because it can hold a bearer token.
  columns: ["name", "model", "archived", "cwd", "last_message_at", "total_input_tokens", "total_output_tokens"],
  updated: "last_message_at",
  // A message can be edited, and only its text reveals that.
  stamps: (tables) => [
    `SELECT session_id AS id, octet_length(content) AS size, ${tables.buildColumnList("chat_messages", ["content", "metadata"])}
      FROM chat_messages`,
  ],
  rows: (tables, id) => {
    const columns = tables.buildColumnList("chat_messages", ["role", "content", "metadata", "timestamp"]);
    return tables.queryRows(`SELECT ${columns} FROM chat_messages WHERE session_id = ? ORDER BY timestamp, rowid`, id);
  },
  read: readSession,
});

const getConfiguredDatabase = (host: Host) =>
  host.env.AH_ODYSSEUS_DB ? expandPath(host.env.AH_ODYSSEUS_DB, host) : undefined;

/** Odysseus also follows `DATABASE_URL`, but in a shell that nearly always names some other program's database. */
function listRoots(host: Host): string[] {
  return [getConfiguredDatabase(host) ?? expandPath(host.env.ODYSSEUS_DATA_DIR || "~/.odysseus/data", host)];
}

const listDatabasePaths = (root: string) => [root, join(root, "app.db"), join(root, "data", "app.db")];

/** A root is the database, its data folder, or the checkout that holds that. */
function listSources(root: string, disk: TrackedFs, host: Host): Source[] {
  const files = listDatabasePaths(root).filter((path) => disk.isFile(path));
  if (files.length === 0 && root === getConfiguredDatabase(host))
    disk.fail(root, "no such file; set AH_ODYSSEUS_DB to the path of app.db");
  return dedupeSources(files.flatMap((file) => database.sources(file, disk)));
}

export const odysseus: Agent = {
  id: "odysseus",
  name: "Odysseus",
  short: "od",
  color: "blue",
  checked: "description",
  known: odysseusFormat,
  records: ["tools", "thinking", "tokens"],
  variables: ["AH_ODYSSEUS_DB", "ODYSSEUS_DATA_DIR"],
  roots: listRoots,
  reaches: (root, other) => [...listDatabasePaths(root), join(root, "data")].includes(other),
  places: (root) => [root],
  listsByHost: true,
  sources: listSources,
  sourcesInFile: (path, disk) => database.sourcesInFile(path, disk),
  read: (source, out) => database.read(source, out),
  raw: (session) => database.raw(session),
  program: "odysseus",
};
