import { expect, test } from "vitest";
import { amp } from "../../src/agents/amp.ts";
import { filterByType } from "../support/entries.ts";
import { makeHome } from "../support/home.ts";
import { readRoot } from "../support/recording.ts";

const read = (id, home = makeHome({ fixture: "amp" })) =>
  readRoot(amp, `${home.path}/.local/share/amp`, home.host).find(({ known }) => known.id === id);

test("a non-zero exit and a refusal are failures, and blank text is no reply", () => {
  const thread = read("T-0001");
  expect(thread.known).toMatchObject({ cwd: "/work/my kiln", branch: "main", model: "m1" });
  expect(filterByType(thread, "result").map(({ failed }) => failed)).toEqual([true, false, true, false]);
  expect(filterByType(thread, "reply")).toHaveLength(1);
  expect(filterByType(thread, "prompt")).toHaveLength(1);
  expect(thread.usage).toMatchObject([{ input: 5, output: 7, cacheRead: 11, cacheWrite: 13 }]);
});
