import { join } from "node:path";
import { expect, test } from "vitest";
import { opencode } from "../../src/agents/opencode.ts";
import { openDatabase } from "../../src/runtime/sqlite.ts";
import { filterByType } from "../support/entries.ts";
import { makeHome } from "../support/home.ts";
import { readRoot } from "../support/recording.ts";

const START = 1772800000000;
const FINISH_UPGRADE = `INSERT INTO kv VALUES ('migration.v1-v2', '{"phase":"completed"}', ${START + 500})`;

function setUp() {
  const home = makeHome({ fixture: "opencode-2" });
  const root = join(home.path, ".local/share/opencode");
  const runSql = (sql) => openDatabase(join(root, "opencode.db"), {}).exec(sql).close();
  const readAll = () => readRoot(opencode, root, home.host);
  const read = (id) => readAll().find(({ known }) => known.id === id);
  const listIds = () =>
    readAll()
      .map(({ known }) => known.id)
      .sort();
  return { home, runSql, read, listIds };
}

test("an upgraded database lists each session once, and a fresh one needs no old tables", () => {
  const { runSql, listIds } = setUp();
  expect(listIds()).toEqual(["ses_early", "ses_glaze", "ses_green", "ses_weigh"]);
  runSql("DROP TABLE session; DROP TABLE message; DROP TABLE part");
  expect(listIds()).toEqual(["ses_glaze", "ses_green", "ses_weigh"]);
});

test("prompts are told from remarks, shell lines and summaries", () => {
  const { entries } = setUp().read("ses_glaze");
  expect(entries.filter(({ type }) => type === "prompt" || type === "notice")).toMatchObject([
    { text: "Mix a blue glaze" },
    { text: "Make it darker", images: 1 },
    { text: "Leave the tests alone", role: "remark" },
    { text: "Cone six", role: "remark" },
    { notice: "interrupted" },
    { notice: "shell", text: "ls\nshelf" },
    { notice: "compacted" },
  ]);
});

test("calls have their outcomes, and an output that the upgrade cleared comes from the old table", () => {
  expect(filterByType(setUp().read("ses_glaze"), "result")).toMatchObject([
    { text: "feldspar and silica" },
    { changes: [{ path: "/work/kiln/mix.ts", diff: "@@ -1,1 +1,1 @@\n-iron = 1\n+iron = 2" }] },
    { failed: true, exitCode: 2, cause: undefined },
    { failed: true, cause: "refused" },
    { failed: false },
    { childId: "ses_weigh" },
    { failed: false },
    { failed: true, cause: "cancelled" },
  ]);
});

test("usage takes in reasoning, summaries and what only the session's totals count", () => {
  expect(setUp().read("ses_glaze").usage).toMatchObject([
    { model: "wren-2", input: 100, output: 15, cacheRead: 20, costUsd: 0.02 },
    { input: 200, output: 20 },
    { input: 50, output: 5 },
    { input: 30, output: 3, cacheRead: 0, purpose: "background" },
  ]);
});

test("a subagent has its task, and a fork its source and the response that is being written", () => {
  const { read } = setUp();
  expect(read("ses_weigh").entries[0]).toMatchObject({ notice: "task", text: "Weigh the iron" });
  expect(read("ses_green")).toMatchObject({
    known: { forkedFrom: "ses_glaze", midTurn: true },
    entries: [{ inherited: true }, { text: "Try green" }, { text: "Copper gives green." }],
  });
});

test("a session that was not copied is listed but not resumed, until a finished upgrade shows that it was deleted", () => {
  const { runSql, read } = setUp();
  expect(read("ses_early").known.resumable).toBe(false);
  runSql(FINISH_UPGRADE);
  expect(read("ses_early")).toBeUndefined();
});

test("what version 1 writes after the upgrade is read too", () => {
  const { runSql, read } = setUp();
  const later = START + 9000;
  runSql(`${FINISH_UPGRADE}; UPDATE session SET time_updated = ${later};
    INSERT INTO message VALUES ('msg_90', 'ses_glaze', ${later}, ${later}, '{"role":"user"}');
    INSERT INTO part VALUES ('prt_90', 'msg_90', 'ses_glaze', ${later}, '{"type":"text","text":"Back again"}')`);
  expect(read("ses_glaze").entries.at(-1)).toMatchObject({ text: "Back again" });
  expect(read("ses_early").known.resumable).toBeUndefined();
});

test("a session keeps its mark and its one copy across the upgrade, and forks through the minimal interface", async () => {
  const { home, runSql } = setUp();
  runSql("ALTER TABLE session_v2 RENAME TO later");
  await home.run(["sync"]);
  expect((await home.run(["mark", "ses_glaze", "--pin"])).exitCode).toBe(0);
  const printFork = async () =>
    (await home.run(["resume", "ses_glaze", "--fork", "--print"])).stdout.replaceAll("'", "");
  expect(await printFork()).toContain("opencode --session ses_glaze --fork");
  runSql("ALTER TABLE later RENAME TO session_v2");
  await home.run(["sync"]);
  const rows = await home.json(["log", "-a", "-o", "id,pinned,prompts"]);
  expect(rows.filter(({ id }) => id === "ses_glaze")).toMatchObject([
    { pinned: true, prompts: ["Mix a blue glaze", "Make it darker"] },
  ]);
  expect(await printFork()).toContain("opencode mini --session ses_glaze --fork");
});
