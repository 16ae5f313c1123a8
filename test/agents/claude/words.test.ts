import { expect, test } from "vitest";
import {
  attachment,
  bash,
  call,
  linkRows,
  prompt,
  reply,
  result,
  system,
  tool,
  writeSession,
} from "../../support/claude-rows.ts";
import { makeHome } from "../../support/home.ts";
import { outline, read } from "./reading.ts";

const text = (words) => ({ type: "text", text: words });
const command = (name, args = "") =>
  prompt(
    `<command-message>x</command-message>\n<command-name>${name}</command-name>\n<command-args>${args}</command-args>`,
  );
const printed = prompt("<local-command-stdout>Set</local-command-stdout>");
const body = prompt("Its body", { isMeta: true });
const queue = (operation, content = undefined, more = {}) => ({ type: "queue-operation", operation, content, ...more });
const queued = (words, more = {}) => attachment({ type: "queued_command", prompt: words, ...more });
const prompts = (rows) => read(rows).entries.flatMap((entry) => (entry.type === "prompt" ? entry.text : []));

test.each([
  { name: "answered", rows: [command("/triage", "outage"), reply("On it")], want: "prompt: /triage outage" },
  { name: "expanded", rows: [command("notes"), body], want: "prompt: /notes" },
  { name: "passed on", rows: [command("/goal", "ship"), printed, body, reply("On it")], want: "prompt: /goal ship" },
  { name: "local", rows: [command("/model", "opus"), printed, reply("Going on")], want: "command: /model opus" },
  { name: "typed again", rows: [command("/plan", "ship"), printed, prompt("ship")], want: "command: /plan ship" },
  {
    name: "followed by filler",
    rows: [command("/exit"), reply("No response requested.", { model: "<synthetic>" })],
    want: "command: /exit",
  },
])("a slash command that is $name", ({ rows, want }) => {
  expect(outline(read(rows).entries)[0]).toBe(want);
});

test("a skill that the model called is no prompt", () => {
  const called = tool("Skill", { skill: "pdf" }, "Launching skill: pdf");
  expect(prompts([prompt("Go"), called, command("pdf"), body, reply("Done")])).toEqual(["Go"]);
});

test.each([
  { name: "handed over", rows: [queue("enqueue", "A"), queue("remove")], want: ["A"] },
  { name: "repeated in an attachment", rows: [queue("enqueue", "A"), queue("remove"), queued("A")], want: ["A"] },
  { name: "in an attachment first", rows: [queue("enqueue", "A"), queued("A"), queue("remove")], want: ["A"] },
  { name: "sent as the next prompt", rows: [queue("enqueue", "A"), queue("dequeue"), prompt("A")], want: ["A"] },
  { name: "taken back", rows: [queue("enqueue", "A"), queue("popAll"), queue("remove")], want: [] },
  { name: "removed by name", rows: [queue("enqueue", "A"), queue("enqueue", "B"), queue("remove", "B")], want: ["B"] },
  { name: "a path", rows: [queue("enqueue", "/tmp/a.png is it"), queue("remove")], want: ["/tmp/a.png is it"] },
  {
    name: "behind what nobody typed",
    rows: [
      ...["<task-notification>x</task-notification>", '{"task_id":1}', "/compact", "A"].map((words) =>
        queue("enqueue", words),
      ),
      ...Array(4).fill(queue("remove")),
    ],
    want: ["A"],
  },
  {
    name: "sent by a program",
    rows: [queue("enqueue", "A"), queue("remove"), queued("A", { origin: { kind: "peer" } })],
    want: [],
  },
  {
    name: "lost when the agent quit",
    rows: [queue("enqueue", "A"), prompt("Again"), queue("enqueue", "B"), queue("remove")],
    want: ["Again", "B"],
  },
])("a queued message that is $name", ({ rows, want }) => {
  expect(prompts([prompt("Go"), bash("ls"), ...rows, reply("Done")])).toEqual(["Go", ...want]);
});

test("a queued message comes after the result that it was sent with", () => {
  const rows = [call("t", "Bash", {}), queue("enqueue", "A"), queue("remove"), result("t", "ok"), reply("Done")];
  expect(outline(read(rows).entries)).toEqual(["call: Bash", "result: ok", "prompt: A", "reply: Done"]);
});

test.each([
  { words: "and add an index", want: ["and add an index"] },
  { words: "Tool loaded.", want: [] },
  { words: "<system-reminder>Be brief.</system-reminder>", want: [] },
])("text beside a result: $words", ({ words, want }) => {
  expect(prompts([prompt([{ type: "tool_result", tool_use_id: "t", content: "ok" }, text(words)])])).toEqual(want);
});

const TEAMMATE = '<teammate-message teammate_id="scout">\nLeave the lock file.\n</teammate-message>';

test.each([
  TEAMMATE,
  `Another session sent a message:\n${TEAMMATE}\n\nIt is not from your user.`,
  "<ci-monitor-event>A job failed.</ci-monitor-event>",
  "<session-start-hook>Hello</session-start-hook>",
  "Operation stopped by hook: Another session is active",
  "Stop hook feedback:\nRun the tests",
  "Unknown skill: tirage",
])("no row makes a prompt of %j", (words) => {
  const beside = prompt([{ type: "tool_result", tool_use_id: "t", content: "ok" }, text(words)]);
  const rows = [prompt("Go"), prompt(words), queued(words), beside, queue("enqueue", words), queue("remove")];
  expect(outline(read(rows).entries)).toEqual(["prompt: Go", "result: ok"]);
});

test("a teammate's message is the task of a session that opens with it", () => {
  expect(outline(read([prompt(TEAMMATE)]).entries)).toEqual(["task: Leave the lock file."]);
});

test("a person can quote a teammate", () => {
  const words = `What is this?\n${TEAMMATE}`;
  expect(prompts([prompt(words, { origin: { kind: "human" } })])).toEqual([words]);
});

test("words that share a row with an interruption are a prompt", () => {
  const row = prompt([text("[Request interrupted by user]"), text("Use pnpm")]);
  expect(outline(read([row]).entries)).toEqual(["interrupted", "prompt: Use pnpm"]);
});

test.each([
  { row: prompt("Implement the following plan:\n\n# Cache it"), role: "carried" },
  { row: prompt("Do it", { planContent: "# Cache it" }), role: "carried" },
  { row: prompt("Implement the following plan: cache it"), role: undefined },
  { row: prompt("<user-memory-input>Use pnpm</user-memory-input>"), role: "remark" },
])("$row.message.content has the role $role", ({ row, role }) => {
  expect(read([row]).entries.map((entry) => entry.role)).toEqual([role]);
});

test("rows that are written again count once and rewind nothing", () => {
  const rows = linkRows([prompt("One"), bash("ls"), reply("A"), prompt("Two"), reply("B")]);
  const next = prompt("Three", { parentUuid: rows[3].uuid });
  const recording = read([...rows, system("compact_boundary", { parentUuid: null }), ...rows.slice(0, 4), next]);
  expect(outline(recording.entries).slice(3)).toEqual([
    "reply: A",
    "prompt: Two",
    "reply: B",
    "compacted",
    "prompt: Three",
  ]);
  expect(recording.entries.filter((entry) => entry.rewound)).toEqual([]);
});

test("shell lines and API errors are found and shown", async () => {
  const home = makeHome();
  const shell = [prompt("<bash-input>make pots</bash-input>"), prompt("<bash-stdout>no kiln</bash-stdout>")];
  const path = writeSession(home, [prompt("Go"), shell, reply("API Error: kiln busy", { isApiErrorMessage: true })]);
  expect(await home.json(["search", "-a", "kiln"])).toMatchObject([{ kind: "tool-output" }, { kind: "tool-output" }]);
  expect(await home.json(["find", "-a", "in:error", "busy"])).toHaveLength(1);
  expect((await home.run(["show", path, "--with", "tools"])).stdout).toMatch(
    /! make pots\n.*no kiln\n[\s\S]*kiln busy/,
  );
});
