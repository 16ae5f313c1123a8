import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { findCodeBlocks } from "../../src/model/code-blocks.ts";
import { getRowsText } from "../../src/view/transcript/row-source.ts";
import { renderStep } from "../../src/view/transcript/step-lines.ts";
import { call, OPTIONS, step } from "../support/steps.ts";
import { makeRow, openView } from "../support/view.ts";

const RUNS = { seed: 7, numRuns: 300 };
const FENCE = "```";
const NO_ANALYSIS = { analysis: { codeSteps: [], incidents: [] } };

const words = fc.array(fc.constantFrom("a", "word", " ", "  ", "\t", "認証", "x".repeat(30), "│", "- ", "> ", "`"));
const lines = fc.array(words, { maxLength: 4 }).map((all) => ["first", ...all.map((parts) => parts.join("")), "last"]);

function read(texts, options = {}) {
  const view = openView({ columns: 40, rows: 20, ...options });
  view.list([makeRow("a")]);
  view.type("<tab>");
  view.page(texts, NO_ANALYSIS);
  const copy = (keys) => {
    view.type(keys);
    view.happen({ type: "task-result", result: { type: "returned" } });
    return view.effects.findLast(({ task }) => task?.type === "copy")?.task.text;
  };
  return Object.assign(view, { copy });
}

const copyStep = (shown, options, from = 1, to?: number) =>
  getRowsText(renderStep(shown, undefined, false, { ...OPTIONS, ...options }).lines.slice(from, to));

describe("code blocks", () => {
  test.each([
    { name: "a longer fence holds a shorter", text: "````md\n```\na\n```\n````", code: ["```\na\n```"] },
    { name: "tildes", text: "~~~\na\n~~~\n\n~~~\nb\n~~~", code: ["a", "b"] },
    { name: "one that is never closed", text: "```\na\nb", code: ["a\nb"] },
    { name: "one that ends with its quote", text: "> ```\n> a\n\nafter", code: ["a"] },
    { name: "inline code and empty blocks are none", text: "```a``` b\n\n```\n```", code: [] },
  ])("$name", ({ text, code }) => {
    expect(findCodeBlocks(text).map((block) => block.code)).toEqual(code);
  });

  test("y copies any block exactly, wherever it is nested and however it wraps", () => {
    const places = fc.constantFrom(["", ""], ["- ", "  "], ["1. a\n   - b\n\n     ", "     "], ["> ", "> "]);
    const property = fc.property(lines, places, fc.constantFrom("", "make", "diff"), (code, [lead, margin], name) => {
      const text = `Before\n\n${lead}${[FENCE + name, ...code, FENCE].join(`\n${margin}`)}\n\nAfter`;
      expect(read([text]).copy("g}jy")).toBe(code.join("\n"));
    });
    fc.assert(property, RUNS);
  });

  test("the keys step through the blocks of one message and the next, from wherever the cursor is", () => {
    const block = (code) => `${FENCE}\n${code}\n${FENCE}`;
    const view = read([`One\n${block("  a")}\nTwo\n${block("\ta")}`, "None", block("c\nd")]);
    expect(["g}y", "}y", "}y", "j{y", "k{y"].map(view.copy)).toEqual(["  a", "\ta", "c\nd", "\ta", "  a"]);
    expect(view.screen()).toMatch(/▌ +┃ +a.*y copy code/s);
    view.type("{");
    expect(view.screen()).toContain("No earlier code block");
    expect(view.copy("ky")).toContain(`One\n${FENCE}`);
  });
});

describe("selected lines", () => {
  test("a prompt is copied as it was typed, at any width", () => {
    const property = fc.property(lines, fc.integer({ min: 4, max: 50 }), (typed, width) => {
      expect(copyStep(step("prompt", typed.join("\n")), { width })).toBe(typed.join("\n"));
    });
    fc.assert(property, RUNS);
  });

  const LIST = "- one two three four\n  - five\n\n1. six";
  const TABLE = "| a | b |\n| --- | --- |\n| one two three four five six seven | c |\n| d | e |";
  test.each([
    { name: "a list keeps its markers", shown: step("reply", LIST), width: 14, text: LIST },
    {
      name: "part of a wrapped line",
      shown: step("reply", "one two three four five"),
      width: 10,
      from: 2,
      to: 4,
      text: "three four",
    },
    { name: "code in a list", shown: step("reply", "- a\n  ```\n  if b:\n    c\n  ```"), from: 2, text: "if b:\n  c" },
    { name: "a quote loses its bar", shown: step("reply", "> **a** `b`"), text: "a b" },
    { name: "a table", shown: step("reply", TABLE), width: 24, text: TABLE },
    { name: "a folded call", shown: call({ command: "make \\\n  all" }, { text: "out" }), text: "make \\\n  all" },
    { name: "an open call", shown: call({ command: "make" }, { text: "\tout" }), tools: "full", text: "make\n\tout" },
  ])("$name", ({ name: _, shown, from, to, text, ...options }) => {
    expect(copyStep(shown, options, from, to)).toBe(text);
  });

  test("v selects in both directions, y ends the selection, and Esc cancels it and stays", () => {
    const view = read(["a\nb\nc", "d"]);
    view.type("gjvj");
    expect(view.screen()).toMatch(/Selecting lines.*y copy lines +Esc cancel/s);
    expect([view.copy("y"), view.copy("Gvkkky")]).toEqual(["a\nb", "b\nc\n\nd"]);
    view.type("v<escape>");
    expect(view.state.reader).toMatchObject({ selection: undefined });
  });

  test("a selection does not grow with a live session, and ends when the lines wrap anew", () => {
    const view = read(["a", "b"]);
    view.type("v");
    view.page(["a", "b", "c"], NO_ANALYSIS);
    expect(view.copy("y")).toBe("b");
    view.type("v");
    view.happen({ type: "resized", size: { columns: 60, rows: 20 } });
    expect(view.screen()).not.toContain("Selecting");
  });

  test("tabs select and copy code too", () => {
    const view = read(["a"]);
    view.type("4");
    view.tab([{ type: "markdown", id: "plan", text: `Run it\n\n${FENCE}\n\tmake\n${FENCE}` }]);
    expect([view.copy("vGy"), view.copy("y")]).toEqual(["Run it\n\n\tmake", "\tmake"]);
  });
});
