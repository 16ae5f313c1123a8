/** Usage that agents record in other places than a reply, or count in another way than `ah` does. */
import { readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { amp } from "../../src/agents/amp.ts";
import { cline } from "../../src/agents/cline.ts";
import { copilot } from "../../src/agents/copilot.ts";
import { copilotVscode } from "../../src/agents/copilot-vscode.ts";
import { gemini } from "../../src/agents/gemini.ts";
import { goose } from "../../src/agents/goose.ts";
import { parseUsageTotals, subtractChildUsage } from "../../src/agents/grok/tokens.ts";
import { opencode } from "../../src/agents/opencode.ts";
import { pi } from "../../src/agents/pi.ts";
import { qwen } from "../../src/agents/qwen.ts";
import { vibe } from "../../src/agents/vibe.ts";
import { openDatabase } from "../../src/runtime/sqlite.ts";
import { makeHome } from "../support/home.ts";
import { readAgent } from "../support/sessions-by-id.ts";

function readUsage(agent, path, content) {
  const home = makeHome();
  home.write(path, content);
  return Object.values(readAgent(agent, home))[0]?.usage;
}

test("Goose's input leaves out cached tokens", () => {
  const home = makeHome({ fixture: "goose" });
  const db = openDatabase(`${home.path}/.local/share/goose/sessions/sessions.db`, {});
  db.exec(
    "ALTER TABLE usage_ledger ADD cache_read_tokens DEFAULT 60; ALTER TABLE usage_ledger ADD cache_write_tokens DEFAULT 30",
  );
  db.close();
  expect(readAgent(goose, home)["20260302_1"].usage).toMatchObject([{ input: 10, cacheRead: 60 }, { input: 110 }]);
});

test("Vibe's input leaves out cached tokens", () => {
  const home = makeHome({ fixture: "vibe" });
  const path = `${home.path}/.vibe/logs/session/session_20260305_084000_aaaaaaaa/meta.json`;
  const meta = JSON.parse(readFileSync(path, "utf8"));
  writeFileSync(path, JSON.stringify({ ...meta, stats: { session_prompt_tokens: 100, session_cached_tokens: 60 } }));
  expect(readAgent(vibe, home)[meta.session_id].usage).toMatchObject([{ input: 40, cacheRead: 60 }]);
});

test("a tool of pi that asked a model counts", () => {
  const message = { role: "toolResult", toolCallId: "t", content: [], usage: { input: 7, cost: { total: 0.5 } } };
  const rows = [
    { type: "session", id: "s" },
    { type: "message", id: "a", parentId: null, message },
  ];
  const usage = readUsage(pi, ".pi/agent/sessions/--work--/2026-03-02T09-00-00-000Z_s.jsonl", rows);
  expect(usage).toMatchObject([{ model: null, input: 7, costUsd: 0.5 }]);
});

test("Copilot's summaries count, and a run with only output counts is a lower bound", () => {
  const usage = readUsage(copilot, ".copilot/session-state/s/events.jsonl", [
    { type: "assistant.message", data: { content: "Done", outputTokens: 3 } },
    { type: "session.compaction_complete", data: { compactionTokensUsed: { inputTokens: 70, cacheReadTokens: 20 } } },
  ]);
  expect(usage).toMatchObject([
    { input: 50, cacheRead: 20, purpose: "background" },
    { output: 3, partial: true },
  ]);
});

test("VS Code's totals for a turn win over its last request, which is a lower bound after a call", () => {
  const last = {
    message: { text: "Go" },
    result: { usage: { promptTokens: 10, completionTokens: 1 }, metadata: { toolCallRounds: [{}, {}] } },
  };
  const modelTotals = [{ model: "m", inputTokens: 100, cachedTokens: 60, outputTokens: 9 }];
  const requests = [last, { ...last, completionTokens: 5 }, { ...last, modelTotals }];
  const path = ".config/Code/User/globalStorage/emptyWindowChatSessions/v.json";
  const usage = readUsage(copilotVscode, path, JSON.stringify({ sessionId: "v", requests }));
  expect(usage.map(({ input, output, partial }) => [input, output, partial])).toEqual([
    [10, 1, true],
    [10, 5, true],
    [40, 9, undefined],
  ]);
});

test("Qwen's telemetry counts only where no transcript has the request", () => {
  const told = (input, more = {}) => ({
    type: "system",
    subtype: "ui_telemetry",
    systemPayload: { uiEvent: { "event.name": "qwen-code.api_response", input_token_count: input, ...more } },
  });
  const usage = readUsage(qwen, ".qwen/projects/-work/chats/00000001-0000-4000-8000-000000000000.jsonl", [
    { ...told(1), forkedFrom: { sessionId: "other" } },
    told(10),
    { type: "assistant", usageMetadata: { promptTokenCount: 10 } },
    told(20, { subagent_name: "managed-auto-memory-extractor" }),
    told(30, { subagent_name: "general-purpose" }),
    told(40, { prompt_id: "compress-1" }),
  ]);
  expect(usage.map(({ input, purpose }) => [input, purpose])).toEqual([
    [10, undefined],
    [20, "background"],
    [40, "background"],
  ]);
});

test("Amp's ledger adds what no message has", () => {
  const messages = [{ role: "assistant", messageId: 1, content: [], usage: { model: "m", inputTokens: 10 } }];
  const events = [
    { operationType: "inference", toMessageId: 1, model: "m", tokens: { input: 11 } },
    { operationType: "title-generation", toMessageId: 1, model: "small", tokens: { input: 20 } },
    { operationType: "subagent", subagentThreadID: "T-2", model: "m", tokens: { input: 30 } },
  ];
  const usage = readUsage(
    amp,
    ".local/share/amp/threads/T-1.json",
    JSON.stringify({ messages, usageLedger: { events } }),
  );
  expect(usage).toMatchObject([{ input: 10 }, { model: "small", input: 20, purpose: "background" }]);
});

test("each step of an opencode message counts, with its own cost", () => {
  const home = makeHome();
  const put = (path, value) => home.write(`.local/share/opencode/storage/${path}.json`, JSON.stringify(value));
  put("session/p/ses_a", { id: "ses_a" });
  put("message/ses_a/msg_a", { id: "msg_a", role: "assistant", tokens: { input: 2 }, cost: 9 });
  for (const n of [1, 2]) put(`part/msg_a/prt_${n}`, { type: "step-finish", tokens: { input: n }, cost: n });
  expect(readAgent(opencode, home).ses_a.usage).toMatchObject([
    { input: 1, costUsd: 1 },
    { input: 2, costUsd: 2 },
  ]);
});

test("Cline's removed requests and subagents count", () => {
  const items = ["api_req_started", "deleted_api_reqs", "subagent_usage"].map((say, n) => ({
    type: "say",
    say,
    ts: n + 1,
    text: JSON.stringify({ tokensIn: n + 1 }),
  }));
  const usage = readUsage(cline, ".cline/data/tasks/1/ui_messages.json", JSON.stringify(items));
  expect(usage.map(({ input }) => input).sort()).toEqual([1, 2, 3]);
});

test("what Gemini's own tools add to a prompt is input", () => {
  const messages = [{ id: "a", type: "gemini", content: "Done", tokens: { input: 100, cached: 60, tool: 5 } }];
  const path = ".gemini/tmp/work/chats/session-2026-03-02T09-00-aaaa0001.json";
  expect(readUsage(gemini, path, JSON.stringify({ sessionId: "aaaa0001", messages }))).toMatchObject([{ input: 45 }]);
});

test("Grok's recorded cost leaves out its subagents', and is dropped if theirs is unknown", () => {
  const spend = (costUsdTicks) =>
    parseUsageTotals({ inputTokens: 100, cachedReadTokens: 60, cacheCreationTokens: 10, costUsdTicks }, null);
  const [parent] = spend(3e10);
  expect(parent).toMatchObject({ input: 30, costUsd: 3 });
  expect([1e10, undefined].map((ticks) => subtractChildUsage(parent, spend(ticks)).costUsd)).toEqual([2, undefined]);
});
