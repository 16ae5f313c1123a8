import fc from "fast-check";
import { expect, test } from "vitest";
import { writeHandoffPrompt } from "../../src/insights/handoff-prompt.ts";
import { addTitleCandidates, chooseTitle, cleanGivenTitle } from "../../src/insights/title.ts";
import { TITLE_LENGTH } from "../../src/model/session.ts";

const said = (text, role) => ({ type: "prompt", at: null, text, role });
const replied = (text) => ({ type: "reply", at: null, text });
const carried = (plan) => said(`Implement the following plan:\n\n${plan}`, "carried");
const handoff = (note) => said(writeHandoffPrompt("Codex", "/v/handoffs/0123456789abcdef/01234abcde.md", note));

function makeTitle(entries) {
  const found = {};
  for (const entry of entries) addTitleCandidates(found, entry);
  return chooseTitle(found);
}

test.each([
  ["fix tests", [said("fix tests"), said("and the docs")]],
  [
    "why is it slow?",
    [said("Hi there!"), replied("Hello"), said("181"), said("yes, do both"), said("why is it slow?")],
  ],
  ["修复登录", [said("你好"), said("修复登录")]],
  ["add the hooks", [said("B) add the hooks")]],
  ["the button is off", [said("[Image #1] the button is off")]],
  ["use pnpm", [said("ok"), said("not npm", "remark"), said("use pnpm")]],
  ["Cache the tides", [carried("# Plan: Cache the tides\n\nSteps")]],
  ["Planets need names", [carried("# Planets need names")]],
  ["The cache is cold.", [carried("# Implementation Plan\n\n## Context\n\nThe cache is cold.")]],
  ["Add a store.", [carried("Add a store.\nRead from it.")]],
  ["/triage wombat outage", [said("/triage wombat outage"), said("go on with it")]],
  ["/review", [said("/review"), replied("It is fine.")]],
  ["/review · check the locks", [said("/review"), said("2"), said("check the locks")]],
  ["/debug the hook", [said("/debug"), said("/debug the hook")]],
  ["issue #4821", [said("https://github.com/harbour/tides/issues/4821")]],
  [
    "see PR #7, then ENT-9",
    [said("see PR https://gitlab.com/a/b/-/merge_requests/7/diffs, then https://linear.app/a/issue/ENT-9/x")],
  ],
  ["open https://example.com/a", [said("open https://example.com/a")]],
  ["finish the retries", [handoff("finish the retries")]],
  ["The retries are half done.", [handoff(""), replied("The retries are half done.")]],
  ["(untitled)", [said("hi"), replied("Hi! How can I help you today?")]],
])("the title is %j", (title, entries) => {
  expect(makeTitle(entries)).toBe(title);
});

test.each([
  ["API Error: 401 {}", undefined],
  ["Invalid API key · Please run /login", undefined],
  ["You are taking over from a session in Co...", undefined],
  ["API Error handling for uploads", "API Error handling for uploads"],
])("the given title %j is %j", (given, title) => {
  expect(cleanGivenTitle(given)).toBe(title);
});

test("any entries give one short line", () => {
  const entry = fc.tuple(fc.string({ unit: "binary", maxLength: 400 }), fc.constantFrom(said, replied, carried));
  const check = (entries) => {
    const title = makeTitle(entries.map(([text, make]) => make(text)));
    expect(title).toMatch(/^[^\n]+$/);
    expect([...title].length).toBeLessThanOrEqual(TITLE_LENGTH);
  };
  fc.assert(fc.property(fc.array(entry, { maxLength: 4 }), check), { seed: 17 });
});
