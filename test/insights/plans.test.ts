import fc from "fast-check";
import { expect, test } from "vitest";
import {
  buildChecklist,
  getChecklistItems,
  listOpenItems,
  NO_CHECKLIST,
  reduceChecklist,
} from "../../src/insights/checklist.ts";
import { collectPlans, comparePlannedFiles, findMentionedFiles } from "../../src/insights/plan.ts";
import { call } from "../support/steps.ts";

const planned = (plan, result = {}, more = {}) => call({ action: "plan", plan, ...more }, result);

test("a checklist is replaced, amended by id, and untouched by failed or rewound calls", () => {
  const items = buildChecklist([
    planned({ steps: [{ text: "old" }] }),
    planned({
      steps: [
        { id: "1", text: "fire" },
        { id: "2", text: "glaze" },
      ],
    }),
    planned({
      amends: true,
      steps: [
        { id: "1", status: "done" },
        { id: "9", status: "done" },
      ],
    }),
    planned({ steps: [] }, { failed: true }),
    planned({ steps: [] }, {}, { rewound: true }),
  ]);
  expect(items.map(({ text, status }) => `${text} ${status}`)).toEqual(["fire done", "glaze pending"]);
  expect(listOpenItems(items)).toHaveLength(1);
});

test("Markdown boxes are a checklist and no plan, unless there is prose", () => {
  const boxes = [planned({ text: "# Tasks\n- [x] fire\n- [/] glaze <!-- id: 1 -->" })];
  expect(buildChecklist(boxes)).toEqual([
    { text: "fire", status: "done" },
    { text: "glaze", status: "active" },
  ]);
  expect(collectPlans(boxes).final).toBeNull();
  expect(collectPlans([planned({ text: "First this.\n- [ ] fire" })]).final.outcome).toBe("accepted");
});

test("folding one event at a time, through JSON, gives the same checklist", () => {
  const item = fc.record({
    id: fc.constantFrom("1", "2", "3"),
    text: fc.constantFrom("a", "b", ""),
    status: fc.constantFrom("done", "pending", undefined),
  });
  const revision = fc.tuple(
    fc.record({ steps: fc.array(item, { maxLength: 3 }), amends: fc.boolean() }),
    fc.constantFrom(null, { failed: true }, { failed: false }),
  );
  const property = fc.property(fc.array(revision, { maxLength: 60, size: "max" }), (revisions) => {
    const steps = revisions.map(([plan, result], i) =>
      planned(plan, result && { ...result, callId: `c${i}` }, { id: `c${i}` }),
    );
    const events = steps.flatMap((step) => (step.result ? [step, step.result] : step));
    const state = events.reduce(
      (each, event) => JSON.parse(JSON.stringify(reduceChecklist(each, event))),
      NO_CHECKLIST,
    );
    expect(getChecklistItems(state)).toEqual(buildChecklist(steps));
  });
  fc.assert(property, { seed: 6, numRuns: 50 });
});

test("a plan file that was never submitted is the plan, and a report of the work is not", () => {
  const path = "/h/.gemini/tmp/shop/1234/plans/fees.md";
  const changed = (kind, diff) => call({ action: "write", changes: [{ path, kind, diff }] });
  const report = planned({ text: "All done." }, {}, { subject: "walkthrough.md" });
  const plans = collectPlans([changed("add", "+# Fees\n+Charge 2"), changed("update", "@@\n-2\n+3"), report]);
  expect(plans).toMatchObject({ final: { text: "# Fees\nCharge 3", outcome: "proposed" }, dropped: [] });
});

test("file names are told from code, products and links", () => {
  const text =
    "Edit `src/cart.ts:12`, cart.ts and ./README.md, e.g. cart.total in Node.js 2.0 and/or https://a.io/b.html. See Makefile.";
  expect(findMentionedFiles(text)).toEqual(["src/cart.ts", "README.md", "Makefile"]);
  expect(comparePlannedFiles("cart.ts, tax.ts", ["/s/cart.ts", "/s/mytax.ts"])).toEqual([
    { path: "/s/cart.ts", planned: true, changed: true },
    { path: "tax.ts", planned: true, changed: false },
    { path: "/s/mytax.ts", planned: false, changed: true },
  ]);
});
