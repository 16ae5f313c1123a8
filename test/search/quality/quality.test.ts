import { expect, test } from "vitest";
import { openTestHistory, runTestQuery, writeSessions } from "../../support/history.ts";
import { makeHome } from "../../support/home.ts";
import { QUERIES } from "./queries.ts";
import { SESSIONS } from "./sessions.ts";

/** Recall at 5 and mean reciprocal rank. Raise them when the ranking improves. */
const FLOORS = {
  "half-remembered words": [1, 0.944],
  "a typo": [1, 1],
  "an error message": [1, 1],
  "a file name": [1, 1],
  CJK: [1, 1],
  all: [1, 0.983],
};

const mean = (values: number[]) => Number((values.reduce((sum, each) => sum + each, 0) / values.length).toFixed(3));

test("recall at 5 and mean reciprocal rank hold for each kind of query", async () => {
  const home = makeHome();
  writeSessions(home, Object.values(SESSIONS));
  const history = await openTestHistory(home);
  const names = Object.keys(SESSIONS);
  const results = Object.entries(QUERIES).flatMap(([kind, queries]) =>
    Object.entries(queries).map(([query, wanted]) => {
      const { numbers } = runTestQuery(history, query);
      const listed = numbers.map((number) => names[number - 1]);
      return { kind, query, first: listed[0], rank: listed.indexOf(wanted) + 1 || Infinity };
    }),
  );

  const report = Object.entries(FLOORS).map(([kind, [leastRecall, leastMrr]]) => {
    const ranks = results.filter((each) => kind === "all" || each.kind === kind).map(({ rank }) => rank);
    const [recall, mrr] = [mean(ranks.map((rank) => Number(rank <= 5))), mean(ranks.map((rank) => 1 / rank))];
    expect.soft(recall, `recall at 5: ${kind}`).toBeGreaterThanOrEqual(leastRecall);
    expect.soft(mrr, `mean reciprocal rank: ${kind}`).toBeGreaterThanOrEqual(leastMrr);
    return `${kind} (${ranks.length} queries): recall at 5 ${recall}, mean reciprocal rank ${mrr}`;
  });
  const misses = results
    .filter(({ rank }) => rank > 1)
    .map(
      ({ query, rank, first }) =>
        `  ${query}: ${rank === Infinity ? "not listed" : `place ${rank}`}, first is ${first ?? "nothing"}`,
    );
  process.stdout.write(`${[...report, ...misses].join("\n")}\n`);
});
