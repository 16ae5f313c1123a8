import { appendFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bash, prompt, reply, sessionId, writeSession } from "../support/claude-rows.ts";
import { makeHome } from "../support/home.ts";
import { dropIndex, findFilesContaining } from "../support/vault.ts";

const ID = sessionId(1);
const OUTPUT = "walrus output\n".repeat(100);
const listing = (home, fields = "id,kept") => home.json(["log", "-a", "--subagents", "-o", fields]);

test("a rewrite that cuts an output short leaves the copy that has it, and --copy brings that back", async () => {
  const home = makeHome();
  const path = writeSession(home, [prompt("build"), bash("make", OUTPUT), reply("ok")]);
  const full = readFileSync(path, "utf8");
  await home.run(["sync"]);
  writeSession(home, [prompt("build"), bash("make", "[cleared]"), reply("ok")]);
  await home.run(["sync"]);
  rmSync(path);
  await home.json(["vault", "restore", ID, "--copy", "1"]);
  expect(readFileSync(path, "utf8")).toBe(full);
});

test("an earlier turn's text outlasts rewrites that clear it while the session grows", async () => {
  const home = makeHome();
  for (let count = 1; count <= 5; count++) {
    const output = (n) => (n < count - 1 ? "[cleared]" : n === 0 ? OUTPUT.repeat(10) : `output ${n}`);
    writeSession(home, Array.from({ length: count }, (_, n) => [prompt(`turn ${n}`), bash("make", output(n))]).flat());
    await home.run(["sync"]);
  }
  expect((await home.json(["vault", "inspect", ID])).map(({ prompts }) => prompts)).toEqual([1, 2, 3, 4, 5]);
});

test("a session whose message files are deleted one by one is kept whole", async () => {
  const home = makeHome({ fixture: "opencode" });
  const storage = join(home.path, ".local/share/opencode/storage");
  const messages = () => home.json(["show", "ses_old", "-o", "messages"]);
  const before = await messages();
  for (const path of [join(storage, "message/ses_old/msg_b.json"), storage]) {
    await home.run(["sync"]);
    rmSync(path, { recursive: true });
  }
  expect(await messages()).toEqual(before);
});

test("restoring a fork brings its parent back whole, not as it was when the fork was kept", async () => {
  const home = makeHome({ fixture: "codex" });
  const [{ path }] = await home.json(["show", "019cbd39-ae80-7000-8000-000000000001", "-o", "path"]);
  await home.run(["sync"]);
  const payload = { type: "message", role: "assistant", content: [{ type: "output_text", text: "Later on" }] };
  appendFileSync(path, `${JSON.stringify({ timestamp: "2026-03-09T09:00:00Z", type: "response_item", payload })}\n`);
  const whole = readFileSync(path, "utf8");
  await home.run(["sync"]);
  rmSync(join(home.path, ".codex/sessions"), { recursive: true });
  await home.json(["vault", "restore", "019cc260"]);
  expect(readFileSync(path, "utf8")).toBe(whole);
});

test("the sessions of a database that a variable names are listed as kept once it is deleted", async () => {
  const home = makeHome({ fixture: "odysseus" });
  const database = join(home.path, ".odysseus/data/app.db");
  const run = (args) => home.run(args, { env: { AH_ODYSSEUS_DB: database } });
  await run(["sync"]);
  rmSync(database);
  expect((await run(["log", "-a", "-o", "kept"])).stdout).toMatch(/^true(\ntrue)*$/);
});

test("the sessions of a ruined database are listed from the vault when the index is lost too", async () => {
  const home = makeHome({ fixture: "odysseus" });
  const before = await listing(home, "id");
  await home.run(["sync"]);
  writeFileSync(join(home.path, ".odysseus/data/app.db"), "noise".repeat(2000));
  dropIndex(home);
  expect(await listing(home)).toEqual(before.map(({ id }) => ({ id, kept: true })));
});

test("an Aider run stays forgotten, or pinned and single, when it moves within its file", async () => {
  const home = makeHome({ fixture: "aider" });
  const file = "code/seedbank/.aider.chat.history.md";
  const run = (day, text) => `\n# aider chat started at 2026-03-0${day} 08:00:00\n\n#### ${text}  \n\nDone.\n`;
  const later = run(2, "hunter2secret") + run(3, "third");
  home.write(file, run(1, "first") + later);
  await home.run(["sync"]);
  const ids = Object.fromEntries((await listing(home, "title,id")).map(({ title, id }) => [title, id]));
  await home.run(["forget", ids.hunter2secret, "--yes"]);
  await home.run(["mark", ids.third, "--pin"]);
  home.write(file, later);
  await home.run(["sync"]);
  rmSync(join(home.path, file));
  expect(await listing(home, "title,pinned")).toEqual([
    { title: "third", pinned: true },
    { title: "first", pinned: false },
  ]);
});

test("a subagent that a forgotten session starts later stays out with it", async () => {
  const home = makeHome();
  writeSession(home, [prompt("begin")]);
  await home.run(["forget", ID, "--yes"]);
  writeSession(home, [prompt("try hunter2secret"), reply("ok")], { agentId: "a1" });
  await home.run(["sync"]);
  expect(findFilesContaining(home, "hunter2secret")).toEqual([]);
  await home.run(["forget", "--undo", ID]);
  expect(await listing(home)).toHaveLength(2);
});

test("resume --print says that a session must be restored, and does so with --restore", async () => {
  const home = makeHome();
  const path = writeSession(home, [prompt("begin")]);
  await home.run(["sync"]);
  rmSync(path);
  expect((await home.run(["resume", ID, "--print"])).stderr).toContain(`ah vault restore ${ID}`);
  expect((await home.run(["resume", ID, "--print", "--restore"])).stdout).toContain("--resume");
  expect(readFileSync(path, "utf8")).toContain("begin");
});

test("resume says that an export cannot be restored before it asks for a program or a folder", async () => {
  const home = makeHome({ fixture: "goose" });
  await home.run(["sync"]);
  const { path } = (await listing(home, "path,parent_id")).find((row) => !row.parent_id);
  rmSync(join(home.path, ".local/share/goose"), { recursive: true });
  expect((await home.run(["resume", path, "--restore"])).stderr).toContain("cannot restore it");
});

test("a subagent inside its session's file is not said to be forgotten while that file is kept", async () => {
  const home = makeHome({ fixture: "copilot" });
  const { id, parent_id } = (await listing(home, "id,parent_id")).find((row) => row.parent_id);
  expect(await home.run(["forget", id, "--yes"])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining(`ah forget ${parent_id}`),
  });
});
