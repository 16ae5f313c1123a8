import { expect, test } from "vitest";
import { readRows, sumOwnTokens } from "../../support/codex-reading.ts";
import { aborted, context, event, row, tokenCount, usageRecord } from "../../support/codex-rows.ts";

const ONE = { input: 100, cached: 60, output: 7 };
const TWO = { input: 200, cached: 120, output: 14 };
const SMALL = { input: 10, cached: 6, output: 1 };
const RESPONSE = `resp_${"ab".repeat(12)}`;

test.each([
  { name: "one response", rows: tokenCount(ONE), tokens: [40, 60, 7] },
  { name: "a count that is repeated", rows: [tokenCount(ONE), aborted(), tokenCount(ONE)], tokens: [40, 60, 7] },
  { name: "two responses of one size", rows: [tokenCount(ONE), tokenCount(ONE, TWO)], tokens: [80, 120, 14] },
  { name: "a total that restarts", rows: [tokenCount(ONE), tokenCount(SMALL)], tokens: [44, 66, 8] },
  {
    name: "a count with no figures",
    rows: [event("token_count", { info: null }), tokenCount(ONE)],
    tokens: [40, 60, 7],
  },
  { name: "the size of a compacted context", rows: [tokenCount(ONE), tokenCount({}, TWO)], tokens: [40, 60, 7] },
  { name: "a record and its count", rows: [usageRecord("1", ONE), tokenCount(ONE)], tokens: [40, 60, 7] },
  {
    name: "a record whose count never came",
    rows: [usageRecord("1", SMALL), usageRecord("2", ONE), tokenCount(ONE)],
    tokens: [44, 66, 8],
  },
  {
    name: "a legacy file that a newer Codex went on with",
    rows: [tokenCount(ONE), usageRecord("1", ONE), tokenCount(ONE, TWO)],
    tokens: [80, 120, 14],
  },
  {
    name: "a provider that reuses an id",
    rows: [usageRecord("resp_1", ONE), usageRecord("resp_1", ONE)],
    tokens: [80, 120, 14],
  },
])("$name comes to $tokens", ({ rows, tokens }) => {
  expect(sumOwnTokens(readRows(rows))).toEqual(tokens);
});

test("a response has its id and its turn's model, and what is not recorded is null", () => {
  const rows = [
    context({ model: "first" }),
    usageRecord(RESPONSE, ONE),
    context({ model: "second" }),
    tokenCount(SMALL),
  ];
  expect(readRows(rows).usage).toMatchObject([
    { responseId: RESPONSE, model: "first", cacheWrite: null },
    { responseId: undefined, model: "second" },
  ]);
});

test("tokens written to the cache are not counted as input too", () => {
  const usage = { input_tokens: 100, cached_input_tokens: 60, cache_write_input_tokens: 30, output_tokens: 7 };
  expect(readRows(row("token_usage_record", { usage })).usage).toMatchObject([
    { input: 10, cacheRead: 60, cacheWrite: 30 },
  ]);
});
