import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { bash, call, edit, getSessionFile, prompt, result, tool, writeSession } from "../../support/claude-rows.ts";
import { makeHome } from "../../support/home.ts";
import { read, readHome } from "./reading.ts";

const FILE = "/work/app/a.ts";
const changed = (kind, diff) => ({ files: [FILE], changes: [{ path: FILE, kind, diff }] });
const replacement = (before, after) => ({ old_string: before, new_string: after });

test.each([
  ["Bash", { command: "ls", description: "List" }, { action: "run", command: "ls", input: ["ls", "List"] }],
  ["PowerShell", { command: "dir" }, { action: "run", command: "dir" }],
  ["Read", { file_path: FILE, limit: 20 }, { action: "read", files: [FILE], input: [FILE, "20"], changes: undefined }],
  ["Read", { file_path: "a.ts" }, { action: "read", files: [FILE] }],
  ["Edit", { file_path: FILE, ...replacement("a", "b") }, { action: "edit", ...changed("update", "@@\n-a\n+b") }],
  ["Edit", {}, { action: "edit", input: [] }],
  [
    "MultiEdit",
    { file_path: FILE, edits: [replacement("a", "b"), replacement("c", "")] },
    { action: "edit", ...changed("update", "@@\n-a\n+b\n@@\n-c") },
  ],
  ["NotebookEdit", { notebook_path: FILE, new_source: "x" }, { action: "edit", ...changed("update", "@@\n+x") }],
  ["Write", { file_path: FILE, content: "a\nb\n" }, { action: "write", ...changed("add", "+a\n+b") }],
  ["Grep", { pattern: "TODO" }, { action: "search", subject: "TODO" }],
  ["Glob", { pattern: "*.ts" }, { action: "search", subject: "*.ts" }],
  ["WebFetch", { url: "https://example.com" }, { action: "fetch", subject: "https://example.com" }],
  ["WebSearch", { query: "kilns" }, { action: "fetch", subject: "kilns" }],
  [
    "Agent",
    { description: "Audit", prompt: "Look" },
    { action: "delegate", subject: "Audit", input: ["Audit", "Look"] },
  ],
  ["Task", { description: "Audit" }, { action: "delegate", subject: "Audit" }],
  ["ExitPlanMode", { plan: "# Plan" }, { action: "plan", plan: { text: "# Plan" } }],
  [
    "TodoWrite",
    {
      todos: [
        { content: "A", status: "completed" },
        { content: "B", status: "in_progress" },
      ],
    },
    {
      action: "plan",
      plan: {
        steps: [
          { text: "A", status: "done" },
          { text: "B", status: "active" },
        ],
      },
    },
  ],
  ["ToolSearch", { query: "select:Read" }, { action: "other", subject: "select:Read" }],
  ["mcp__notes__find", { filter: { tags: ["x", "y"] } }, { action: "other", input: ["x", "y"] }],
  ["constructor", {}, { action: "other" }],
])("a call of %s with %j", (name, input, want) => {
  expect(read([call("t", name, input)]).entries).toMatchObject([{ type: "call", id: "t", name, ...want }]);
});

test("a relative path starts from the folder that the shell had moved to", () => {
  const { entries } = read([prompt("Go"), call("t", "Read", { file_path: "a.ts" }, { cwd: "/work/app/ui" })]);
  expect(entries[1].files).toEqual(["/work/app/ui/a.ts"]);
});

test("an update finds its task by the number in the result that created it", () => {
  const { entries } = read([
    call("create", "TaskCreate", { subject: "Migrate" }),
    result("create", "Task #7 created successfully: Migrate"),
    call("update", "TaskUpdate", { taskId: "7", status: "completed" }),
  ]);
  expect(entries[0].plan).toEqual({ amends: true, steps: [{ id: "create", text: "Migrate", status: "pending" }] });
  expect(entries[2].plan).toEqual({ amends: true, steps: [{ id: "create", status: "done" }] });
});

const HUNK = { oldStart: 4, oldLines: 1, newStart: 4, newLines: 1, lines: ["-a", "+b"] };
const patch = (extra = {}) => ({ toolUseResult: { filePath: FILE, structuredPatch: [HUNK], ...extra } });

test.each([
  {
    name: "a success",
    rows: bash("ls", "Exit code 3"),
    want: { text: "Exit code 3", failed: false, exitCode: undefined },
  },
  { name: "a failed command", rows: bash("ls", "No", { exitCode: 2 }), want: { failed: true, exitCode: 2 } },
  {
    name: "a declined call",
    rows: tool("Bash", {}, "No", { failed: true, toolDenialKind: "user-rejected", toolUseResult: "No" }),
    want: { failed: true, exitCode: undefined },
  },
  {
    name: "a tool's error",
    rows: tool("Edit", {}, "<tool_use_error>Not found</tool_use_error>", { failed: true }),
    want: { text: "Not found", failed: true },
  },
  {
    name: "blocks",
    rows: tool("Read", {}, [
      { type: "text", text: "a" },
      { type: "image", source: { data: "AAAA" } },
      { type: "text", text: "b" },
    ]),
    want: { text: "a\nb" },
  },
  {
    name: "an added reminder",
    rows: tool("Read", {}, "1\ta\n\n<system-reminder>\nTake care\n</system-reminder>\n"),
    want: { text: "1\ta" },
  },
  {
    name: "a reminder in a file",
    rows: tool("Read", {}, "1\t<system-reminder>x</system-reminder>"),
    want: { text: "1\t<system-reminder>x</system-reminder>" },
  },
  { name: "a second copy", rows: bash("ls", "a", { toolUseResult: { stdout: "a" } }), want: { text: "a" } },
  {
    name: "a subagent",
    rows: tool("Agent", {}, "Done", { toolUseResult: { agentId: "a1", totalDurationMs: 40 } }),
    want: { childId: "a1", durationMs: 40 },
  },
  {
    name: "a subagent's report inside advice to the model",
    rows: tool("Agent", {}, "Its report:\n  Two\nagentId: a1", {
      toolUseResult: { agentId: "a1", content: [{ type: "text", text: "Two" }] },
    }),
    want: { text: "Two", childId: "a1" },
  },
  {
    name: "a subagent in the background",
    rows: tool("Agent", {}, "Launched. (Never quote this.)\nagentId: a1", {
      toolUseResult: { agentId: "a1", status: "async_launched" },
    }),
    want: { text: "Launched.", childId: "a1" },
  },
  {
    name: "exact hunks",
    rows: edit(FILE, "a", "b", patch()),
    want: { changes: [{ path: FILE, kind: "update", diff: "@@ -4,1 +4,1 @@\n-a\n+b" }] },
  },
  { name: "a failed edit", rows: edit(FILE, "a", "b", { ...patch(), failed: true }), want: { changes: undefined } },
  {
    name: "a new file",
    rows: tool("Write", {}, "ok", patch({ type: "create", structuredPatch: [] })),
    want: { changes: undefined },
  },
  {
    name: "a file written again",
    rows: tool("Write", {}, "ok", patch({ type: "update", structuredPatch: [] })),
    want: { changes: [{ kind: "update", diff: "" }] },
  },
])("a result with $name", ({ rows, want }) => {
  const [made, answer] = read(rows).entries;
  expect(answer).toMatchObject({ type: "result", callId: made.id, ...want });
});

test("a subagent's totals in its parent's result are not counted", () => {
  const rows = tool("Agent", {}, "Done", { toolUseResult: { agentId: "a1", usage: { output_tokens: 9000 } } });
  expect(read(rows).usage.map((usage) => usage.output)).toEqual([5]);
});

test("a result of 50 MB is read whole", () => {
  const { entries } = read(bash("cat big", `${"x".repeat(50_000_000)}end`));
  expect([entries[1].text.length, entries[1].text.slice(-4)]).toEqual([50_000_003, "xend"]);
});

describe("output that was kept aside", () => {
  const KEPT = `${getSessionFile().replace(".jsonl", "")}/tool-results/out.txt`;
  const preview = (path) => `<persisted-output>\nFull output saved to: ${path}\n\nPreview: a\n</persisted-output>`;
  function outputIn(home, recorded, { details = {}, ...options } = {}) {
    writeSession(home, bash("cat log", preview(recorded), { toolUseResult: details }), options);
    const [{ entries, needed }] = readHome(home);
    return { text: entries[1].text, needed: [...needed] };
  }

  test.each([
    { name: "the history has moved", recorded: "/old/home/tool-results/out.txt" },
    { name: "it was written on Windows", recorded: "C:\\Users\\A B\\tool-results\\out.txt" },
    { name: "only the second copy names it", recorded: "?", details: { persistedOutputPath: "/old/out.txt" } },
    { name: "a subagent made it", recorded: "/old/out.txt", agentId: "a1" },
  ])("is found when $name", ({ name: _, recorded, ...options }) => {
    const home = makeHome();
    const path = home.write(KEPT, "all of it");
    expect(outputIn(home, recorded, options)).toEqual({ text: "all of it", needed: [path] });
  });

  test("gives way to the row's own copy when it is gone, and is still wanted", () => {
    const home = makeHome();
    const found = outputIn(home, "/old/out.txt", { details: { stdout: "most of it" } });
    expect(found).toEqual({ text: "most of it", needed: [join(home.path, KEPT)] });
  });

  test("is never a file elsewhere, by path or by link", () => {
    const home = makeHome();
    const other = home.write("private/out.txt", "private");
    expect(outputIn(home, other).text).toBe(preview(other));
    home.folder(join(KEPT, ".."));
    symlinkSync(other, join(home.path, KEPT));
    expect(outputIn(home, other).text).toBe(preview(other));
  });
});
