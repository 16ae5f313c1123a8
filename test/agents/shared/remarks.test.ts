import { expect, test } from "vitest";
import { parseBubbleEntries } from "../../../src/agents/cursor/bubbles.ts";
import { parseOpencodeToolEvents } from "../../../src/agents/opencode/tools.ts";
import { findRemark } from "../../../src/agents/shared/remarks.ts";
import { writeHandoffPrompt } from "../../../src/insights/handoff-prompt.ts";
import { call, prompt, reply, result, tool } from "../../support/claude-rows.ts";
import { makeHome } from "../../support/home.ts";
import { outline, read } from "../claude/reading.ts";

const REFUSAL = "The user doesn't want to proceed with this tool use. The tool use was rejected.";
const ANSWERED = 'User has answered your questions: "Which?"="pnpm". You can now continue with them in mind.';
const find = (text, more, isAnswer) => findRemark({ type: "result", at: 0, callId: "t", text, ...more }, isAnswer);

test.each([
  [`${REFUSAL} To tell you how to proceed, the user said:\nUse pnpm\nalways`, "Use pnpm\nalways"],
  [`${REFUSAL} The user provided the following reason for the rejection:  Use pnpm`, "Use pnpm"],
  [`${REFUSAL} the user said:\nUse pnpm\n\nNote: The user's next message may correct you.`, "Use pnpm"],
  [`${REFUSAL} STOP what you are doing.`, undefined],
  [`${REFUSAL} the user said:\nThe user wants to clarify these questions.\n- "A?"\n  Answer: Later\n- "B?"`, "Later"],
  ["The user rejected permission to use this specific tool call with the following feedback: Use pnpm", "Use pnpm"],
  ["The user rejected this tool call. User feedback: Use pnpm", "Use pnpm"],
  ['Tool "Bash" was not run because the user rejected the approval request. Reason: Use pnpm', "Use pnpm"],
])("the reason in %j", (text, want) => {
  expect(find(text, { failed: true }, false)).toBe(want);
  expect(find(text, { failed: false }, false)).toBeUndefined();
  expect(find(text, { failed: true, exitCode: 1 }, false)).toBeUndefined();
});

test.each([
  [ANSWERED, "pnpm"],
  ['The user answered: "A?"="say "hi", then go", "B?"="No". Read the answers carefully.', 'say "hi", then go\nNo'],
  [
    'Your questions have been answered: "A?"="Box" selected preview:\n[ ], "B?"="No". You can now continue with it.',
    "Box\nNo",
  ],
  [
    'User has answered your questions: "A?"="Yes" user notes: but later. You can now continue with it.',
    "Yes\nbut later",
  ],
  ['User has answered your questions: "A?"="Unanswered". You can now continue with it.', undefined],
  ['{"answers":{"a":{"answers":["Yes","user_note: but later"]}}}', "Yes\nbut later"],
  ['{"answers":{"0":"Yes"}}', "Yes"],
  ["User has provided the following answers:\n\n**Tool**: pnpm\n**When**: now", "pnpm\nnow"],
  ["1. [question] Tool?\n[answer] pnpm\nalways\n\n2. [question] When?\n[answer] now", "pnpm\nalways\nnow"],
  [
    "User questions responses:\nQuestion a: Selected option(s) x, y\nQuestion b: Selected option(s) z, freeform: but later\nQuestion c: No answer provided\nQuestion d: note: pnpm",
    "x, y\nz\nbut later\nnote: pnpm",
  ],
  [
    `cancelled: False\nanswers: [{'question': 'A?', 'answer': "don't\\nyet", 'is_other': True}, {'question': 'B?', 'answer': 'No', 'is_other': False}]`,
    "don't\nyet\nNo",
  ],
  ["answers: []\ncancelled: True", undefined],
  ['{"status":"answered","answers":{"answers":{"a":["Staging","Live"]}}}', "Staging\nLive"],
  ['Target: Live\n\n{\n  "status": "answered",\n  "answers": {"answers":{"a":["Live"]}}\n}', "Live"],
  ['{"status":"no_answer"}', undefined],
  ["User selected: pnpm", "pnpm"],
  ["Plan rejected. User feedback: Smaller\n\nThe plan is stored at: /p.md\nRevise it.", "Smaller"],
])("the answers in %j", (text, want) => {
  expect(find(text, { failed: false }, true)).toBe(want);
  expect(find(text, { failed: false }, false)).toBeUndefined();
});

test("a remark follows the result of a question, and not that of a file with the same text", () => {
  const { entries } = read([call("q", "AskUserQuestion", {}), tool("Read", {}, ANSWERED), result("q", ANSWERED)]);
  expect(entries.map((entry) => entry.role ?? entry.type)).toEqual(["call", "call", "result", "result", "remark"]);
  expect(outline(entries).at(-1)).toBe("prompt: pnpm");
});

test("the prompt of a handoff is carried", () => {
  const { entries } = read([prompt(writeHandoffPrompt("Codex", "/vault/0123456789abcdef/1.md", "")), reply("Done")]);
  expect(entries[0].role).toBe("carried");
});

test.each([
  { tool: "question", state: { status: "completed", output: ANSWERED, metadata: { answers: [["pnpm"]] } } },
  { tool: "question", state: { status: "completed", output: "", metadata: { answers: [["pnpm"]] } } },
  {
    tool: "bash",
    state: {
      status: "error",
      error: "The user rejected permission to use this specific tool call with the following feedback: pnpm",
    },
  },
])("opencode's remark on $tool is given once", (part) => {
  const [, outcome, ...stored] = parseOpencodeToolEvents(part, 0, "/work");
  expect([findRemark(outcome, part.tool === "question") ?? [], stored.map(({ text }) => text)].flat()).toEqual([
    "pnpm",
  ]);
});

test("an answer in Cursor's editor is a remark", () => {
  const answers = [{ questionId: "a", selectedOptionIds: ["pnpm"], freeformText: "but later" }];
  const toolFormerData = { name: "ask_question", status: "completed", result: JSON.stringify({ answers }) };
  expect(parseBubbleEntries({ type: 2, toolFormerData }, 0, "/work").at(-1)).toMatchObject({
    role: "remark",
    text: "pnpm\nbut later",
  });
});

test("Cline's feedback and answers are found, and are no prompts", async () => {
  const home = makeHome();
  const timeline = [
    { say: "task", text: "tune the cache" },
    { ask: "tool", text: "{}" },
    { say: "checkpoint_created" },
    { say: "user_feedback", text: "spare the quokka" },
  ].map((item, i) => ({ ts: 1772359200000 + i, type: item.ask ? "ask" : "say", ...item }));
  home.write(".cline/data/tasks/1772359200000/ui_messages.json", JSON.stringify(timeline));
  const exchange = (name, content, ...more) => [
    { role: "assistant", content: [{ type: "tool_use", id: name, name, input: {} }] },
    { role: "user", content: [{ type: "tool_result", tool_use_id: name, name, content }, ...more] },
  ];
  const messages = [
    { role: "user", content: "tune the pool" },
    ...exchange("ask_question", "the numbat"),
    ...exchange("write_to_file", "The user denied this operation.", {
      type: "text",
      text: "<feedback>spare the quokka</feedback>",
    }),
  ];
  home.write(".cline/data/sessions/s1/s1.json", "{}");
  home.write(".cline/data/sessions/s1/s1.messages.json", JSON.stringify({ messages }));
  expect(await home.json(["find", "-a", "in:user quokka", "-o", "turns"])).toEqual([{ turns: 1 }, { turns: 1 }]);
  expect(await home.json(["find", "-a", "in:user numbat", "-o", "id"])).toEqual([{ id: "s1" }]);
});
