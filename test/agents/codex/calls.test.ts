import { expect, test } from "vitest";
import { outlineEntries, readRows } from "../../support/codex-reading.ts";
import {
  aborted,
  call,
  command,
  completed,
  customCall,
  event,
  finished,
  item,
  output,
  script,
  started,
} from "../../support/codex-rows.ts";

const patch = (body) => `*** Begin Patch\n${body}\n*** End Patch`;
const UPDATE = patch("*** Update File: a.ts\n@@\n-1\n+2");
const shell = (words, more = {}) => call("c", "shell", { command: words, ...more });

test.each([
  {
    name: "exec_command",
    made: call("c", "exec_command", { cmd: "ls -l", workdir: "/tmp" }),
    is: { action: "run", command: "ls -l", input: ["ls -l", "/tmp"] },
  },
  { name: "a line in a shell", made: shell(["/bin/zsh", "-lc", "ls | wc"]), is: { command: "ls | wc" } },
  {
    name: "a line in PowerShell",
    made: shell(["powershell.exe", "-NoProfile", "-Command", "dir"]),
    is: { command: "dir" },
  },
  { name: "a list of words", made: shell(["grep", "it's", "a b"]), is: { command: "grep 'it'\\''s' 'a b'" } },
  { name: "shell_command", made: call("c", "shell_command", { command: "ls" }), is: { action: "run", command: "ls" } },
  {
    name: "a local shell call",
    made: item({ type: "local_shell_call", call_id: "c", action: { type: "exec", command: ["ls"] } }),
    is: { command: "ls", input: ["ls"] },
  },
  {
    name: "a patch",
    made: customCall("c", "apply_patch", UPDATE),
    is: { action: "edit", files: ["/work/app/a.ts"], input: [UPDATE] },
  },
  {
    name: "a patch that only adds",
    made: customCall("c", "apply_patch", patch("*** Add File: b\n+1")),
    is: { action: "write", files: ["/work/app/b"] },
  },
  {
    name: "a patch as a program",
    made: shell(["apply_patch", UPDATE], { workdir: "lib" }),
    is: { action: "edit", files: ["/work/app/lib/a.ts"] },
  },
  {
    name: "a patch in a here-document",
    made: shell(["bash", "-lc", `cd 'my lib' && apply_patch <<'EOF'\n${UPDATE}\nEOF`]),
    is: { action: "edit", files: ["/work/app/my lib/a.ts"] },
  },
  {
    name: "a command that only quotes a patch",
    made: call("c", "exec_command", { cmd: `echo '${UPDATE}'` }),
    is: { action: "run" },
  },
  {
    name: "a plan",
    made: call("c", "update_plan", {
      plan: [
        { step: "Look", status: "completed" },
        { step: "Fix", status: "in_progress" },
      ],
    }),
    is: {
      action: "plan",
      plan: {
        steps: [
          { text: "Look", status: "done" },
          { text: "Fix", status: "active" },
        ],
      },
    },
  },
  {
    name: "an image",
    made: call("c", "view_image", { path: "a.png" }),
    is: { action: "read", files: ["/work/app/a.png"] },
  },
  {
    name: "a web search",
    made: item({ type: "web_search_call", action: { type: "search", query: "kilns" } }),
    is: { action: "fetch", subject: "kilns" },
  },
  {
    name: "an MCP tool",
    made: call("c", "find", { q: { word: "key" } }, { namespace: "mcp__notes__" }),
    is: { name: "mcp__notes__find", action: "other", input: ["key"] },
  },
  {
    name: "arguments that are not JSON",
    made: item({ type: "function_call", call_id: "c", name: "x", arguments: "{oops" }),
    is: { input: ["{oops"] },
  },
])("the call for $name", ({ made, is }) => {
  expect(readRows(made).entries[0]).toMatchObject({ type: "call", ...is });
});

test.each([
  {
    name: "a header",
    given: "Chunk ID: 1\nWall time: 0.25 seconds\nProcess exited with code 2\nOriginal token count: 1\nOutput:\nno",
    is: { text: "no", failed: true, exitCode: 2, durationMs: 250 },
  },
  {
    name: "JSON",
    given: '{"output":"no","metadata":{"exit_code":1,"duration_seconds":2}}',
    is: { text: "no", failed: true, exitCode: 1, durationMs: 2000 },
  },
  {
    name: "a header's words in its body",
    given: "Exit code: 0\nOutput:\nExit code: 1\nOutput:\n",
    is: { text: "Exit code: 1\nOutput:\n", failed: false, exitCode: 0 },
  },
  {
    name: "a process that goes on",
    given: "Process running with session ID 4\nOutput:\nup",
    is: { text: "up", failed: false, exitCode: undefined },
  },
  { name: "a patch that does not fit", given: "apply_patch verification failed: no such lines", is: { failed: true } },
  { name: "an unsupported call", given: "unsupported custom tool call: apply_patch", is: { failed: true } },
  {
    name: "an absurd duration",
    given: '{"output":"","metadata":{"duration_seconds":1e308}}',
    is: { durationMs: undefined },
  },
  { name: "talk of failure", given: "The test failed with an error", is: { failed: false } },
  {
    name: "parts with an image",
    given: [
      { type: "input_text", text: "a" },
      { type: "input_image", image_url: "data:" },
      { type: "input_text", text: "b" },
    ],
    is: { text: "a\nb" },
  },
  { name: "a subagent's id", given: '{"agent_id":"child"}', is: { childId: "child" } },
])("the result of an output with $name", ({ given, is }) => {
  expect(readRows([call("c", "tool", {}), output("c", given)]).entries[1]).toMatchObject({ callId: "c", ...is });
});

const [callA, itemA, outputA] = command("a", "make", "A");
const [callB, itemB, outputB] = command("b", "lint", "B", 1);
const mcp = (more) => completed("McpToolCall", { id: "m", server: "notes", tool: "find", arguments: {}, ...more });

test.each([
  { name: "a call, its item and its output", rows: [callA, itemA, outputA], lines: ["run make", "result A"] },
  { name: "an item after the output", rows: [callA, outputA, itemA], lines: ["run make", "result A"] },
  {
    name: "calls side by side",
    rows: [callA, callB, itemB, itemA, outputA, outputB],
    lines: ["run make", "run lint", "failed B", "result A"],
  },
  {
    name: "an item that comes turns later",
    rows: [callA, output("a", "Process running with session ID 4\nOutput:\nup"), finished(), started(), itemA],
    lines: ["run make", "result up", "result A"],
  },
  {
    name: "a script that ran commands",
    rows: script("s", "go()", [itemA, itemB]),
    lines: ["run make", "result A", "run lint", "failed B"],
  },
  {
    name: "a script that ran nothing",
    rows: script("s", "text(2)", [], { printed: "2" }),
    lines: ["other text(2)", "result 2"],
  },
  {
    name: "a script that failed by itself",
    rows: script("s", "go()", [itemA], { status: "failed", printed: "oops" }),
    lines: ["run make", "result A", "other go()", "failed oops"],
  },
  {
    name: "a script that failed with its command",
    rows: script("s", "go()", [itemB], { status: "failed" }),
    lines: ["run lint", "failed B"],
  },
  { name: "a script that is running", rows: customCall("s", "exec", "go()"), lines: ["other go()"] },
  {
    name: "a script that was interrupted",
    rows: [customCall("s", "exec", "go()"), aborted()],
    lines: ["other go()", "interrupted"],
  },
  {
    name: "an MCP tool in a script",
    rows: script("s", "go()", [mcp({ result: { content: [{ type: "text", text: "hit" }] } })]),
    lines: ["other mcp__notes__find", "result hit"],
  },
  {
    name: "an MCP tool that reports an error",
    rows: mcp({ result: { isError: true, content: [{ text: "no" }] } }),
    lines: ["other mcp__notes__find", "failed no"],
  },
  {
    name: "an MCP server that is down",
    rows: mcp({ status: "failed", error: { message: "down" } }),
    lines: ["other mcp__notes__find", "failed down"],
  },
  {
    name: "a declined patch",
    rows: [
      customCall("p", "apply_patch", UPDATE),
      event("patch_apply_end", { call_id: "p", success: false, stderr: "no" }),
      output("p", "no"),
    ],
    lines: ["edit /work/app/a.ts", "failed no"],
  },
])("$name gives $lines", ({ rows, lines }) => {
  expect(outlineEntries(readRows(rows))).toEqual(lines);
});

test("an item gives the exact changes of each kind", () => {
  const changes = {
    "/w/new": { type: "add", content: "a\nb\n" },
    "/w/old": { type: "delete", content: "c\n" },
    "/w/from": { type: "update", unified_diff: "@@ -1 +1 @@\n-d\n+e\n", move_path: "/w/to" },
  };
  expect(readRows(script("s", "go()", [completed("FileChange", { id: "f", changes })])).entries[0]).toMatchObject({
    action: "edit",
    files: ["/w/new", "/w/old", "/w/from", "/w/to"],
    changes: [
      { kind: "add", diff: "+a\n+b" },
      { kind: "delete", diff: "-c" },
      { kind: "update", diff: "@@ -1 +1 @@\n-d\n+e", movedTo: "/w/to" },
    ],
  });
});

test("a call that starts a subagent names it", () => {
  const activity = completed("SubAgentActivity", {
    id: "c",
    kind: "started",
    agent_thread_id: "child",
    agent_path: "/root/audit",
  });
  const direct = [call("c", "spawn_agent", { task_name: "audit" }), activity, output("c", "{}")];
  for (const rows of [direct, script("s", "go()", [activity])]) {
    expect(readRows(rows).entries).toMatchObject([{ action: "delegate" }, { childId: "child" }]);
  }
});
