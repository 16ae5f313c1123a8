import { readFileSync, renameSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { findTagError, normalizeTag } from "../../src/model/tags.ts";
import { parseQuery } from "../../src/search/query.ts";
import { readSessionMarks, setMarks } from "../../src/vault/marks.ts";
import { customTitle, prompt, reply, writeSession } from "../support/claude-rows.ts";
import { turn, writeCodex } from "../support/codex-rows.ts";
import { makeHome, PROJECT } from "../support/home.ts";
import { connectMcp } from "../support/mcp.ts";
import { findFilesContaining, VAULT } from "../support/vault.ts";

const [KILN, GLAZE, CLAY] = ["e2e11111", "cafe2222", "33333333"].map((start) => `${start}-0000-4000-8000-000000000000`);

function fillHome() {
  const home = makeHome();
  const cwd = home.folder("app");
  writeSession(home, [prompt("Fire the kiln"), reply("Hot.")], { id: KILN, cwd });
  writeSession(home, [prompt("Mix a glaze"), reply("Blue.")], { id: GLAZE, cwd });
  writeSession(home, [prompt("Wedge clay"), reply("Done."), customTitle("clay-prep")], { id: CLAY, cwd });
  return home;
}

async function complete(home, ...words) {
  const lines = (await home.run(["--complete", "fish", ...words])).stdout.split("\n");
  return lines.flatMap((line) => (line.includes("\t") ? line.split("\t")[0] : []));
}

test("tags are added, listed, found, completed and removed, and outlast a renamed home", async () => {
  const old = fillHome();
  expect(await old.json(["mark", KILN, "--tag", "Review,#größe", "--tag", "review"])).toMatchObject([
    { tags: ["größe", "review"] },
  ]);
  await old.json(["mark", GLAZE, "--tag", "review", "--pin"]);
  const home = makeHome();
  rmSync(home.path, { recursive: true });
  renameSync(old.path, home.path);
  const find = async (...query) => (await home.json(["find", "-a", ...query])).map(({ id }) => id).sort();
  expect(await find("tag:REVIEW")).toEqual([GLAZE, KILN]);
  expect(await find("tag:review", "!tag:größe")).toEqual([GLAZE]);
  expect(await complete(home, "mark", "--untag", "re")).toEqual(["review"]);
  await home.json(["mark", GLAZE, "--untag", "review"]);
  expect(await home.json(["log", "-a", "-o", "id,pinned,tags", "-S", "id", "--asc"])).toEqual([
    { id: CLAY, pinned: false, tags: [] },
    { id: GLAZE, pinned: true, tags: [] },
    { id: KILN, pinned: false, tags: ["größe", "review"] },
  ]);
});

test.each([
  [["--tag", "two words"], "'two words' is not a tag. Use letters and digits"],
  [["--tag", "a".repeat(41)], "at most 40 characters"],
  [["--untag", ","], "--untag needs a tag"],
  [["--tag", "a", "--untag", "A"], "'a' is given to both"],
])("ah mark refuses %j", async (args, message) => {
  expect(await fillHome().run(["mark", KILN, ...args])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining(message),
  });
});

test("tagging a vault of the first release keeps its marks and its format", async () => {
  const home = makeHome({ fixture: "vault-1" });
  expect(await home.json(["mark", "crazing", "--tag", "old"])).toMatchObject([{ pinned: true, tags: ["old"] }]);
  expect(JSON.parse(readFileSync(join(home.path, "vault/vault.json"), "utf8"))).toEqual({ format: 1 });
});

test("every tag is stored in one form, which a query reads back without quotes", () => {
  const typed = fc.string({ unit: fc.constantFrom(...'aZ9İßé\u0301ｶ認#-_./ ,:"!'), maxLength: 6 });
  const check = (text) => {
    if (findTagError(text)) return;
    const tag = normalizeTag(text);
    expect([normalizeTag(tag), findTagError(tag)]).toEqual([tag, null]);
    expect(parseQuery(`tag:${tag}`).clauses).toEqual([[{ type: "filter", key: "tag", values: [tag], negated: false }]]);
  };
  fc.assert(fc.property(typed, check), { seed: 1, numRuns: 1000 });
});

test("an undo reverses only what its change did", async () => {
  const vault = join(makeHome().path, VAULT);
  const change = (changes) => setMarks(vault, new Map(Object.entries(changes)));
  await change({ a: { pinned: true, name: "Old", tag: ["x", "y"] } });
  const both = { pinned: true, name: "New", tag: ["x", "z"], untag: ["y"] };
  const inverse = await change({ a: both, b: both });
  await change({ a: { hidden: true, tag: ["later"] } });
  await setMarks(vault, inverse);
  expect([...readSessionMarks(vault)]).toEqual([
    ["a", { pinned: true, hidden: true, name: "Old", tags: ["later", "x", "y"] }],
  ]);
});

test("a name works in commands, completion, MCP tools and the library", async () => {
  const home = fillHome();
  await home.json(["mark", GLAZE, "--name", "webhook-fix", "--tag", "todo"]);
  expect((await home.run(["resume", "Webhook-Fix", "--print"])).stdout).toContain(GLAZE);
  expect((await home.run(["show", "clay-prep"])).stdout).toContain("Wedge clay");
  expect(await complete(home, "resume", "web")).toEqual(["webhook-fix"]);
  expect(await complete(home, "resume", "c")).toEqual(["clay-prep", GLAZE]);
  for (const [query, id] of [
    ["thread:webhook-fix", GLAZE],
    ['thread:"Clay-Prep"', CLAY],
  ])
    expect(await home.json(["find", "-a", query])).toMatchObject([{ id }]);
  const mcp = await connectMcp(home);
  expect(JSON.stringify(await mcp.call("show", { session: "webhook-fix" }))).toContain("Mix a glaze");
  const { openHistory } = createRequire(import.meta.url)(join(PROJECT, "dist/index.js"));
  const history = await openHistory({ home: home.path, env: home.env });
  onTestFinished(() => history.close());
  expect(await history.session("webhook-fix")).toMatchObject({ id: GLAZE, tags: ["todo"] });
});

test("an id wins over a name, an ambiguous name lists its sessions, and a model is not told of a hidden one", async () => {
  const home = fillHome();
  const resolve = async (name) => (await home.json(["mark", name]))[0].id;
  await home.json(["mark", KILN, "--name", "cafe"]);
  await home.json(["mark", GLAZE, "--name", "e2e"]);
  expect([await resolve("cafe"), await resolve("e2e")]).toEqual([GLAZE, GLAZE]);
  await home.json(["mark", KILN, "--name", "Clay-Prep"]);
  const { stderr } = await home.run(["show", "clay-prep"]);
  for (const text of ["is ambiguous", KILN, CLAY]) expect(stderr).toContain(text);
  await home.json(["mark", GLAZE, "--hide"]);
  await home.json(["mark", GLAZE, "--name", "private"]);
  expect((await home.run(["show", "private"], { env: { CLAUDECODE: "1" } })).stderr).toContain("No session is named");
});

test("ah forget takes sessions of several agents with their tags, or none if one is unknown", async () => {
  const home = fillHome();
  writeCodex(home, turn("Trim the axolotl", "Trimmed."), { id: "trim-1" });
  await home.json(["mark", KILN, "--tag", "narwhal"]);
  expect((await home.run(["forget", KILN, "nowhere", "--yes"])).exitCode).toBe(1);
  expect(await home.json(["forget", "--list"])).toEqual([]);
  expect(await home.json(["forget", KILN, "trim-1", "clay-prep", KILN, "--yes"])).toHaveLength(3);
  expect(await home.json(["log", "-a", "-o", "id"])).toEqual([{ id: GLAZE }]);
  for (const word of ["narwhal", "axolotl", "Wedge"]) expect(findFilesContaining(home, word)).toEqual([]);
});
