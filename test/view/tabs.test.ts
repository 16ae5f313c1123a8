import { expect, test } from "vitest";
import { makeRow, openView } from "../support/view.ts";

const TEXTS = Array.from({ length: 400 }, (_, number) => `reply ${number}`);

const command = (number, failed = false) => ({
  ...{ type: "call", id: `c${number}`, origin: { key: "a", number } },
  step: { type: "call", action: "run", command: `make ${number}`, input: [], result: { failed, text: "" } },
});
const commands = (from, to) => Array.from({ length: to - from }, (_, at) => command(from + at, from + at === 70));

function reading(size = {}) {
  const view = openView({ columns: 80, rows: 24, ...size });
  view.list([makeRow("a"), makeRow("b")]);
  view.type("<tab>");
  view.page(TEXTS);
  return view;
}

const atCursor = (view) => /^[❯▌](.*)/m.exec(view.screen())?.[1];
const asked = (view) => view.effects.flatMap(({ request }) => (request?.type === "tab" ? [request.request] : []));
const click = (view, x, y) => view.happen({ type: "inputs", inputs: [{ type: "mouse", action: "click", x, y }] });

test("a tab is asked for when it is opened, kept by J, and let go of on leaving", () => {
  const view = reading();
  expect(asked(view)).toEqual([]);
  for (const key of ["3", "J", "<right>", "<escape>"]) view.type(key);
  const wanted = [{ key: "a", tab: "commands" }, { key: "b", tab: "commands" }, { key: "b", tab: "plan" }, null];
  expect(asked(view)).toEqual(wanted);
  expect(view.state.reader).toBeNull();
});

test("a late answer for another session is not shown", () => {
  const view = reading();
  view.type("3J");
  view.hear({ type: "tab", content: { request: { key: "a", tab: "commands" }, parts: commands(0, 3) } });
  expect(view.screen()).toContain("Reading…");
  view.tab([]);
  expect(view.screen()).toContain("No commands");
  view.hear({ type: "tab-failed", request: view.state.tabs.request, reason: "The link is down" });
  expect(view.screen()).toContain("The link is down");
});

test("keys typed ahead wait for the tab; o leads to the step, and Esc back to the same item", () => {
  const view = reading();
  view.type("3eo");
  view.tab(commands(0, 100));
  view.page(TEXTS);
  expect(atCursor(view)).toContain("reply 70");
  view.type("<escape>");
  expect(atCursor(view)).toMatch(/make 70 +FAILED/);
});

test("the cursor stays on its item as a live session grows, and follows it from the end", () => {
  const view = reading();
  view.type("3");
  view.tab(commands(10, 60));
  view.type("jj");
  view.tab(commands(5, 65));
  expect(atCursor(view)).toContain("make 12 ");
  view.type("G");
  view.tab(commands(5, 69));
  expect(atCursor(view)).toContain("make 68 ");
});

test("find wraps round, and y copies the command", () => {
  const view = reading();
  view.type("3");
  view.tab(commands(0, 100));
  view.type("G/MAKE 9<enter>");
  expect(atCursor(view)).toContain("make 9 ");
  view.type("ny");
  expect(view.effects.at(-1).task).toEqual({ type: "copy", what: "the command", text: "make 90" });
});

test.each([120, 56, 44, 24])("at %i columns, a click on each tab's number opens it", (columns) => {
  const view = reading({ columns });
  const opened = [..."25341"].map((digit) => {
    click(view, view.screen().split("\n")[1].indexOf(digit), 1);
    return view.state.reader.tab;
  });
  expect(opened).toEqual(["changes", "summary", "commands", "plan", null]);
});

test.each([
  ["l", "changes"],
  ["d", "summary"],
])("the action %s opens the %s of the selected session", (key, tab) => {
  const view = openView();
  view.list([makeRow("a"), makeRow("b")]);
  view.type(`<down><ctrl+x>${key}`);
  expect(asked(view)).toEqual([{ key: "b", tab }]);
});
