import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { createPatch, structuredPatch } from "diff";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseOpencodeToolEvents } from "../../../src/agents/opencode/tools.ts";
import { createAddChange } from "../../../src/agents/shared/changes.ts";
import { collectChanges } from "../../../src/insights/changes.ts";
import { makeExample } from "../../../src/insights/masking/tokens.ts";
import { FileReplay } from "../../../src/insights/replay.ts";
import { bash, call, edit, prompt, reply, sessionId, tool, writeSession } from "../../support/claude-rows.ts";
import * as codex from "../../support/codex-rows.ts";
import { makeHome } from "../../support/home.ts";
import * as steps from "../../support/steps.ts";

const ID = sessionId(1);
const write = (name, content) => tool("Write", { file_path: `/work/app/${name}`, content });
const APPLIERS = [
  ["git", "apply"],
  ["patch", "-p1"],
];

/** An edit as Claude Code records it, with leading tabs as spaces in the hunks. */
function recordedEdit(name, originalFile, oldString, newString) {
  const filePath = `/work/app/${name}`;
  const [before, after] = [originalFile, originalFile.replace(oldString, newString)].map((text) =>
    text.replaceAll("\t", "  "),
  );
  const { hunks } = structuredPatch("", "", before, after);
  return edit(filePath, oldString, newString, {
    toolUseResult: { filePath, originalFile, oldString, newString, structuredPatch: hunks },
  });
}

/** The files of a fresh folder after the patch: null for one that is gone. */
function applied(home, [program, ...args], input, files, names) {
  const cwd = home.folder(program);
  for (const [name, content] of Object.entries(files)) home.write(`${program}/${name}`, content);
  execFileSync(program, args, { cwd, input, env: { HOME: home.path, PATH: process.env.PATH } });
  return names.map((name) => (existsSync(`${cwd}/${name}`) ? readFileSync(`${cwd}/${name}`, "utf8") : null));
}

const patchOf = async (home, id) => (await home.run(["diff", id, "--raw"], { stripFinalNewline: false })).stdout;

describe("ah diff", () => {
  test("git apply and patch make a Claude Code session's edits", async () => {
    const home = makeHome();
    const files = { "main.go": "func f() {\n\treturn 1\n}\n", "my notes.txt": "a\nb" };
    writeSession(home, [
      prompt("Fix it\n--- a/main.go\n+++ b/main.go"),
      recordedEdit("main.go", files["main.go"], "return 1", "return 2"),
      recordedEdit("my notes.txt", files["my notes.txt"], "b", "c"),
      write("新.txt", "one\ntwo\n"),
      write("empty", ""),
      prompt("More"),
      edit("/work/app/新.txt", "tw", "twent"),
      write("新.txt", "zero\none\ntwento\x0c"),
      edit("/work/app/main.go", "x", "y", { failed: true }),
      tool("Write", { file_path: "/work/other/x", content: "no\n" }),
    ]);
    const patch = await patchOf(home, ID);
    expect(patch).toContain("# /work/other/x is outside the folder");
    for (const applier of APPLIERS)
      expect(applied(home, applier, patch, files, ["main.go", "my notes.txt", "新.txt", "empty"])).toEqual([
        "func f() {\n\treturn 2\n}\n",
        "a\nc",
        "zero\none\ntwento\x0c",
        "",
      ]);
  });

  test("and a Codex session's moves and removals", async () => {
    const home = makeHome();
    const changed = (id, changes) => codex.completed("FileChange", { id, status: "completed", changes });
    const first = changed("a", {
      "/work/app/a.js": { type: "update", unified_diff: "@@ -1 +1 @@\n-1\n+2\n", move_path: "/work/app/b.js" },
      "/work/app/old.js": { type: "delete", content: "x\n" },
      "/work/app/tmp.js": { type: "add", content: "t\n" },
    });
    const second = changed("b", { "/work/app/tmp.js": { type: "delete", content: "t\n" } });
    codex.writeCodex(home, codex.turn("Tidy", "Done", first, second));
    const patch = await patchOf(home, codex.CODEX_ID);
    const after = (applier, names) => applied(home, applier, patch, { "a.js": "1\n", "old.js": "x\n" }, names);
    expect(after(APPLIERS[0], ["a.js", "b.js", "old.js", "tmp.js"])).toEqual([null, "2\n", null, null]);
    expect(after(APPLIERS[1], ["a.js", "b.js", "old.js", "tmp.js"])).toEqual([null, "2\n", null, null]);
  });

  test("edits stand under their prompts, a subagent's too, and each can be shown", async () => {
    const home = makeHome();
    writeSession(home, [
      prompt("First"),
      edit("/work/app/a.js", "1", "\x1b]0;2"),
      prompt("Second"),
      tool("Agent", { description: "help" }, "ok", { toolUseResult: { agentId: "abc" } }),
      call("last", "Write", { file_path: "/work/app/never", content: "x" }),
    ]);
    writeSession(home, [prompt("help"), edit("/work/app/b.js", "3", "4")], {
      agentId: "abc",
      at: "2026-03-01T10:00:04Z",
    });
    const [{ turns, left_out }] = await home.json(["diff", ID]);
    expect(turns).toMatchObject([
      { prompt: "First", edits: [{ file: "/work/app/a.js", applicable: false, subagent_id: null }] },
      { prompt: "Second", edits: [{ diff: "@@\n-3\n+4", subagent_id: "abc" }] },
    ]);
    expect(left_out.unanswered).toBe(1);
    const { path, position } = turns[1].edits[0];
    expect((await home.run(["show", path, "--at", position])).stdout).toContain("b.js");
    const { stdout } = await home.run(["diff", ID]);
    expect(stdout).toContain("Not a whole patch");
    expect(stdout).not.toContain("\x1b");
  });

  test("rewound and inherited edits are left out unless asked for", () => {
    const all = [{ inherited: true }, { rewound: true }, {}].map((standing) => ({
      ...steps.edit("@@\n+a"),
      ...standing,
    }));
    expect(collectChanges(all)).toMatchObject({ added: 1, leftOut: { rewound: 1, inherited: 1 } });
    expect(collectChanges(all, { rewound: true, inherited: true }).added).toBe(3);
  });

  test("opencode's hunks get back the indentation that they share", () => {
    const input = { filePath: "/a.py", oldString: "    return 1", newString: "    return 2" };
    const metadata = { diff: createPatch("a.py", "x = 0\n\nreturn 1\n", "x = 0\n\nreturn 2\n") };
    const [, result] = parseOpencodeToolEvents(
      { tool: "edit", state: { status: "completed", input, metadata } },
      null,
      "/",
    );
    expect(result.changes[0].diff).toBe("@@ -1,3 +1,3 @@\n     x = 0\n \n-    return 1\n+    return 2");
  });

  test("the diff worked out for a file written twice leads from the one text to the other", () => {
    const content = fc
      .array(fc.constantFrom("a", "b", "\n", "\n", "-", "@@"), { maxLength: 40, size: "max" })
      .map((parts) => parts.join(""));
    const property = fc.property(content, content, (before, after) => {
      fc.pre(before !== after);
      const [first, second] = [new FileReplay(), new FileReplay()];
      for (const replay of [first, second]) replay.applyChange(createAddChange("/a", before));
      second.applyChange(first.applyChange(createAddChange("/a", after)));
      expect(second.getContent("/a")).toBe(after);
    });
    fc.assert(property, { seed: 6, numRuns: 300 });
  });
});

test.each([
  ["gemini", "aaaa0001", "ramp.py", "rate = 150", "rate = 60", "Lower the rate"],
  ["opencode", "ses_main", "cone.ts", "6", "10", "Test"],
])("%s: the diff applies, and the checklist is read", async (fixture, id, name, before, after, text) => {
  const home = makeHome({ fixture });
  const patch = await patchOf(home, id);
  expect(applied(home, APPLIERS[0], patch, { [name]: `\n\n\n${before}\n` }, [name])).toEqual([`\n\n\n${after}\n`]);
  expect(await home.json(["plan", id])).toMatchObject([{ plan: null, checklist: [{ text, status: "active" }] }]);
});

describe("ah plan", () => {
  test("Claude Code: the accepted plan, the rejected draft, the checklist and the files", async () => {
    const home = makeHome();
    writeSession(home, [
      prompt("Plan it"),
      tool("Write", { file_path: "/h/.claude/plans/fees.md", content: "# Rewrite\n" }),
      tool("ExitPlanMode", { plan: "# Rewrite\nAll of db.js" }, "The user doesn't want to proceed", { failed: true }),
      tool("ExitPlanMode", { plan: "# Patch\nChange `cart.js` and tax.js." }),
      tool("TodoWrite", {
        todos: [
          { content: "Cart", status: "completed" },
          { content: "Tax", status: "pending" },
        ],
      }),
      edit("/work/app/src/cart.js", "1", "2"),
      write("notes.md", "a\n"),
    ]);
    expect((await home.run(["plan", ID])).stdout.split("\n").filter(Boolean).slice(1)).toEqual([
      "Plan  accepted",
      "  # Patch",
      "  Change `cart.js` and tax.js.",
      "Checklist  1 of 2 done",
      "  [x] Cart",
      "  [ ] Tax",
      "Files",
      "  src/cart.js  named      +1 -1",
      "  tax.js       named      not changed",
      "  notes.md     not named  +1 -0 new",
      "Dropped drafts  --drafts prints them",
      "  rejected  Rewrite",
    ]);
  });

  test("Codex: a later proposal replaces the earlier", async () => {
    const home = makeHome();
    const proposal = (text) => codex.turn("Plan", "Here", codex.completed("Plan", { text }));
    codex.writeCodex(home, [proposal("# One"), proposal("# Two")]);
    expect(await home.json(["plan", codex.CODEX_ID])).toMatchObject([
      { plan: { text: "# Two", outcome: "proposed" }, dropped: [{ text: "# One", outcome: "replaced" }] },
    ]);
  });
});

test("ah compare lines up two agents by action and by file, and leaves waiting out of the working time", async () => {
  const home = makeHome();
  const later = (time) => ({ timestamp: `2026-03-01T11:00:${time}Z` });
  writeSession(home, [
    prompt("Go"),
    bash("npm test", "no", { exitCode: 1 }),
    edit("/work/app/a.js", "1", "2"),
    prompt("And?", later("00")),
    reply("Done", later("10")),
  ]);
  codex.writeCodex(home, codex.turn("Go", "Done", codex.command("c", "npm test"), codex.edit("e", "a.js", "1", "3")), {
    cwd: "/work/copy",
  });
  const [{ a, b }] = await home.json(["compare", ID, codex.CODEX_ID]);
  expect(a).toMatchObject({
    elapsed_ms: 3_610_000,
    working_ms: 14_000,
    input_tokens: 30,
    tool_calls: 2,
    tool_errors: 1,
  });
  expect(b).toMatchObject({ input_tokens: null, tool_calls: 2, tool_errors: 0 });
  const { stdout } = await home.run(["compare", ID, codex.CODEX_ID]);
  expect(stdout).toMatch(/run +1, 1 failed Bash +1 exec_command/);
  expect(stdout).toMatch(/a\.js +\+1 -1 +\+1 -1/);
  expect(await home.run(["compare", ID])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("Name two sessions"),
  });
});

test("what the shell changed counts in plan and compare, and diff says that it is missing", async () => {
  const home = makeHome();
  const rows = (time) => [
    prompt("Go"),
    tool("TodoWrite", { todos: [{ content: "Mend a.js and b.js", status: "completed" }] }),
    bash("sed -i s/1/2/ a.js && rm old.js && npm test > /tmp/log"),
    bash("sed -i s/1/2/ b.js", "no such file", { exitCode: 2 }),
    reply("Done", { timestamp: `2026-03-01T10:00:${time}Z` }),
  ];
  writeSession(home, rows("30.000"));
  writeSession(home, rows("30.020"), { id: sessionId(2) });
  expect((await home.json(["plan", ID]))[0].files).toEqual([
    { file: "/work/app/a.js", named: true, changed: true },
    { file: "b.js", named: true, changed: false },
    { file: "/work/app/old.js", named: false, changed: true },
  ]);
  const { stdout } = await home.run(["compare", ID, sessionId(2)]);
  expect(stdout).toMatch(/a\.js +changed +changed\n +old\.js +deleted +deleted/);
  expect(stdout).toMatch(/^Files changed +2 +2$/m);
  expect(stdout).toMatch(/^Elapsed +30s +30s$/m);
  expect(await patchOf(home, ID)).toContain("Edits left out: 2 through the shell");
});

test("ah compare masks the names of tools", async () => {
  const home = makeHome();
  for (const n of [1, 2]) writeSession(home, [prompt("go"), tool(`ghp_${makeExample(36)}`, {})], { id: sessionId(n) });
  const [{ a }] = await home.json(["compare", sessionId(1), sessionId(2), "--redact"]);
  expect(a.tools).toMatchObject([{ tool: "[redacted]" }]);
});
