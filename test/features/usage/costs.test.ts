import { readFileSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { findRelatedModel } from "../../../src/history/model-names.ts";
import { readUsageInScope } from "../../../src/history/usage-records.ts";
import { computeAmounts } from "../../../src/insights/usage/figures.ts";
import {
  call,
  getSessionFile,
  linkRows,
  prompt,
  reply,
  result,
  sessionId,
  writeSession,
} from "../../support/claude-rows.ts";
import * as codex from "../../support/codex-rows.ts";
import { NOW, openTestHistory } from "../../support/history.ts";
import { makeHome } from "../../support/home.ts";

const HAIKU = "claude-haiku-4-5";
/** No list will have this version, so it is priced as the newest Opus 4, at $5 for a million tokens in. */
const NEW_OPUS = "claude-opus-4-99";
const NONE = { output_tokens: 0, cache_read_input_tokens: 0, cache_creation_input_tokens: 0 };
const counts = (input, usage = {}) => ({ ...NONE, input_tokens: input, ...usage });
const spend = (model, input, usage = {}, more = {}) => reply("Done", { model, usage: counts(input, usage), ...more });
const total = async (home, scope = {}) =>
  computeAmounts(readUsageInScope({ all: true, ...scope }, await openTestHistory(home), NOW).records);

function homeWith(...rows) {
  const home = makeHome();
  writeSession(home, [prompt("Go"), ...rows]);
  return home;
}

const EXACT = { cost_is_lower_bound: false, tokens_are_lower_bound: false, estimated_models: [] };
const LOW = { cost_is_lower_bound: true, tokens_are_lower_bound: true };
const ADVICE = { type: "advisor_message", model: "claude-opus-4-7", input_tokens: 1e6, output_tokens: 0 };
const SEARCH = { query: "tides", results: [{ tool_use_id: "srvtoolu_01AAAAAAAAAAAA", content: [] }, "Found"] };

test.each([
  {
    name: "an advisor",
    rows: [spend(HAIKU, 1e6, { iterations: [{ type: "message", input_tokens: 1e6 }, ADVICE] })],
    want: { input_tokens: 2e6, cost_usd: 6 },
  },
  {
    name: "an advisor in both rows of a response",
    rows: [1, 2].map(() => spend(HAIKU, 1e6, { iterations: [ADVICE] }, { id: "m" })),
    want: { cost_usd: 6 },
  },
  {
    name: "a compaction by the server",
    rows: [spend(HAIKU, 1e6, { iterations: [{ type: "compaction", input_tokens: 2e6 }] })],
    want: { cost_usd: 3 },
  },
  {
    name: "fast mode",
    rows: [spend("claude-opus-4-8", 1e6, { speed: "fast" }), spend("claude-opus-4-8", 1e6)],
    want: { cost_usd: 15 },
  },
  {
    name: "fast mode without a price",
    rows: [spend(HAIKU, 1e6, { speed: "fast" })],
    want: { cost_usd: 1, cost_is_lower_bound: true, unpriced_fees: ["fast requests"] },
  },
  {
    name: "web searches",
    rows: [spend(HAIKU, 1e6, { server_tool_use: { web_search_requests: 10 } })],
    want: { cost_usd: 1.1 },
  },
  {
    name: "the WebSearch tool",
    rows: [spend(HAIKU, 1e6), result("t", "Found", { toolUseResult: SEARCH })],
    want: { cost_usd: 1.01, ...LOW },
  },
  {
    name: "a region of Bedrock",
    rows: [spend("us.anthropic.claude-haiku-4-5-20251001-v1:0", 1e6)],
    want: { cost_usd: 1.1 },
  },
  {
    name: "Bedrock without a region",
    rows: [spend(HAIKU, 1e6, {}, { id: "msg_bdrk_01AAAAAAAAAAAA" })],
    want: { cost_usd: 1, cost_is_lower_bound: true },
  },
  {
    name: "a model that is not listed",
    rows: [spend(NEW_OPUS, 1e6)],
    want: { cost_usd: 5, estimated_models: [NEW_OPUS] },
  },
  { name: "too few tokens for a reply", rows: [reply("word ".repeat(99), { usage: { output_tokens: 1 } })], want: LOW },
])("the totals with $name", async ({ rows, want }) => {
  expect(await total(homeWith(...rows))).toMatchObject({ ...EXACT, ...want });
});

test.each([
  ["2.0.50", true],
  ["2.1.99", true],
  ["2.1.100", false],
])("a response of version %s without a stop reason is a lower bound: %s", async (version, isLow) => {
  const row = spend(HAIKU, 10, {}, { version });
  const home = homeWith({ ...row, message: { ...row.message, stop_reason: null } });
  expect((await total(home)).tokens_are_lower_bound).toBe(isLow);
});

test.each([
  ["claude-opus-5-6", "claude-opus-5-5"],
  ["anthropic/claude-opus-5.2[1m]", "claude-opus-5"],
  ["gpt-6.3-astra", "gpt-6-astra"],
  ["kimi-k3", "kimi-k2"],
  ["gpt-6.3-nova", undefined],
  ["opus", undefined],
])("the nearest relative of %s is %s", (model, relative) => {
  const known = ["claude-opus-5-5", "claude-opus-5", "claude-sonnet-5-6", "gpt-6-astra", "gpt-6.1-sol", "kimi-k2"];
  expect(findRelatedModel(model, known)).toBe(relative);
});

test("Codex's priority tier holds until it is switched off, and its searches are charged", async () => {
  const home = makeHome();
  const settle = (more) => codex.event("thread_settings_applied", { thread_settings: { model: "gpt-5.4", ...more } });
  const search = (type) => codex.item({ type: "web_search_call", action: { type } });
  const answer = (n) => [codex.reply("Done"), codex.tokenCount({ input: 1e5 }, { input: n * 1e5 })];
  codex.writeCodex(home, [
    settle({ service_tier: "priority" }),
    codex.prompt("Go"),
    answer(1),
    settle({}),
    search("search"),
    search("open_page"),
    answer(2),
  ]);
  expect(await total(home)).toMatchObject({ ...EXACT, cost_usd: 0.76 });
});

test.each([
  { name: "counts alone", replay: [], next: codex.context() },
  { name: "whole turns", replay: [codex.legacyPrompt("First"), codex.legacyReply("Yes")], next: codex.context() },
])("a Codex fork that replays $name without its parent's meta adds only its own tokens", async ({ replay, next }) => {
  const home = makeHome();
  const copied = codex.rollout([codex.meta({ forked_from_id: "parent" }), replay, codex.tokenCount({ input: 4000 })], {
    step: 1,
  });
  const own = [
    next,
    codex.legacyPrompt("Go"),
    codex.legacyReply("Done"),
    codex.tokenCount({ input: 100 }, { input: 4100 }),
  ];
  home.write(codex.getRolloutPath(), [...copied, ...codex.rollout(own, { at: "2026-03-02T09:01:00Z" })]);
  expect((await total(home)).input_tokens).toBe(100);
});

test.each(["relay", "msg_01ConstantConstantConstant"])(
  "replies that all have the id %s count once each",
  async (id) => {
    const step = (n, input) => [
      call(`t${n}`, "Bash", { command: "ls" }, { id, usage: counts(input) }),
      result(`t${n}`, "ok"),
    ];
    // The first two calls are one response, with a result between its rows.
    const home = homeWith(
      ...step(1, 100),
      ...step(2, 100),
      ...step(3, 200),
      prompt("More"),
      spend(HAIKU, 400, {}, { id }),
    );
    expect((await total(home)).input_tokens).toBe(700);
  },
);

test("a relay's id makes no copy of another session, and a real copy is still one", async () => {
  const home = makeHome();
  const turn = () => [prompt("Go"), spend(HAIKU, 1000, {}, { id: "relay" })];
  const rows = linkRows([...turn(), ...turn()]);
  home.write(getSessionFile({ id: sessionId(1) }), rows);
  home.write(
    getSessionFile({ id: sessionId(2) }),
    rows.map((row) => ({ ...row, sessionId: sessionId(2) })),
  );
  writeSession(home, turn(), { id: sessionId(3) });
  const { sessions } = (await openTestHistory(home)).catalog;
  expect(Object.fromEntries(sessions.map((each) => [each.id, [each.inputTokens, each.forkedFrom]]))).toEqual({
    [sessionId(1)]: [2000, null],
    [sessionId(2)]: [0, sessionId(1)],
    [sessionId(3)]: [1000, null],
  });
});

test("a warm-up counts for its session without being listed, until its file goes", async () => {
  const home = homeWith(spend(HAIKU, 10));
  const path = getSessionFile({ id: sessionId(1) }).replace(/[^/]+$/, "agent-a1.jsonl");
  const file = home.write(path, linkRows([prompt("Warmup"), spend(HAIKU, 2000)], { isSidechain: true }));
  expect(await total(home)).toMatchObject({ sessions: 1, input_tokens: 2010 });
  expect((await openTestHistory(home)).catalog.sessions).toHaveLength(1);
  rmSync(file);
  expect((await total(home)).input_tokens).toBe(10);
});

const stated = (models, more = {}) => ({
  type: "cost-state",
  startTime: 1,
  modelUsage: Object.fromEntries(models.map(([model, inputTokens, costUSD]) => [model, { inputTokens, costUSD }])),
  ...more,
});

test.each([
  {
    name: "replaces an estimate, and its earlier self",
    rows: [
      spend(NEW_OPUS, 1e6),
      stated([[`${NEW_OPUS}[1m]`, 1e6, 7]]),
      spend(NEW_OPUS, 1e6),
      stated([[`${NEW_OPUS}[1m]`, 2e6, 14]]),
    ],
    want: { input_tokens: 2e6, cost_usd: 14 },
  },
  {
    name: "prices a model of no known family",
    rows: [spend("homemade", 1e6), stated([["homemade", 1e6, 7]])],
    want: { cost_usd: 7 },
  },
  {
    name: "adds titles and summaries",
    rows: [
      spend(NEW_OPUS, 1e6),
      stated([
        [NEW_OPUS, 2e6, 14],
        [HAIKU, 1e6, 1],
      ]),
    ],
    want: { input_tokens: 3e6, cost_usd: 15 },
  },
  {
    name: "leaves later responses to the estimate",
    rows: [spend(NEW_OPUS, 1e6), stated([[NEW_OPUS, 1e6, 7]]), spend(NEW_OPUS, 1e6)],
    want: { cost_usd: 12, estimated_models: [NEW_OPUS] },
  },
  {
    name: "is not believed where it was guessed",
    rows: [spend(HAIKU, 1e6), stated([[HAIKU, 1e6, 7]], { hasUnknownModelCost: true })],
    want: { cost_usd: 1 },
  },
  {
    name: "adds nothing where a relay answered as another model",
    rows: [spend(HAIKU, 1e6), stated([[NEW_OPUS, 1e6, 7]])],
    want: { input_tokens: 1e6, cost_usd: 1 },
  },
  {
    name: "already includes fast mode",
    rows: [spend("claude-opus-4-8", 1e6, { speed: "fast" }), stated([["claude-opus-4-8", 1e6, 10]])],
    want: { cost_usd: 10 },
  },
])("Claude Code's running total $name", async ({ rows, want }) => {
  expect(await total(homeWith(...rows))).toMatchObject({ ...EXACT, ...want });
});

test("a running total is shared out among days, subagents and forks", async () => {
  const first = spend(NEW_OPUS, 1e6);
  const home = homeWith(
    first,
    spend(NEW_OPUS, 2e6, {}, { timestamp: "2026-03-02T10:00:00Z" }),
    stated([[NEW_OPUS, 7e6, 49]]),
  );
  writeSession(home, [prompt("Look"), spend(NEW_OPUS, 4e6)], { agentId: "a1" });
  const fork = [prompt("Go"), first, prompt("Other"), spend(NEW_OPUS, 8e6), stated([[NEW_OPUS, 15e6, 105]])];
  writeSession(home, fork, { id: sessionId(2), at: "2026-03-05T10:00:00Z" });
  const costOf = async (scope) => (await total(home, scope)).cost_usd;
  expect(await total(home)).toMatchObject({ ...EXACT, input_tokens: 15e6, cost_usd: 105 });
  expect(await costOf({ session: sessionId(1) })).toBe(49);
  expect(await costOf({ session: "a1" })).toBe(28);
  expect(await costOf({ since: "2026-03-02T00:00Z", until: "2026-03-03T00:00Z" })).toBe(14);
  home.write(".ahrc", '[prices."claude-*"]\ninput = 1\noutput = 1\n');
  expect(await home.json(["stats", "-a"])).toMatchObject([{ cost_usd: 15 }]);
});

test("an estimate and a lower bound are marked in tables, fields and pages", async () => {
  const home = homeWith(reply("word ".repeat(99), { model: NEW_OPUS, usage: counts(1e6) }));
  const marks = { estimated_models: [NEW_OPUS], ...LOW };
  expect((await home.run(["stats", "-a"])).stdout).toMatch(/Output +≥ 0.*Cost +≥ ~\$5\.00.*same family.*fewer tokens/s);
  expect(await home.json(["stats", "-a", "--by", "day"])).toMatchObject([marks]);
  expect(await home.json(["log", "-a", "-o", Object.keys(marks).join()])).toMatchObject([marks]);
  expect((await home.run(["log", "-a", "-o", "cost_usd"])).stderr).toMatch(/same family.*lower bound/s);
  expect((await home.run(["log", "-a", "-o", "output_tokens"])).stderr).toContain("lower bound");
  const readPage = async (...words) => {
    await home.run([...words, "--out", `${home.path}/page.html`]);
    return readFileSync(`${home.path}/page.html`, "utf8");
  };
  writeSession(home, [prompt("Go")], { id: sessionId(2) });
  const compared = await home.json(["compare", sessionId(1), sessionId(2)]);
  expect(compared).toMatchObject([{ a: { tokens_are_lower_bound: true }, b: { tokens_are_lower_bound: false } }]);
  expect(await readPage("report", "-a")).toContain("≥\u00a0~$5.00");
  expect(await readPage("wrapped", "--year", "2026")).toMatch(/Tokens, at least.*The bill, at least.*~\$5\.00/s);
});

test.each(["ollama/deepseek-r1", "deepseek-r1:7b"])(
  "the local model %s does not get its maker's price",
  async (model) => {
    expect(await total(homeWith(spend(model, 1e6)))).toMatchObject({ unpriced_models: [model], estimated_models: [] });
  },
);
