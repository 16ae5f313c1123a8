import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { runDoctor } from "../../src/features/doctor/run.ts";
import { openDatabase } from "../../src/runtime/sqlite.ts";
import { scanRoots } from "../../src/sync/scan.ts";
import { findUnknownStores } from "../../src/sync/unknown-stores.ts";
import { browse, makeBrowserHistory } from "../support/browser.ts";
import { getSessionFile, prompt, reply, sessionId, writeSession } from "../support/claude-rows.ts";
import { openTestHistory } from "../support/history.ts";
import { makeHome, toJsonLines } from "../support/home.ts";

const caller = { note() {}, debug() {}, onProgress() {}, confirm: async () => undefined };
const UUID = "7c1d9e52-0a3b-4c6d-8e9f-123456789abc";
const SPEECH = toJsonLines([{ role: "user", content: "Where did it go?" }]);
const OPENCODE = ".local/share/opencode/opencode.db";

async function findFormats(home) {
  const { data } = await runDoctor({}, home.host, caller);
  const findings = JSON.parse(JSON.stringify(data)).agents.flatMap(({ findings }) => findings);
  return findings
    .filter(({ message }) => message.startsWith("unknown format"))
    .map(({ level, path, message }) => `${level} ${path.slice(home.path.length + 1)}: ${message}`);
}

const runSql = (path, sql) => openDatabase(path, {}).exec(sql).close();
const createRows = (count, row) => Array.from({ length: count }, () => row);

describe("tables", () => {
  test.each([
    { table: "session_v3 (id)", rows: "(1)", reported: true },
    { table: "log (role, content)", rows: "('user', 'hi')", reported: true },
    { table: "thread_items (id, payload)", rows: "(1, '{}')", reported: true },
    { table: "session_v3 (id)", rows: "", reported: false },
    { table: "session_tag (id, tag)", rows: "(1, 'x')", reported: false },
    { table: "plugin (id, data)", rows: "(1, '{}')", reported: false },
  ])("$table with rows $rows is reported: $reported", async ({ table, rows, reported }) => {
    const home = makeHome({ fixture: "opencode" });
    const [name] = table.split(" ");
    runSql(join(home.path, OPENCODE), `CREATE TABLE ${table}; ${rows && `INSERT INTO ${name} VALUES ${rows}`}`);
    const finding = expect.stringContaining(
      `problem ${OPENCODE}: unknown format: it holds history in the table ${name},`,
    );
    expect(await findFormats(home)).toEqual(reported ? [finding] : []);
  });

  test("a new database beside the known files is reported", async () => {
    const home = makeHome();
    runSql(join(home.folder(".claude"), "store.db"), "CREATE TABLE messages (id); INSERT INTO messages VALUES (1)");
    expect(await findFormats(home)).toEqual([expect.stringContaining(".claude/store.db: unknown format")]);
  });
});

describe("files and folders", () => {
  test.each([
    [`.claude/projects/-app/${UUID}.jsonl.gz`, `.claude/projects/-app/${UUID}.jsonl.gz`],
    [".claude/sessions-v2/a/b.jsonl", ".claude/sessions-v2"],
    [`.codex/store/${UUID}.json`, ".codex/store"],
    [".codex/sessions/2026/03/01/thread-1.jsonl", ".codex/sessions/2026/03/01/thread-1.jsonl"],
    [".gemini/tmp/app/conversations/one.json", ".gemini/tmp/app"],
    [".vibe/logs/session/third/one/chunks/1.json", ".vibe/logs/session/third"],
    [".config/Code/User/workspaceStorage/1/chatThreads/a.json", ".config/Code/User/workspaceStorage/1"],
  ])("%s is reported", async (file, top) => {
    const home = makeHome();
    home.write(file, SPEECH);
    expect(await findFormats(home)).toEqual([expect.stringContaining(`problem ${top}`)]);
  });

  test("a session that began after the listing is not", async () => {
    const home = makeHome();
    writeSession(home, [prompt("First")]);
    const strange = home.write(`.claude/projects/-app/${UUID}.jsonl.gz`, SPEECH);
    const { index, roots } = await openTestHistory(home);
    const scans = scanRoots(index, roots);
    writeSession(home, [prompt("Second")], { id: sessionId(2) });
    expect(scans.flatMap(findUnknownStores).map(({ path }) => path)).toEqual([strange]);
  });

  test("side files, plugins, backups, other extensions and forgotten sessions are not", async () => {
    const home = makeHome();
    const [kept, forgotten] = [sessionId(1), sessionId(2)];
    const paths = [kept, forgotten].map((id) => writeSession(home, [prompt("Hello there"), reply("Hi")], { id }));
    const sides = paths.map((path) => path.slice(home.path.length + 1).replace(".jsonl", "/notes/log.jsonl"));
    const others = [
      ".claude/plugins/linter/test/sessions/sample.jsonl",
      `.claude/projects-backup/-app/${UUID}.jsonl`,
      `.claude/projects/-app/${UUID}/tool-results/result.json`,
      ".config/Code/User/workspaceStorage/1/some.extension/chat.json",
      ".config/Code/User/globalStorage/some.chat-extension/chat.json",
    ];
    for (const file of [...sides, ...others]) home.write(file, SPEECH);
    home.write(".claude/session-stats/day.json", '{"count":3}');
    expect((await home.run(["forget", "--yes", forgotten])).exitCode).toBe(0);
    expect(await findFormats(home)).toEqual([]);
  });
});

describe("records", () => {
  const turn = { type: "turn", message: { text: "Hello" } };

  test("a transcript of unknown types is named by every command", async () => {
    const home = makeHome();
    home.write(getSessionFile(), [...createRows(6, { type: "attachment" }), turn, turn]);
    const reason = "unknown format: 2 of 8 records have a type that ah does not know (turn)";
    expect(await findFormats(home)).toEqual([`problem ${getSessionFile()}: ${reason}`]);
    expect((await home.run(["log", "-a"])).stderr).toContain(reason);
  });

  test("a document whose items have unknown types is reported too", async () => {
    const home = makeHome();
    home.write(".cline/data/tasks/1/ui_messages.json", JSON.stringify([turn, turn]));
    expect(await findFormats(home)).toEqual([expect.stringContaining("2 of 2 records")]);
  });

  test("a session that goes on in unknown types is a warning once they are half of it", async () => {
    const home = makeHome();
    writeSession(home, [prompt("Hello there"), reply("Hi")]);
    home.append(getSessionFile(), createRows(2, turn));
    expect(await findFormats(home)).toEqual([]);
    home.append(getSessionFile(), createRows(3, turn));
    expect(await findFormats(home)).toEqual([expect.stringMatching(/^warning .*5 of 7 records/)]);
  });
});

test("an empty listing points to the doctor", async () => {
  const home = makeHome();
  expect((await home.run(["log", "-a"])).stderr).toBe("No sessions found.");
  home.write(".codex/threads/one.jsonl", SPEECH);
  for (const args of [
    ["log", "-a"],
    ["find", "where"],
  ])
    expect((await home.run(args)).stderr).toMatch(/history of codex in a format .* ah doctor/);
});

test("the browser names the agent", async () => {
  const home = makeBrowserHistory();
  home.write(".codex/threads/one.jsonl", SPEECH);
  const pty = await browse(home, { ready: "codex: unknown format" });
  await expect(pty.waitFor("codex: unknown format")).resolves.not.toThrow();
});
