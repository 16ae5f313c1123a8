import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openDatabase } from "../../src/runtime/sqlite.ts";
import { makeHome, PROJECT } from "../support/home.ts";
import { findFilesContaining, listFilesUnder, VAULT } from "../support/vault.ts";

const DATABASE = ".local/share/opencode/opencode.db";
const DRIVER = Number(process.versions.napi) >= 10 ? "better-sqlite3" : "better-sqlite3-12";

/** It stores a document as opencode 1.19 does: row by row, and in the folder where it runs. */
const OPENCODE = `
const [action, file] = process.argv.slice(2);
const { HOME, OPENCODE_DB, FAULT } = process.env;
if (action !== "import" || FAULT === "idle") process.exit(0);
import(${JSON.stringify(join(PROJECT, "node_modules", DRIVER, "lib/index.js"))}).then(({ default: Database }) => {
  const db = new Database(OPENCODE_DB ?? HOME + "/${DATABASE}");
  if (OPENCODE_DB) db.exec(require("node:fs").readFileSync(${JSON.stringify(join(PROJECT, "fixtures/opencode", `${DATABASE}.sql`))}, "utf8"));
  const insert = (table, row) => db.prepare(\`INSERT OR IGNORE INTO \${table} (\${Object.keys(row)}) VALUES (\${Object.keys(row).map(() => "?")})\`).run(Object.values(row));
  const { info: { id, parentID, title, revert, time }, messages } = JSON.parse(require("node:fs").readFileSync(file, "utf8"));
  insert("session", { id, parent_id: parentID, directory: process.cwd(), title, revert: JSON.stringify(revert), time_created: time.created, time_updated: time.updated });
  if (FAULT === "refuse") throw "Missing key";
  for (const { info: { id, sessionID, ...data }, parts } of messages) {
    insert("message", { id, session_id: sessionID, time_created: data.time.created, data: JSON.stringify(data) });
    for (const { id, sessionID, messageID, ...data } of parts)
      insert("part", { id, message_id: messageID, session_id: sessionID, data: JSON.stringify(data) });
  }
});`;

function withDatabase(home, work) {
  const db = openDatabase(join(home.path, DATABASE), {});
  try {
    return work(db);
  } finally {
    db.close();
  }
}

const QUERIES = [
  "SELECT * FROM session",
  "SELECT id, session_id, time_created, json(data) FROM message",
  "SELECT id, message_id, session_id, json(data) FROM part",
];
const readRows = (home) => withDatabase(home, (db) => QUERIES.map((sql) => db.prepare(`${sql} ORDER BY id`).all()));

const deleteSession = (home) =>
  withDatabase(home, (db) =>
    db.exec(`DELETE FROM session WHERE id != 'ses_fork'; DELETE FROM message WHERE session_id != 'ses_fork';
      DELETE FROM part WHERE session_id != 'ses_fork'`),
  );

async function makeKept() {
  const home = makeHome({ fixture: "opencode" });
  rmSync(join(home.path, ".local/share/opencode/storage"), { recursive: true });
  const folder = home.folder("kiln");
  withDatabase(home, (db) => db.prepare("UPDATE session SET directory = ?").run(folder));
  home.program("opencode", OPENCODE);
  await home.run(["sync"]);
  return { home, folder };
}

/** Makes the copies as the first release did. */
function dropKeptRows(home) {
  for (const path of listFilesUnder(join(home.path, VAULT, "sessions")).filter((path) => path.endsWith(".json"))) {
    const manifest = JSON.parse(readFileSync(path, "utf8"));
    for (const copy of manifest.copies ?? []) copy.files.length = 1;
    writeFileSync(path, JSON.stringify(manifest));
  }
  rmSync(join(home.path, ".cache/ah"), { recursive: true });
}

test("an opencode session comes back row for row, with its subagent, and only once", async () => {
  const { home } = await makeKept();
  const before = readRows(home);
  deleteSession(home);
  expect(await home.json(["vault", "restore", "ses_main"])).toEqual(
    ["ses_main", "ses_child"].map((id) => ({ restored: join(home.path, DATABASE, id) })),
  );
  expect(readRows(home)).toEqual(before);
  expect((await home.run(["vault", "restore", "ses_main"])).stderr).toContain("never overwrites");
  await home.json(["forget", "ses_main", "--yes"]);
  expect(findFilesContaining(home, "Nothing else uses it")).toEqual([]);
});

test.each([
  ["refuse", "Missing key"],
  ["idle", "reported no error"],
])("an import that fails (%s) says so and leaves nothing behind", async (FAULT, reason) => {
  const { home } = await makeKept();
  deleteSession(home);
  const before = readRows(home);
  const result = await home.run(["vault", "restore", "ses_main"], { env: { FAULT } });
  expect(result).toMatchObject({ exitCode: 1, stderr: expect.stringContaining(reason) });
  expect(readRows(home)).toEqual(before);
  expect(listFilesUnder(join(home.path, ".cache/ah")).filter((path) => path.includes("scratch-"))).toEqual([]);
});

test("a session whose folder is gone is imported only into one that is named", async () => {
  const { home, folder } = await makeKept();
  deleteSession(home);
  rmSync(folder, { recursive: true });
  expect((await home.run(["vault", "restore", "ses_main"])).stderr).toContain("--cwd PATH");
  const moved = home.folder("moved");
  expect((await home.run(["resume", "ses_main", "--restore", "--cwd", moved])).stderr).toContain("2 sessions");
  expect(readRows(home)[0].map(({ directory }) => directory)).toEqual([moved, folder, moved]);
  expect(existsSync(folder)).toBe(false);
});

test("a copy of events alone gets its rows while the session exists, and is refused afterwards", async () => {
  const { home } = await makeKept();
  dropKeptRows(home);
  await home.run(["sync"]);
  deleteSession(home);
  expect(await home.json(["vault", "restore", "ses_main"])).toHaveLength(2);
  deleteSession(home);
  dropKeptRows(home);
  expect((await home.run(["vault", "restore", "ses_main"])).stderr).toContain("An earlier version of ah");
});

test("the rows that are kept hold no share link and no login", async () => {
  const home = makeHome({ fixture: "opencode" });
  withDatabase(home, (db) =>
    db.exec("ALTER TABLE session ADD share_url DEFAULT 'zebra'; CREATE TABLE account AS SELECT 'zebra' AS token"),
  );
  await home.run(["sync"]);
  expect([findFilesContaining(home, "zebra").length, findFilesContaining(home, "INJECTED file body").length]).toEqual([
    0, 2,
  ]);
});

/** It notes each document that it is given, and lists the session as opencode 2 does. */
const OPENCODE_2 = `
const args = process.argv.slice(2);
if (args[0] === "--version") console.log("opencode v2.2.5");
else if (args.slice(0, 3).join(" ") !== "session import --standalone") process.exit(1);
else import(${JSON.stringify(join(PROJECT, "node_modules", DRIVER, "lib/index.js"))}).then(({ default: Database }) => {
  const document = require("node:fs").readFileSync(args[3], "utf8");
  require("node:fs").appendFileSync(process.env.HOME + "/imported", document + "\\n");
  const db = new Database(process.env.HOME + "/${DATABASE}");
  db.prepare("INSERT INTO session_v2 (id) VALUES (?)").run(JSON.parse(document).info.id);
});`;

async function makeUpgraded() {
  const home = makeHome({ fixture: "opencode-2" });
  for (const table of ["session", "session_v2"])
    withDatabase(home, (db) => db.prepare(`UPDATE ${table} SET directory = ?`).run(home.folder("kiln")));
  await home.run(["sync"]);
  withDatabase(home, (db) => db.exec("DELETE FROM session; DELETE FROM session_v2 WHERE id != 'ses_green'"));
  return home;
}

test("opencode 2 is given sessions of both versions in its own form, a session before its subagent", async () => {
  const home = await makeUpgraded();
  home.program("opencode", OPENCODE_2);
  for (const id of ["ses_glaze", "ses_early"]) await home.json(["vault", "restore", id]);
  const lines = readFileSync(join(home.path, "imported"), "utf8").trim().split("\n");
  const [current, subagent, old] = lines.map((line) => JSON.parse(line));
  expect(current.info).toMatchObject({ id: "ses_glaze", location: { directory: join(home.path, "kiln") } });
  expect(current.messages[3]).toMatchObject({ type: "user", files: [{ mime: "image/png", data: "AQID" }] });
  expect(subagent.info.parentID).toBe("ses_glaze");
  expect(old.messages).toMatchObject([
    { type: "user", text: "Count the shelves" },
    { type: "assistant", model: { id: "wren-2" }, content: [{ type: "text", text: "There are four." }] },
  ]);
});

test("opencode 1 is not given a session of version 2", async () => {
  const home = await makeUpgraded();
  home.program("opencode", OPENCODE);
  expect((await home.run(["vault", "restore", "ses_glaze"])).stderr).toContain("opencode 1 cannot import");
});
