import { describe, expect, test } from "vitest";
import { getStepText, renderStep } from "../../../src/view/transcript/step-lines.ts";
import { AT, call, edit, OPTIONS, renderBodyText, step, toPlainLines } from "../../support/steps.ts";

const numbered = (count) => Array.from({ length: count }, (_, at) => `row ${at + 1}.`).join("\n");

function transcript(steps, options) {
  const draw = (each, at) => renderStep(each, steps[at - 1], false, { ...OPTIONS, width: 30, ...options }).lines;
  return toPlainLines(steps.flatMap(draw));
}

describe("a conversation", () => {
  const STEPS = [
    step("prompt", "fix **it**", { images: 2 }),
    step("thinking", "hmm"),
    step("reply", "On **it**."),
    call({ command: "make" }, { durationMs: 61_000 }),
    edit("-a\n+b\n+c"),
    step("notice", "summary", { notice: "compacted" }),
    step("prompt", "again", { rewound: true, at: AT + 86_400_000 }),
  ];

  test("has a heading for each turn", () => {
    expect(transcript(STEPS)).toEqual([
      "you                      09:12",
      "  fix **it**",
      "  [2 images]",
      "",
      "agent                    09:12",
      "  On it.",
      "",
      "  run   make         ok, 1m 1s",
      "  edit  a.ts  +2 -1",
      "",
      "── compacted here ────────────",
      "",
      "you  rewound  Wed 11 Mar 09:12",
      "  again",
    ]);
  });

  test("in compact form has the speaker at the left", () => {
    expect(transcript(STEPS.slice(1, 4), { compact: true, thinking: true, tools: "hidden" })).toEqual([
      "think   hmm",
      "agent   On it.",
    ]);
  });
});

test.each([
  { shown: call({ command: "make" }, null), line: "run   make                   no result" },
  { shown: call({ command: "make" }, { failed: true, exitCode: 2 }), line: "run   make              FAILED, exit 2" },
  { shown: call({ command: "cd '/h/shop' && a\nb" }), line: "run   a ↵ b                         ok" },
  { shown: call({ command: "cd /h/web && make" }), line: "run   cd /h/web && make             ok" },
  { shown: call({ action: "read", files: ["/h/notes.md"] }), line: "read  ~/notes.md" },
  { shown: edit("", `/${"deep/".repeat(9)}auth.ts`), line: "edit  …/deep/deep/deep/deep/auth.ts" },
  { shown: edit("", `/${"設計/".repeat(7)}認証.md`), line: "edit  …/設計/設計/設計/設計/認証.md" },
  { shown: { ...edit("+a"), result: { text: "", failed: true } }, line: "edit  a.ts                      FAILED" },
  {
    shown: call({ action: "plan", plan: { amends: true, steps: [{ id: "2" }, { id: "call_x9", status: "done" }] } }),
    line: "plan  step 2, a step: done",
  },
  { shown: call({ action: "other", input: ["412"] }), line: "tool  Tool  412" },
  {
    shown: call({ action: "delegate", subject: "look", child: { steps: 1200 } }),
    line: "agent look                 1,200 steps",
  },
])("a call is one line: $line", ({ shown, line }) => {
  expect(renderBodyText(shown)).toEqual([line]);
});

test.each([false, true])("a diff is faded only if its edit failed: %s", (failed) => {
  const { lines } = renderStep({ ...edit("+new"), result: { text: "", failed } }, undefined, true, OPTIONS);
  expect(Boolean(lines.at(-1).at(-1).style.dim)).toBe(failed);
});

describe("folding", () => {
  const under = (shown, options) =>
    renderBodyText(shown, options)
      .slice(1)
      .map((text) => text.slice(6));
  const run = (result) => call({ command: "make" }, { text: numbered(20), ...result });

  test("a failure shows its end", () => {
    expect(under(run({ failed: true }), { openKey: "o" })).toEqual([
      "│ … 17 lines (o opens)",
      "│ row 18.",
      "│ row 19.",
      "│ row 20.",
    ]);
  });

  test.each(["line", "hidden"])("a match comes out with its neighbours when tools are %s", (tools) => {
    expect(under(run(), { tools, needles: ["ROW 3."] })).toEqual([
      "│ row 1.",
      "│ row 2.",
      "│ row 3.",
      "│ row 4.",
      "│ … 16 lines",
    ]);
  });

  test("a match deep in a long line is cut out of it", () => {
    const text = `${"a".repeat(9000)}needle${"b".repeat(9000)}`;
    expect(under(run({ text }), { needles: ["needle"] })).toEqual(["│ …aaaaaaaaaaneedlebbbbbbbbbbbb…"]);
  });

  test("toggling inverts the setting", () => {
    expect(under(run(), { toggled: true })).toHaveLength(20);
    expect(under(run(), { toggled: true, tools: "full" })).toEqual([]);
  });

  test("a pasted prompt keeps its ends", () => {
    expect(renderBodyText(step("prompt", numbered(100))).slice(11, 14)).toEqual(["row 12.", "… 84 lines", "row 97."]);
  });

  test("a wrapped line of a diff stays clear of the signs", () => {
    const shown = edit("+total = price * count * rate - discount\n-  return first(one) + second(two)");
    expect(under(shown, { tools: "full" })).toEqual([
      "│ +total = price * count * rate",
      "│  - discount",
      "│ -  return first(one) +",
      "│    second(two)",
    ]);
  });
});

test.each([
  { shown: step("reply", "**a**\x1b[2J"), text: "**a**␛[2J" },
  { shown: call({ command: "make" }, { text: "done" }), text: "make\ndone" },
  { shown: edit("+a"), text: "/h/shop/a.ts\n+a" },
])("the text to copy is $text", ({ shown, text }) => {
  expect(getStepText(shown)).toBe(text);
});
