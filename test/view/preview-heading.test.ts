import { expect, test } from "vitest";
import { renderPreviewHeading } from "../../src/view/reading/preview-heading.ts";
import { toPlainLines } from "../support/steps.ts";
import { makeRow, openView } from "../support/view.ts";

const link = (direction, relation, key, session = {}) => ({
  direction,
  relation,
  row: makeRow(key, { session }),
  step: null,
});
const ABOUT = {
  links: [link(-1, "fork", "secret", { hidden: true }), link(1, "handoff", "c", { agent: "codex" })],
  published: { commits: ["1111111a", "2222222", "3333333", "4444444"], pullRequests: ["https://h.test/pull/7"] },
};
const LINES = [
  "Title a",
  "claude · ~/app",
  expect.stringContaining("1 prompt"),
  "x folder gone",
  "‹ forked from a hidden session",
  "› handed off to codex: Title c",
  "PR      #7 · commits 4444444, 3333333, 2222222 and 1 earlier",
];

function preview(columns, rows) {
  const view = openView({ columns, rows });
  view.list([makeRow("a", { folderGone: true })]);
  view.page(["The reply"], ABOUT);
  return view;
}

test.each([
  { rows: 32, kept: [0, 1, 2, 3, 4, 5, 6] },
  { rows: 20, kept: [0, 1, 3, 4, 5] },
  { rows: 10, kept: [0, 3] },
])("in $rows rows the heading keeps its most important lines", ({ rows, kept }) => {
  expect(toPlainLines(renderPreviewHeading(preview(160, rows).state))).toEqual(kept.map((index) => LINES[index]));
});

test("a long folder gives way to the branch", () => {
  const view = openView({ columns: 120, rows: 32 });
  view.list([makeRow("a", { folder: "/srv/checkouts/payments/shop-ledger", session: { branch: "feat/ledger" } })]);
  view.page(["The reply"]);
  expect(toPlainLines(renderPreviewHeading(view.state))).toContain("claude · shop-ledger · feat/ledger");
});

test("the stacked preview has them on its rules", () => {
  expect(preview(80, 24).screen()).toMatch(
    /Title a.*folder gone.*The reply.*handed off to codex: Title c ─+ PR #7 · 4 commits/s,
  );
});

test("incidents that arrive after the page move no line", () => {
  const view = preview(160, 32);
  const before = view.screen().split("\n");
  const incidents = [{ command: "git push -f \x1b[2J", high: true, note: "", origin: { key: "a", number: 0 } }];
  view.page(["The reply"], { ...ABOUT, analysis: { codeSteps: [], incidents } });
  const changed = view
    .screen()
    .split("\n")
    .filter((line, index) => line !== before[index]);
  expect(changed).toEqual([expect.stringContaining("1 incident: git push -f ␛[2J")]);
});
