import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { AGENTS } from "../../src/agents/registry.ts";
import { bash, edit, prompt, reply, sessionId, writeSession } from "../support/claude-rows.ts";
import { makeHome } from "../support/home.ts";
import { KEYS, openPty } from "../support/pty.ts";
import { dropIndex, findFilesContaining, VAULT } from "../support/vault.ts";

const ID = sessionId(1);
const SECRET = "hunter2secret";

async function withSecret() {
  const home = makeHome();
  const rows = [
    prompt(`use ${SECRET}`),
    bash(`login ${SECRET}`, SECRET),
    edit(`/work/${SECRET}.ts`, "a", "b"),
    reply("ok"),
  ];
  const path = writeSession(home, rows);
  writeSession(home, [prompt(`try ${SECRET}`), reply("ok")], { agentId: "a1" });
  writeSession(home, [prompt("another matter")], { id: sessionId(2) });
  await home.run(["sync"]);
  await home.run(["mark", ID, "--name", `about ${SECRET}`]);
  return { home, path };
}

const startDroid = (home, id, callingSessionId) =>
  home.write(`.factory/sessions/-work-kiln/${id}.jsonl`, [
    { type: "session_start", id, callingSessionId, cwd: "/work/kiln" },
    { type: "message", message: { role: "user", content: [{ type: "text", text: `try ${SECRET}` }] } },
  ]);

const titles = async (home) => (await home.json(["log", "-a", "--subagents"])).map(({ title }) => title);

test("no file of ours holds its text, with a browser open and an older index about", async () => {
  const { home, path } = await withSecret();
  const searcher = openPty(home, [SECRET]);
  await searcher.waitFor("about", 30_000);
  searcher.type(KEYS.ctrl("c"));
  await searcher.exited;
  home.write(".cache/ah/index-0123456789.db", SECRET);
  await home.run(["report", "-a"]);
  const browser = openPty(home, []);
  await browser.waitFor(`about ${SECRET}`, 30_000);
  for (const kind of ["queries.json", "marks.json", ".pack", ".db", "report.html"])
    expect(findFilesContaining(home, SECRET).join()).toContain(kind);

  const bytes = readFileSync(path);
  const { stdout } = await home.run(["forget", ID, "--yes"]);
  expect(stdout).toContain(`never deletes an agent's files:\n  ${path}`);
  await browser.waitFor((screen) => !screen.includes(SECRET), 30_000);
  await home.run(["sync", "--full"]);
  expect([findFilesContaining(home, SECRET), await titles(home), readFileSync(path)]).toEqual([
    [],
    ["another matter"],
    bytes,
  ]);
});

test("no word of it stays in the word index", async () => {
  const home = makeHome();
  writeSession(home, [prompt("about ZanzibarQuokka"), reply("Yakutsk"), edit("/work/Xylophone.ts", "a", "b")]);
  writeSession(home, [prompt("another matter")], { id: sessionId(2) });
  await home.run(["sync"]);
  // The index stores a word in lower case, without the start that it shares with the word before.
  const traces = () =>
    ["quokka", "anzibar", "yakutsk", "xylophone"].filter((word) => findFilesContaining(home, word).length > 0);
  expect(traces()).toHaveLength(4);
  await home.run(["forget", ID, "--yes"]);
  expect(traces()).toEqual([]);
});

test("it stays out through a rebuild, until that is undone", async () => {
  const { home, path } = await withSecret();
  expect(await home.run(["forget", ID])).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("Add --yes") });
  await home.run(["forget", "--yes", ID]);
  dropIndex(home);
  expect(await titles(home)).toEqual(["another matter"]);
  expect(await home.json(["forget", "--list"])).toEqual([{ agent: "claude", id: ID, path }]);
  await home.run(["forget", "--undo", "00000001"]);
  expect(await titles(home)).toHaveLength(3);
});

test("on a terminal it asks, and warns if the copy is the only one", async () => {
  const { home, path } = await withSecret();
  rmSync(path);
  const pty = openPty(home, ["forget", ID], { columns: 200 });
  await pty.waitFor("cannot be undone. [y/N]", 30_000);
  pty.type("\r");
  expect((await pty.exited).exitCode).toBe(1);
  expect(await titles(home)).toHaveLength(3);
});

test("forks are named, and the parent's file is not kept with them", async () => {
  const home = makeHome({ fixture: "codex" });
  await home.run(["sync"]);
  const parent = "019cbd39-ae80-7000-8000-000000000001";
  const [{ path }] = await home.json(["show", parent, "-o", "path"]);
  const firstLine = readFileSync(path, "utf8").split("\n")[0];
  expect((await home.run(["forget", parent, "--yes"])).stdout).toMatch(/sessions remain.*\n {2}019cc260/);
  await home.run(["sync", "--full"]);
  expect(findFilesContaining(home, firstLine)).toEqual([]);
});

test.each(AGENTS.map(({ id }) => id))(
  "%s: a forgotten session's prompt and title are in no file of ours",
  async (id) => {
    const home = makeHome({ fixture: id });
    await home.run(["sync"]);
    const rows = await home.json(["log", "-a", "-o", "path,title,last_prompt,messages", "--title-limit", "0"]);
    const isOwn = (row, text) =>
      text?.length > 8 && rows.every((other) => other === row || !JSON.stringify(other).includes(text));
    const row = rows.find((each) => isOwn(each, each.last_prompt?.split("\n")[0]));
    await home.run(["forget", row.path, "--yes"]);
    await home.run(["sync"]);
    const texts = [row.last_prompt.split("\n")[0], row.title].filter((text) => isOwn(row, text));
    expect(texts.flatMap((text) => findFilesContaining(home, text))).toEqual([]);
  },
);

test.each(AGENTS.filter(({ records }) => records.includes("subagents")).map(({ id }) => id))(
  "%s: subagents that were not there to be forgotten with their session stay out too",
  async (id) => {
    const home = makeHome({ fixture: id });
    const listed = async () => (await home.run(["log", "-a", "--subagents", "-o", "id,path"])).stdout;
    const rows = await home.json(["log", "-a", "--subagents", "-o", "id,parent_id,path"]);
    const parents = rows.filter((row) => !row.parent_id && rows.some((child) => child.parent_id === row.id));
    for (const { path } of parents) await home.run(["forget", path, "--yes"]);
    const left = await listed();
    const forgotten = JSON.parse(readFileSync(join(home.path, VAULT, "forgotten.json"), "utf8"));
    expect(forgotten.length).toBeGreaterThan(parents.length);
    home.write(`${VAULT}/forgotten.json`, JSON.stringify(forgotten.filter(({ paths, top }) => paths.includes(top))));
    expect(await listed()).toEqual(left);
  },
);

test("later subagents, and theirs, reach no file of ours until the forgetting is undone", async () => {
  const home = makeHome({ fixture: "droid" });
  await home.run(["forget", "d1", "--yes"]);
  home.write(".factory/sessions/-work-kiln/d3.jsonl", "");
  await home.run(["sync"]);
  startDroid(home, "d3", "d1");
  startDroid(home, "d4", "d3");
  await home.run(["sync"]);
  startDroid(home, "d5", "d4");
  await home.run(["sync"]);
  expect([findFilesContaining(home, SECRET), (await home.run(["log", "-a", "--subagents"])).stdout]).toEqual([[], ""]);
  expect(await home.json(["forget", "--list"])).toMatchObject([{ id: "d1" }]);
  await home.run(["forget", "--undo", "d1"]);
  expect(await titles(home)).toHaveLength(5);
});

test.each([
  ["claude", ID, (home) => writeSession(home, [prompt(`try ${SECRET}`), reply("ok")], { agentId: "late" })],
  ["droid", "d1", (home) => startDroid(home, "d3", "d1")],
])("%s: a subagent that is indexed while the question waits is forgotten too", async (agent, id, start) => {
  const home = makeHome(agent === "droid" ? { fixture: agent } : {});
  writeSession(home, [prompt("a matter"), reply("ok")]);
  const pty = openPty(home, ["forget", id], { columns: 200 });
  await pty.waitFor("[y/N]", 30_000);
  start(home);
  await home.run(["sync"]);
  expect(findFilesContaining(home, SECRET)).not.toEqual([]);
  pty.type("y\r");
  expect((await pty.exited).exitCode).toBe(0);
  expect(findFilesContaining(home, SECRET)).toEqual([]);
  expect((await home.run(["log", "-a", "--subagents"])).stdout).not.toContain(SECRET);
});
