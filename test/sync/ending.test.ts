import { expect, test } from "vitest";
import { countEntry, emptyTally, sessionOf } from "../../src/sync/session-accumulator.ts";

const PROMPT = { type: "prompt", at: 1, text: "Go" };
const REPLY = { type: "reply", at: 2, text: "Looking" };
const INTERRUPTION = { type: "notice", at: 2, notice: "interrupted" };

test.each([
  { last: REPLY, midTurn: undefined, ending: "finished" },
  { last: REPLY, midTurn: true, ending: "open" },
  { last: PROMPT, midTurn: undefined, ending: "open" },
  { last: PROMPT, midTurn: false, ending: "finished" },
  { last: INTERRUPTION, midTurn: false, ending: "interrupted" },
])("after a $last.type, with midTurn $midTurn, a session is $ending", ({ last, midTurn, ending }) => {
  const tally = { ...emptyTally(), facts: { id: "a", midTurn } };
  countEntry(tally, last);
  expect(sessionOf(tally, { size: 1, modifiedAt: 3 }).ending).toBe(ending);
});
