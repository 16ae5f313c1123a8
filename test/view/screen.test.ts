import fc from "fast-check";
import { expect, test } from "vitest";
import { DEFAULT_KEYS } from "../../src/config/default-keys.ts";
import { measureText } from "../../src/model/width.ts";
import { getTerminalCursor } from "../../src/view/cursor.ts";
import { LIST_KEYS } from "../../src/view/keys/list-keys.ts";
import { READER_KEYS } from "../../src/view/keys/reader-keys.ts";
import { makeRow, openView, parseInputs } from "../support/view.ts";

const TITLES = ["ログイン画面の認証エラーを修正".repeat(5), "👩‍💻 cafe\u0301 ".repeat(20), "a\x1b[2J\u202eb\nc", ""];
const HIT = { label: "you", text: `${"認".repeat(60)} match ${"x".repeat(90)}`, ranges: [[61, 66]], count: 1200 };
const ROWS = Array.from({ length: 40 }, (_, index) =>
  makeRow(`k${index}`, {
    session: { title: TITLES[index % 4] },
    hit: index % 3 ? HIT : null,
    project: "計画".repeat(index),
  }),
);

const ODD = TITLES.join(" ");
const FILE = { path: `/${ODD}`, kind: "update", movedTo: ODD, added: 12_345, removed: 1 };
const PARTS = [
  { type: "heading", text: ODD, note: ODD },
  { type: "file", as: "listed", file: FILE, leadsTo: "2" },
  { type: "file", as: "opening", file: FILE },
  { type: "cause", by: "you", text: ODD, at: 0 },
  { type: "call", step: { type: "call", action: "run", command: ODD, input: [], result: { failed: true, text: ODD } } },
  { type: "check", text: ODD, status: "active" },
  { type: "fact", label: "a\x1b[2J", text: ODD, note: ODD, tone: "bad" },
  ...["diff", "markdown", "note"].map((type) => ({ type, text: ODD })),
].map((part, index) => ({ ...part, id: String(index), origin: { key: "k0", number: 1 } }));

const names = [...LIST_KEYS, ...READER_KEYS].flatMap(({ name, back }) => [
  ...DEFAULT_KEYS[name],
  ...(DEFAULT_KEYS[back] ?? []),
]);
const keys = fc
  .oneof(
    fc.constantFrom(...names.map((name) => (name.length > 1 ? `<${name}>` : name))),
    fc.constantFrom(
      "<tab>",
      "<ctrl+x>",
      "<ctrl+x>a",
      "<ctrl+x>v",
      "<ctrl+x>!",
      "<tab>p",
      "<ctrl+x>l",
      "<ctrl+x>d",
      "認証 ".repeat(30),
      "agent:",
    ),
  )
  .map((typed) => ({ type: "inputs", inputs: parseInputs(typed) }));
const action = fc.constantFrom("click", "wheel-up", "wheel-down");
const mouse = fc.record({ type: fc.constant("mouse"), action, x: fc.nat(130), y: fc.nat(30) });
const size = fc.record({ columns: fc.integer({ min: 24, max: 210 }), rows: fc.integer({ min: 5, max: 45 }) });
const happening = fc.oneof(
  { arbitrary: keys, weight: 6 },
  mouse.map((input) => ({ type: "inputs", inputs: [input] })),
  size.map((next) => ({ type: "resized", size: next })),
);

test("whatever is done at whatever size, the frame fills the screen and the cursor is on it", () => {
  const property = fc.property(size, fc.array(happening, { minLength: 8, maxLength: 14 }), (first, happenings) => {
    const view = openView(first);
    for (const next of happenings) {
      view.happen(next);
      view.happen({ type: "task-result", result: { type: "returned" } });
      view.list(ROWS);
      view.page(TITLES);
      view.tab(PARTS);
      const { columns, rows } = view.state.size;
      const lines = view.screen().split("\n");
      expect(lines, view.screen()).toHaveLength(rows);
      expect(lines.filter((line) => measureText(line) > columns || /[\p{Cc}\u202e]/u.test(line))).toEqual([]);
      expect(view.screen()).not.toContain("cannot be drawn");
      const { x, y } = getTerminalCursor(view.state) ?? { x: 0, y: 0 };
      expect(x < columns && y >= 0 && y < rows).toBe(true);
    }
  });
  fc.assert(property, { seed: 2, numRuns: 40 });
});

test("under 24x5 one line asks for room, and keys still work", () => {
  const view = openView({ columns: 20, rows: 4 });
  view.list(ROWS);
  view.type("<down><enter>");
  expect(view.screen()).toBe("ah needs 24x5");
  expect(view.launched()).toEqual(["k1"]);
});

test.each([5, 6, 7, 8])("in %i rows a list to pick from shows the choice that is selected", (rows) => {
  const view = openView({ columns: 24, rows });
  view.list(ROWS);
  view.happen({ type: "task-result", result: { type: "queries", queries: ["first query", "second query"] } });
  expect(view.screen()).toContain("first query");
  view.type("<down>");
  expect(view.screen()).toContain("second query");
  expect(view.screen().split("\n")).toHaveLength(rows);
});

test("a dialog's filter finds a choice in spite of a typing mistake", () => {
  const view = openView();
  view.list([makeRow("a")]);
  view.type("<ctrl+r>");
  view.happen({ type: "task-result", result: { type: "queries", queries: ["database migration", "dark mode"] } });
  expect(view.screen()).toContain("> type to filter");
  view.type("migartion");
  expect(view.screen()).toMatch(/1\/2 .*\n.*❯ database migration/);
});
