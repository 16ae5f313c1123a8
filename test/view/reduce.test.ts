import { describe, expect, test } from "vitest";
import { DEFAULT_KEYS } from "../../src/config/default-keys.ts";
import { MENU_ACTIONS } from "../../src/view/dialogs/actions.ts";
import { GLOBAL_KEYS } from "../../src/view/keys/global-keys.ts";
import { LIST_KEYS } from "../../src/view/keys/list-keys.ts";
import { READER_KEYS } from "../../src/view/keys/reader-keys.ts";
import { makeRow, openView, STATUS } from "../support/view.ts";

const rows = (...keys) => keys.map((key) => makeRow(key));
const INDEXING = { ...STATUS, indexing: { done: 412, total: 2104, reachedBack: Date.parse("2026-02-14T12:00:00Z") } };

function listed(options = {}) {
  const view = openView(options);
  view.list(rows("a", "b", "c"));
  return view;
}

describe("the key tables", () => {
  test("every printable key types into the search box", () => {
    const printable = Array.from({ length: 95 }, (_, index) => String.fromCharCode(32 + index)).join("");
    const view = listed();
    view.type(printable);
    expect(view.state.editor.text).toBe(printable);
  });

  test("only extras need a key that some terminals do not send", () => {
    const plain = (key) => !/^(alt\+|f1|shift\+(?!tab)|ctrl\+..)/.test(key);
    const exotic = [...LIST_KEYS, ...READER_KEYS].filter(
      ({ name, back = name }) => !DEFAULT_KEYS[name].some(plain) || !DEFAULT_KEYS[back].some(plain),
    );
    // The reader scrolls, and Ctrl-X ? is help.
    expect(exotic.map(({ help }) => help)).toEqual(["scroll the preview", "help"]);
  });

  test("help names every command", () => {
    const view = listed({ columns: 100, rows: 200 });
    view.type("<ctrl+x>?");
    const helps = [...LIST_KEYS, ...READER_KEYS, ...GLOBAL_KEYS].map(({ help }) => help);
    for (const text of [...helps, ...MENU_ACTIONS.map(({ label }) => label)]) expect(view.screen()).toContain(text);
  });
});

test.each([
  ["one two<ctrl+w>", "one ", 4],
  ["one two<ctrl+u><ctrl+y><ctrl+y>", "one twoone two", 14],
  ["src/auth.ts<alt+backspace>", "src/auth.", 9],
  ["one two<ctrl+a><alt+d>", " two", 0],
  ["one two<alt+b>x<ctrl+e>y", "one xtwoy", 9],
  ["ab<home><ctrl+d>", "b", 0],
  ["a👩‍💻<backspace>", "a", 1],
  ["e\u0301x<left><left><delete>", "x", 0],
  ["agent:co<tab>", "agent:codex ", 12],
  ["is:running,wa<tab>", "is:running,waiting ", 19],
])("typing %s", (keys, text, caret) => {
  const view = listed();
  view.type(keys);
  expect(view.state.editor).toMatchObject({ text, caret });
});

describe("the selection", () => {
  test.each([
    { name: "follows its session down", keys: ["new", "a", "b"], selected: "b" },
    { name: "stays near when its session is gone", keys: ["a", "c"], selected: "c" },
  ])("$name", ({ keys, selected }) => {
    const view = listed();
    view.type("<down>");
    view.list(rows(...keys));
    expect(view.selected()).toBe(selected);
  });

  test("asks for more rows, and waits for them at the last one", () => {
    const many = (count) => rows(...Array.from({ length: count }, (_, index) => `k${index}`));
    const view = openView();
    view.list(many(100));
    view.type("<down>".repeat(120));
    view.list(many(view.state.request.limit));
    expect(view.selected()).toBe("k120");
  });
});

describe("keys typed ahead", () => {
  test("a burst asks for one search", () => {
    const view = listed();
    view.effects.length = 0;
    view.type("login");
    expect(view.effects.map(({ request }) => request.request.query)).toEqual(["login"]);
  });

  test("Enter acts on the results of the text before it", () => {
    const view = listed();
    view.type("x<down><enter>");
    expect(view.launched()).toEqual([]);
    view.list(rows("c", "a"));
    expect(view.launched()).toEqual(["a"]);
  });

  test("Enter waits while the first row may still change", () => {
    const view = listed();
    view.type("x<enter>");
    view.list(rows("b"), { settled: false, done: false });
    view.list(rows("c", "b"));
    expect(view.launched()).toEqual(["c"]);
  });

  test.each([
    { name: "near spellings", found: rows("c"), more: { understood: ["x → y"] } },
    { name: "a match that lacks a word", found: [makeRow("c", { missing: ["x"] })], more: {} },
  ])("Enter does not resume $name unseen", ({ found, more }) => {
    const view = listed();
    view.type("x<enter>");
    view.list(found, more);
    expect(view.launched()).toEqual([]);
    view.type("<enter>");
    expect(view.launched()).toEqual(["c"]);
  });

  test.each(["<escape>", "<backspace>"])("%s ends Enter's wait for the indexer", (key) => {
    const view = listed({ status: INDEXING });
    view.type("x<enter>");
    view.list([]);
    expect(view.screen()).toContain("Waiting for a match");
    view.type(key);
    view.list(rows("c"));
    expect(view.effects.filter(({ type }) => type !== "request")).toEqual([]);
  });

  test.each([
    { keys: "x<enter>yz", query: "xyz" },
    { keys: "xy<enter><enter><backspace>", query: "x" },
  ])("a key takes back an Enter that waits, and acts at once: $keys", ({ keys, query }) => {
    const view = listed();
    view.type(keys);
    expect(view.state.request.query).toBe(query);
    view.list(rows("c"));
    expect(view.launched()).toEqual([]);
  });

  test("so it does when that Enter waits behind another key", () => {
    const view = listed();
    view.type("x<down><enter>y");
    view.list(rows("c", "a"));
    expect([view.launched(), view.state.editor.text]).toEqual([[], "xy"]);
  });

  test("a slow search says that Enter waits, and a second Enter does not take it back", () => {
    const view = listed();
    view.type("x<enter><enter>");
    view.happen({ type: "lagging" });
    expect(view.screen()).toContain("Waiting for the results");
    view.list(rows("c"));
    expect(view.launched()).toEqual(["c"]);
  });

  test("they never answer a question that has not been seen", () => {
    const view = listed();
    view.type("<enter>3<enter>");
    const { attempt } = view.effects.at(-1).task;
    const blocker = { type: "running", live: { id: "a", pid: 7, state: "idle" } };
    view.happen({ type: "task-result", result: { type: "blocked", attempt, blocker } });
    expect(view.screen()).toContain("already running");
    expect(view.launched()).toEqual(["a"]);
  });
});

test("nothing found is not said until everything is read", () => {
  const view = openView({ status: INDEXING });
  view.type("zebra");
  view.list([]);
  expect(view.screen()).toContain("0 so far · reading 412 of 2,104");
  expect(view.screen()).toContain("Searched back to 14 Feb.");
  expect(view.screen()).not.toContain("no matches");
  view.hear({ type: "status", status: STATUS });
  expect(view.screen()).toContain("Nothing in 3 sessions matches zebra");
});

test("rows of an earlier query are not counted as the answer to a slow one", () => {
  const view = listed();
  view.type("slow");
  view.happen({ type: "lagging" });
  expect(view.screen()).toMatch(/^> slow +searching…/);
  view.list(rows("b"));
  expect(view.screen()).toMatch(/^> slow .*1 here/);
});

test("paging through a long transcript skips no step", () => {
  const texts = Array.from({ length: 400 }, (_, index) => `reply-${index}.`);
  const view = listed({ columns: 80, rows: 24 });
  view.type("<tab>g");
  const seen = new Set();
  for (let turn = 0; turn < 70; turn++) {
    while (view.state.transcript.pending) view.page(texts);
    for (const text of view.screen().match(/reply-\d+\./g)) seen.add(text);
    view.type(" ");
  }
  expect([...seen]).toEqual(texts);
});

test("a preview that fails leaves the list alive", () => {
  const view = listed();
  view.page(["fine"]);
  const { page } = view.state.transcript.shown;
  view.hear({ type: "page", page: { ...page, steps: [{ type: "reply", number: 0, text: null }] } });
  expect(view.screen()).toMatch(/Title c[\s\S]*cannot be drawn/);
  view.type("<down>");
  view.hear({ type: "page-failed", request: view.state.transcript.request, reason: "The session is gone." });
  expect(view.screen()).toContain("The session is gone.");
  expect(view.selected()).toBe("b");
});

test.each(["", "<tab>", "<ctrl+x>r"])("a long error is shown whole, until the next key: %s", (keys) => {
  const view = listed({ columns: 40, rows: 24 });
  view.type(keys);
  const before = view.screen();
  const text = "Cannot start /opt/agents/current/bin/claude: no such file. Check that it runs from your shell.";
  view.happen({ type: "task-result", result: { type: "finished", message: { text, tone: "error" } } });
  expect(view.screen().replaceAll(/\s+/g, " ")).toContain(text);
  expect(view.screen().split("\n")).toHaveLength(before.split("\n").length);
  view.type("t");
  expect(view.screen()).not.toContain("Cannot start");
});

test("the export prompt names the folder of a relative path only", () => {
  const view = listed();
  view.type("<ctrl+x>e");
  expect(view.screen()).toContain("secrets masked, in ~/app");
  view.type("<ctrl+u>~/notes.md");
  expect(view.screen()).toMatch(/secrets masked *$/m);
});

test.each([
  ["is:", "is:"],
  ["since:", "since:"],
  ["agent:claude,", "agent:claude,"],
  ["agent:co", "agent:codex "],
])("a completion narrows the list only once its value is begun: %s", (typed, asked) => {
  const view = listed();
  view.type(typed);
  expect(view.screen()).toContain("Tab complete");
  expect(view.state.request.query).toBe(asked);
});

test("the counts give way to advice on the query", () => {
  const view = listed({ columns: 50, rows: 24, status: { ...STATUS, warnings: ["A setting is unknown."] } });
  expect(view.screen()).toContain("1 warning");
  view.type("since:3");
  expect(view.screen()).toContain("since: takes 3d, 12h, yesterday or 2026-11-30");
});
