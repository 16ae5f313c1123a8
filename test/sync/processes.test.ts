import { appendFileSync, readdirSync, readFileSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { bash, linkRows, prompt, reply, sessionId, writeSession } from "../support/claude-rows.ts";
import { writeSessions } from "../support/history.ts";
import { makeHome, toJsonLines } from "../support/home.ts";
import { openPty } from "../support/pty.ts";

const cacheOf = (home) => join(home.path, ".cache/ah");
const indexOf = (home) =>
  join(
    cacheOf(home),
    readdirSync(cacheOf(home)).find((name) => name.endsWith(".db")),
  );
const EVERYTHING = ["log", "-a", "-o", "id,title,turns,tool_calls,output_tokens", "-q", "walrus"];

/** Enough for the index to be built by several threads. */
function largeHome() {
  const home = makeHome();
  const output = (n) => Array.from({ length: 4000 }, (_, line) => `line ${line * n} of a build log`).join("\n");
  writeSessions(
    home,
    Array.from({ length: 200 }, (_, n) => [prompt(`task ${n}`), bash("make", output(n)), reply("walrus")]),
  );
  return home;
}

test("several commands at once each wait for the whole index", async () => {
  const home = largeHome();
  const answers = await Promise.all([1, 2, 3].map(() => home.json(EVERYTHING)));
  expect(answers.map((rows) => rows.length)).toEqual([200, 200, 200]);
}, 60_000);

test("indexing that was killed goes on from its last commit", async () => {
  const home = largeHome();
  const killed = home.run(["sync"]);
  await vi.waitFor(() => expect(statSync(`${indexOf(home)}-wal`).size).toBeGreaterThan(600_000), {
    timeout: 20_000,
    interval: 5,
  });
  killed.kill("SIGKILL");
  await killed;
  const read = Number(/Read (\d+)/.exec((await home.run(["sync"])).stdout)[1]);
  expect(read).toBeLessThan(200);
  const resumed = await home.json(EVERYTHING);
  expect((await home.run(["sync", "--full"])).stdout).toContain("Read 200 files");
  expect(resumed).toEqual(await home.json(EVERYTHING));
}, 60_000);

test.each([
  { name: "cut short", damage: (path) => truncateSync(path, 9000) },
  { name: "not a database", damage: (path) => writeFileSync(path, "noise ".repeat(5000)) },
  { name: "overwritten in the middle", damage: (path) => writeFileSync(path, readFileSync(path).fill(0x5a, 16_384)) },
])("an index that is $name is rebuilt without a word", async ({ damage }) => {
  const home = makeHome();
  writeSessions(home, [[prompt("a walrus")]]);
  const before = await home.run(EVERYTHING);
  damage(indexOf(home));
  expect(await home.run(EVERYTHING)).toMatchObject({ exitCode: 0, stdout: before.stdout, stderr: "" });
});

test("the index is private", async () => {
  const home = makeHome();
  writeSessions(home, [[prompt("secret")]]);
  await home.run(["sync"]);
  const modes = ["", ...readdirSync(cacheOf(home))].map((name) => statSync(join(cacheOf(home), name)).mode & 0o077);
  expect(new Set(modes)).toEqual(new Set([0]));
});

test("without a place for the index, the answer is the same and the cause is named", async () => {
  const home = makeHome();
  writeSessions(home, [[prompt("a walrus")]]);
  const { stdout, stderr } = await home.run(EVERYTHING, {
    env: { XDG_CACHE_HOME: home.write("file", ""), TMPDIR: home.folder("tmp") },
  });
  expect(stdout).toContain("a walrus");
  expect(stderr).toContain("Cannot save the index");
  expect(readdirSync(join(home.path, "tmp"))).toEqual([]);
});

test("a process answers only for its own roots, and leaves the others in the index", async () => {
  const home = makeHome();
  writeSession(home, [prompt("usual")]);
  writeSession(home, [prompt("profile")], { root: "work-profile" });
  const env = { CLAUDE_CONFIG_DIR: join(home.path, "work-profile") };
  expect((await home.json(["log", "-a"], { env })).map((row) => row.title)).toContain("profile");
  expect((await home.json(["log", "-a"])).map((row) => row.title)).toEqual(["usual"]);
  expect((await home.run(["sync"], { env })).stdout).toContain("Read 0 files");
});

test("a file longer than any string can be is streamed", async () => {
  const home = makeHome();
  writeSession(home, [prompt("small")], { id: sessionId(2) });
  const path = writeSession(home, [prompt("huge")]);
  const filler = toJsonLines([{ type: "progress", data: "x".repeat(1 << 20) }]).repeat(20);
  for (let megabytes = 0; megabytes < 600; megabytes += 20) appendFileSync(path, filler);
  appendFileSync(path, toJsonLines(linkRows([{ ...reply("walrus at the end"), parentUuid: undefined }])));
  const env = { NODE_OPTIONS: "--max-old-space-size=100" };
  expect((await home.json(["log", "-a"], { env })).map((row) => row.title).sort()).toEqual(["huge", "small"]);
  expect(await home.json(["search", "-a", "walrus"])).toHaveLength(1);
}, 120_000);

test("what cannot be read costs only itself, and is counted", async () => {
  const home = makeHome();
  const path = writeSession(home, [prompt("readable")]);
  appendFileSync(path, "not json\n");
  const bad = home.write(".claude/projects/p/bad.jsonl", "<html>\n");
  const log = await home.run(["log", "-a", "-o", "title"]);
  expect(log).toMatchObject({ exitCode: 0, stdout: "readable", stderr: expect.stringContaining(bad) });
  expect((await home.run(["sync"])).stdout).toContain(`${path}: 1 line could not be read`);
});

test("sync --watch takes in a new session", async () => {
  const home = makeHome();
  writeSession(home, [prompt("one")]);
  const pty = openPty(home, ["sync", "--watch"]);
  await pty.waitFor("The index covers 1 file");
  writeSession(home, [prompt("two")], { id: sessionId(2) });
  await pty.waitFor("The index covers 2 files");
});

test("a command that must wait says so on a terminal, and clears the line", async () => {
  const home = makeHome();
  await home.run(["sync"]);
  writeSession(home, [prompt("waited for")]);
  const { withLock } = await import("../../src/runtime/lock.ts");
  const pty = await withLock(indexOf(home), async () => {
    const waiting = openPty(home, ["log", "-a", "--tsv"]);
    await waiting.waitFor("Waiting for another ah");
    return waiting;
  });
  await pty.exited;
  expect(pty.screen()).toMatch(/^claude.*waited for/);
});
