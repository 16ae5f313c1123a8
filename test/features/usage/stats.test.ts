import { calcPrice } from "@pydantic/genai-prices";
import fc from "fast-check";
import { expect, test } from "vitest";
import { TabBuilder } from "../../../src/browser/engine/tabs/builder.ts";
import { layOutUsage as layout } from "../../../src/cli/print/usage.ts";
import { buildUsageRows, summarizeStats } from "../../../src/features/usage/figures.ts";
import { readUsageInScope } from "../../../src/history/usage-records.ts";
import { GROUPINGS, groupUsage } from "../../../src/insights/usage/groups.ts";
import { sumUsageRecords } from "../../../src/insights/usage/totals.ts";
import { runToCompletion } from "../../../src/model/resumable.ts";
import { bash, edit, getSessionFile, prompt, reply, sessionId, tool, writeSession } from "../../support/claude-rows.ts";
import { NOW, openTestHistory } from "../../support/history.ts";
import { makeHome } from "../../support/home.ts";

const tokens = (input, output, read = 0, write = 0) => ({
  input_tokens: input,
  output_tokens: output,
  cache_read_input_tokens: read,
  cache_creation_input_tokens: write,
});
/** Haiku 4.5 costs $1 for a million tokens in, and $5 out. */
const spend = (input, more = {}) => reply("Done", { model: "claude-haiku-4-5", usage: tokens(input, 0), ...more });
const usageOf = async (home, scope = {}) => readUsageInScope({ all: true, ...scope }, await openTestHistory(home), NOW);

function withSubagent() {
  const home = makeHome();
  writeSession(home, [prompt("Go"), spend(2e6)]);
  writeSession(home, [prompt("Look"), spend(1e6)], { agentId: "a1" });
  home.write(getSessionFile({ agentId: "a1" }).replace(".jsonl", ".meta.json"), '{"agentType":"Explore"}');
  return home;
}

test("every grouping adds up to what the responses used, at the library's price for each", async () => {
  const response = fc.record({
    model: fc.constantFrom("claude-sonnet-4-5", "claude-opus-4-6", "gpt-5.4", "deepseek-chat", "kimi-k2", "homemade"),
    // Around a change of price, and a tier's edge.
    at: fc
      .oneof(fc.integer({ min: -2e6, max: 2e6 }), fc.integer({ min: -4e9, max: 4e9 }))
      .map((ms) => Date.UTC(2026, 2, 13) + ms),
    counts: fc.tuple(fc.nat(2), fc.integer({ min: 1, max: 9000 }), fc.constantFrom(0, 199_999, 271_999), fc.nat(1)),
  });
  const sessions = fc.array(fc.array(response, { minLength: 1, maxLength: 25 }), { minLength: 1, maxLength: 5 });
  const property = fc.asyncProperty(sessions, async (all) => {
    const home = makeHome();
    for (const [n, responses] of all.entries()) {
      const rows = responses.map(({ model, at, counts: [input, output, read, write] }) =>
        reply("Done", { model, usage: tokens(input, output, read, write), timestamp: new Date(at).toISOString() }),
      );
      // The fourth is a subagent whose parent is missing.
      const place =
        n % 2 ? { id: sessionId(n === 3 ? 99 : 0), agentId: `a${n}` } : { id: sessionId(n), cwd: `/work/p${n}` };
      writeSession(home, [prompt("Go"), ...rows], place);
    }
    const sum = (items, of) => items.reduce((total, item) => total + of(item), 0);
    const cost = sum(all.flat(), ({ model, at, counts: [input, output, read, write] }) => {
      const used = {
        input_tokens: input + read + write,
        output_tokens: output,
        cache_read_tokens: read,
        cache_write_tokens: write,
      };
      return calcPrice(used, model, { timestamp: new Date(at) })?.total_price ?? 0;
    });
    const { records } = await usageOf(home);
    for (const by of GROUPINGS) {
      const totals = groupUsage(records, by).map((group) => group.totals);
      for (const [i, name] of ["input", "output", "cacheRead", "cacheWrite"].entries())
        expect(sum(totals, (each) => each[name])).toBe(sum(all.flat(), ({ counts }) => counts[i]));
      expect(sum(totals, (each) => each.costUsd)).toBeCloseTo(cost, 8);
    }
  });
  await fc.assert(property, { seed: 7, numRuns: 15 });
});

test("a period and a price tier can part the responses of one quarter hour", async () => {
  const home = makeHome();
  const at = (minute, input) => spend(input, { model: "claude-sonnet-4-5", timestamp: `2026-03-01T10:0${minute}:00Z` });
  writeSession(home, [prompt("Go"), at(1, 200_000), at(5, 200_001), at(9, 1000)]);
  const costOf = async (scope) => sumUsageRecords((await usageOf(home, scope)).records).costUsd;
  expect(await costOf({})).toBeCloseTo(0.6 + 1.200006 + 0.003, 9);
  writeSession(home, [prompt("Go"), at(1, 1000), at(5, 2000), at(9, 4000)]);
  expect(await costOf({ since: "2026-03-01T10:05Z" })).toBeCloseTo(0.018, 9);
  expect(await costOf({ until: "2026-03-01T10:05Z" })).toBeCloseTo(0.009, 9);
});

test("usage belongs to the local day and month of the response", async () => {
  const home = makeHome({ env: { TZ: "Asia/Kathmandu" } });
  const at = (time) => ({ timestamp: `2026-04-30T${time}Z` });
  writeSession(home, [prompt("Go"), spend(1e6, at("18:14:59")), spend(2e6, at("18:15:00"))]);
  expect(await home.json(["stats", "-a", "--by", "day"])).toMatchObject([
    { day: "2026-04-30", input_tokens: 1e6, cost_usd: 1 },
    { day: "2026-05-01", input_tokens: 2e6, cost_usd: 2 },
  ]);
  expect(await home.json(["stats", "-a", "--month", "2026-04"])).toMatchObject([{ sessions: 1, cost_usd: 1 }]);
  expect((await home.run(["stats", "--month", "2026-13"])).stderr).toContain("Invalid month '2026-13'");
});

test("a session's row, its cost in the log and its summary tab include its subagents", async () => {
  const home = withSubagent();
  writeSession(home, [prompt("Other"), spend(2.5e6)], { id: sessionId(2), at: "2026-03-02T10:00:00Z" });
  const history = await openTestHistory(home);
  const usage = readUsageInScope({ all: true }, history, NOW);
  expect(buildUsageRows(usage, "session")).toMatchObject([
    { id: sessionId(1), subagents: 1, cost_usd: 3 },
    { cost_usd: 2.5 },
  ]);
  expect(buildUsageRows(usage, "subagent")).toMatchObject([
    { subagent: "(main)", cost_usd: 4.5 },
    { subagent: "Explore", cost_usd: 1 },
  ]);

  const costs = async (...more) =>
    (await home.json(["log", "-a", "-S", "cost_usd", "-o", "cost_usd", ...more])).map((row) => row.cost_usd);
  expect([await costs(), await costs("--subagents")]).toEqual([
    [3, 2.5],
    [2.5, 2, 1],
  ]);

  const maker = new TabBuilder(history);
  const request = { key: history.catalog.trees[1].session.key, tab: "summary" } as const;
  await maker.loadExtras(request);
  const facts = Object.fromEntries(
    runToCompletion(maker.buildParts(request)).flatMap((part) =>
      part.type === "fact" ? [[part.label, part.text]] : [],
    ),
  );
  expect(facts).toMatchObject({ cost: "$2.00", subagents: "$1.00", total: "$3.00" });
});

test("a fork adds only its own responses and calls", async () => {
  const home = makeHome();
  const shared = [prompt("Go"), bash("make", "", { exitCode: 1 }), edit("/work/app/a.ts", "a", "b"), spend(1e6)];
  writeSession(home, shared);
  writeSession(home, [...shared, prompt("More"), spend(500)], { id: sessionId(2), at: "2026-03-02T10:00:00Z" });
  const history = await openTestHistory(home);
  const summary = (scope) => summarizeStats(readUsageInScope({ all: true, ...scope }, history, NOW), history);
  expect(summary({})).toMatchObject({
    sessions: 2,
    input_tokens: 1_000_520,
    tool_calls: 2,
    error_rate: 0.5,
    top_files: [{ file: "/work/app/a.ts", calls: 1, edits: 1 }],
  });
  expect(summary({ since: "2026-03-02T00:00Z" })).toMatchObject({ sessions: 1, input_tokens: 500, tool_calls: 0 });
  expect(summary({ model: "Sonnet" })).toMatchObject({ input_tokens: 20 });
});

test("one session's summary counts the reads and edits of every file", async () => {
  const home = makeHome();
  const reads = Array.from({ length: 10 }, (_, n) => tool("Read", { file_path: `/work/app/${n}.ts` }));
  writeSession(home, [prompt("Go"), ...reads, edit("/work/app/9.ts", "a", "b"), edit("/work/app/9.ts", "b", "c")]);
  const [{ top_files: all }] = await home.json(["stats", "--session", sessionId(1)]);
  expect([all.length, all[0], all[9]]).toEqual([
    10,
    { file: "/work/app/9.ts", calls: 3, reads: 1, edits: 2 },
    { file: "/work/app/8.ts", calls: 1, reads: 1, edits: 0 },
  ]);
  expect(await home.json(["stats", "-a"])).toMatchObject([{ top_files: all.slice(0, 8) }]);
});

test("a model with no price is named and makes a lower bound, until the settings price it", async () => {
  const home = makeHome();
  writeSession(home, [prompt("Go"), spend(1e6), spend(2e6, { model: "Homemade-1.5" })]);
  expect((await home.run(["stats", "-a"])).stdout).toMatch(/Cost +≥ \$1\.00.*Homemade-1\.5 .*no price.*lower bound/s);
  expect((await home.json(["stats", "-a", "--by", "model"]))[1]).toMatchObject({
    cost_usd: null,
    unpriced_models: ["Homemade-1.5"],
  });
  home.write(
    ".ahrc",
    '[prices."homemade-1.5"]\ninput = 0.25\noutput = 1\n[prices."claude-*"]\ninput = 10\noutput = 1\n',
  );
  expect(await home.json(["stats", "-a"])).toMatchObject([{ cost_usd: 10.5, unpriced_models: [] }]);
  home.write(".ahrc", "[prices.x]\ninput = -1\noutput = 1\n");
  expect((await home.run(["stats", "-a"])).stderr).toContain("line 2: prices.x.input must be a number from 0 up");
});

test("an hour's cache entry costs twice the input, and the saving is net of writes", async () => {
  const home = makeHome();
  const usage = { ...tokens(0, 0, 10e6, 2e6), cache_creation: { ephemeral_1h_input_tokens: 1e6 } };
  writeSession(home, [prompt("Go"), spend(0, { usage })]);
  expect(sumUsageRecords((await usageOf(home)).records)).toMatchObject({ costUsd: 1 + 1.25 + 2, savedUsd: 12 - 4.25 });
});

test.each(["anthropic/claude-haiku-4.5", "claude-haiku-4-5[1m]", "claude-haiku-4-5@20251001"])(
  "%s has its maker's price",
  async (model) => {
    const home = makeHome();
    writeSession(home, [prompt("Go"), spend(1e6, { model })]);
    expect((await usageOf(home)).records).toMatchObject([{ provider: "anthropic", costUsd: 1 }]);
  },
);

test("a whole session's total is not priced as one long request", async () => {
  const home = makeHome({ fixture: "droid" });
  const settings = { model: "claude-sonnet-4-5", tokenUsage: { inputTokens: 1e6 } };
  home.write(".factory/sessions/-work-kiln/d1.settings.json", JSON.stringify(settings));
  expect(sumUsageRecords((await usageOf(home)).records).costUsd).toBe(3);
});

test("Vibe's totals go on after a compaction and are counted once; a fork's start again", async () => {
  const home = makeHome();
  const session = (id, parent, readMessageIds, input, cost) => {
    const folder = `.vibe/logs/session/session_20260305_084000_${id}`;
    const stats = { session_prompt_tokens: input, session_completion_tokens: 0, session_cost: cost };
    home.write(
      `${folder}/meta.json`,
      JSON.stringify({ session_id: id, parent_session_id: parent, start_time: "2026-03-05T08:40:00Z", stats }),
    );
    home.write(
      `${folder}/messages.jsonl`,
      readMessageIds.map((message_id) => ({ role: "user", content: "Go", message_id })),
    );
  };
  session("aaaaaaaa", null, ["m1"], 100, 1);
  session("bbbbbbbb", "aaaaaaaa", ["m2"], 130, 1.5);
  session("cccccccc", "aaaaaaaa", ["m1", "m3"], 200, 2);
  expect(buildUsageRows(await usageOf(home), "session")).toMatchObject([
    { id: "cccccccc", input_tokens: 200, cost_usd: 2 },
    { id: "aaaaaaaa", input_tokens: 100, cost_usd: 1 },
    { id: "bbbbbbbb", input_tokens: 30, cost_usd: 0.5 },
  ]);
});

test("Crush's cost, which takes in a session's subagents, is counted for the parent alone", async () => {
  const { records, trees } = await usageOf(makeHome({ fixture: "crush" }));
  expect(trees.some(({ members }) => members.length > 1)).toBe(true);
  expect(records).toMatchObject([{ subagent: null, recorded: true }]);
});

test("on a terminal the groups have bars and a total, and fit", async () => {
  const rows = buildUsageRows(await usageOf(withSubagent()), "subagent");
  const table = layout(
    { type: "rows", layout: "usage", columns: ["subagent"], rows },
    { columns: 60, palette: "plain", verbose: false, highlight: null },
  );
  for (const row of rows) table.row(row);
  expect(table.end?.().split("\n")).toEqual([
    "subagent  in  out  cache rd  cache wr   cost",
    "(main)    2M    0         0         0  $2.00  ██████████████",
    "Explore   1M    0         0         0  $1.00  ███████",
    "total     3M    0         0         0  $3.00",
    "",
  ]);
});

test("--session takes one session with its subagents, from any folder", async () => {
  const home = withSubagent();
  writeSession(home, [prompt("Other"), spend(8e6)], { id: sessionId(7) });
  const [{ id }] = await home.json(["log", "-a", "-q", "^Go$"]);
  const of = async (name) => (await home.json(["stats", "--session", name]))[0];
  expect(await of(id)).toMatchObject({ sessions: 1, subagents: 1, input_tokens: 3e6, cost_usd: 3 });
  expect(await of("a1")).toMatchObject({ sessions: 1, subagents: 0, input_tokens: 1e6 });
  expect(await home.run(["stats", "--session", "nosuch"])).toMatchObject({ exitCode: 1, stdout: "" });
});
