import { expect, test } from "vitest";
import { findRemark } from "../../../src/agents/shared/remarks.ts";
import { writeHandoffPrompt } from "../../../src/insights/handoff-prompt.ts";
import { call, prompt, reply, result, tool } from "../../support/claude-rows.ts";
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
