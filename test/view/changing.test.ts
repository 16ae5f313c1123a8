import { describe, expect, test } from "vitest";
import { NO_SETTINGS } from "../../src/config/settings.ts";
import { makeRow, openView, STATUS } from "../support/view.ts";

const rows = (...keys) => keys.map((key) => makeRow(key));
const changes = (view) => view.effects.flatMap(({ task }) => (task?.type === "change" ? task.change : []));
const made = (view) =>
  changes(view).map(({ batch, type, marks }) => [batch.rows[0].session.key, type === "mark" ? marks : type]);
const succeed = (view) =>
  view.happen({ type: "task-result", result: { type: "changed", change: changes(view).at(-1), inverse: new Map() } });

function listed(found = rows("a", "b", "c"), options = {}) {
  const view = openView({ columns: 80, rows: 24, ...options });
  view.list(found);
  view.page(["Hello"]);
  return view;
}

describe("marks", () => {
  test.each([
    ["^", { session: { pinned: true } }],
    ["~", { session: { pinned: true, kept: true } }],
    ["x", { session: { pinned: true, kept: true }, folderGone: true }],
  ])("a row shows only %s", (sign, row) => {
    expect(listed([makeRow("a", row)]).screen()).toContain(`❯${sign} Title a`);
  });

  test.each([80, 120])("the preview spells all of them out at %i columns", (columns) => {
    const row = makeRow("a", { session: { pinned: true, kept: true, hidden: true }, folderGone: true });
    const screen = listed([row], { columns }).screen();
    for (const text of ["x folder gone", "~ only ah's copy is left", "^ pinned", "(hidden)"])
      expect(screen).toContain(text);
  });
});

describe("a change", () => {
  test("keeps the selection on its session as that moves", () => {
    const view = listed();
    view.type("<down><ctrl+x>p");
    succeed(view);
    view.list([makeRow("b", { group: "pinned", session: { pinned: true } }), ...rows("a", "c")]);
    expect(view.screen()).toMatch(/── pinned ─+\n❯\^ Title b/);
    view.type("<ctrl+x>p");
    succeed(view);
    view.list(rows("a", "b", "c"));
    expect([view.selected(), made(view)]).toEqual([
      "b",
      [
        ["b", { pinned: true }],
        ["b", { pinned: false }],
      ],
    ]);
  });

  test("holds keys that were typed ahead until the list has it", () => {
    const view = listed();
    const stale = view.state.listing;
    view.type("<ctrl+x>x<enter>");
    succeed(view);
    view.hear({ type: "listing", listing: stale });
    expect(view.launched()).toEqual([]);
    view.list(rows("b", "c"));
    expect(view.launched()).toEqual(["b"]);
  });

  test("that fails says why, and drops those keys", () => {
    const view = listed();
    view.type("<ctrl+x>x<enter>");
    view.happen({ type: "task-result", result: { type: "finished", message: { text: "Disk full", tone: "error" } } });
    expect(view.screen()).toContain("Disk full");
    expect(view.launched()).toEqual([]);
  });

  test("hiding selects the next session for good, and is undone from the last", () => {
    const view = listed();
    for (const left of [rows("b", "c"), rows("c")]) {
      view.type("<ctrl+x>x");
      succeed(view);
      view.list(left);
    }
    view.list(rows("new", "c"));
    expect(view.selected()).toBe("c");
    view.type("<ctrl+x>u");
    view.list(rows("new", "c"));
    succeed(view);
    view.list(rows("new", "b", "c"));
    expect([view.selected(), made(view).at(-1)]).toEqual(["b", ["b", "undo"]]);
  });

  test("in the reader, a hidden session stays open and J goes to the one after it", () => {
    const view = listed();
    view.type("<tab><ctrl+x>x");
    succeed(view);
    view.list(rows("b", "c"));
    expect(view.state.reader.row.session).toMatchObject({ key: "a", hidden: true });
    view.type("J");
    expect(view.selected()).toBe("b");
  });

  test.each([
    ["New  name ", {}, [["a", { name: "New name" }]]],
    [" too", { named: true }, [["a", { name: "Title a too" }]]],
    ["<ctrl+u>", { named: true }, [["a", { name: "" }]]],
    ["", { named: true }, []],
    ["no<escape><ctrl+x>r", {}, []],
  ])("renaming with %j", (keys, session, expected) => {
    const view = listed([makeRow("a", { session })]);
    view.type(`<ctrl+x>r${keys}<enter>`);
    expect(made(view)).toEqual(expected);
  });

  test("forgetting says what remains, and Enter alone does not agree to it", () => {
    const view = listed([makeRow("a", { session: { path: "/home/me/.claude/a.jsonl" }, forks: 2 })]);
    view.type("<ctrl+x>F");
    expect(view.screen()).toMatch(/own record remains:.*~\/.claude\/a.jsonl.*2 forks remain/s);
    view.type("<enter>");
    expect(made(view)).toEqual([]);
    view.type("<ctrl+x>F2");
    expect(made(view)).toEqual([["a", "forget"]]);
  });

  const settings = { ...NO_SETTINGS, remotes: [{ name: "dev", host: "dev", ahPath: "ah" }] };
  const context = { settings, host: { env: {}, home: "/home/me", cwd: "/home/me/app", platform: "linux" } };
  test.each([
    ["Not available in the demo", "prxRF", { kept: true }, { demo: true }],
    ["This session is on dev", "prxRF", { kept: true, remote: "dev", path: "/a" }, { context }],
    ["Its agent still has this session", "R", {}, {}],
    ["Not while picking", "F", {}, { picking: { verb: "show", preview: true } }],
    ["Nothing has just been hidden", "u", {}, {}],
  ])("is barred: %s", (reason, letters, session, options) => {
    const view = listed([makeRow("a", { session })], options);
    for (const letter of letters) {
      view.type(`<ctrl+x>${letter}`);
      expect(view.screen()).toContain(reason);
      view.type("<escape>");
    }
    expect(made(view)).toEqual([]);
  });
});

test("the command that is copied for a kept session puts it back first", () => {
  const view = listed([makeRow("a", { session: { kept: true, path: "/a.jsonl" } })]);
  view.type("<ctrl+x>y");
  expect(view.effects.at(-1).task.text).toBe("'ah' 'resume' '/a.jsonl' '--restore'");
});

test.each([
  [80, 24],
  [120, 32],
  [40, 8],
])("the announcement covers nothing at %ix%i", (columns, height) => {
  const status = { ...STATUS, announcement: "ah keeps copies in ~/.local/share/ah. To stop: say so in ~/.ahrc" };
  const view = listed(rows(..."abcdefghijklmnopqrstuvwxyz0123456789"), { columns, rows: height, status });
  view.type("<down>".repeat(35));
  expect(view.screen().split("\n")).toHaveLength(height);
  expect(view.screen()).toMatch(/❯ +Title 9.*ah keeps copies/s);
});

test("the sources begin with what is wrong, then what was found", () => {
  const places = ["missing", "found", "empty", "failed"].map((state) => ({
    agent: "a",
    path: "/p",
    state,
    found: state,
  }));
  const view = listed(rows("a"), { status: { ...STATUS, places, warnings: ["Odd setting"] } });
  expect(view.screen()).toContain("1 warning");
  view.type("<ctrl+x>!");
  expect(view.screen()).toMatch(/Odd setting.*failed.*found.*empty.*missing/s);
});
