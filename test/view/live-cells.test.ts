import { expect, test } from "vitest";
import { DAY, MINUTE } from "../../src/model/time-spec.ts";
import { renderStateCell } from "../../src/view/list/live-cells.ts";

test.each([
  [MINUTE / 2, "waiting <1m"],
  [5 * MINUTE, "waiting  5m"],
  [99 * DAY, "waiting 99d"],
  [314 * DAY, "waiting 44w"],
  [800 * DAY, "waiting  2y"],
])("a wait of %d ms reads %s", (elapsed, text) => {
  const [cell] = renderStateCell({ state: "input", activity: { since: 0 } }, elapsed);
  expect(cell.text).toBe(text);
});
