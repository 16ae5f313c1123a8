import { expect, test } from "vitest";
import { makeRow, openView } from "../support/view.ts";

const TITLE = "Carry out the next task in PLAN.md, and tick it off when its tests pass";

/** The list's rows without the cursor. */
function drawRows(sessions, columns, rows = 24) {
  const view = openView({ columns, rows });
  view.list(sessions.map((session, index) => makeRow(`s${index}`, { session: { title: TITLE, ...session } })));
  const lines = view.screen().split("\n");
  return lines
    .filter((line) => line.includes("Carry"))
    .map((line) => line.slice(1).split(/[│├]/)[0])
    .slice(0, sessions.length + 1)
    .filter((line) => /^ {2}Carry/.test(line));
}

const SIZES = [40, 60, 80, 110, 120, 200];

test.each([
  { name: "branches", sessions: ["feat/ledger", "feat/refunds", "main"].map((branch) => ({ branch })) },
  {
    name: "branches that start alike",
    sessions: ["1", "2", "3"].map((end) => ({ branch: `someone/feature/payments-rework-part-${end}` })),
  },
  { name: "agents", sessions: ["claude", "codex"].map((agent) => ({ agent, branch: "main" })) },
])("rows with one title and different $name differ at every width", ({ sessions }) => {
  for (const columns of SIZES)
    expect(new Set(drawRows(sessions, columns, 32)).size, `${columns}`).toBe(sessions.length);
});

test("a column with one value gives its room to long titles, and stays beside short ones", () => {
  const twoBranches = (title) => ["one", "two"].map((branch) => ({ branch, title }));
  expect(drawRows(twoBranches(TITLE), 80).join()).not.toContain("claude");
  expect(drawRows(twoBranches("Carry on"), 80)[0]).toMatch(/Carry on +app +one +claude +1 +now/);
});

test.each([80, 120, 200])("agents that differ are named at %i columns, beside projects and branches", (columns) => {
  const view = openView({ columns, rows: 32 });
  const createRow = (agent, index) =>
    makeRow(agent, {
      project: `project-${index}`,
      session: { agent, title: `${index} ${TITLE}`, branch: `feat/ledger-${index}` },
    });
  view.list(["claude", "codex"].map(createRow));
  expect(view.screen()).toMatch(/0 Carry.*ledger-0 +claude .*1 Carry.*ledger-1 +codex /s);
});

test("a wide terminal shows whole titles", () => {
  expect(drawRows([{ branch: "feat/ledger" }, { branch: "main" }], 200, 50)[0]).toContain(TITLE);
});

test("Right and Left move the cursor through the query before they unfold or fold", () => {
  const view = openView();
  const members = [makeRow("b", { threadPlace: { relation: "fork", depth: 0 } })];
  view.type("ab<left>");
  view.list([makeRow("a", { thread: { id: "t", members } })]);
  const press = (keys) => {
    view.type(keys);
    return view.state.listing.rows.length;
  };
  expect(["<right>", "<right>", "<left>", "<left>", "<left>"].map(press)).toEqual([1, 2, 2, 2, 1]);
});

test("a repeated project leaves its place to a long title", () => {
  const view = openView();
  const inProject = (project, index) => makeRow(`s${index}`, { project, session: { title: `${index} ${TITLE}` } });
  view.list(["shop", "shop", "web"].map(inProject));
  expect(view.screen()).toMatch(/0 Carry.*… +shop .*\n.*1 Carry[^…]*… +now.*\n.*2 Carry.*… +web /);
});

test("the columns of a search's first page stay put while more rows arrive", () => {
  const view = openView({ columns: 120, rows: 12 });
  const createRows = (count, branch) =>
    Array.from({ length: count }, (_, n) => makeRow(`${branch}${n}`, { session: { title: TITLE, branch } }));
  const firstPage = createRows(20, "main");
  view.list(firstPage, { ranked: true });
  const before = view.screen().split("\n").slice(2, 9);
  view.list([...firstPage, ...createRows(60, "feat/a-much-longer-name")], { ranked: true });
  expect(view.screen().split("\n").slice(2, 9)).toEqual(before);
});
