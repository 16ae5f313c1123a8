import { hash } from "node:crypto";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { kilo } from "../../src/agents/kilo.ts";
import { openDatabase } from "../../src/runtime/sqlite.ts";
import { makeHome } from "../support/home.ts";
import { expectDamageIsSurvived } from "../support/reader-properties.ts";

const DATABASE = ".local/share/kilo/kilo.db";
const COPY = `ses_migrated_${hash("sha1", "task-0004").slice(0, 26)}`;

const addPrompt = (id, at, text) => `
  INSERT INTO message VALUES ('${id}', '${COPY}', ${at}, ${at}, '{"role":"user"}');
  INSERT INTO part VALUES ('prt_${id}', '${id}', '${COPY}', ${at}, '{"type":"text","text":"${text}"}');
  UPDATE session SET time_updated = ${at} WHERE id = '${COPY}';`;

async function listSessions(home, options = {}) {
  const rows = await home.json(["log", "-a", "-o", "id,resume_cmd,turns,continues"], options);
  return Object.fromEntries(rows.map(({ id, ...row }) => [id, row]));
}

test("sessions of the database are resumed, and tasks of the earlier extension are not", async () => {
  expect(await listSessions(makeHome({ fixture: "kilo" }))).toMatchObject({
    ses_warp: { resume_cmd: expect.stringContaining("--session") },
    "task-0004": { resume_cmd: null },
  });
});

test("KILO_DB names another database", async () => {
  const [home, other] = [makeHome(), makeHome({ fixture: "kilo" })];
  expect(await listSessions(home, { env: { KILO_DB: join(other.path, DATABASE) } })).toHaveProperty("ses_warp");
});

test("a task that was copied into the database is listed once, and its copy is a fork once that goes on", async () => {
  const home = makeHome({ fixture: "kilo" });
  const runSql = (sql) => openDatabase(join(home.path, DATABASE), {}).exec(sql).close();
  runSql(`INSERT INTO session (id, directory, time_created) VALUES ('${COPY}', '/work/loom', 1772800000000);
    ${addPrompt("msg_migrated_1", 1772800000000, "Compare the looms")}`);
  const copied = await listSessions(home);
  expect(copied).not.toHaveProperty(COPY);
  expect(copied["task-0004"].resume_cmd).toContain(COPY);
  runSql(addPrompt("msg_90", 1772800009000, "And the shuttles"));
  expect((await listSessions(home))[COPY]).toMatchObject({ turns: 1, continues: "task-0004" });
});

test("damage to a task is survived", () => {
  const home = makeHome({ fixture: "kilo" });
  rmSync(join(home.path, DATABASE));
  expectDamageIsSurvived(kilo, home, { mayThrow: (error) => error.constructor === Error });
});
