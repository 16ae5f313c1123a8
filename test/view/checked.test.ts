import { expect, test } from "vitest";
import { MENU_ACTIONS } from "../../src/view/dialogs/actions.ts";
import { makeRow, openView } from "../support/view.ts";

const rows = (...keys) => keys.map((key) => makeRow(key, { session: { path: `/${key}.jsonl` } }));
const manyRows = (count) => Array.from({ length: count }, (_, index) => makeRow(`k${index}`));
const tasks = (view) => view.effects.flatMap(({ task }) => task ?? []);
const keysOf = ({ rows }) => rows.map(({ session }) => session.key);

function listed(found = rows("a", "b", "c"), options = {}, listing = {}) {
  const view = openView({ columns: 80, rows: 24, ...options });
  view.list(found, listing);
  view.page(["Hello"]);
  return view;
}

function succeed(view) {
  const { change } = tasks(view).at(-1);
  view.happen({ type: "task-result", result: { type: "changed", change, inverse: new Map() } });
  return change;
}

test("marks follow their sessions across queries, and those off screen are counted", () => {
  const view = listed();
  view.type("<ctrl+t><ctrl+t><up><ctrl+t><ctrl+t>");
  expect(view.screen()).toMatch(/\+ Title a.*\n +Title b.*\n❯\+ Title c.*2 marked\s*\n/s);
  view.type("x");
  view.list(rows("c", "d"));
  expect(view.screen()).toContain("2 marked (1 not shown)");
  view.type("<ctrl+x>i");
  expect(tasks(view).at(-1)).toMatchObject({ what: "2 session ids", text: "a\nc" });
});

test("Esc clears the marks before it quits", () => {
  const view = listed();
  view.type("<ctrl+t><escape>");
  expect([view.state.checked.size, view.effects.some(({ type }) => type === "quit")]).toEqual([0, false]);
  view.type("<escape>");
  expect(view.effects.at(-1)).toEqual({ type: "quit" });
});

test("A waits for every match, holds the keys typed after it, and clears the marks the second time", () => {
  const counts = { here: 250, elsewhere: 0, folded: 0, hidden: 0, searched: 250 };
  const view = listed(manyRows(100), {}, { counts });
  const firstPage = view.state.listing;
  view.type("<ctrl+x>A<ctrl+x>p");
  view.hear({ type: "listing", listing: firstPage });
  expect(tasks(view)).toEqual([]);
  view.list(manyRows(250));
  expect(succeed(view).batch.rows).toHaveLength(250);
  expect(view.state.request.limit).toBe(100);
  view.list(manyRows(100), { counts });
  view.type("<ctrl+x>");
  expect(view.screen()).toMatch(/250 marked sessions.*A clear the marks/s);
  view.type("A");
  expect(view.state.checked.size).toBe(0);
});

test("A marks the members of a folded thread, and unmarking its row unmarks them", () => {
  const members = [makeRow("fork", { threadPlace: { relation: "fork", depth: 0 } })];
  const found = [makeRow("a", { thread: { id: "a", members } }), makeRow("b")];
  const view = listed(found);
  view.type("<ctrl+x>A");
  view.list(found);
  expect(view.screen()).toContain("3 marked (1 not shown)");
  view.type("<ctrl+t>");
  expect([...view.state.checked.keys()]).toEqual(["b"]);
});

test("Esc cancels a wait for all the matches", () => {
  const view = listed();
  view.type("<ctrl+x>A<ctrl+x>x<escape>");
  view.list(rows("a", "b", "c"));
  expect([view.state.checked.size, tasks(view)]).toEqual([0, []]);
});

test("a row that an action does not apply to is skipped, counted and explained, and stays marked", () => {
  const view = listed([...rows("a", "b"), makeRow("far", { session: { remote: "dev" } })]);
  view.type("<ctrl+t><ctrl+t><ctrl+t><ctrl+x>x");
  expect(keysOf(succeed(view).batch)).toEqual(["a", "b"]);
  expect(view.state.message.text).toBe(
    'Hid 2 of 3 sessions. ^X u undoes it. Skipped "Title far": This session is on dev. Run ah there for this.',
  );
  expect([...view.state.checked.keys()]).toEqual(["far"]);
});

test("pinning pins all unless all are pinned, also for rows that are no longer listed", () => {
  const view = listed([makeRow("a", { session: { pinned: true } }), makeRow("b")]);
  view.type("<ctrl+t><ctrl+t>z");
  for (const pinned of [true, false]) {
    view.list([]);
    view.type("<ctrl+x>p");
    expect(succeed(view).marks).toEqual({ pinned });
  }
});

test.each([
  ["New, #Two", { tag: ["new", "two"], untag: [] }],
  ["<ctrl+u>", { tag: [], untag: ["both"] }],
  ["-one", { tag: [], untag: ["one"] }],
  ["one", { tag: ["one"], untag: [] }],
  ["", undefined],
  ["no!", undefined],
])("editing the shared tags with %j", (keys, marks) => {
  const tagged = (key, ...tags) => makeRow(key, { session: { tags } });
  const view = listed([tagged("a", "both", "one"), tagged("b", "both")]);
  expect(view.screen()).toMatch(/Title a +#both #one/);
  view.type(`<ctrl+t><ctrl+t><ctrl+x>t${keys}<enter>`);
  expect(tasks(view).at(-1)?.change.marks).toEqual(marks);
  expect(view.screen().includes("'no!' is not a tag")).toBe(keys === "no!");
});

test("the reader's actions, and those for one session, leave the marked rows alone", () => {
  const view = listed();
  view.type("<ctrl+t><ctrl+x>rName<enter>");
  expect(keysOf(succeed(view).batch)).toEqual(["b"]);
  view.list(rows("a", "b", "c"));
  view.type("<tab><ctrl+x>p");
  expect(keysOf(succeed(view).batch)).toEqual(["b"]);
});

test("an undo leaves out a session that was forgotten since", () => {
  const view = listed();
  for (const keys of ["<ctrl+t><ctrl+t><ctrl+x>p", "<escape><up><ctrl+x>F2", "<ctrl+x>u"]) {
    view.type(keys);
    succeed(view);
    view.list(rows("a", "b", "c"));
  }
  expect(keysOf(tasks(view).at(-1).change.batch)).toEqual(["a"]);
  expect(view.state.undoStack).toEqual([]);
});

test("more than ten windows take a question, which Enter alone does not agree to", () => {
  const view = listed(manyRows(11), { tmux: true });
  view.type(`${"<ctrl+t>".repeat(11)}<ctrl+x>w<enter>`);
  expect(tasks(view)).toEqual([]);
  view.type("<ctrl+x>w2");
  expect(tasks(view).at(-1).batch.rows).toHaveLength(11);
});

test("the picker marks nothing", () => {
  const view = listed(rows("a"), { picking: { verb: "show", preview: true } });
  view.type("<ctrl+t><ctrl+x>A");
  expect([view.state.checked.size, view.screen()]).toEqual([0, expect.stringContaining("Not while picking")]);
});

test("the panel shows every action in full at 80x24", () => {
  const view = listed();
  view.type("<ctrl+x>");
  for (const { label } of MENU_ACTIONS) expect(view.screen()).toContain(label);
  view.type("<right><down><enter>");
  expect(view.screen()).toContain("Tag Title a");
});

test.each([40, 60, 80, 200])("each action can be seen and clicked at %i columns", (columns) => {
  const view = listed(rows("a"), { columns });
  view.type(`<ctrl+x>${"<down>".repeat(MENU_ACTIONS.length)}`);
  const lines = view.screen().split("\n");
  const y = lines.findIndex((line) => line.includes("❯? help"));
  view.happen({ type: "inputs", inputs: [{ type: "mouse", action: "click", x: lines[y].indexOf("❯?"), y }] });
  expect(view.state.dialog.content).toBe("help");
});

test.each([
  ["delete", "Forget 2 sessions"],
  ["ta", "Tag 2 sessions"],
  ["exportt", "Export 2 sessions"],
  ["tmux", "ah is not running inside tmux."],
])("searching the panel for %s", (word, wanted) => {
  const view = listed();
  view.type(`<ctrl+t><ctrl+t><ctrl+x>/${word}`);
  expect(view.screen()).toMatch(/❯ +\S .*\(2 marked\)/);
  view.type("<enter>");
  expect(view.screen()).toContain(wanted);
});
