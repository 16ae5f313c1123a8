import { describe, expect, test } from "vitest";
import { getVaultFolder } from "../../../src/config/context.ts";
import { NO_SETTINGS } from "../../../src/config/settings.ts";
import { readCallAttempts } from "../../../src/features/review/attempts.ts";
import { findWaste } from "../../../src/features/review/waste.ts";
import { isOwnTool, measureImpact } from "../../../src/insights/impact.ts";
import { changeLessons } from "../../../src/vault/lessons.ts";
import {
  bash,
  call,
  edit,
  prompt,
  reply,
  result,
  sessionId,
  system,
  tool,
  writeSession,
} from "../../support/claude-rows.ts";
import * as codex from "../../support/codex-rows.ts";
import { openTestHistory } from "../../support/history.ts";
import { makeHome } from "../../support/home.ts";

const FILE = "/work/app/a.ts";
const times = (count, rows) => Array.from({ length: count }, (_, i) => rows(i)).flat();
const fail = (command, output = "1 failed") => bash(command, output, { exitCode: 1 });
const read = (text = "one", more = {}) => tool("Read", { file_path: FILE, ...more }, text);
const change = (i) => edit(FILE, `v${i}`, `v${i + 1}`);
const missed = (i) =>
  tool("Edit", { file_path: FILE, old_string: `x${i}`, new_string: "y" }, `Not found.\nString: x${i}`, {
    failed: true,
  });

async function foundIn(home) {
  const history = await openTestHistory(home);
  return history.catalog.sessions
    .flatMap((session) => findWaste(readCallAttempts(history, session)))
    .map(({ kind, attempts }) => `${kind} ${attempts.length}`)
    .join();
}

describe("what is waste", () => {
  test.each([
    ["a command tried again and again", times(4, () => fail("make")), "retry_loop 4"],
    ["looking round between tries", times(3, () => [...fail("make"), ...bash("ls")]), "retry_loop 3"],
    ["failures that differ in their timing", times(3, (i) => fail("make", `1 failed in 0.${i}s`)), "retry_loop 3"],
    ...["Process Group PGID: #", "FAILED in #m #s", "seed #", "/tmp/pytest-#/a", "thread 'a' (#) panicked"].map(
      (text) => [
        `failures that differ as in ${text}`,
        times(3, (i) => fail("make", text.replaceAll("#", i))),
        "retry_loop 3",
      ],
    ),
    ["a check that fails behind a pipe", times(3, () => bash("npm test | tail", "1 failed")), "retry_loop 3"],
    ["a silent failure tried again", times(3, () => fail("make", "")), "retry_loop 3"],
    ["edits that do not move the error", times(3, (i) => [...fail("make"), ...change(i)]), "repeated_failure 3"],
    ["shell edits likewise", times(3, () => [...fail("make"), ...bash("sed -i s/a/b/ a.ts")]), "repeated_failure 3"],
    ["variants with one error", times(3, (i) => fail(`python ${i}.py`, "python: not found")), "repeated_failure 3"],
    ["edits that keep missing", times(3, missed), "repeated_failure 3"],
    ["a file read again and again", times(3, () => read()), "reread 3"],
    ["the same while another changes", times(3, () => [...read(), ...edit("/work/app/b.ts", "a", "b")]), "reread 3"],
    [
      "reads that the agent cut short",
      [...read(), ...times(2, () => read("File unchanged since last read."))],
      "reread 3",
    ],
    [
      "misses with a rewrite between",
      [...times(2, missed), ...tool("Write", { file_path: FILE, content: "y" }), ...missed(2)],
      "",
    ],
    [
      "edits that one response sent together",
      times(3, (i) => [
        call(`e${i}`, "Edit", { file_path: FILE, old_string: `x${i}`, new_string: "y" }, { id: "batch" }),
        result(`e${i}`, "File has not been read yet.", { failed: true }),
      ]),
      "",
    ],
    [
      "calls cancelled with their batch",
      times(3, () => tool("Bash", { command: "make" }, "Sibling tool call errored", { failed: true })),
      "",
    ],
    [
      "the same where no tokens are recorded",
      times(3, missed).map((row) => ({ ...row, message: { ...row.message, usage: undefined } })),
      "",
    ],
    ["one retry", times(2, () => fail("make")), ""],
    ["a cycle that makes progress", times(4, (i) => [...fail("make", `${4 - i} failed`), ...change(i)]), ""],
    ["a cycle with a silent test", times(4, (i) => [...fail("make", ""), ...change(i)]), ""],
    ["failures with successes between", times(3, () => [...fail("make"), ...bash("make")]), ""],
    ["searches that find nothing", times(3, (i) => fail(`grep word${i} a.ts`, "")), ""],
    ["refusals", times(3, () => tool("Bash", { command: "make" }, "The user rejected it", { failed: true })), ""],
    ["a read after each edit", times(4, (i) => [...read(), ...change(i)]), ""],
    ["a read after each shell edit", times(4, () => [...read(), ...bash("echo x >> a.ts")]), ""],
    ["a file that something else changes", times(4, (i) => read(`text ${i}`)), ""],
    ["a file read in parts", times(4, (i) => read("same", { offset: 100 * i })), ""],
    ["a read after each prompt", times(4, () => [prompt("Look again"), ...read()]), ""],
    ["a read after each compaction", times(4, () => [...read(), system("compact_boundary")]), ""],
  ])("Claude Code: %s", async (_name, rows, expected) => {
    const home = makeHome();
    writeSession(home, [prompt("Fix it"), ...rows]);
    expect(await foundIn(home)).toBe(expected);
  });

  const patch = (i) => codex.edit(`e${i}`, "a.ts", "a", "b");
  const show = (i) => codex.command(`c${i}`, "sed -n '1,80p' a.ts", "one");
  test.each([
    ["a retry loop", (i) => codex.command(`c${i}`, "cargo test", "1 failed", 101), "retry_loop 3"],
    ["progress", (i) => [codex.command(`c${i}`, "cargo test", `${3 - i} failed`, 101), patch(i)], ""],
    ["rereading through the shell", show, "reread 3"],
    ["a read after each patch", (i) => [show(i), patch(i)], ""],
  ])("Codex: %s", async (_name, rows, expected) => {
    const home = makeHome();
    codex.writeCodex(home, codex.turn("Fix it", "Done", times(3, rows)));
    expect(await foundIn(home)).toBe(expected);
  });

  test("Gemini CLI: a retry loop and a reread", async () => {
    const home = makeHome();
    const timestamp = "2026-03-02T09:00:00Z";
    const call = (id, name, args, status, response) => ({
      ...{ id, name, args, status, timestamp },
      result: [{ functionResponse: { id, name, response } }],
    });
    const toolCalls = times(3, (i) => [
      call(`r${i}`, "read_file", { file_path: FILE }, "success", { output: "one" }),
      call(`s${i}`, "run_shell_command", { command: "make" }, "error", { error: "no rule" }),
    ]);
    const messages = [
      { id: "1", timestamp, type: "user", content: "Fix it" },
      { id: "2", timestamp, type: "gemini", content: "", toolCalls },
    ];
    home.write(".gemini/tmp/app/chats/session-1.json", JSON.stringify({ sessionId: "g1", messages }));
    expect(await foundIn(home)).toBe("retry_loop 3,reread 3");
  });
});

test("review ranks sessions, counts subagents, masks secrets and gives positions that open", async () => {
  const home = makeHome();
  const secret = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;
  writeSession(home, [prompt("Clean"), bash("make")], { id: sessionId(1) });
  writeSession(home, [prompt("Mild"), ...times(3, () => read())], { id: sessionId(2), at: "2026-03-05T10:00:00Z" });
  writeSession(home, [prompt("Bad"), reply("Delegating")], { id: sessionId(3) });
  writeSession(home, [prompt("Deploy"), ...times(5, () => fail(`deploy ${secret}`, `bad ${secret}\x1b[2J`))], {
    id: sessionId(3),
    agentId: "a1",
  });
  const [all] = await home.json(["review", "-a"]);
  expect(all).toMatchObject({ reviewed_sessions: 3, wasteful_sessions: 2, wasted_calls: 6 });
  expect(all.sessions).toMatchObject([
    { title: "Bad", wasted_calls: 4, tool_calls: 5, findings: [{ kind: "retry_loop", count: 5 }] },
    { title: "Mild", wasted_calls: 2, findings: [{ kind: "reread", subject: "a.ts" }] },
  ]);
  expect(JSON.stringify(all)).not.toContain(secret);
  const { stdout } = await home.run(["review", "-a", "--max-results", "1"]);
  expect(stdout).toContain("6 wasted calls in 2 of 3 sessions. Showing the worst 1");
  expect(stdout).not.toContain("\x1b");
  expect((await home.run(/ah (show .*)/.exec(stdout)?.[1]?.split(" ") ?? [])).stdout).toContain("deploy");
  expect((await home.run(["review", sessionId(1)])).stdout).toContain("None of 1 call wasted");
});

describe("impact", () => {
  /** Five sessions of 20 calls with 4 failures from 1 March, and five of 10 with 1 from 11 March. */
  function makeHistory() {
    const home = makeHome();
    for (const day of [1, 2, 3, 4, 5, 11, 12, 13, 14, 15]) {
      const [calls, failures] = day < 10 ? [20, 4] : [10, 1];
      const rows = times(calls, (i) => (i < failures ? fail(`job ${i}`) : bash(`job ${i}`)));
      writeSession(home, [prompt("Work"), ...rows], {
        id: sessionId(day),
        at: `2026-03-${`0${day}`.slice(-2)}T10:00Z`,
      });
    }
    return home;
  }

  test("compares the sides of a date, and gives no change from too little", async () => {
    const home = makeHistory();
    expect((await home.json(["impact", "-a", "--cutover", "2026-03-10"]))[0]).toMatchObject({
      cutover_source: "given",
      before: { sessions: 5, calls_per_session: 20, tokens_per_session: 2700, error_rate: 0.2 },
      after: { sessions: 5, calls_per_session: 10, tokens_per_session: 1350, error_rate: 0.1 },
      change: { calls_per_session: -0.5, tokens_per_session: -0.5, errors_per_session: -0.75, error_rate: -0.5 },
    });
    const { stdout } = await home.run(["impact", "-a", "--cutover", "2026-03-12"]);
    expect(stdout).toMatch(/Error rate +19\.1% +10\.0% +-\n.*Too little data.*correlation/s);
  });

  test("finds the cutover in the first use of a tool, or an earlier lesson", async () => {
    const home = makeHistory();
    const impact = async () => (await home.json(["impact", "-a"]))[0];
    expect(await impact()).toMatchObject({ cutover_at: null, enough_data: false });
    writeSession(home, [prompt("Recall"), tool("mcp__ah__find", { query: "x" })], {
      id: sessionId(9),
      at: "2026-03-09",
    });
    expect(await impact()).toMatchObject({ cutover_source: "mcp", spanning_sessions: 1, change: { error_rate: -0.5 } });
    const lesson = (id, state, scope, day) => {
      const at = Date.parse(day);
      return { id, rule: `Rule ${id}`, state, scope, origin: "person", evidence: [], createdAt: at, approvedAt: at };
    };
    await changeLessons(getVaultFolder({ host: home.host, settings: NO_SETTINGS }), () => [
      lesson("00000001", "rejected", { kind: "everywhere" }, "2026-01-01"),
      lesson("00000002", "approved", { kind: "repository", path: "/work/other" }, "2026-02-01"),
      lesson("00000003", "approved", { kind: "repository", path: "/work/app" }, "2026-03-07"),
    ]);
    expect(await impact()).toMatchObject({
      cutover_source: "lesson",
      cutover_at: expect.stringContaining("2026-03-07"),
    });
  });

  test("a huge session moves the mean only, and unrecorded tokens are not zero", () => {
    const effort = (start, calls, tokens) => ({ agent: "pi", start, end: start, prompts: 1, calls, errors: 0, tokens });
    const before = [10, 10, 20, 40, 40, 600].map((calls) => effort(0, calls, calls < 20 ? 100 : null));
    expect(measureImpact([...before, ...times(5, () => effort(2, 30, 50))], 1)).toMatchObject({
      before: { calls_per_session: 120, median_calls_per_session: 30, tokens_per_session: 100 },
      change: { calls_per_session: -0.75, median_calls_per_session: 0, tokens_per_session: null, error_rate: 0 },
    });
  });

  test("knows its tools under each agent's spelling", () => {
    const own = ["mcp__ah__find", "mcp_ah_find", "ah_find", "ah-find", "ah__find", "@ah/find"];
    expect([...own, "mcp__blah__find", "mcp__ahrefs__find", "ahead", "Bash"].filter(isOwnTool)).toEqual(own);
  });
});
