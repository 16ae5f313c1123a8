import { expect, test } from "vitest";
import { outlineEntries, readCodexSession, readRows } from "../../support/codex-reading.ts";
import {
  aborted,
  CODEX_ID,
  call,
  command,
  commandItem,
  completed,
  context,
  event,
  finished,
  getRolloutPath,
  item,
  legacyPrompt,
  legacyReply,
  output,
  prompt,
  reply,
  replyItem,
  rollout,
  row,
  started,
  thinking,
  turn,
  userItem,
  writeCodex,
} from "../../support/codex-rows.ts";
import { makeHome, toJsonLines } from "../../support/home.ts";

const SHELL_LINE =
  "<user_shell_command>\n<command>\npwd\n</command>\n<result>\nExit code: 0\nOutput:\n/work\n</result>\n</user_shell_command>";
const PLANNED = "Like so.\n<proposed_plan>\n# Plan\n</proposed_plan>";

test.each([
  {
    name: "a reply stored three times",
    rows: [reply("Yes"), finished({ last_agent_message: "Yes" })],
    lines: ["reply Yes"],
  },
  { name: "a legacy reply", rows: legacyReply("Yes"), lines: ["reply Yes"] },
  { name: "a reply whose item comes first", rows: reply("Yes").reverse(), lines: ["reply Yes"] },
  { name: "the same reply twice", rows: [reply("Yes"), reply("Yes")], lines: ["reply Yes", "reply Yes"] },
  {
    name: "a lost copy in an earlier turn",
    rows: [reply("One")[0], finished(), replyItem("Two")],
    lines: ["reply One", "reply Two"],
  },
  { name: "reasoning", rows: thinking("Hm"), lines: ["thinking Hm"] },
  {
    name: "legacy reasoning",
    rows: [event("agent_reasoning", { text: "Hm" }), thinking("Hm")[1]],
    lines: ["thinking Hm"],
  },
  { name: "sealed reasoning", rows: item({ type: "reasoning", summary: [], encrypted_content: "gAAAA" }), lines: [] },
  {
    name: "a proposed plan",
    rows: [reply("Like so.")[0], completed("Plan", { text: "# Plan\n" }), replyItem(PLANNED)],
    lines: ["reply Like so.", "reply # Plan"],
  },
  { name: "a proposed plan without events", rows: replyItem(PLANNED), lines: ["reply Like so.", "reply # Plan"] },
  {
    name: "a ! line",
    rows: [commandItem("1", "pwd", "/work\n", 0, { source: "user_shell" }), userItem(SHELL_LINE)],
    lines: ["shell pwd\n/work"],
  },
  { name: "a legacy ! line", rows: userItem(SHELL_LINE), lines: ["shell pwd\n/work"] },
  {
    name: "a compaction",
    rows: [
      replyItem("So far", { metadata: { compaction_output: true } }),
      row("compacted", {
        message: "Another language model started this.\nSo far",
        replacement_history: [userItem("Old").payload],
      }),
      completed("ContextCompaction"),
    ],
    lines: ["compacted So far"],
  },
  {
    name: "a legacy compaction",
    rows: [row("compacted", { message: "" }), event("context_compacted")],
    lines: ["compacted"],
  },
  { name: "an interruption", rows: aborted(), lines: ["interrupted"] },
  {
    name: "a refusal by the service",
    rows: finished({ error: { message: '{"error":{"message":"Too many requests"}}' } }),
    lines: ["error Too many requests"],
  },
  {
    name: "an error stored twice",
    rows: [event("error", { message: "Offline" }), finished({ error: { message: "Offline" } })],
    lines: ["error Offline"],
  },
  {
    name: "bookkeeping and unknown rows",
    rows: [
      row("world_state", {}),
      row("novel", { text: "x" }),
      event("novel"),
      completed("HookPrompt"),
      item({ type: "additional_tools" }),
    ],
    lines: [],
  },
])("$name gives $lines", ({ rows, lines }) => {
  const session = readRows(rows);
  expect(outlineEntries(session)).toEqual(lines);
  expect(session.skipped).toBe(0);
});

test.each([
  { options: { source: "cli" }, automated: false },
  { options: { source: "vscode" }, automated: false },
  { options: { source: "exec" }, automated: true },
  { options: { source: "mcp" }, automated: true },
  { options: { source: undefined, originator: "codex_exec" }, automated: true },
  { options: { source: undefined, originator: "codex_cli_rs" }, automated: false },
])("whether $options is automated: $automated", ({ options, automated }) => {
  expect(readRows([], options).known.automated).toBe(automated);
});

test("a session resumes in its latest folder, and the earlier one is kept", () => {
  const session = readRows([
    context(),
    event("thread_settings_applied", { thread_settings: { cwd: "/work/web", model: "gpt-6" } }),
  ]);
  expect(session.known).toMatchObject({ cwd: "/work/web", model: "gpt-6" });
  expect([...session.folders]).toEqual(["/work/app"]);
});

test.each([
  { name: "after a remark on the way", rows: [started(), prompt("Go"), reply("Looking")], midTurn: true },
  {
    name: "after a turn without a reply",
    rows: [started(), prompt("Go"), command("c", "ls"), finished()],
    midTurn: false,
  },
  { name: "after an interruption", rows: [started(), prompt("Go"), aborted()], midTurn: false },
  { name: "in a file that marks no turns", rows: legacyPrompt("Go"), midTurn: undefined },
])("whether a turn is under way $name: $midTurn", ({ rows, midTurn }) => {
  expect(readRows(rows).known.midTurn).toBe(midTurn);
});

test("bookkeeping a week later adds nothing that could date the session", () => {
  const home = makeHome();
  writeCodex(home, [context(), turn("Go", "Done")]);
  const before = readCodexSession(home);
  home.append(
    getRolloutPath(),
    rollout([context(), event("thread_settings_applied"), event("token_count", { info: null })], { at: "2026-03-09" }),
  );
  expect(readCodexSession(home).entries).toEqual(before.entries);
  expect(readCodexSession(home).known).toEqual(before.known);
});

test("a time that cannot be read costs only that time", () => {
  const { entries } = readRows([{ ...prompt("Go")[1], timestamp: "soon" }, reply("Done")]);
  expect(entries.map(({ at }) => at)).toEqual([null, Date.UTC(2026, 2, 2, 9, 0, 2)]);
});

test("a bad first line is counted, and the name and later rows give the id and the folder", () => {
  const home = makeHome();
  home.write(getRolloutPath(), `{"type":"session_me\n${toJsonLines(rollout([context(), turn("Go", "Done")]))}{"time`);
  const session = readCodexSession(home);
  expect(outlineEntries(session)).toEqual(["prompt Go", "reply Done"]);
  expect(session).toMatchObject({ known: { id: CODEX_ID, cwd: "/work/app" }, skipped: 1, endsUnfinished: true });
});

test("a 50 MB output is kept whole and stays out of the bookmark", () => {
  const text = `${"x".repeat(50 * 1024 * 1024)}end`;
  const { entries, bookmark } = readRows([
    call("c", "exec_command", { cmd: "cat big" }),
    output("c", `Exit code: 0\nOutput:\n${text}`),
  ]);
  expect(entries[1].text === text).toBe(true);
  expect(JSON.stringify(bookmark).length).toBeLessThan(1000);
});
