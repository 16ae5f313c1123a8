import { createRequire } from "node:module";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { DECLARATIONS } from "../../src/cli/declarations.ts";
import { bash, edit, prompt, reply, sessionId, writeSession } from "../support/claude-rows.ts";
import { makeHome, PROJECT } from "../support/home.ts";
import { connectMcp } from "../support/mcp.ts";
import { openPty } from "../support/pty.ts";

/** Sessions 1 and 2 are at the top of a repository, 3 in its subfolder, 4 in a worktree and 5 elsewhere. */
function makeShop() {
  const home = makeHome();
  const [shop, tree] = [home.folder("shop"), home.folder("tax")];
  home.write("shop/.git/HEAD", "ref: refs/heads/main\n");
  home.write("shop/.git/worktrees/tax/commondir", "../..\n");
  home.write("tax/.git", `gitdir: ${shop}/.git/worktrees/tax\n`);
  const write = (n, cwd, rows, more = {}) =>
    writeSession(home, rows, { id: sessionId(n), cwd, at: `2026-03-0${n}T10:00:00Z`, ...more });
  const failure = bash("npm test", "1 failed", { exitCode: 1 });
  write(1, shop, [prompt("Expire the login cookie"), edit(`${shop}/auth.ts`, "a", "b"), failure, reply("Expired")]);
  write(2, shop, [prompt("Freeze the login page"), reply("Frozen")]);
  write(2, shop, [prompt("Do it"), edit(`${shop}/auth.ts`, "b", "c"), reply("Did it")], { agentId: "a1" });
  write(3, home.folder("shop/src"), [prompt("Tidy the cookie jar"), reply("Tidied")]);
  write(4, tree, [prompt("Add tax"), reply("Added")]);
  write(5, home.folder("blog"), [prompt("Post about a cookie"), reply("Posted")]);
  return { ...home, shop, tree };
}

const toNumbers = (rows) => rows.map(({ id }) => Number.parseInt(id, 10));

test.each([
  ["edited:auth.ts is:errored", [1]],
  ["edited:auth.ts", [2, 1]],
  ["login cookie", [1]],
  ["freezing", []],
  ["cookie !login !project:blog", [3]],
  ["tax | jar", [4, 3]],
  ['"is:asleep"', []],
  ["in:assistant re:^fro", [2]],
])("--where %s", async (query, wanted) => {
  const { stdout } = await makeShop().run(["log", "-a", "--where", query, "-o", "id"]);
  expect(stdout.split("\n").flatMap((id) => Number.parseInt(id, 10) || [])).toEqual(wanted);
});

test.each([
  ["since:3", "Invalid filter 'since:3': since: takes 3d"],
  ["login is:asleep", "Invalid filter 'is:asleep': is: takes running"],
  ["edited:", "Invalid filter 'edited:'"],
  ["login |", "Invalid filter '|'"],
  ["re:(", "Invalid filter 're:('"],
  ["agent:nobody", "nobody"],
  [" ", "--where needs words or filters"],
  ["in:user", "--where needs words or filters"],
])("--where '%s' is an error", async (query, message) => {
  const result = await makeShop().run(["log", "-a", "--where", query]);
  expect(result).toMatchObject({ exitCode: 1, stdout: "", stderr: expect.stringContaining(message) });
});

test("every command with the shared filters has --where, and obeys it", async () => {
  expect(DECLARATIONS.filter(({ options }) => options.branch && options.since && !options.where)).toEqual([]);
  const { json, run } = makeShop();
  const where = ["-a", "--where", "is:errored"];
  expect(toNumbers(await json(["find", "cookie", ...where]))).toEqual([1]);
  expect(toNumbers(await json(["search", "cookie", ...where]))).toEqual([1]);
  expect(await json(["edits", "-a", "--where", "freeze"])).toMatchObject([{ edits: 1 }]);
  expect(await json(["stats", ...where])).toMatchObject([{ sessions: 1 }]);
  expect((await run(["resume", "--print", ...where])).stdout).toContain(sessionId(1));
});

test("the library and MCP take where", async () => {
  const home = makeShop();
  const { openHistory } = createRequire(import.meta.url)(join(PROJECT, "dist/index.js"));
  const history = await openHistory({ home: home.path, env: home.env });
  onTestFinished(() => history.close());
  expect(toNumbers(await history.sessions({ where: "cookie !jar" }))).toEqual([5, 1]);
  await expect(history.sessions({ where: "is:asleep" })).rejects.toThrow("Invalid filter");
  const { call } = await connectMcp(home);
  expect(toNumbers((await call("log", { all: true, where: "cookie !jar" })).structuredContent.sessions)).toEqual([
    5, 1,
  ]);
});

async function runOnTerminal(home, line, options = {}) {
  const pty = openPty(home, [...line.split(" "), "--no-pager"], { cwd: home.shop, ...options });
  await pty.exited;
  return pty.lines().filter((shown) => shown.startsWith("Left out"));
}

test.each([
  ["log", "2 sessions elsewhere in this repository. Add --here to include them."],
  ["log --where cookie", "1 session elsewhere in this repository. Add --here to include it."],
  ["search cookie", "1 session"],
  ["stats", "2 sessions"],
  ["show -q tax", "1 session"],
  ["log -q tax", "1 session"],
])("on a terminal, %s counts the repository's other sessions", async (line, note) => {
  expect(await runOnTerminal(makeShop(), line)).toEqual([expect.stringContaining(`Left out: ${note}`)]);
});

test("there is no note for a chosen scope, a wide command, a named session, a pipe or a folder outside git", async () => {
  const home = makeShop();
  for (const line of [
    "log -d .",
    "log --here",
    "log -q login",
    "find cookie",
    "context",
    "digest --since 2026-03-01",
    "show 00000001",
  ])
    expect(await runOnTerminal(home, line), line).toEqual([]);
  expect(await runOnTerminal(home, "log", { shell: '"$@" | /bin/cat' })).toEqual([]);
  expect(await runOnTerminal(home, "log", { cwd: home.path })).toEqual([]);
});
