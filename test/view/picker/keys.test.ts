import { expect, test } from "vitest";
import { toSpan } from "../../../src/model/line.ts";
import { handlePickerInput } from "../../../src/view/picker/keys.ts";
import { getPreviewHeight, openPicker, setPreview } from "../../../src/view/picker/state.ts";
import { parseInputs } from "../../support/view.ts";

function opened() {
  const items = ["one", "two"].map((text) => [[toSpan(text)]]);
  const picker = openPicker({ noun: "file", verb: "show", items, note: "", preview: true }, { columns: 80, rows: 24 });
  const lines = Array.from({ length: 100 }, (_, number) => [toSpan(String(number))]);
  return setPreview(picker, 0, { title: "one", lines: () => lines });
}

test("a click selects a row, and a second one reads it", () => {
  const click = { type: "mouse", action: "click", x: 3, y: 2 };
  const once = handlePickerInput(opened(), click);
  expect(once).toMatchObject({ index: 1, reading: false });
  expect(handlePickerInput(once, click)).toMatchObject({ index: 1, reading: true });
});

test.each([
  ["<ctrl+f>", 1],
  ["<ctrl+f><ctrl+f><ctrl+b>", 1],
  ["d", 0.5],
  ["<ctrl+d><ctrl+d>u", 0.5],
])("the preview is read with the reader's keys: %s", (keys, pages) => {
  const state = parseInputs(`<tab>${keys}`).reduce(handlePickerInput, opened());
  expect(state.shown.top).toBe(Math.floor(getPreviewHeight(state) * pages));
});
