import { expect, test } from "vitest";
import { copilot } from "../../src/agents/copilot.ts";
import { TrackedFs } from "../../src/agents/shared/tracked-fs.ts";
import { makeHome } from "../support/home.ts";
import { readAgent } from "../support/sessions-by-id.ts";

const STATE = ".copilot/session-state";
const event = (type, data, agentId?) => ({ type, data, agentId });

test("a session and the subagent among its events are told apart", () => {
  const { c0000001: parent, helper1: child } = readAgent(copilot, makeHome({ fixture: "copilot" }));
  expect(parent.known).toMatchObject({ title: "Kiln: the\ncooling curve", cwd: "/work/kiln", branch: "main" });
  expect(parent.entries.filter(({ type }) => type === "call")).toHaveLength(4);
  expect(parent.entries.filter(({ type }) => type === "result")).toMatchObject([
    { failed: true, exitCode: 2 },
    { changes: [{ path: "/work/kiln/curve.ts", diff: "@@ -3,1 +3,1 @@\n-90\n+60" }] },
    { childId: "helper1" },
  ]);
  expect(parent.usage).toMatchObject([{ input: 60, output: 10, cacheRead: 40 }]);
  expect(child.known).toMatchObject({ parentId: "c0000001", cwd: "/work/kiln", title: "Find rates" });
  expect(child.entries).toMatchObject([{ notice: "task", text: "List the rates" }, { text: "One rate." }]);
  expect(child.usage).toMatchObject([{ input: 50, output: 5 }]);
});

test("a subagent's own subagent is its child", () => {
  const home = makeHome();
  const ask = (toolCallId, by?) =>
    event("assistant.message", { toolRequests: [{ toolCallId, name: "task", arguments: { prompt: "go" } }] }, by);
  home.write(`${STATE}/s/events.jsonl`, [
    ask("t1"),
    event("subagent.started", { toolCallId: "t1" }, "a"),
    ask("t2", "a"),
    event("subagent.started", { toolCallId: "t2" }, "b"),
    event("tool.execution_complete", { toolCallId: "t2" }, "a"),
  ]);
  const { a, b } = readAgent(copilot, home);
  expect([a.known.parentId, b.known.parentId, a.entries.at(-1).childId]).toEqual(["s", "a", "b"]);
});

const said = (outputTokens) => event("assistant.message", { content: "ok", outputTokens });
const shutdown = (outputTokens, more = {}) =>
  event("session.shutdown", { modelMetrics: { m: { usage: { outputTokens } } }, ...more });
const resume = event("session.resume", {});
const sized = { eventsFileSizeBytes: 1 };

test.each([
  { name: "totals that restart", rows: [said(5), shutdown(5), resume, said(7), shutdown(7)] },
  { name: "running totals", rows: [said(5), shutdown(5, sized), resume, said(7), shutdown(12, sized)] },
  { name: "a run that crashed", rows: [said(5), resume, said(7), shutdown(7)] },
  {
    name: "an upgrade",
    rows: [
      shutdown(5),
      resume,
      event("session.usage_record", { usage: { outputTokens: 7 } }),
      said(7),
      shutdown(12, sized),
    ],
  },
])("tokens are counted once with $name", ({ rows }) => {
  const home = makeHome();
  home.write(`${STATE}/s/events.jsonl`, rows);
  expect(readAgent(copilot, home).s.usage.map(({ output }) => output)).toEqual([5, 7]);
});

test("a session is live only while the process in its lock is", () => {
  const home = makeHome();
  home.write(`${STATE}/open/inuse.${process.pid}.lock`, "");
  home.write(`${STATE}/killed/inuse.99999999.lock`, "");
  home.write(".copilot/open-sessions-state.json", '{"open":{"working":true},"killed":{"working":true}}');
  expect(copilot.live(`${home.path}/.copilot`, new TrackedFs(), home.host)).toEqual([
    { id: "open", pid: process.pid, state: "working" },
  ]);
});
