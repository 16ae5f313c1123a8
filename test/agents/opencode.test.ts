import { chmodSync, readdirSync, readFileSync, renameSync, rmSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { opencode } from "../../src/agents/opencode.ts";
import { openDatabase } from "../../src/runtime/sqlite.ts";
import { makeHome } from "../support/home.ts";
import { readRoot } from "../support/recording.ts";

function setUp() {
  const home = makeHome({ fixture: "opencode" });
  const root = join(home.path, ".local/share/opencode");
  const file = join(root, "opencode.db");
  const open = (path = file) => {
    const db = openDatabase(path, {});
    onTestFinished(() => void db.close());
    return db;
  };
  const read = (id) => readRoot(opencode, root, home.host).find(({ known }) => known.id === id);
  const ids = async (options?) => (await home.json(["log", "-a", "-o", "id"], options)).map(({ id }) => id);
  const sync = async (options?) => (await home.run(["sync"], options)).stdout;
  return { home, root, file, open, read, ids, sync };
}
const ALL = ["ses_fork", "ses_main", "ses_old"];
const EDIT = `UPDATE part SET data = replace(data, 'melts', 'warps'), time_updated = time_updated + 1
  WHERE data LIKE '%melts%'`;

test("prompts are told from shell lines, summaries and undone turns", () => {
  const { entries, usage } = setUp().read("ses_main");
  expect(entries.filter(({ type }) => type === "prompt" || type === "notice")).toMatchObject([
    { type: "prompt", text: 'Raise the "cone" limit' },
    { notice: "shell", text: "ls\ncones.txt listing" },
    { notice: "compacted" },
    { text: "Check it" },
    { text: "Never mind", rewound: true },
    { notice: "interrupted", rewound: true },
  ]);
  expect(entries.filter(({ type }) => type === "result")).toMatchObject([
    { changes: [{ path: "/work/kiln/cone.ts", diff: "@@ -4,1 +4,1 @@\n-6\n+10" }] },
    { failed: false },
    { failed: true, exitCode: 2 },
    { childId: "ses_child" },
  ]);
  expect(usage).toMatchObject([{ input: 100, output: 15, cacheRead: 20, costUsd: 0.02 }]);
});

test("a fork finds its source, and inherits what is older than itself", () => {
  const { known, usage } = setUp().read("ses_fork");
  expect(known).toMatchObject({ forkedFrom: "ses_main", archived: true });
  expect(usage.map(({ inherited }) => inherited)).toEqual([true, undefined]);
});

test("a session in JSON files resumes only while there is no database", () => {
  const { read, file } = setUp();
  const { known, usage, source } = read("ses_old");
  expect([known.resumable, known.title, usage[0].output, source.others.length]).toEqual([false, undefined, 15, 4]);
  rmSync(file);
  expect(read("ses_old").known.resumable).toBeUndefined();
});

test.each([
  { folder: "a writable", mode: 0o755 },
  { folder: "a read-only", mode: 0o555 },
])("a cleanly closed database in $folder folder is read and left alone", async ({ mode }) => {
  const { root, file, ids } = setUp();
  const before = readFileSync(file);
  chmodSync(root, mode);
  expect(await ids().finally(() => chmodSync(root, 0o755))).toEqual(ALL);
  expect(readdirSync(root)).toEqual(["opencode.db", "storage"]);
  expect(readFileSync(file).equals(before)).toBe(true);
});

test.each(["opencode.db", "history"])(
  "rows in the log of %s are seen, and only their session is read",
  async (name) => {
    const { home, root, file, open, sync } = setUp();
    const moved = join(root, name);
    renameSync(file, moved);
    const options = { env: { OPENCODE_DB: name } };
    const { mtimeMs } = statSync(moved);
    expect(await sync(options)).toMatch(/^Read 4 files\./);
    open(moved).exec(EDIT);
    expect(await sync(options)).toMatch(/^Read 1 file\./);
    expect(await home.json(["find", "-o", "id", "warps"], options)).toEqual([{ id: "ses_fork" }]);
    expect(statSync(moved).mtimeMs).toBe(mtimeMs);
  },
);

test("a checkpoint makes nothing be read again, and a deleted session is left only as a kept copy", async () => {
  const { home, open, sync } = setUp();
  const db = open().exec(EDIT);
  await sync();
  db.pragma("wal_checkpoint(TRUNCATE)");
  expect(await sync()).toMatch(/^Read 0 files\./);
  db.exec("DELETE FROM session WHERE id = 'ses_child'");
  const rows = await home.json(["log", "-a", "--subagents", "-o", "id,kept"]);
  expect(rows.filter(({ kept }) => kept)).toEqual([{ id: "ses_child", kept: true }]);
});

test("a new part in the JSON store makes only its session be read again", async () => {
  const { home, sync } = setUp();
  await sync();
  home.write(".local/share/opencode/storage/part/msg_b/prt_c.json", '{"type":"text","text":"Or barium."}');
  expect(await sync()).toMatch(/^Read 1 file\./);
});

test("while the database is locked the old rows stay, and afterwards the change is read", async () => {
  const { home, open, ids, sync } = setUp();
  await sync();
  const db = open().exec(`PRAGMA locking_mode = EXCLUSIVE; ${EDIT}`);
  const [listed, report] = [await ids(), await sync()];
  expect(listed).toEqual(ALL);
  expect(report).toContain("opencode.db: busy; showing what was read before");
  db.close();
  expect(await home.json(["find", "-o", "id", "warps"])).toEqual([{ id: "ses_fork" }]);
}, 30_000);

test("a subagent resumes like any other session", async () => {
  const rows = await setUp().home.json(["log", "-a", "--subagents", "-o", "id,resume_cmd"]);
  expect(rows.find(({ id }) => id === "ses_child").resume_cmd).toMatch(/'opencode' '--session' 'ses_child'$/);
});

test("a shell line is told by its shape, whatever its synthetic text says", () => {
  const { open, read } = setUp();
  const before = read("ses_main").entries;
  const reworded =
    "UPDATE part SET data = replace(data, 'The following tool was executed', 'Run') WHERE data LIKE '%was executed%'";
  expect(open().prepare(reworded).run().changes).toBeGreaterThan(0);
  expect(read("ses_main").entries).toEqual(before);
});

test.runIf(process.platform === "linux").each([
  ["snap/code/224/.local/share", "snap/code/current/.local/share"],
  [".var/app/com.visualstudio.code/data", ".var/app/com.visualstudio.code/data"],
])("sessions in %s are listed, and resume there", async (stored, data) => {
  const { home, root, ids } = setUp();
  renameSync(root, join(home.folder(stored), "opencode"));
  symlinkSync("224", join(home.folder("snap/code"), "current"));
  expect((await ids()).sort()).toEqual(ALL);
  const { stdout } = await home.run(["log", "-a", "-o", "resume_cmd"]);
  expect(stdout).toContain(`XDG_DATA_HOME='${home.path}/${data}'`);
});
