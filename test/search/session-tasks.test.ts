import { once } from "node:events";
import { join } from "node:path";
import { MessageChannel, receiveMessageOnPort, Worker } from "node:worker_threads";
import { expect, test } from "vitest";
import { DAILY_WORK } from "../../src/features/digest/work.ts";
import { SESSION_REVIEW } from "../../src/features/review/session-review.ts";
import { CONVERSATION_COUNTS } from "../../src/features/wrapped/conversations.ts";
import { FIRST_MATCH } from "../../src/history/first-match.ts";
import { mapSessions } from "../../src/history/session-tasks.ts";
import { makeExample } from "../../src/insights/masking/tokens.ts";
import { History } from "../../src/search/history.ts";
import { bash, prompt, reply, sessionId, writeSession } from "../support/claude-rows.ts";
import { NOW, openTestHistory, writeSessions } from "../support/history.ts";
import { makeHome, PROJECT } from "../support/home.ts";

const SECRET = `ghp_${makeExample(36)}`;
const PERIOD = { start: 0, end: NOW };

async function runHelper({ context, index, masked }, sessions, task, input) {
  const { port1, port2: port } = new MessageChannel();
  const progress = new Int32Array(new SharedArrayBuffer(8)).fill(sessions.length, 1);
  const rows = sessions.map(({ row }) => row);
  const workerData = { task: task.name, input, context, indexPath: index.path, masked, rows, progress, port };
  const options = { workerData, transferList: [port], env: context.host.env };
  await once(new Worker(join(PROJECT, "dist/task-worker.js"), options), "exit");
  return sessions.map(() => receiveMessageOnPort(port1)?.message[1]).reverse();
}

test.each([
  [FIRST_MATCH, { pattern: "use \\S+" }, "[redacted"],
  [FIRST_MATCH, { pattern: "use \\S+", raw: true }, "[redacted"],
  [SESSION_REVIEW, null, "retry_loop"],
  [DAILY_WORK, PERIOD, "[redacted"],
  [CONVERSATION_COUNTS, PERIOD, '"agentApologies":1'],
])("a helper thread gives what the main thread does, with secrets masked: %#", async (task, input, expected) => {
  const home = makeHome();
  writeSessions(home, [[prompt(`use ${SECRET}`), reply("Sorry, no.")], [prompt("hello")]]);
  const retries = Array.from({ length: 3 }, () => bash("make", `bad ${SECRET}`, { exitCode: 2 }));
  writeSession(home, [prompt("build"), ...retries], { id: sessionId(1), agentId: "a1" });
  const { context, index } = await openTestHistory(home);
  const history = new History(context, index, { masked: true });
  const sessions = history.catalog.trees.map(({ session }) => session);
  const own = Array.from(mapSessions(history, sessions, task, input), ([, result]) => result);
  expect(await runHelper(history, sessions, task, input)).toEqual(structuredClone(own));
  expect(JSON.stringify(own)).toContain(expected);
  expect(JSON.stringify(own)).not.toContain(SECRET);
});

test("a slow search gives every match once and in order", async () => {
  const home = makeHome();
  const rowsOf = (n) => [prompt(`task ${n}`), bash("ls", `${"a".repeat(1000)}${n % 3 === 0 ? " a-1" : ""}`)];
  writeSessions(
    home,
    Array.from({ length: 180 }, (_, n) => rowsOf(n)),
  );
  const { stdout } = await home.run(["log", "-a", "-q", "a+\\W\\d", "-o", "id", "-n", "0"]);
  expect(stdout.trim().split("\n")).toEqual(Array.from({ length: 60 }, (_, n) => sessionId(3 * n + 1)));
});
