import { execa } from "execa";
import { expect, test } from "vitest";
import { findCallingSession } from "../../../src/history/current.ts";
import { prompt, reply, sessionId, writeSession } from "../../support/claude-rows.ts";
import { CODEX_ID, turn, writeCodex } from "../../support/codex-rows.ts";
import { openTestHistory } from "../../support/history.ts";
import { AH, makeHome } from "../../support/home.ts";

function setUp(env = {}, geminis = ["aaaa0001"]) {
  const home = makeHome({ env });
  for (const n of [1, 2]) writeSession(home, [prompt("Go"), reply("Done.")], { id: sessionId(n) });
  writeCodex(home, turn("Go", "Done."));
  home.write(".gemini/tmp/app/.project_root", home.path);
  const timestamp = new Date().toISOString();
  for (const id of geminis) {
    home.write(`.gemini/tmp/app/chats/session-2026-03-01T10-00-${id}.jsonl`, [
      { sessionId: id, projectHash: "0", startTime: timestamp },
      { id: "u", timestamp, type: "user", content: `Where am I, ${id}` },
    ]);
  }
  return home;
}

const currentIn = async (home, ...programs) => {
  const above = programs.map((program, i) => ({ pid: i === 0 ? process.pid : 1_000_000 + i, program }));
  return findCallingSession(await openTestHistory(home), Date.now(), above);
};
const BOTH = { CLAUDE_CODE_SESSION_ID: sessionId(1), CODEX_THREAD_ID: CODEX_ID };

test.each([
  [{ CLAUDE_CODE_SESSION_ID: sessionId(2) }, [], { agent: "claude", session: { id: sessionId(2) }, by: "variable" }],
  [{ CODEX_THREAD_ID: "unwritten" }, [], { agent: "codex", id: "unwritten", session: null }],
  [BOTH, ["sh", "codex", "sh", "claude"], { agent: "codex", id: CODEX_ID }],
  [BOTH, ["sh", "claude", "sh", "codex"], { agent: "claude", id: sessionId(1) }],
  [{ GEMINI_CLI: "1" }, [], { agent: "gemini", id: "aaaa0001", by: "activity" }],
  [{ OPENCODE: "1" }, [], { agent: "opencode", id: null }],
  [{}, ["sh", "crush"], { agent: "crush", id: null, by: "process" }],
])("with %j under %j", async (env, programs, expected) => {
  expect(await currentIn(setUp(env), ...programs)).toMatchObject(expected);
});

test("a terminal, even an editor's, is no agent", async () => {
  expect(await currentIn(setUp({ CLAUDECODE: "" }), "bash", "code")).toBeNull();
});

test("between two sessions that fit, none is chosen", async () => {
  const home = setUp({ GEMINI_CLI: "1" }, ["aaaa0001", "bbbb0002"]);
  expect(await currentIn(home)).toMatchObject({ agent: "gemini", id: null, session: null });
});

test("the record of an open session wins over a variable from before /clear", async () => {
  const home = setUp({ CLAUDE_CODE_SESSION_ID: sessionId(1) });
  home.write(".claude/sessions/1.json", JSON.stringify({ pid: process.pid, sessionId: sessionId(2) }));
  expect(await currentIn(home, "claude")).toMatchObject({ id: sessionId(2), by: "process" });
});

test.skipIf(process.platform === "win32")(
  "the nearer of two real processes is named, with input left open",
  async () => {
    const home = setUp({ CLAUDE_CODE_SESSION_ID: sessionId(1), GEMINI_CLI: "1" });
    const starts = (args) =>
      `require("child_process").spawnSync(process.execPath, ${JSON.stringify(args)}, { stdio: "inherit" });`;
    const inner = home.program("gemini", starts([AH, "status", "--current", "--json"]));
    const outer = home.program("claude", starts([inner]));
    const { stdout } = await execa(outer, { cwd: home.path, env: home.env, extendEnv: false, stdin: "pipe" });
    expect(JSON.parse(stdout)).toMatchObject({
      agent: "gemini",
      id: "aaaa0001",
      state: "working",
      found_by: "activity",
    });
  },
);
