import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { applyPatch, createPatch, structuredPatch } from "diff";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readChanges } from "../../../src/agents/claude/patches.ts";
import { parseOpencodeToolEvents } from "../../../src/agents/opencode/tools.ts";
import { createAddChange } from "../../../src/agents/shared/changes.ts";
import { parseDisplayedChanges } from "../../../src/agents/shared/parts.ts";
import { parseDiffHunks } from "../../../src/agents/shared/patch.ts";
import { findGaps } from "../../../src/insights/patch-gaps.ts";
import { formatHunks } from "../../../src/insights/unified-diff.ts";
import { bash, edit, prompt, sessionId, tool, writeSession } from "../../support/claude-rows.ts";
import { makeHome } from "../../support/home.ts";

const PATH = "/work/app/a.go";
const showTabs = (text) => text.replace(/^\t+/gm, (tabs) => "  ".repeat(tabs.length));
const steps = (count) => Array.from({ length: count }, (_, n) => `\tstep(${n})\n`).join("");
const GO = `func f() {\n${steps(30)}}\n`;

/** Claude Code's record of an edit, whose hunks have spaces for leading tabs. */
function recordEdit(originalFile, oldString, newString, after = originalFile.replace(oldString, () => newString)) {
  const { hunks } = structuredPatch("", "", showTabs(originalFile), showTabs(after), "", "", { context: 3 });
  return { filePath: PATH, originalFile, oldString, newString, structuredPatch: hunks };
}

const toRows = (details) => edit(PATH, details.oldString, details.newString, { toolUseResult: details });

async function printPatch(rows) {
  const home = makeHome();
  writeSession(home, [prompt("Go"), ...rows]);
  return { home, ...(await home.run(["diff", sessionId(1), "--raw"], { stripFinalNewline: false })) };
}

test.each([
  ["a long edit", GO, "\tstep(9)\n", steps(150).replaceAll("step", "skip"), undefined],
  ["a removal that takes its line feed", GO, "\tstep(9)", "", GO.replace("\tstep(9)\n", "")],
  ["tabs that become spaces", GO, "\tstep(9)\n\tstep(10)", "  step(9)\n\tstop(10)", undefined],
  ["an edit that makes the file", "", "", GO, undefined],
])("git applies %s, tabs and all", async (_, before, from, to, after = before.replace(from, to)) => {
  const { home, stdout, stderr } = await printPatch([toRows(recordEdit(before, from, to, after))]);
  const cwd = home.folder("copy");
  if (before) home.write("copy/a.go", before);
  execFileSync("git", ["apply"], { cwd, input: stdout, env: { HOME: home.path, PATH: process.env.PATH } });
  expect([readFileSync(`${cwd}/a.go`, "utf8"), stderr]).toEqual([after, ""]);
});

const FIRST = recordEdit(GO, "step(1)", "stop(1)");
const FORMATTED = GO.replace("step(1)", "stop(1)").replace("step(24)", "step( 24 )");
const WRITTEN = { file_path: PATH, content: "x\n" };

test.each([
  ["a formatter ran", [toRows(FIRST), toRows(recordEdit(FORMATTED, "step(25)", "x"))], "something else changed a.go"],
  ["the original is not recorded", [toRows({ ...FIRST, originalFile: null })], "uncertain in a.go"],
  ["the shell changed the file", [bash("sed -i s/a/b/ a.go"), toRows(FIRST)], "shell commands also changed a.go"],
  ["a file was overwritten", [tool("Write", WRITTEN, `The file ${PATH} has been updated.`)], "of edits to a.go"],
  ["a file was read, then written", [tool("Read", { file_path: PATH }), tool("Write", WRITTEN)], "of edits to a.go"],
])("where %s, the patch and the terminal say that it is not whole", async (_, rows, reason) => {
  const { stdout, stderr } = await printPatch(rows);
  for (const said of [stdout, stderr]) expect(said).toMatch(new RegExp(`Not a whole patch: .*${reason}`));
});

const update = (diff, more = {}) => ({ path: PATH, kind: "update", ...parseDiffHunks(diff), ...more });
const ONE_TO_TWO = update("@@ -5,2 +5,3 @@\n a\n-1\n+2\n+b\n");
const opencodeEdit = (oldString, newString) => {
  const state = { input: { filePath: PATH, oldString, newString }, metadata: { diff: "@@ -7,2 +7,2 @@\n a\n-1\n+2" } };
  return parseOpencodeToolEvents({ tool: "edit", state: { status: "completed", ...state } }, null, "/")[1].changes;
};
const geminiEdit = (newContent) =>
  parseDisplayedChanges({
    filePath: PATH,
    fileDiff: createPatch("a", "a\n1\n", "a\n2\n"),
    originalContent: "a\n1\n",
    newContent,
  });

test.each([
  ["hunks that agree", [ONE_TO_TWO, update("@@ -1 +1,2 @@\n z\n+y\n@@ -6,2 +7,1 @@\n 2\n-b\n")], []],
  ["hunks that disagree", [ONE_TO_TWO, update("@@ -6 +6 @@\n-3\n+4\n")], ["drifted"]],
  ["a new file that differs later", [createAddChange(PATH, "1\n"), update("@@ -1 +1 @@\n-3\n+4\n")], ["drifted"]],
  ["CRLF", [update("@@ -1 +1 @@\n-1\r\n+2\r\n")], ["inexact"]],
  ["a move after an edit", [ONE_TO_TWO, update("", { movedTo: "/work/app/b.go" })], ["removed"]],
  ["a line number out of reach", [update("@@ -99999999999 +99999999999 @@\n-1\n+2\n")], []],
  ["opencode's diff of a part of a line", opencodeEdit("1", "2"), ["inexact"]],
  ["opencode's diff of whole lines", opencodeEdit("a\n1", "a\n2"), []],
  ["Gemini's diff without a change of indentation", geminiEdit(" a\n2\n"), ["inexact"]],
  ["Gemini's whole diff", geminiEdit("a\n2\n"), []],
])("the gaps of %s", (_, changes, reasons) => {
  expect(findGaps(changes, new Set()).map(({ reason }) => reason)).toEqual(reasons);
});

test("Claude Code's edit leads from the one text to the other, however the two are indented", () => {
  const piece = fc.constantFrom("a", "b", "\n", "\n", "\n\t", "\n  ", "\t", "$&");
  const text = (minLength, maxLength) => fc.array(piece, { minLength, maxLength }).map((parts) => parts.join(""));
  const property = fc.property(text(0, 30), text(1, 8), text(1, 8), text(0, 30), (head, from, to, tail) => {
    const before = head + from + tail;
    const [change] = readChanges(recordEdit(before, from, to), "/") ?? [];
    fc.pre(change !== undefined);
    expect(applyPatch(before, formatHunks(change).join("\n"))).toBe(before.replace(from, () => to));
  });
  fc.assert(property, { seed: 17, numRuns: 500 });
});
