import { cpSync, existsSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { getSessionFile, prompt, reply, sessionId, writeSession } from "../support/claude-rows.ts";
import { makeHome } from "../support/home.ts";
import { dropIndex, findFilesContaining, listFilesUnder, VAULT } from "../support/vault.ts";

const [KEPT, FORGOTTEN, HIDDEN, PLAIN] = [1, 2, 3, 4].map(sessionId);
const AGENT = { env: { CLAUDECODE: "1" } };
const at = new Date(Date.now() - 3_600_000).toISOString();

/** A session that only the vault has, a forgotten one, a hidden one with a name, and an ordinary one. */
async function fillHome() {
  const home = makeHome();
  const cwd = home.folder("app");
  const words = { [KEPT]: "narwhal", [FORGOTTEN]: "axolotl", [HIDDEN]: "walrus", [PLAIN]: "okapi" };
  for (const [id, word] of Object.entries(words)) writeSession(home, [prompt(word), reply("ok")], { id, cwd, at });
  await home.run(["sync"]);
  await home.json(["forget", FORGOTTEN, "--yes"]);
  await home.json(["mark", HIDDEN, "--hide", "--name", "Mine"]);
  await home.json(["lesson", "add", "--rule", "Run the linter before committing"], { cwd });
  const bytes = readFileSync(join(home.path, getSessionFile({ id: KEPT, cwd })));
  rmSync(join(home.path, getSessionFile({ id: KEPT, cwd })));
  return { home, cwd, bytes };
}

function renameHome(old) {
  const home = makeHome();
  rmSync(home.path, { recursive: true });
  renameSync(old.path, home.path);
  return home;
}

const listIds = async (home, options) =>
  (await home.json(["log", "-a", "-o", "id,hidden"], options)).flatMap(({ id, hidden }) => (hidden ? [] : id)).sort();
const listManifests = (home) =>
  listFilesUnder(join(home.path, VAULT, "sessions")).filter((path) => path.endsWith(".json"));

test.each([
  { name: "a renamed home", move: (home) => [renameHome(home), {}] },
  {
    name: "a renamed home whose vault has not recorded its place",
    move: (home) => {
      rmSync(join(home.path, VAULT, "home.json"));
      dropIndex(home);
      return [renameHome(home), {}];
    },
  },
  {
    name: "a moved CLAUDE_CONFIG_DIR",
    move: (home) => {
      renameSync(join(home.path, ".claude"), join(home.path, "profile"));
      home.write(".claude/settings.json", "{}");
      return [home, { CLAUDE_CONFIG_DIR: join(home.path, "profile") }];
    },
  },
])("after $name, copies, marks, lessons and forgotten sessions still apply", async ({ move }) => {
  const { home: old, cwd, bytes } = await fillHome();
  const [home, env] = move(old);
  const options = { env, cwd: join(home.path, "app") };
  expect(await listIds(home, options)).toEqual([KEPT, PLAIN]);
  expect(await home.json(["log", "-o", "cwd"], options)).toEqual(Array(3).fill({ cwd: options.cwd }));
  expect(await home.json(["mark", HIDDEN], options)).toMatchObject([{ hidden: true, name: "Mine" }]);
  expect(await home.json(["lesson", "list"], options)).toHaveLength(1);
  await home.run(["sync"], options);
  expect(listManifests(home)).toHaveLength(3);
  expect(findFilesContaining(home, "axolotl")).toEqual([]);

  await home.json(["forget", PLAIN, "--yes"], options);
  expect(findFilesContaining(home, "okapi")).toEqual([]);
  await home.json(["forget", "--undo", FORGOTTEN], options);
  expect(await listIds(home, options)).toEqual([KEPT, FORGOTTEN]);

  const [{ restored }] = await home.json(["vault", "restore", KEPT], options);
  expect(restored).toBe(join(home.path, getSessionFile({ id: KEPT, cwd, root: env.CLAUDE_CONFIG_DIR && "profile" })));
  expect(readFileSync(restored)).toEqual(bytes);
  expect(await home.json(["log", "-a", "-o", "kept"], options)).toEqual(Array(3).fill({ kept: false }));
});

test("a hidden session stays hidden when the vault cannot be written at the move, until it is unhidden", async () => {
  const { home: old, cwd } = await fillHome();
  const home = renameHome(old);
  const file = join(home.path, getSessionFile({ id: HIDDEN, cwd }));
  // A folder in the place of the temporary file stops the write for root too.
  const obstacle = home.folder(join(VAULT, "moves.json.new"));
  expect(await home.json(["log", "-a", "-o", "id"], AGENT)).toEqual([{ id: PLAIN }]);
  rmSync(obstacle, { recursive: true });
  expect(await home.json(["log", "-a", "-o", "id"], AGENT)).toEqual([{ id: PLAIN }]);
  expect(await home.json(["mark", file, "--unhide"])).toMatchObject([{ hidden: false, name: "Mine" }]);
  await home.json(["mark", file, "--name", ""]);
  expect(await listIds(home, AGENT)).toContain(HIDDEN);

  await home.run(["sync"]);
  expect(await home.json(["mark", HIDDEN])).toMatchObject([{ hidden: false, name: null }]);
  expect(listManifests(home)).toHaveLength(3);
});

test("a hook serves a repository's lesson in a renamed home before any command has run", async () => {
  const { home: old, cwd } = await fillHome();
  await old.json(["lesson", "add", "--rule", "Never push to main", "--always-on"], { cwd });
  const home = renameHome(old);
  const input = JSON.stringify({ hook_event_name: "SessionStart", source: "startup", cwd: join(home.path, "app") });
  expect((await home.run(["hook"], { input })).stdout).toContain("Never push to main");
});

test("an excluded folder stays out of the vault and from models in a renamed home", async () => {
  const old = makeHome();
  old.write(".ahrc", '[vault]\nexclude = ["~/client"]');
  writeSession(old, [prompt("pangolin")], { id: HIDDEN, cwd: old.folder("client"), at });
  writeSession(old, [prompt("okapi")], { id: PLAIN, cwd: old.folder("app"), at });
  await old.run(["sync"]);
  const home = renameHome(old);
  await home.run(["sync"]);
  expect(listManifests(home)).toHaveLength(1);
  expect(await listIds(home, AGENT)).toEqual([PLAIN]);
});

test.each([
  { name: "another home", isSamePath: false },
  { name: "the same path", isSamePath: true },
])("on a new machine with $name, only a session deleted on the old one counts as deleted", async ({ isSamePath }) => {
  const { home: old } = await fillHome();
  await old.run(["sync"]);
  const carrier = makeHome();
  cpSync(join(old.path, VAULT), join(carrier.path, VAULT), { recursive: true });
  for (const name of [".claude", ".cache", VAULT]) rmSync(join(old.path, name), { recursive: true });
  if (isSamePath) cpSync(join(carrier.path, VAULT), join(old.path, VAULT), { recursive: true });
  const home = isSamePath ? old : carrier;
  expect(await listIds(home)).toEqual([KEPT, PLAIN]);
  expect(await listIds(home, AGENT)).toEqual([PLAIN]);
  const { stdout } = await home.run(["resume", PLAIN, "--restore", "--print"]);
  expect(stdout).toContain(`--resume`);
  expect(stdout).not.toContain("CLAUDE_CONFIG_DIR");
});

test("a profile that is not selected keeps its sessions to itself, and gets them back after a time away", async () => {
  const home = makeHome();
  const work = { env: { CLAUDE_CONFIG_DIR: join(home.path, "work") } };
  writeSession(home, [prompt("pangolin")], { id: KEPT, root: "work", at });
  writeSession(home, [prompt("okapi")], { id: PLAIN, at });
  await home.run(["sync"], work);
  expect(await listIds(home)).toEqual([PLAIN]);
  expect((await home.run(["vault"])).stderr).toContain("It also holds 1 from");
  renameSync(join(home.path, "work"), join(home.path, "unmounted"));
  expect(await listIds(home)).toEqual([KEPT, PLAIN]);
  renameSync(join(home.path, "unmounted"), join(home.path, "work"));
  expect(await listIds(home)).toEqual([PLAIN]);
  expect(await home.json(["log", "-a", "-o", "id,kept"], work)).toEqual([{ id: KEPT, kept: false }]);
});

test("in a copied profile, marks and forgotten sessions apply, and forgetting reaches both", async () => {
  const { home } = await fillHome();
  cpSync(join(home.path, ".claude"), join(home.path, "copy"), { recursive: true });
  const copy = { env: { CLAUDE_CONFIG_DIR: join(home.path, "copy") } };
  await home.run(["sync"], copy);
  expect(await listIds(home, copy)).toEqual([PLAIN]);
  await home.json(["forget", PLAIN, "--yes"], copy);
  expect(await listIds(home)).toEqual([KEPT]);
  expect(findFilesContaining(home, "okapi")).toEqual([]);
  expect(await home.json(["forget", "--list"])).toHaveLength(2);
});

test("sessions whose ids come from their paths are known again in a renamed home", async () => {
  const old = makeHome();
  old.write(".ahrc", '[agents.aider]\nhomes = ["~/app"]');
  const run = (hour, word) => `\n# aider chat started at 2026-03-02 0${hour}:00:00\n\n#### ${word}  \n\nDone.\n`;
  old.write("app/.aider.chat.history.md", run(8, "axolotl") + run(9, "walrus"));
  await old.run(["sync"]);
  const [walrus, axolotl] = await old.json(["log", "-a", "-o", "id"]);
  await old.json(["forget", axolotl.id, "--yes"]);
  await old.json(["mark", walrus.id, "--pin"]);
  const home = renameHome(old);
  expect(await home.json(["log", "-a", "-o", "title,pinned,kept"])).toEqual([
    { title: "walrus", pinned: true, kept: false },
  ]);
});

test("a move that was cut off after the new record was written is finished without a second copy", async () => {
  const { home: old } = await fillHome();
  const home = renameHome(old);
  const sessions = join(home.path, VAULT, "sessions");
  const [backupFolder] = readdirSync(sessions);
  cpSync(join(sessions, backupFolder), join(home.path, "before"), { recursive: true });
  await home.run(["log", "-a"]);
  cpSync(join(home.path, "before"), join(sessions, backupFolder), { recursive: true });
  dropIndex(home);
  expect(await listIds(home)).toEqual([KEPT, PLAIN]);
  expect(await home.json(["vault", "inspect", PLAIN])).toMatchObject([{ state: "whole" }]);
  expect(listManifests(home).filter(existsSync)).toHaveLength(3);
});
