import { expect, test } from "vitest";
import { attachment, bash, call, MODEL, prompt, reply, response, system, thinking } from "../../support/claude-rows.ts";
import { outline, read } from "./reading.ts";

const text = (words) => ({ type: "text", text: words });
const IMAGE = { type: "image", source: { type: "base64", media_type: "image/png", data: "AAAA" } };
const REMINDER = "<system-reminder>\nBe brief.\n</system-reminder>";
const queued = (words, extra = {}) =>
  attachment({ type: "queued_command", prompt: words, commandMode: "prompt", ...extra });

test.each([
  { name: "in the terminal", row: prompt("Hi", { origin: { kind: "human" }, promptSource: "typed" }), want: "Hi" },
  { name: "in print mode", row: prompt("Hi", { promptSource: "sdk" }), want: "Hi" },
  { name: "in several blocks", row: prompt([text("One"), text("Two")]), want: "One\nTwo" },
  { name: "while a tool ran", row: queued("Also this", { origin: { kind: "human" } }), want: "Also this" },
  { name: "while a tool ran, in blocks", row: queued([text("Also this"), IMAGE]), want: "Also this" },
  {
    name: "with a paste",
    row: prompt('See\n\n<pasted_content id="7">\na\nb\n</pasted_content id="7">\n'),
    want: "See\n\na\nb",
  },
  {
    name: "after an editor's block",
    row: prompt([text("<ide_opened_file>a.ts</ide_opened_file>"), text("Why?")]),
    want: "Why?",
  },
  { name: "after a selection", row: prompt("<ide_selection>x = 1</ide_selection>\nWhy?"), want: "Why?" },
  { name: "between reminders", row: prompt(`${REMINDER}${REMINDER}\nGo\n${REMINDER}\n${REMINDER}`), want: "Go" },
])("a prompt typed $name", ({ row, want }) => {
  expect(outline(read([row]).entries)).toEqual([`prompt: ${want}`]);
});

test.each([
  "<div>Why is this not centred?</div>",
  "What adds <system-reminder>this</system-reminder>",
  "<system-reminder> shows up in my logs",
  "<bash-input> shows up in my logs",
  "<bash-stdout> shows up in my logs",
  "<task-notification> shows up in my logs",
  "<local-command-stdout> shows up in my logs",
  "<command-name> shows up in my logs",
  "Explain <command-name>/clear</command-name>",
  "[Request interrupted by user] keeps appearing",
])("a prompt may talk about marks: %s", (words) => {
  expect(outline(read([prompt(words)]).entries)).toEqual([`prompt: ${words}`]);
});

test("a row that says it was typed is a prompt, whatever it looks like", () => {
  const words = "<bash-input>ls</bash-input>";
  expect(outline(read([prompt(words, { promptSource: "typed" })]).entries)).toEqual([`prompt: ${words}`]);
});

test("images are counted and their data is left out", () => {
  expect(read([prompt([text("Look"), IMAGE, IMAGE]), prompt([IMAGE])]).entries).toEqual([
    { type: "prompt", at: Date.parse("2026-03-01T10:00:00Z"), text: "Look", images: 2 },
    { type: "prompt", at: Date.parse("2026-03-01T10:00:01Z"), text: "", images: 1 },
  ]);
});

test.each([
  { name: "a meta row", row: prompt("Stop hook feedback: go on", { isMeta: true }) },
  { name: "a caveat", row: prompt("<local-command-caveat>Ignore</local-command-caveat>") },
  { name: "a command's output", row: prompt("<local-command-stdout>\x1b[1mDone</local-command-stdout>") },
  {
    name: "a command's output in a system row",
    row: system("local_command", {
      content: "<local-command-stdout><command-name>/x</command-name></local-command-stdout>",
    }),
  },
  { name: "a task notification by its tag", row: prompt("<task-notification>Done</task-notification>") },
  { name: "a task notification by its origin", row: prompt("Done", { origin: { kind: "task-notification" } }) },
  { name: "a queued task notification", row: queued("Done", { commandMode: "task-notification" }) },
  { name: "a message from the system", row: prompt("Go on", { promptSource: "system" }) },
  { name: "a lone reminder", row: prompt(REMINDER) },
  { name: "instructions", row: attachment({ type: "instructions", files: [{ content: "Use tabs" }] }) },
  { name: "a hook's context", row: attachment({ type: "hook_additional_context", content: ["Hello"] }) },
  { name: "a queue's copy", row: { type: "queue-operation", content: "Hi" } },
  { name: "the last prompt's copy", row: { type: "last-prompt", lastPrompt: "Hi" } },
  { name: "a request's copy", row: { ...prompt("Hi"), type: "api-request-blob" } },
  { name: "a call's copy", row: { ...call("t", "Bash", { command: "ls" }), type: "call-started" } },
  { name: "a turn's duration", row: system("turn_duration") },
  { name: "a row of a later version", row: { type: "hologram", message: { content: "Hi" } } },
  { name: "filler that no model wrote", row: reply("No response requested.", { model: "<synthetic>" }) },
  { name: "a version 1 subagent", row: reply("Found it", { isSidechain: true }) },
])("$name says nothing and is no fault", ({ row }) => {
  expect(read([row])).toMatchObject({ entries: [], usage: [], skipped: 0 });
});

const SHELL = prompt("<bash-input>ls</bash-input>");
const SUMMARY = prompt("So far", { isCompactSummary: true });

test.each([
  {
    name: "a slash command",
    rows: [prompt("<command-name>/model</command-name>\n<command-args>opus</command-args>")],
    want: ["command: /model opus"],
  },
  {
    name: "a command in a system row",
    rows: [system("local_command", { content: "<command-name>/branch</command-name>" })],
    want: ["command: /branch"],
  },
  {
    name: "a ! line",
    rows: [SHELL, prompt("<bash-stdout>a</bash-stdout><bash-stderr>b</bash-stderr>")],
    want: ["shell: ls\na\nb"],
  },
  { name: "a ! line that printed nothing", rows: [SHELL, prompt("<bash-stdout></bash-stdout>")], want: ["shell: ls"] },
  { name: "a ! line whose output is missing", rows: [SHELL, prompt("Next")], want: ["shell: ls", "prompt: Next"] },
  {
    name: "Esc in a reply",
    rows: [reply("Once", { isAbortedMidStream: true }), prompt([text("[Request interrupted by user]")])],
    want: ["reply: Once", "interrupted"],
  },
  {
    name: "Esc in a tool",
    rows: [
      prompt([
        { type: "tool_result", tool_use_id: "t", content: "No" },
        text("[Request interrupted by user for tool use]"),
      ]),
    ],
    want: ["result: No", "interrupted"],
  },
  { name: "a compaction", rows: [system("compact_boundary"), SUMMARY], want: ["compacted: So far"] },
  { name: "a compaction with no boundary", rows: [SUMMARY], want: ["compacted: So far"] },
  {
    name: "a compaction with no summary",
    rows: [system("compact_boundary"), reply("On")],
    want: ["compacted", "reply: On"],
  },
  {
    name: "an API error",
    rows: [reply("Overloaded", { model: "<synthetic>", isApiErrorMessage: true })],
    want: ["error: Overloaded"],
  },
])("$name is a notice", ({ rows, want }) => {
  expect(outline(read(rows).entries)).toEqual(want);
});

test("a response keeps its blocks in order, without empty ones or signatures", () => {
  const rows = [
    thinking("Hm"),
    thinking(""),
    response({ type: "redacted_thinking", data: "x" }),
    reply("\n"),
    reply("So"),
    bash("ls", "a"),
  ];
  expect(outline(read(rows).entries)).toEqual(["thinking: Hm", "reply: So", "call: Bash", "result: a"]);
});

test.each([
  { name: "the same", outputs: [30, 30] },
  { name: "rising", outputs: [1, 30] },
  { name: "falling", outputs: [30, 1] },
])("a response counts once when the output in its rows is $name", ({ outputs: [first, second] }) => {
  const rows = [
    reply("Running", { id: "m", usage: { output_tokens: first } }),
    call("t", "Bash", {}, { id: "m", usage: { output_tokens: second } }),
  ];
  expect(read(rows).usage).toMatchObject([{ model: MODEL, input: 10, output: 30, cacheRead: 100, cacheWrite: 20 }]);
});

test("tokens that are not recorded are unknown, and not zero", () => {
  const { usage } = read([{ type: "assistant", message: { content: "Hi", usage: { output_tokens: 2 } } }]);
  expect(usage).toMatchObject([{ model: null, input: null, output: 2, cacheRead: null, cacheWrite: null }]);
});

test("a time that cannot be read costs only that time", () => {
  const { entries } = read([prompt("Hi", { timestamp: "soon" }), reply("Hello")]);
  expect(entries.map((entry) => entry.at)).toEqual([null, Date.parse("2026-03-01T10:00:01Z")]);
});
