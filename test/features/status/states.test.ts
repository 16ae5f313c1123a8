import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import { buildStatusReport } from "../../../src/features/status/report.ts";
import { openDatabase } from "../../../src/runtime/sqlite.ts";
import * as cl from "../../support/claude-rows.ts";
import * as cx from "../../support/codex-rows.ts";
import { openTestHistory, runTestQuery, writeSessions } from "../../support/history.ts";
import { makeHome, toJsonLines } from "../../support/home.ts";

const AT = "2026-03-01T10:00:00Z";
const after = (minutes) => Date.parse(AT) + minutes * 60_000;

async function statusIn(home, now = after(1), which = (session) => !session.subagent) {
  const history = await openTestHistory(home);
  const session = history.catalog.sessions.find(which);
  const { data } = buildStatusReport(history, session, now);
  expect(data.open_steps).toHaveLength(session.stepsLeft);
  return data;
}

const open = (home, status, n = 1) =>
  home.write(`.claude/sessions/${n}.json`, JSON.stringify({ pid: process.pid, sessionId: cl.sessionId(n), ...status }));
const todo = (status, extra = {}) => cl.tool("TodoWrite", { todos: [{ content: "Ship", status }] }, "ok", extra);

describe("Claude Code", () => {
  const go = cl.prompt("Go");
  const done = cl.reply("Done.");
  const running = cl.call("c1", "Bash", { command: "npm test" });
  const question = cl.call("c2", "AskUserQuestion", { questions: [{ question: "Which port?" }] });
  const permission = { status: "waiting", waitingFor: "permission prompt" };
  const remark = cl.reply("Let me look.");
  remark.message.stop_reason = "tool_use";

  test.each([
    ["a finished turn", [go, done], null, { state: "done", last_prompt: "Go", last_reply: "Done.", pid: null }],
    ...[
      ["pending", "approval"],
      ["in_progress", "stopped"],
    ].map(([status, state]) => [
      `a question after a checklist that is ${status}`,
      [go, cl.tool("TodoWrite", { todos: [{ content: "Ship", status }] }), cl.reply("Shall I?")],
      null,
      { state },
    ]),
    ["a closing question", [go, cl.reply("Shall I?")], null, { state: "done" }],
    ["an interruption", [go, cl.prompt("[Request interrupted by user]")], null, { state: "stopped" }],
    ["an API error", [go, cl.reply("529", { isApiErrorMessage: true })], null, { state: "stopped", error: "529" }],
    ["an error got over", [go, cl.reply("529", { isApiErrorMessage: true }), go, done], null, { state: "done" }],
    ["a call cut off", [go, running], null, { state: "stopped", pending_calls: ["Bash: npm test"] }],
    ["a remark on the way", [go, remark], null, { state: "stopped" }],
    ["an open checklist", [go, todo("pending"), done], null, { state: "stopped", open_steps: ["Ship"] }],
    ["a turn cut off after its last tick", [go, todo("completed")], null, { state: "done" }],
    ["a prompt after the last tick", [go, todo("completed"), done, go], null, { state: "stopped" }],
    ["a step begun and left", [go, todo("in_progress"), done], null, { state: "stopped" }],
    [
      "a last step worked on and not ticked",
      [go, todo("in_progress"), ...Array.from({ length: 10 }, () => cl.bash("make")), done],
      null,
      { state: "done" },
    ],
    [
      "a plan left without an answer",
      [go, cl.call("c3", "ExitPlanMode", { plan: "Do it" })],
      null,
      { state: "approval" },
    ],
    ["a checklist ticked off", [go, todo("pending"), todo("completed"), done], null, { state: "done" }],
    [
      "a tick that failed",
      [go, todo("pending"), todo("completed", { failed: true }), done],
      null,
      { state: "stopped" },
    ],
    ["a busy agent", [go, running], { status: "busy" }, { state: "working", pid: process.pid }],
    ["a permission prompt", [go, running], permission, { state: "approval", pending_calls: ["Bash: npm test"] }],
    ["a question beside another call", [go, question, cl.bash("ls")], permission, { state: "input" }],
    ["a resting agent", [go, done], { status: "idle" }, { state: "idle" }],
    ["a resting agent that asked", [go, cl.reply("**Shall I?**\n")], { status: "idle" }, { state: "input" }],
    ["a plan on offer", [go, cl.call("c3", "ExitPlanMode", { plan: "Do it" })], {}, { state: "approval" }],
  ])("%s", async (_, rows, live, expected) => {
    const home = makeHome();
    cl.writeSession(home, rows);
    if (live) open(home, live);
    expect(await statusIn(home)).toMatchObject(expected);
  });

  test("a closed session whose plan awaits approval is not listed as live", async () => {
    const home = makeHome();
    cl.writeSession(home, [go, cl.call("c3", "ExitPlanMode", { plan: "Do it" })]);
    const history = await openTestHistory(home);
    expect(history.isActive(history.catalog.sessions[0], after(60))).toBe(false);
  });

  test("a checklist and a pending call are carried over appends", async () => {
    const home = makeHome();
    const rows = cl.linkRows([go, todo("pending"), done, go, todo("completed"), done]);
    home.write(cl.getSessionFile(), "");
    const seen = [];
    for (const row of rows) {
      home.append(cl.getSessionFile(), [row]);
      const [{ stepsLeft, awaits }] = (await openTestHistory(home)).catalog.sessions;
      seen.push(`${stepsLeft}${awaits ? "+" : ""}`);
    }
    expect(seen).toEqual(["0", "1+", "1", "1", "1", "0+", "0+", "0"]);
  });

  test.each([
    [{ status: "busy" }, 30, "working"],
    [{ status: "idle" }, 1, "working"],
    [{ status: "idle" }, 30, "stopped"],
    [null, 1, "stopped"],
  ])("under a parent that is %j, a subagent silent for %i minutes is %s", async (live, minutes, state) => {
    const home = makeHome();
    cl.writeSession(home, [go, done]);
    cl.writeSession(home, [cl.prompt("Audit"), running], { agentId: "a1" });
    if (live) open(home, live);
    expect(await statusIn(home, after(minutes), ({ subagent }) => subagent)).toMatchObject({ state });
  });
});

describe("Codex", () => {
  const begun = [cx.started(), cx.prompt("Go")];
  const plan = [cx.call("p", "update_plan", { plan: [{ step: "Ship", status: "pending" }] }), cx.output("p", "ok")];

  test.each([
    ["a finished turn", cx.turn("Go", "Done."), "done"],
    ["an aborted turn", [begun, cx.aborted()], "stopped"],
    ["a turn cut off after a remark", [begun, cx.reply("Looking")], "stopped"],
    ["an open plan", cx.turn("Go", "Done.", plan), "stopped"],
  ])("%s", async (_, rows, state) => {
    const home = makeHome();
    cx.writeCodex(home, rows, { at: AT });
    expect(await statusIn(home)).toMatchObject({ state });
  });

  test.runIf(existsSync("/proc/locks")).each([
    ["a finished turn", cx.turn("Go", "Done."), 1, "idle"],
    [
      "a proposed plan",
      [begun, cx.completed("Plan", { text: "# Plan" }), cx.reply("Here."), cx.finished()],
      1,
      "approval",
    ],
    ["a turn under way", [begun, cx.reply("Is it this?")], 30, "working"],
    ["a turn silent for hours", [begun, cx.reply("Looking")], 120, "stopped"],
    ["a long command", [begun, cx.call("c", "exec_command", { cmd: "make" })], 120, "working"],
    ["a question", [begun, cx.call("c", "request_user_input", { questions: [] })], 120, "input"],
  ])("%s, with the lock held", async (_, rows, minutes, state) => {
    const home = makeHome();
    cx.writeCodex(home, rows, { at: AT });
    const lock = home.write(`.codex/thread-writer-locks/${cx.CODEX_ID}.lock`, "");
    const holder = spawn("flock", [lock, "sh", "-c", "echo held; read line"]);
    onTestFinished(() => void holder.stdin.destroy());
    await once(holder.stdout, "data");
    expect(await statusIn(home, after(minutes))).toMatchObject({ state, pid: holder.pid });
  });
});

describe("Gemini CLI", () => {
  const user = (id) => ({ id, type: "user", content: "Go" });
  const said = (id) => ({ id, type: "gemini", content: "Done." });
  const called = (id, name, args) => ({
    ...{ id, type: "gemini", content: "" },
    toolCalls: [{ id, name, args, status: "success", result: [{ functionResponse: { response: { output: "ok" } } }] }],
  });
  const todos = (id, status) => called(id, "write_todos", { todos: [{ description: "Ship", status }] });
  const cancelled = { id: "i", type: "info", content: "Request cancelled." };
  const planned = [user("u"), todos("t", "pending"), said("g")];

  test.each([
    ["a finished turn", [user("u"), said("g")], 1, "done"],
    ["a fresh prompt", [user("u")], 4, "working"],
    ["a prompt long unanswered", [user("u")], 6, "stopped"],
    ["a cancelled request", [user("u"), cancelled], 1, "stopped"],
    ["a cancelled request, rewound", [user("u"), said("g"), user("u2"), cancelled, { $rewindTo: "u2" }], 1, "done"],
    ["an open checklist", planned, 1, "stopped"],
    ["a tick, rewound", [...planned, user("u2"), todos("t2", "completed"), { $rewindTo: "u2" }], 1, "stopped"],
    ["a result handed in", [user("u"), called("c", "complete_task", { result: "ok" })], 6, "done"],
  ])("%s", async (_, rows, minutes, state) => {
    const home = makeHome();
    const dated = rows.map((row) => ("id" in row ? { timestamp: AT, ...row } : row));
    const header = { sessionId: "aaaa0001", projectHash: "0", startTime: AT };
    home.write(".gemini/tmp/app/chats/session-2026-03-01T10-00-aaaa0001.jsonl", toJsonLines([header, ...dated]));
    expect(await statusIn(home, after(minutes))).toMatchObject({ state });
  });
});

describe("opencode", () => {
  const CREATED = 1772442000220;
  const inFlight = "UPDATE message SET data = json_remove(data, '$.time.completed') WHERE id = 'msg_15'";
  const failed = `UPDATE message SET data = json_set(data, '$.error', json('{"name":"APIError","data":{"message":"429"}}'))
    WHERE id = 'msg_15'`;

  test.each([
    [
      "an open checklist before an undone turn",
      "ses_main",
      "DELETE FROM session WHERE id = 'ses_fork'",
      1,
      { evidence: ["its checklist has 1 open step", "its last turn ended"] },
    ],
    ["a finished turn", "ses_fork", "", 1, { state: "done", last_reply: "Twelve melts the shelf." }],
    ["a message in flight", "ses_fork", inFlight, 1, { state: "working" }],
    ["a message never completed", "ses_fork", inFlight, 6, { state: "stopped" }],
    ["an API error", "ses_fork", failed, 1, { state: "stopped", error: "429" }],
  ])("%s", async (_, wanted, change, minutes, expected) => {
    const home = makeHome({ fixture: "opencode" });
    openDatabase(`${home.path}/.local/share/opencode/opencode.db`, {}).exec(change).close();
    expect(await statusIn(home, CREATED + minutes * 60_000, ({ id }) => id === wanted)).toMatchObject(expected);
  });
});

test("status, log, --state and is: agree", async () => {
  const home = makeHome();
  const key = `sk-ant-api03-${"aB3x".repeat(24)}`;
  const pending = [cl.prompt("Go"), cl.call("c", "Bash", { command: `deploy ${key}` })];
  writeSessions(home, [[cl.prompt("Go"), cl.reply("Done.")], pending, pending, pending]);
  open(home, { status: "busy" }, 2);
  open(home, { status: "waiting", waitingFor: "permission prompt" }, 3);
  const states = async (...args) => (await home.json(args)).map(({ state }) => state);

  expect(await states("log", "-a", "-o", "state")).toEqual(["done", "working", "approval", "stopped"]);
  expect(await states("log", "-a", "-o", "state", "--state", "stopped,done")).toEqual(["done", "stopped"]);
  expect(await states("status")).toEqual(["approval", "working"]);
  expect(await states("status", "-n", "1")).toEqual(["working"]);
  expect(await states("status", "--agent", "codex")).toEqual([]);
  const history = await openTestHistory(home);
  const found = ["done", "working", "waiting", "stopped"].map((state) => runTestQuery(history, `is:${state}`).numbers);
  expect(found).toEqual([[1], [2], [3], [4]]);

  const { stdout } = await home.run(["status", cl.sessionId(3)]);
  expect(stdout).toMatch(/waiting for approval\nWhy: +its agent says that it is waiting \(permission prompt\)/);
  expect(stdout).toContain("Bash: deploy");
  expect(stdout).not.toContain(key);
  const { stderr } = await home.run(["status", "--state", "busy"]);
  expect(stderr).toContain("one of working, input, approval, idle, done, stopped");
});
