import { readFileSync, rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { getSessionFile, linkRows, reply, sessionId } from "../support/claude-rows.ts";
import { turn, writeCodex } from "../support/codex-rows.ts";
import { openPty } from "../support/pty.ts";
import { LEAK, makeWebapp, OAUTH, REDIS } from "../support/webapp.ts";

describe("naming a session", () => {
  test.each([
    ["nothing", () => [], OAUTH],
    ["a query", () => ["-q", "listener"], LEAK],
    ["an id from another folder", () => [REDIS], REDIS],
    ["the start of an id", () => ["A1B2C"], OAUTH],
    ["agent:id", () => ["codex:019b"], REDIS],
    ["a path", (home) => [home.paths.leak], LEAK],
    ["a relative path", (home) => [home.paths.leak.replace(home.path, "../..")], LEAK],
    ["a subagent's id", () => ["b7"], "b7"],
  ])("by %s", async (_, args, id) => {
    const home = makeWebapp();
    expect(await home.lines(["show", ...args(home), "-o", "id"])).toEqual([id]);
  });

  test.each([
    "log -o path",
    "log -o id",
    "log",
    "log --ltsv",
    "log --json",
    "log -o id,title",
    "search listener",
    "find",
  ])("by the first line of ah %s", async (line) => {
    const home = makeWebapp();
    const { stdout } = await home.run(line.startsWith("log") ? `${line} --asc` : line.replace("find", "find listener"));
    expect(await home.lines("show -o id", { input: `\ufeff${stdout.replaceAll("\n", "\r\n")}` })).toEqual([LEAK]);
  });

  test("empty input means the newest, unless input was asked for", async () => {
    const home = makeWebapp();
    expect(await home.lines("show -o id", { input: "" })).toEqual([OAUTH]);
    expect(await home.lines("show - -o id", { input: LEAK })).toEqual([LEAK]);
    expect((await home.run("show -", { input: "" })).exitCode).toBe(1);
  });

  test("an ambiguous start lists the candidates", async () => {
    const { exitCode, stderr } = await makeWebapp().run("show a1b2");
    expect(exitCode).toBe(1);
    expect(stderr).toMatch(
      new RegExp(`ambiguous.*\n  claude:${OAUTH}  implement.*\n  claude:${LEAK}  fix memory leak$`),
    );
  });
});

describe("show", () => {
  test.each([
    ["cat a1b29", ">>> why does it grow\n\nA listener."],
    ["show a1b29 --pretty --head 1", ">>> why does it grow"],
    ["show a1b29 --md", "## User\n\nwhy does it grow\n\n## Assistant\n\nA listener."],
    ["show a1b29 --json", '{"role":"user","text":"why does it grow"}\n{"role":"assistant","text":"A listener."}'],
    ["show a1b29 --tsv", "fix memory leak"],
    ["show a1b29 -o agent,title", "claude\tfix memory leak"],
    ["show a1b29 --highlight LISTEN --color", "\x1b[1;36m>>> why does it grow\x1b[0m\n\nA \x1b[1;33mlisten\x1b[0mer."],
  ])("%s", async (line, text) => {
    expect((await makeWebapp().run(line)).stdout).toBe(text);
  });

  test("--with adds tools and thinking", async () => {
    const rows = await makeWebapp().json("show --with tools,thinking --head 5");
    expect(rows.slice(1)).toMatchObject([
      { role: "thinking", text: "OAuth needs a state parameter" },
      { role: "assistant" },
      { role: "tool-input", tool: "Bash", text: "grep -r OAuth src" },
      { role: "tool-output", failed: true },
    ]);
  });

  test("--raw is the file, byte for byte", async () => {
    const home = makeWebapp();
    const { stdout } = await home.run("show --raw", { stripFinalNewline: false });
    expect(stdout).toBe(readFileSync(home.paths.oauth, "utf8"));
  });

  test.each([[[]], [["--raw"]]])("--follow %j prints what is added, once", async (flags) => {
    const home = makeWebapp();
    const pty = openPty(home, ["show", LEAK, "-f", ...flags], { columns: 600 });
    await pty.waitFor("A listener.", 30_000);
    home.append(
      getSessionFile({ id: LEAK, cwd: home.webapp }),
      linkRows([{ ...reply("And a timer."), parentUuid: undefined }]),
    );
    await pty.waitFor("And a timer.", 30_000);
    expect(pty.screen().split("A listener.")).toHaveLength(2);
  });
});

describe("resume", () => {
  test.each([
    ["resume", ["--resume", OAUTH]],
    ["resume a1b29 -- --dry-run $HOME", ["--resume", LEAK, "--dry-run", "$HOME"]],
    ["resume -- --dry-run", ["--resume", OAUTH, "--dry-run"]],
    ["resume --fork --prompt=-go", ["--resume", OAUTH, "--fork-session", "--", "-go"]],
  ])("%s starts the agent in its folder and passes its status on", async (line, args) => {
    const home = makeWebapp();
    const { stdout, exitCode } = await home.run(line);
    expect([JSON.parse(stdout), exitCode]).toEqual([{ args, cwd: home.webapp }, 7]);
  });

  test("--print starts nothing", async () => {
    const home = makeWebapp();
    expect(await home.lines(`resume --print ${REDIS}`)).toEqual([`cd '${home.api}' && 'codex' 'resume' '${REDIS}'`]);
  });

  test("after a pipe the agent still gets the terminal", async () => {
    const home = makeWebapp();
    home.program(
      "claude",
      'console.log("terminal", process.stdin.isTTY); process.stdin.once("data", (keys) => { console.log("got " + keys); process.exit(0); });',
    );
    const pty = openPty(home, [], { cwd: home.webapp, shell: '"$@" log -q auth -o path | "$@" resume' });
    await pty.waitFor("terminal true", 30_000);
    pty.type("hello\r");
    await pty.waitFor("got hello");
  });

  test("a folder that is gone, or a missing agent, is refused with the way out", async () => {
    const home = makeWebapp();
    rmSync(home.api, { recursive: true });
    expect((await home.run(`resume ${REDIS}`)).stderr).toContain(
      `is gone. Name another, as in: ah resume ${REDIS} --cwd ${home.webapp}`,
    );
    expect(JSON.parse((await home.run(`resume ${REDIS} --cwd .`)).stdout).cwd).toBe(home.webapp);
    rmSync(`${home.path}/bin/claude`);
    expect((await home.run("resume")).stderr).toContain("claude was not found on PATH");
    expect((await home.run("resume b7")).stderr).toContain("subagent");
  });

  test("a running session is asked about on a terminal, and needs --force without one", async () => {
    const home = makeWebapp();
    home.write(`.claude/sessions/${process.pid}.json`, JSON.stringify({ pid: process.pid, sessionId: OAUTH }));
    expect(await home.run("resume")).toMatchObject({
      exitCode: 1,
      stdout: "",
      stderr: expect.stringContaining("--fork"),
    });
    expect((await home.run("resume --force")).exitCode).toBe(7);
    const pty = openPty(home, ["resume"], { cwd: home.webapp });
    await pty.waitFor("f: fork it", 30_000);
    pty.type("f\r");
    expect((await pty.exited).exitCode).toBe(7);
    expect(pty.screen()).toContain("--fork-session");
  });

  test("an archived session is taken out of the archive first", async () => {
    const home = makeWebapp();
    writeCodex(home, turn("old", "ok"), { id: sessionId(9), cwd: home.api, archived: true });
    home.program("codex", 'require("fs").appendFileSync(process.env.HOME + "/calls", process.argv[2] + " ")');
    expect((await home.run(`resume ${sessionId(9)}`)).exitCode).toBe(0);
    expect(readFileSync(`${home.path}/calls`, "utf8")).toBe("unarchive resume ");
  });
});
