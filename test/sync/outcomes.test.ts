import { expect, test } from "vitest";
import { getOutcome } from "../../src/model/event.ts";
import { Transcript } from "../../src/search/transcript.ts";
import * as cl from "../support/claude-rows.ts";
import * as cx from "../support/codex-rows.ts";
import { openTestHistory } from "../support/history.ts";
import { makeHome } from "../support/home.ts";

async function readCalls(home) {
  const history = await openTestHistory(home);
  const [session] = history.catalog.sessions;
  const calls = [...Transcript.get(history, session).streamSteps()].filter(({ type }) => type === "call");
  const outcomes = calls.map(({ command, name, result }) => `${command ?? name}: ${getOutcome(result)}`);
  expect([session.toolCalls, session.toolErrors]).toEqual([
    calls.length,
    outcomes.filter((line) => line.endsWith("failed")).length,
  ]);
  return outcomes;
}

const background = cl.bash("make", "Command running in background with ID: b1. Output is being written to: /tmp/b1");
const notification = (status, end) =>
  `<task-notification>\n<task-id>b1</task-id>\n<status>${status}</status>\n<summary>Background command "Build" ${end}</summary>\n</task-notification>`;
const FAILED = notification("failed", "failed with exit code 2");

test.each([
  [
    "a denial in new words",
    cl.tool("Bash", { command: "make" }, "No", { failed: true, toolDenialKind: "x" }),
    "make: refused",
  ],
  ["a search without a match", cl.bash("grep a b", "", { exitCode: 1 }), "grep a b: ok"],
  ["a background command that failed", [background, cl.reply("Started"), cl.prompt(FAILED)], "make: failed"],
  [
    "the same during a turn",
    [background, cl.attachment({ type: "queued_command", commandMode: "task-notification", prompt: FAILED })],
    "make: failed",
  ],
  ["one that was stopped", [background, cl.prompt(notification("killed", "was stopped"))], "make: cancelled"],
  ["one that ended well", [background, cl.prompt(notification("completed", "completed (exit code 0)"))], "make: ok"],
])("Claude Code, read row by row: %s", async (_, rows, outcome) => {
  const home = makeHome();
  home.write(cl.getSessionFile(), "");
  for (const row of cl.linkRows([cl.prompt("Go"), ...rows])) {
    home.append(cl.getSessionFile(), [row]);
    await openTestHistory(home);
  }
  expect(await readCalls(home)).toEqual([outcome]);
});

const run = (cmd) => `text(await tools.exec_command({cmd: "${cmd}", yield_time_ms: 500}));`;
const late = (line, process_id, exitCode = 1) =>
  cx.commandItem(`exec-${process_id}`, line, "no", exitCode, { process_id });

test.each([
  [
    "a declined command",
    cx.script("s", run("make"), [cx.commandItem("e", "make", "", 0, { status: "declined" })]),
    ["make: refused"],
  ],
  [
    "an interrupted one",
    [cx.customCall("s", "exec", run("make")), cx.output("s", "aborted by user after 3s")],
    ["make: cancelled"],
  ],
  [
    "commands that outlast their script",
    [
      cx.script("s", run("make") + run("lint"), [], { printed: '{"session_id":7}\n{"session_id":8}' }),
      cx.finished(),
      late("lint", "8", 0),
      late("make", "7"),
    ],
    ["make: failed", "lint: ok"],
  ],
  [
    "another run of a command that goes on",
    [
      cx.script("s", run("make"), [], { printed: '{"session_id":7}' }),
      cx.script("t", run("make"), [late("make", "8")]),
    ],
    ["make: ok", "make: failed"],
  ],
  [
    "a failure that a poll repeats",
    [
      cx.call("c", "exec_command", { cmd: "make" }),
      cx.output("c", "Process running with session ID 7\nOutput:\n"),
      cx.call("p", "write_stdin", { session_id: 7 }),
      cx.commandItem("c", "make", "no", 1),
      cx.output("p", "Process exited with code 1\nOutput:\nno"),
    ],
    ["make: failed", "write_stdin: ok"],
  ],
])("Codex: %s", async (_, rows, outcomes) => {
  const home = makeHome();
  cx.writeCodex(home, [cx.started(), cx.prompt("Go"), rows]);
  expect(await readCalls(home)).toEqual(outcomes);
});
