import { hash } from "node:crypto";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readRetentionDays } from "../../src/agents/gemini.ts";
import { TrackedFs } from "../../src/agents/shared/tracked-fs.ts";
import { prompt, reply, writeSession } from "../support/claude-rows.ts";
import { writeSessions } from "../support/history.ts";
import { makeHome } from "../support/home.ts";
import { decompressPack, dropIndex, listFilesUnder, VAULT } from "../support/vault.ts";

const packsIn = (home) => listFilesUnder(join(home.path, VAULT)).filter((path) => path.endsWith(".pack"));
const listed = (home) => home.json(["log", "-a", "--subagents", "-o", "id,title,messages,cwd"]);

test.each([
  ["droid", ".factory", (bytes) => bytes.fill(0)],
  ["codex", ".codex", (bytes) => bytes.fill(7, 20, 24)],
  ["crush", "kiln", (bytes) => bytes.fill(7, 8, 12)],
])("%s: sync --full replaces packs that are damaged but of the right length", async (fixture, folder, damage) => {
  const home = makeHome({ fixture });
  await home.run(["sync"]);
  const [rows, packs] = [await listed(home), packsIn(home)];
  for (const pack of packs) writeFileSync(pack, damage(readFileSync(pack)));
  await home.run(["sync", "--full"]);
  rmSync(join(home.path, folder), { recursive: true });
  dropIndex(home);
  expect(await listed(home)).toEqual(rows);
  expect(packsIn(home)).toHaveLength(packs.length);
});

test("a restored Gemini session gets back the file that names its folder, and no file is edited", async () => {
  const home = makeHome({ fixture: "gemini" });
  const marker = join(home.path, ".gemini/tmp/kiln/.project_root");
  await home.run(["sync"]);
  const rows = await listed(home);
  const restore = async (registry) => {
    rmSync(join(home.path, ".gemini"), { recursive: true });
    const path = home.write(".gemini/projects.json", registry);
    expect(await home.run(["vault", "restore", "aaaa0001"])).toMatchObject({ exitCode: 0 });
    expect(readFileSync(path, "utf8")).toBe(registry);
  };
  await restore('{"projects":{}}');
  expect([readFileSync(marker, "utf8"), await listed(home)]).toEqual(["/work/kiln", rows]);
  await restore('{"projects":{"/other/kiln":"kiln"}}');
  expect(existsSync(marker)).toBe(false);
  expect(readFileSync(join(home.path, ".gemini/tmp/kiln-1/.project_root"), "utf8")).toBe("/work/kiln");
  expect((await home.run(["vault", "restore", "aaaa0001"])).stderr).toContain("never overwrites");
  expect(await listed(home)).toEqual(rows);
  await restore('{"projects":{"/other/kiln":"kiln","/work/kiln":"kiln-7"}}');
  const [{ path, cwd }] = await home.json(["show", "aaaa0001", "-o", "path,cwd"]);
  expect([path, cwd]).toEqual([expect.stringContaining("kiln-7"), "/work/kiln"]);
});

const OLD = "2020-01-02T03:04:05.000Z";
const HEADER = { sessionId: "bbbb0001-0000-4000-8000-000000000000", startTime: OLD, lastUpdated: OLD };
const MESSAGE = { id: "u", timestamp: OLD, type: "user", content: `窯 "lastUpdated":"${OLD}"` };
const toLines = (...rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");

test.each([
  { extension: "jsonl", write: (lastUpdated) => toLines(HEADER, MESSAGE, { $set: { lastUpdated } }) },
  {
    extension: "json",
    write: (lastUpdated) => JSON.stringify({ ...HEADER, lastUpdated, messages: [MESSAGE] }, null, 2),
  },
])("restoring a Gemini .$extension file renews only the date that its clean-up reads", async ({ extension, write }) => {
  const home = makeHome();
  const path = home.write(`.gemini/tmp/kiln/chats/session-2020-01-02T03-04-bbbb0001.${extension}`, write(OLD));
  await home.run(["sync"]);
  rmSync(path);
  const start = Date.now();
  await home.run(["vault", "restore", "bbbb0001"]);
  const restored = readFileSync(path, "utf8");
  const [, date] = [...restored.matchAll(/"lastUpdated": ?"([^"]+)/g)].at(-1);
  expect(Date.parse(date)).toBeGreaterThanOrEqual(start);
  expect(restored).toBe(write(date));
});

test("a Gemini file without conversation is not restored, since the clean-up would delete the session with it", async () => {
  const home = makeHome();
  const chats = ".gemini/tmp/kiln/chats";
  const path = home.write(`${chats}/session-2020-01-02T03-04-bbbb0001.jsonl`, [HEADER, MESSAGE]);
  const context = { id: "c", type: "user", content: [{ text: "<session_context>" }] };
  home.write(`${chats}/session-2020-01-03T03-04-bbbb0001.jsonl`, [HEADER, { $set: { messages: [context] } }]);
  await home.run(["sync"]);
  rmSync(join(home.path, chats), { recursive: true });
  expect(await home.json(["vault", "restore", "bbbb0001"])).toEqual([{ restored: path }]);
});

test("a Gemini session from a hashed folder is restored into the folder that its project has now", async () => {
  const home = makeHome();
  const name = "chats/session-2020-01-02T03-04-bbbb0001.json";
  home.write(".gemini/projects.json", '{"projects":{"/work/kiln":"kiln"}}');
  const chat = JSON.stringify({ ...HEADER, messages: [MESSAGE] });
  const path = home.write(`.gemini/tmp/${hash("sha256", "/work/kiln")}/${name}`, chat);
  await home.run(["sync"]);
  rmSync(path);
  const restored = join(home.path, ".gemini/tmp/kiln", name);
  expect(await home.json(["vault", "restore", "bbbb0001"])).toContainEqual({ restored });
});

test.each([
  [{}, 30],
  [{ maxAge: "1w" }, 7],
  [{ maxAge: "48h" }, 2],
  [{ maxAge: "2h" }, undefined],
  [{ maxAge: "soon" }, undefined],
  [{ enabled: false }, undefined],
])("Gemini's retention of %j is %s days", (sessionRetention, days) => {
  const home = makeHome();
  home.write("settings.json", JSON.stringify({ general: { sessionRetention } }));
  expect(readRetentionDays(home.path, new TrackedFs())).toBe(days);
});

test("a restored session keeps its folder where only a lost index file named it", async () => {
  const home = makeHome({ fixture: "kimi" });
  home.write(".kimi-code/sessions/wd_kiln_0123456789ab/session_ramp/state.json", "{}");
  home.write(".kimi-code/session_index.jsonl", [{ sessionId: "session_ramp", workDir: "/work/kiln" }]);
  await home.run(["sync"]);
  rmSync(join(home.path, ".kimi-code"), { recursive: true });
  await home.run(["vault", "restore", "session_ramp"]);
  expect(await home.json(["show", "session_ramp", "-o", "cwd,kept"])).toEqual([{ cwd: "/work/kiln", kept: false }]);
});

test.each([
  ["changed", (pack) => writeFileSync(pack, readFileSync(pack).fill(7, 20, 24))],
  ["missing", (pack) => rmSync(pack)],
])("the newest copy is shown and restored when an earlier one's pack is %s", async (_, damage) => {
  const home = makeHome();
  const path = writeSession(home, [prompt("first wording"), reply("ok"), prompt("go on"), reply("done")]);
  await home.run(["sync"]);
  const [earlier] = packsIn(home);
  writeSession(home, [prompt("second wording")]);
  await home.run(["sync"]);
  const smaller = readFileSync(path, "utf8");
  rmSync(path);
  dropIndex(home);
  damage(earlier);
  expect(await listed(home)).toMatchObject([{ title: "second wording" }]);
  expect((await home.run(["show", path, "--raw"])).stdout.trim()).toBe(smaller.trim());
  await home.json(["vault", "restore", path]);
  expect(readFileSync(path, "utf8")).toBe(smaller);
});

test("a lost copy is made again, also beside copies of sessions that their agent has deleted", async () => {
  const home = makeHome();
  const paths = writeSessions(
    home,
    ["deleted", "mislaid"].map((text) => [prompt(text), reply("Done.")]),
  );
  await home.run(["sync"]);
  rmSync(paths[0]);
  await home.run(["sync"]);
  const pack = packsIn(home).find((path) => decompressPack(path).includes("mislaid")) ?? "";
  const manifests = listFilesUnder(join(home.path, VAULT)).filter((path) => path.endsWith(".json"));
  for (const path of [pack, ...manifests.filter((path) => readFileSync(path).includes(paths[1]))]) rmSync(path);
  await home.run(["sync"]);
  rmSync(paths[1]);
  expect((await listed(home)).map(({ title }) => title)).toEqual(["deleted", "mislaid"]);
});
