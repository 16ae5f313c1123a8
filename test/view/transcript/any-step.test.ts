import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { getLineText, measureLine } from "../../../src/model/line.ts";
import { containsNormalized } from "../../../src/model/normalize.ts";
import { loadHighlighter } from "../../../src/view/transcript/highlight.ts";
import { isMatch } from "../../../src/view/transcript/matches.ts";
import { listSearchedTexts } from "../../../src/view/transcript/step-body.ts";
import { renderStep } from "../../../src/view/transcript/step-lines.ts";
import { call, edit, OPTIONS, step } from "../../support/steps.ts";

await loadHighlighter();

const RUNS = { seed: 7, numRuns: 600 };
const WORDS = [
  "needle",
  "NÉEDLE",
  "two words",
  "two\n words",
  "認証",
  "/h/shop/",
  "x".repeat(90),
  "👩‍💻",
  "❤️",
  "क्षि",
  "\u0301",
];
const SPACE = [" ", "    ", "\t", "\n", "\n\n", "\nrow".repeat(20)];
const MARKUP = [
  "**",
  "`",
  "~",
  "\n# ",
  "\n- ",
  "\n1. ",
  "\n> ",
  "\n+",
  "\n```ts\n",
  "\n```diff\n",
  "[a](",
  ")",
  "![",
  "&#27;",
];
const TABLE = ["\n\n|a|b|\n|-|:-:|\n|", "|", "<br>"];
const CONTROLS = ["\x1b[2J", "\x1b[31m", "\x1b]0;t\x07", "\r", "\0", "\x9b", "\u202e", "\u2028"];

const text = fc
  .array(fc.constantFrom(...WORDS, ...SPACE, ...MARKUP, ...TABLE, ...CONTROLS), { maxLength: 25, size: "max" })
  .map((parts) => parts.join(""));
const few = (item) => fc.array(item, { maxLength: 2 });
const some = (fields) => fc.record(fields, { requiredKeys: [] });

const calls = fc.tuple(
  some({
    name: text,
    action: fc.constantFrom("run", "edit", "search", "other"),
    input: few(text),
    command: text,
    subject: text,
    files: few(text),
    changes: few(fc.record({ path: text, diff: text, movedTo: text }, { requiredKeys: ["path", "diff"] })),
    plan: some({ text, steps: few(some({ id: text, text })), amends: fc.boolean() }),
  }),
  fc.option(some({ text, failed: fc.boolean() })),
);
const notice = fc.constantFrom("compacted", "interrupted", "error", "command", "shell", "task");
const steps = fc.oneof(
  calls.map(([facts, result]) => call(facts, result)),
  text.map((source) => step("reply", source)),
  fc
    .tuple(
      fc.constantFrom("prompt", "thinking", "unknown", "notice"),
      text,
      fc.record({ notice, rewound: fc.boolean() }),
    )
    .map((parts) => step(...parts)),
);
const settings = fc.record({
  width: fc.oneof(fc.integer({ min: 1, max: 24 }), fc.integer({ min: 24, max: 120 })),
  needles: fc.subarray(["needle", "two words", "証", "shop", "**", "31m", "💻"]),
  tools: fc.constantFrom("line", "full", "hidden"),
  thinking: fc.boolean(),
  compact: fc.boolean(),
  toggled: fc.boolean(),
});

function forAnyStep(check) {
  const property = fc.property(steps, settings, (shown, options) => {
    check(renderStep(shown, undefined, options.toggled, { ...OPTIONS, ...options }), options, shown);
  });
  fc.assert(property, RUNS);
}

test("no line is wider than the width", () => {
  forAnyStep(({ lines }, { width }) => expect(lines.filter((line) => measureLine(line) > width)).toEqual([]));
});

test("no control character gets through", () => {
  forAnyStep(({ lines }) => expect(lines.map(getLineText).join("")).not.toMatch(/[\p{Cc}\p{Bidi_Control}\p{Zl}]/u));
});

test("every needle that a step holds is highlighted on the lines reported, and each of those has a highlight", () => {
  forAnyStep(({ lines, matchLines }, { needles, width }, shown) => {
    const highlights = matchLines.map((at) => getLineText(lines[at].filter(isMatch)));
    expect(highlights).not.toContain("");
    const held = needles.filter((needle) => listSearchedTexts(shown).some((each) => containsNormalized(each, needle)));
    const seen = highlights.join("").replace(/\s/g, "");
    // One cell has no room for a wide character.
    if (width > 1) expect(held.filter((needle) => !containsNormalized(seen, needle.replace(" ", "")))).toEqual([]);
  });
});

/** At these sizes, work that grows with the square of the input would run for minutes. */
describe.each([
  { name: "one word", unit: "x" },
  { name: "spaces", unit: " " },
  { name: "line feeds", unit: "\n" },
  { name: "tabs", unit: "a\t" },
  { name: "matches", unit: "needle " },
  { name: "accents", unit: "\u0301" },
  { name: "emphasis", unit: "*a _" },
  { name: "brackets", unit: "[a](" },
  { name: "quotes", unit: "> " },
  { name: "list items", unit: "- a\n" },
  { name: "table rows", unit: "|-|-|\n" },
  { name: "folders", unit: "a/" },
])("a huge text of $name", ({ unit }) => {
  const huge = (length) => `${unit.repeat(length / unit.length)} needle`;
  const draw = (shown, options) => renderStep(shown, undefined, false, { ...OPTIONS, needles: ["needle"], ...options });

  test("stays short when folded, and shows its match", () => {
    const source = huge(1_000_000);
    for (const shown of [step("prompt", source), step("reply", source), call({ command: source }, { text: source })]) {
      const { lines, matchLines } = draw(shown);
      expect(lines.length).toBeLessThan(100);
      expect(matchLines).not.toEqual([]);
    }
  });

  test("is drawn to its end when open", () => {
    const source = huge(200_000);
    for (const shown of [step("reply", huge(39_000)), edit(source, source), call({ command: source })]) {
      const { lines, matchLines } = draw(shown, { tools: "full" });
      expect(matchLines.at(-1)).toBeGreaterThanOrEqual(lines.length - 2);
    }
  });
});
