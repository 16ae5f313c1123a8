import { expect, test } from "vitest";
import { buildSessionRow, countEntry, createAccumulator } from "../../src/sync/session-accumulator.ts";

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
  const accumulator = { ...createAccumulator(), facts: { id: "a", midTurn } };
  countEntry(accumulator, last);
  expect(buildSessionRow(accumulator, { size: 1, modifiedAt: 3 }).ending).toBe(ending);
});
