/** Stores documents as the import commands of opencode and Copilot CLI do. Stand-in programs load this file too. */
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

const Database = createRequire(import.meta.url)(
  Number(process.versions.napi) >= 10 ? "better-sqlite3" : "better-sqlite3-12",
);

const SESSION = "(id TEXT PRIMARY KEY, parent_id, directory, title, metadata, revert, time_created, time_updated)";
const VERSION_1 = `CREATE TABLE IF NOT EXISTS session ${SESSION};
  CREATE TABLE IF NOT EXISTS message (id TEXT PRIMARY KEY, session_id, time_created, time_updated, data);
  CREATE TABLE IF NOT EXISTS part (id TEXT PRIMARY KEY, message_id, session_id, time_updated, data)`;
const VERSION_2 = `CREATE TABLE IF NOT EXISTS session_v2 ${SESSION};
  CREATE TABLE IF NOT EXISTS session_message (id TEXT PRIMARY KEY, session_id, type, seq, time_created, time_updated, data)`;

/** Throws on an id that the database already has. Returns what the command prints. */
export function importIntoOpencode(file, document, directory) {
  const { info, messages } = JSON.parse(document);
  const [sessions, tables] = info.location ? ["session_v2", VERSION_2] : ["session", VERSION_1];
  mkdirSync(dirname(file), { recursive: true });
  const db = new Database(file).exec("PRAGMA synchronous = OFF").exec(tables);
  if (!db.pragma(`table_info(${sessions})`).some(({ name }) => name === "metadata"))
    db.exec(`ALTER TABLE ${sessions} ADD metadata`);
  const insert = (table, row) =>
    db
      .prepare(`INSERT INTO ${table} (${Object.keys(row)}) VALUES (${Object.keys(row).map((key) => `@${key}`)})`)
      .run(row);
  const { id: session_id, title, metadata, time } = info;
  const times = { time_created: time.created, time_updated: time.updated };
  insert(sessions, { id: session_id, directory, title, metadata: JSON.stringify(metadata), ...times });
  for (const [seq, message] of messages.entries()) {
    const { id, type, ...data } = message.info ?? message;
    const row = { id, session_id, time_created: data.time.created, data: JSON.stringify(data) };
    if (info.location) insert("session_message", { ...row, type, seq });
    else insert("message", row);
    for (const part of message.parts ?? [])
      insert("part", { id: part.id, message_id: part.messageID, session_id, data: JSON.stringify(part) });
  }
  db.close();
  return `Imported session: ${session_id}`;
}

/** Every event is dated at the import. Returns what the command prints. */
export function importIntoCopilot(root, document, args) {
  const name = args.find((arg) => arg.startsWith("--name="))?.slice("--name=".length);
  if (name !== undefined && !/^[^"]{1,100}$/u.test(name)) return JSON.stringify({ ok: false, code: "invalid_name" });
  const [{ cwd }, ...messages] = document
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
  const sessionId = crypto.randomUUID();
  const events = [
    { type: "session.start", data: { sessionId, context: { cwd } } },
    ...messages.map(({ role, content }) => ({ type: `${role}.message`, data: { content: content[0].text } })),
  ];
  const folder = join(root, "session-state", sessionId);
  mkdirSync(folder, { recursive: true });
  const lines = events.map((event) => `${JSON.stringify({ ...event, timestamp: new Date() })}\n`);
  writeFileSync(join(folder, "events.jsonl"), lines.join(""));
  writeFileSync(join(folder, "workspace.yaml"), JSON.stringify({ cwd, name, user_named: name !== undefined }));
  return JSON.stringify({ ok: true, sessionId });
}

/** Acts as an agent's program. Anything but an import or a question is answered with its arguments and folder. */
export function runStandIn(version) {
  const args = process.argv.slice(2);
  const { HOME = "", OPENCODE_DB = join(HOME, ".local/share/opencode/opencode.db") } = process.env;
  if (args[0] === "--version") return version;
  if (args[0] === "debug") return JSON.stringify({ model: "local/demo" });
  if (!args.includes("import")) return JSON.stringify({ args, cwd: process.cwd() });
  const document = readFileSync(args.at(-1) ?? "", "utf8");
  if (args[0] === "sessions") return importIntoCopilot(join(HOME, ".copilot"), document, args);
  return importIntoOpencode(OPENCODE_DB, document, process.cwd());
}
