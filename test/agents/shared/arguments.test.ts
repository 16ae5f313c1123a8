import { expect, test } from "vitest";
import { collectArgumentValues } from "../../../src/agents/shared/arguments.ts";

test.each([
  [{ path: "a", edits: [{ from: "b", to: "c" }], limit: 0 }, ["a", "b", "c", "0"]],
  [{ all: true, none: null, empty: {} }, []],
  [{ key: "Enter", db: { password: "hunter2Secret99" } }, ["Enter", '"password": "hunter2Secret99"']],
  ["plain", ["plain"]],
  [undefined, []],
])("the values of %j", (input, want) => {
  expect(collectArgumentValues(input)).toEqual(want);
});

test("depth does not overflow the stack", () => {
  expect(collectArgumentValues(JSON.parse(`${"[".repeat(100_000)}"deep"${"]".repeat(100_000)}`))).toEqual(["deep"]);
});
