import { describe, expect, test } from "vitest";
import { bash, prompt, reply, sessionId, writeSession } from "../support/claude-rows.ts";
import { writeSessions } from "../support/history.ts";
import { makeHome } from "../support/home.ts";
import { openPty } from "../support/pty.ts";

test("a command given stray words fails, and says how to search for them", async () => {
  const { exitCode, stderr } = await makeHome().run(["log", "rotation"]);
  expect(exitCode).toBe(2);
  expect(stderr).toContain("ah -- log rotation");
});

test("without a terminal, ah lists or finds in plain text", async () => {
  const home = makeHome();
  writeSessions(home, [[prompt("log rotation")], [prompt("use --no-verify")]]);
  expect((await home.run([])).stdout.split("\n").map((line) => line.split("\t")[3])).toEqual([
    "log rotation",
    "use --no-verify",
  ]);
  expect((await home.run(["--", "log", "rotation"])).stdout).toMatch(
    /^claude\t.*log rotation\tuser\t.*00000001-[\d-]+$/,
  );
  expect((await home.run(["--", "--no-verify"])).stdout).toContain(sessionId(2));
  const dumb = openPty(home, [], { env: { TERM: "dumb" } });
  await dumb.exited;
  expect(dumb.output()).toContain("log rotation");
  expect(dumb.output()).not.toContain("\x1b");
});

test("the command line lists automated sessions, and finds a word that is only in one result", async () => {
  const home = makeHome();
  writeSessions(home, [{ rows: [prompt("batch"), bash("ls", "x"), bash("cat", "walrus")], entrypoint: "sdk-py" }]);
  for (const args of [
    ["log", "-a"],
    ["search", "-a", "walrus"],
    ["find", "walrus"],
  ])
    expect(await home.json(args)).toHaveLength(1);
});

test("a closed pipe ends it quietly", async () => {
  const home = makeHome();
  writeSession(home, [prompt("a ".repeat(50_000))]);
  const pty = openPty(home, ["search", "-a", "a", "--max-matches", "0"], {
    shell: '{ "$@"; echo "status $?" >&2; } | { read line; echo got one; }',
  });
  await pty.exited;
  expect(pty.screen().trim().split("\n").sort()).toEqual(["got one", "status 0"]);
});

describe("control codes in a transcript", () => {
  const nasty = "wal\x1b[2Jrus \x1b]0;title\x07 \rover \u202ebidi \x9b1m";
  const ACTIVE = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]/;
  const setUp = () => {
    const home = makeHome();
    writeSession(home, [prompt(nasty), bash(nasty, nasty), reply(nasty)], { cwd: `/work/${nasty}`, gitBranch: nasty });
    return home;
  };

  test.each([
    "log -a -q bidi -O branch,cwd,prompts,resume_cmd",
    "log -a --table -O branch,first_prompt",
    "log -a --ltsv",
    "log -a --json -O messages",
    "search -a bidi -v",
    "find bidi",
    "show 0000 --with tools",
    "show 0000 --with tools --md",
    "resume 0000 --print",
    "resume 0000",
  ])("never leave ah %s", async (line) => {
    const home = setUp();
    home.program("claude", "");
    const { stdout, stderr } = await home.run(line.split(" "));
    expect(stdout + stderr).toContain("rus ");
    expect(stdout + stderr).not.toMatch(ACTIVE);
    const pty = openPty(home, [...line.split(" "), "--no-color", "--no-pager"]);
    await pty.exited;
    expect(pty.output()).toContain("rus ");
    expect(pty.output().replaceAll("\r\n", "\n")).not.toMatch(ACTIVE);
  });

  test("are exact in JSON", async () => {
    expect(await setUp().json(["show", "0000"])).toEqual([
      { role: "user", text: nasty },
      { role: "assistant", text: nasty },
    ]);
  });
});

test("sessions of two profiles with one id are both listed, and each resumes in its own", async () => {
  const home = makeHome();
  home.write(".ahrc", '\ufeff[agents.claude]\r\nhomes = ["~/work"]\r\nargs = ["--model", "opus"]\r\n');
  writeSession(home, [prompt("usual")], { at: "2026-03-02T00:00:00Z" });
  writeSession(home, [prompt("work")], { root: "work" });
  const tail = `'claude' '--resume' '${sessionId(1)}' '--model' 'opus'`;
  expect(await home.json(["log", "-a", "-o", "title,resume_cmd"])).toEqual([
    { title: "usual", resume_cmd: `cd '/work/app' && ${tail}` },
    { title: "work", resume_cmd: `cd '/work/app' && CLAUDE_CONFIG_DIR='${home.path}/work' ${tail}` },
  ]);
});

test("a session is dated by its last message, whatever was appended later or cannot be read as a time", async () => {
  const home = makeHome();
  writeSession(home, [
    prompt("a"),
    reply("b"),
    reply("c", { timestamp: "soon" }),
    { type: "last-prompt", lastPrompt: "a" },
  ]);
  expect(await home.json(["log", "-a", "-o", "modified_at"])).toEqual([{ modified_at: "2026-03-01T10:00:01.000Z" }]);
});
