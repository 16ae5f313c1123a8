import { execFileSync } from "node:child_process";
import { existsSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { findProgram } from "../../../src/system/find-program.ts";
import { browse, matchSelectedRow } from "../../support/browser.ts";
import { bash, edit, prompt, reply, sessionId, writeSession } from "../../support/claude-rows.ts";
import { makeHome } from "../../support/home.ts";
import { connectMcp } from "../../support/mcp.ts";
import { KEYS } from "../../support/pty.ts";

const GIT = findProgram("git", { env: process.env, home: "", cwd: "", platform: process.platform }) ?? "git";
const START = ["const realm = 'shop';", "const lifetime = 0;", "const retries = 0;", "const scope = null;"];
const WRITTEN = [
  START[0],
  "const lifetime = hoursToSeconds(12);",
  "const retries = countAllowedRetries();",
  "const scope = readScopeOf(user);",
];

/** A person wrote line 1. Session 1 wrote line 2 and session 2 committed it, 3 wrote line 3, and 4 the uncommitted line 4. */
function makeRepository() {
  const home = makeHome({ env: { GIT_CONFIG_NOSYSTEM: "1" } });
  symlinkSync(GIT, join(home.path, "bin/git"));
  const shop = home.folder("shop");
  const git = (args, at = "") => {
    const env = { ...home.env, GIT_AUTHOR_DATE: at, GIT_COMMITTER_DATE: at };
    const identity = ["-c", "user.name=Ada", "-c", "user.email=ada@example.com"];
    return execFileSync(GIT, [...identity, ...args], { cwd: shop, env, encoding: "utf8" });
  };
  const writeLines = (count) =>
    home.write("shop/src/auth.ts", `${[...WRITTEN.slice(0, count), ...START.slice(count)].join("\n")}\n`);
  const commit = (count, subject, at) => {
    writeLines(count);
    git(["add", "-A"]);
    return git(["commit", "-m", subject], at);
  };
  const file = join(shop, "src/auth.ts");
  const write = (n, at, rows) => writeSession(home, rows, { id: sessionId(n), cwd: shop, at });
  const change = (line) => edit(file, START[line - 1], WRITTEN[line - 1]);
  const chatter = Array.from({ length: 40 }, (_, i) => reply(`Remark ${i}`));
  git(["init", "-q", "-b", "main"]);
  commit(1, "Start", "2026-03-01T08:00:00Z");
  write(1, "2026-03-02T09:00:00Z", [prompt("Expire logins"), change(2), ...chatter]);
  const announced = commit(2, "Expire", "2026-03-02T10:00:02Z");
  write(2, "2026-03-02T10:00:00Z", [prompt("Commit that"), bash("git commit -m Expire", announced), reply("Done")]);
  write(3, "2026-03-03T09:00:00Z", [prompt("Allow retries"), change(3), reply("Done")]);
  commit(3, "Retry", "2026-03-03T10:00:00Z");
  write(4, "2026-03-04T09:00:00Z", [prompt("Read the scope"), change(4), reply("Done")]);
  writeLines(4);
  write(5, "2026-03-01T07:55:00Z", [prompt("Only chatting"), bash("ls"), reply("Done")]);
  const list = async (...args) => (await home.json(args, { cwd: shop })).map(({ id }) => Number.parseInt(id, 10));
  return { ...home, shop, file, list, git };
}

test.each([
  ["why:src/auth.ts:2", [1, 2]],
  ["why:src/auth.ts:3-99", [4, 3]],
  ["why:src/auth.ts:3-2", [3, 1, 2]],
  ["why:src/auth.ts", [4, 3, 1, 2]],
  ["why:src/auth.ts until:2026-03-03 !why:src/auth.ts:2", [3]],
  ["why:src/auth.ts retries", [3]],
])("find %s", async (query, wanted) => {
  expect(await makeRepository().list("find", ...query.split(" "))).toEqual(wanted);
});

test("a file's authors are found behind many later commits", async () => {
  const home = makeRepository();
  for (let day = 5; day <= 26; day++) {
    home.write("shop/src/auth.ts", [...WRITTEN, `// Checked on day ${day}`].join("\n"));
    home.git(["commit", "-am", "Check"], `2026-03-${String(day).padStart(2, "0")}T10:00:00Z`);
  }
  expect(await home.list("find", "why:src/auth.ts")).toEqual(expect.arrayContaining([1, 3, 4]));
});

test("--where and MCP take it, a hit is the edit, and a hidden session stays withheld", async () => {
  const home = makeRepository();
  expect(await home.list("log", "--where", "why:src/auth.ts:2")).toEqual([2, 1]);
  const [found] = await home.json(["find", `why:${home.file}:3`]);
  expect(found.snippet).toBe(WRITTEN[2]);
  await home.run(["mark", sessionId(1), "--hide"]);
  const { call } = await connectMcp(home, [], { cwd: home.shop });
  const { sessions } = (await call("log", { where: "why:src/auth.ts:2" })).structuredContent;
  expect(sessions.map(({ id }) => id)).toEqual([sessionId(2)]);
});

test("ah why traces each commit of a range", async () => {
  const { json, shop } = makeRepository();
  const [result] = await json(["why", "src/auth.ts:1-9"], { cwd: shop });
  expect(result).toMatchObject({ kind: "range", line: 1, last_line: 4 });
  expect(result.changes.map(({ commit, sessions }) => [commit?.subject, sessions[0].evidence])).toEqual([
    [undefined, "wrote"],
    ["Retry", "wrote"],
    ["Expire", "wrote"],
    ["Start", "time"],
  ]);
});

test.each([
  ["why:src/auth.ts:1", /No session is behind src\/auth.ts:1. Ada last changed it on 2026-03-01, in \w{7} \(Start\)/],
  ["why:src/auth.ts:9", /There is no line 9: src\/auth.ts has 4 lines/],
  ["why:auth.ts", /There is no file auth.ts here/],
  ["why:src/", /is not a file/],
])("%s explains why nothing is found", async (query, message) => {
  const { run, shop } = makeRepository();
  for (const args of [["find"], ["log", "--where"]])
    expect(await run([...args, query], { cwd: shop })).toMatchObject({
      exitCode: 1,
      stderr: expect.stringMatching(message),
    });
});

test("the browser lists the sessions behind a line, opens on the edit, and explains an empty list", async () => {
  const pty = await browse(makeRepository(), { ready: "Only chatting" });
  pty.type("why:sr");
  await pty.waitFor("Tab complete");
  pty.type(`${KEYS.tab}:2`);
  await pty.waitFor(`edit: ${WRITTEN[1]}`);
  await pty.waitFor((screen) => !screen.includes("Allow retries") && screen.includes("run: git commit -m Expire"));
  await pty.waitFor(matchSelectedRow("Expire logins"));
  await pty.waitFor(/│.*hoursToSeconds\(12\)/);
  expect(pty.screen()).not.toContain("Remark 39");
  pty.type(`${KEYS.backspace}1`);
  await pty.waitFor("No session is behind src/auth.ts:1");
  pty.type(`${KEYS.backspace}2 !edited:auth.ts`);
  await pty.waitFor(matchSelectedRow("Commit that"));
});

test("keys and other searches are answered while git has not", async () => {
  const home = makeRepository();
  rmSync(join(home.path, "bin/git"));
  home.program(
    "git",
    `require("fs").writeFileSync(${JSON.stringify(join(home.path, "asked"))}, ""); setTimeout(() => {}, 50_000);`,
  );
  const pty = await browse(home, { ready: "Only chatting" });
  pty.type("why:src/auth.ts:2");
  await pty.waitFor(() => existsSync(join(home.path, "asked")));
  pty.type(`${KEYS.ctrl("u")}chatting`);
  await pty.waitFor(matchSelectedRow("Only chatting"));
});
