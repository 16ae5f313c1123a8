import { statSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { prompt, sessionId, writeSession } from "../support/claude-rows.ts";
import { turn, writeCodex } from "../support/codex-rows.ts";
import { makeHome } from "../support/home.ts";
import { openPty } from "../support/pty.ts";
import { LEAK, makeWebapp, OAUTH, REDIS } from "../support/webapp.ts";

async function onTerminal(home, line, options = {}) {
  const pty = openPty(home, line.split(" "), { cwd: home.webapp, rows: 60, ...options });
  await pty.exited;
  return pty;
}

describe("formats", () => {
  test("a pipe gets TSV of this folder's sessions, newest first", async () => {
    expect(await makeWebapp().lines("log")).toEqual([
      `claude\tmy-webapp\t2026-03-23 14:00\timplement OAuth2 authentication flow, 認証 included\t${OAUTH}`,
      `claude\tmy-webapp\t2026-03-22 12:15\tfix memory leak\t${LEAK}`,
    ]);
  });

  test("a terminal gets the look of git log", async () => {
    const home = makeWebapp();
    expect((await onTerminal(home, "log -n 1")).screen().trim().split("\n")).toEqual([
      `session ${OAUTH}`,
      "Agent:    claude",
      "Project:  my-webapp",
      `Cwd:      ${home.webapp}`,
      "Date:     2026-03-23 14:00 - 2026-03-23 14:00",
      "",
      "    implement OAuth2 authentication flow, 認証 included",
    ]);
  });

  test("text has local times and JSON has ISO times", async () => {
    const [home, env] = [makeWebapp(), { TZ: "Asia/Tokyo" }];
    expect(await home.lines("log -n 1 --ltsv -o agent,created_at", { env })).toEqual([
      "agent:claude\tcreated_at:2026-03-23 23:00",
    ]);
    expect(await home.json("log -n 1 -o created_at", { env })).toEqual([{ created_at: "2026-03-23T14:00:00.000Z" }]);
  });

  test("a table lines up with CJK and emoji", async () => {
    const home = makeHome();
    for (const [n, title] of ["認証🚀", "abcdefg"].entries()) writeSession(home, [prompt(title)], { id: sessionId(n) });
    const { stdout } = await home.run(["log", "-a", "--table", "-o", "title,turns,agent"]);
    expect(stdout.split("\n")).toEqual(["TITLE    TURNS  AGENT", "認証🚀       1  claude", "abcdefg      1  claude"]);
  });

  test("every field has its value and its type", async () => {
    const home = makeWebapp();
    const names = (await home.json("log -L")).map(({ name }) => name);
    const [row] = await home.json(`log -q state|basic -o ${names} --title-limit 10 --transcript-limit 12`);
    const prompts = ["implement OAuth2 authentication flow, 認証 included", "thanks"];
    const responses = ["I will read the auth module.\n\tOAuth first, OAuth last.", "Done."];
    expect(row).toMatchObject({
      agent: "claude",
      project: "my-webapp",
      project_raw: home.webapp.replace(/[^a-z0-9]/gi, "-"),
      modified_at: "2026-03-23T14:00:08.000Z",
      title: "implement…",
      first_prompt: prompts[0],
      last_prompt: "thanks",
      prompts,
      responses,
      messages: [0, 1].flatMap((n) => [
        { role: "user", text: prompts[n] },
        { role: "assistant", text: responses[n] },
      ]),
      transcript: ">>> impleme…",
      matched: "basic",
      path: home.paths.oauth,
      cwd: home.webapp,
      id: OAUTH,
      resume_cmd: `cd '${home.webapp}' && 'claude' '--resume' '${OAUTH}'`,
      turns: 2,
      size: statSync(home.paths.oauth).size,
      running: false,
      pid: null,
      archived: false,
      parent_id: null,
      branch: "login",
      model: "claude-sonnet-4-5",
      tool_calls: 2,
      tool_errors: 1,
      files_edited: [`${home.webapp}/src/auth.ts`],
      input_tokens: 50,
      output_tokens: 25,
      cache_read_tokens: 500,
      cache_write_tokens: 100,
    });
  });

  test("-q adds the match before the id, -O adds at the end, and a long title can be had whole", async () => {
    const home = makeWebapp();
    expect(Object.keys((await home.json("log -q oauth -O turns"))[0]).join()).toBe(
      "agent,project,modified_at,title,matched,id,turns",
    );
    writeSession(home, [prompt("word ".repeat(100))], { cwd: home.webapp, at: "2026-04-01T00:00:00Z" });
    const lengths = ["", " --title-limit 0"].map(
      async (limit) => (await home.json(`log -n 1${limit}`))[0].title.length,
    );
    expect(await Promise.all(lengths)).toEqual([50, 499]);
  });
});

test.each([
  ["-a", [OAUTH, LEAK, REDIS]],
  ["-a -n 2", [OAUTH, LEAK]],
  ["-a --asc", [REDIS, LEAK, OAUTH]],
  ["-a -S title --asc", [REDIS, LEAK, OAUTH]],
  ["-a -S tool_calls", [OAUTH, LEAK, REDIS]],
  ["-d ../api-server/", [REDIS]],
  ["-d ~/src", []],
  ["-a --agent Codex", [REDIS]],
  ["-a --project api-server", [REDIS]],
  ["--project api-server", []],
  ["-a -q OAuth", [OAUTH, REDIS]],
  ["-a -q OAuth -p", [OAUTH]],
  ["-a -q OAuth -n 2", [OAUTH]],
  ["-a -q parentUuid", []],
  ["-a -q parentUuid --raw-search", [OAUTH, LEAK]],
  ["-a --since 2026-03-22", [OAUTH, LEAK]],
  ["-a --until 2026/3/22", [LEAK, REDIS]],
  ["-a --since 2026-03-22T12:16 --until today", [OAUTH]],
  ["-a --since 3d", []],
  ["--subagents", [OAUTH, "b7", LEAK]],
  ["-a --file auth.ts", [OAUTH]],
  ["-a --tool bash", [OAUTH]],
  ["-a --errored", [OAUTH]],
  ["-a --branch main", [LEAK, REDIS]],
  ["-a --model gpt", [REDIS]],
  ["-a --running", []],
])("log %s", async (flags, ids) => {
  const { stdout, exitCode } = await makeWebapp().run(`log ${flags} -o id`);
  expect([stdout.split("\n").filter(Boolean), exitCode]).toEqual([ids, ids.length > 0 ? 0 : 1]);
});

test("options may come before the command", async () => {
  expect(await makeWebapp().lines("--agent codex -a log -oid")).toEqual([REDIS]);
});

test("--here takes in subfolders and worktrees, and a link to a folder is that folder", async () => {
  const home = makeWebapp();
  home.write("src/my-webapp/.git/worktrees/w/commondir", "../..\n");
  home.write("trees/w/.git", `gitdir: ${home.webapp}/.git/worktrees/w\n`);
  for (const [n, folder] of ["trees/w", "src/my-webapp/lib"].entries())
    writeSession(home, [prompt("x")], { id: sessionId(n), cwd: home.folder(folder) });
  expect(await home.lines("log --here -o project")).toEqual(["my-webapp", "my-webapp", "lib", "w"]);
  symlinkSync(home.api, `${home.path}/link`);
  expect(await home.lines("log -d ~/link -o id")).toEqual([REDIS]);
});

test("archived and running sessions are marked, and can be filtered", async () => {
  const home = makeWebapp();
  writeCodex(home, turn("old", "ok"), { id: sessionId(9), cwd: home.webapp, archived: true });
  home.write(`.claude/sessions/${process.pid}.json`, JSON.stringify({ pid: process.pid, sessionId: LEAK }));
  expect(await home.lines("log -o archived")).toEqual(["false", "false", "true"]);
  expect(await home.lines("log -o archived --no-archived")).toEqual(["false", "false"]);
  expect(await home.json("log --running -o id,pid")).toEqual([{ id: LEAK, pid: process.pid }]);
});

test("with no result it says what a wider scope would give", async () => {
  const home = makeWebapp();
  expect(await home.run("log", { cwd: home.path })).toMatchObject({
    exitCode: 1,
    stdout: "",
    stderr: "No sessions found. 3 are in other folders: add -a.",
  });
  expect((await home.run("log -a -q callers")).stderr).toBe(
    "No sessions found. 1 is among subagents: add --subagents.",
  );
  expect((await home.run("log -a -q zebra")).stderr).toBe("No sessions found.");
});

describe("project, agent and list-agents", () => {
  test("project covers every folder", async () => {
    const home = makeWebapp();
    expect(await home.lines("projects --table")).toEqual([
      "PROJECT     SESSION_COUNT  LAST_MODIFIED_AT  AGENTS",
      "my-webapp               2  2026-03-23 14:00  claude",
      "api-server              1  2026-03-20 11:30  codex",
    ]);
    expect(await home.lines("project -a --asc -o project,agents")).toEqual(["api-server\tcodex", "my-webapp\tclaude"]);
    expect(await home.json("project -d . -o cwd,first_created_at,sessions")).toMatchObject([
      { cwd: home.webapp, first_created_at: "2026-03-22T12:15:00.000Z", sessions: [{ id: OAUTH }, { id: LEAK }] },
    ]);
  });

  test("agent counts sessions in scope", async () => {
    const home = makeWebapp();
    expect(await home.lines("agent -a")).toEqual(["claude\t2\t2026-03-23 14:00", "codex\t1\t2026-03-20 11:30"]);
    expect((await onTerminal(home, "agent --subagents")).screen().trim()).toBe(
      "AGENT   SESSIONS  LATEST\nclaude         3  2026-03-23 14:00",
    );
  });

  test("list-agents says what is supported and where it looks", async () => {
    const home = makeWebapp();
    const rows = await home.json("list-agents", { env: { CODEX_HOME: "/elsewhere" } });
    expect(rows.find(({ id }) => id === "codex")).toMatchObject({
      places: ["/elsewhere/sessions", "/elsewhere/archived_sessions"],
      supports: expect.arrayContaining(["resume", "running", "memory"]),
    });
  });
});

describe("pager and colour", () => {
  const pager = (home, name) =>
    home.program(name, `console.log("${name} got " + require("fs").readFileSync(0, "utf8").split("\\n")[1])`);

  test.each([
    [{}, "", "less got Agent"],
    [{ PAGER: "more" }, "", "more got Agent"],
    [{ PAGER: "more", AH_PAGER: "most" }, "", "most got Agent"],
    [{ PAGER: "more", AH_PAGER: "" }, "", "session a1b2"],
    [{}, " --no-pager", "session a1b2"],
  ])("with %j%s", async (env, flag, start) => {
    const home = makeWebapp();
    for (const name of ["less", "more", "most"]) pager(home, name);
    expect((await onTerminal(home, `log${flag}`, { env })).screen().slice(0, start.length)).toBe(start);
  });

  test.each([
    [{}, "show", false],
    [{}, "show --color", true],
    [{ AH_COLOR: "1" }, "show", true],
    [{ AH_COLOR: "1" }, "show --no-color", false],
    [{ NO_COLOR: "1" }, "show --color", false],
    [{}, "search oauth --color", false],
    [{}, "log --json --color", false],
  ])("with %j, ah %s in a pipe has colour: %s", async (env, line, coloured) => {
    expect((await makeWebapp().run(line, { env })).stdout.includes("\x1b[")).toBe(coloured);
  });
});
