import { join } from "node:path";
import { expect, test } from "vitest";
import { roo } from "../../src/agents/roo.ts";
import { filterByType } from "../support/entries.ts";
import { makeHome } from "../support/home.ts";
import { expectDamageIsSurvived } from "../support/reader-properties.ts";
import { readRoot } from "../support/recording.ts";

function read(id) {
  const { host } = makeHome({ fixture: "roo" });
  return roo
    .roots(host)
    .flatMap((root) => readRoot(roo, root, host))
    .find(({ known }) => known.id === id);
}

test("calls fall into the timeline by their times, with their outcomes", () => {
  expect(read("task-0001").entries).toMatchObject([
    { type: "prompt", text: "Slow the pump down" },
    { type: "thinking" },
    { type: "reply" },
    { plan: { steps: [{ status: "done" }, { status: "active" }, { status: "pending" }] } },
    { changes: [{ path: join("/work/pump", "rate.ts"), diff: "@@\n-const rate = 8;\n+const rate = 4;" }] },
    { command: "make check" },
    { failed: false },
    { failed: false },
    { failed: true, exitCode: 2 },
    { command: "rm -r logs" },
    { cause: "refused", text: "" },
    { text: "Keep the logs", role: "remark" },
    { notice: "compacted" },
    { action: "delegate" },
    { childId: "task-0002" },
    { type: "reply", text: "The pump runs at half speed." },
  ]);
});

test("each request has its own model, and its input excludes the cache", () => {
  expect(read("task-0001").usage).toMatchObject([
    { model: "wren-2", input: 100, cacheWrite: 900, costUsd: 0.01 },
    { model: "wren-2", input: 200, cacheRead: 900, cacheWrite: 100 },
    { input: null, costUsd: 0.005 },
    { model: "wren-3", input: 300 },
    { model: "wren-3", input: 300 },
  ]);
});

test("a subtask has its parent, and nobody typed its task", () => {
  const { known, entries } = read("task-0002");
  expect([known.parentId, entries[0].notice]).toEqual(["task-0001", "task"]);
});

test("an older task has XML calls, input without the cache, and its folder in the injected details", () => {
  const { known, entries, usage } = read("task-0003");
  expect(known).toMatchObject({ cwd: "/work/gauge", model: "wren-1", resumable: false });
  expect(filterByType({ entries }, "call")).toMatchObject([{ files: ["/work/gauge/a.ts", "/work/gauge/b.ts"] }]);
  expect(usage.map(({ input }) => input)).toEqual([4, 6]);
});

test("damage is survived", () => {
  expectDamageIsSurvived(roo, makeHome({ fixture: "roo" }), { mayThrow: (error) => error.constructor === Error });
});
