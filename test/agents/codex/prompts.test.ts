import { expect, test } from "vitest";
import { outlineEntries, readCodexSession, readRows } from "../../support/codex-reading.ts";
import {
  CODEX_ID,
  call,
  completed,
  event,
  getRolloutPath,
  item,
  legacyPrompt,
  prompt,
  reply,
  turn,
  userItem,
} from "../../support/codex-rows.ts";
import { makeHome } from "../../support/home.ts";

const INSTRUCTIONS = "# AGENTS.md instructions for /work/app\n\nUse tabs.";
const bare = (...rows) => [{ id: CODEX_ID, timestamp: "2025-08-01T10:00:00Z" }, ...rows.map(({ payload }) => payload)];

test.each([
  { name: "an item and its event", rows: prompt("Fix it") },
  { name: "an item and its legacy event", rows: legacyPrompt("Fix it") },
  { name: "an event before its item", rows: legacyPrompt("Fix it").reverse() },
  { name: "an event alone", rows: prompt("Fix it")[1] },
  { name: "an item in a file without events", rows: userItem("Fix it") },
  { name: "a request after the instructions", rows: [userItem(INSTRUCTIONS), prompt("Fix it")] },
  { name: "a request after the instructions, without events", rows: [userItem(INSTRUCTIONS), userItem("Fix it")] },
  {
    name: "a request after injected text of an unknown kind",
    rows: [userItem("<news>Hello</news>"), prompt("Fix it")],
  },
  {
    name: "a request before injected text of an unknown kind",
    rows: [prompt("Fix it"), userItem("<news>Hello</news>")],
  },
  {
    name: "a request after a developer message",
    rows: [item({ type: "message", role: "developer", content: "Be brief." }), prompt("Fix it")],
  },
  {
    name: "a request after an event of context",
    rows: [event("user_message", { kind: "environment_context", message: "cwd" }), legacyPrompt("Fix it")],
  },
  {
    name: "a request under an editor's context",
    rows: prompt("# Context from my IDE setup:\n\n## Open tabs:\n- a.ts\n\n## My request for Codex:\nFix it\n"),
  },
])("$name is one prompt", ({ rows }) => {
  expect(outlineEntries(readRows([rows, reply("Done")]))).toEqual(["prompt Fix it", "reply Done"]);
});

test.each([
  INSTRUCTIONS,
  "<user_instructions>\nUse tabs.\n</user_instructions>",
  "<environment_context>\n<shell>zsh</shell>\n</environment_context>",
  '<hook_prompt hook_run_id="1">Run the tests.</hook_prompt>',
  "<turn_aborted>\nStopped.\n</turn_aborted>",
])("%j is not a prompt, unless a typed question quotes it", (text) => {
  expect(outlineEntries(readRows([userItem(text), reply("Done")]))).toEqual(["reply Done"]);
  expect(outlineEntries(readRows(prompt(`${text} Why?`)))).toEqual([`prompt ${text} Why?`]);
});

const goal = (objective, status = "active") => event("thread_goal_updated", { goal: { objective, status } });
const BROWSER = '<in-app-browser-context source="ambient-ui-state">\nurl: /\n</in-app-browser-context>';

test.each([
  { name: "a hook's event", rows: prompt('<hook_prompt hook_run_id="1">Go on.</hook_prompt>'), want: [] },
  {
    name: "mentioned files",
    rows: prompt("# Files mentioned by the user:\n\n## My request:\nFix it"),
    want: ["Fix it"],
  },
  { name: "the app's browser", rows: prompt(`${BROWSER}\n\n## My request:\nFix it`), want: ["Fix it"] },
  { name: "the app's browser alone", rows: prompt(BROWSER), want: [] },
  {
    name: "a goal",
    rows: [goal("Ship"), userItem("<news>Go on</news>"), reply("A"), goal("Ship", "complete")],
    want: ["/goal Ship"],
  },
  {
    name: "a goal that is changed",
    rows: [goal("Ship"), reply("A"), goal("Test")],
    want: ["/goal Ship", "/goal Test"],
  },
  { name: "a goal that is also a message", rows: [prompt("Ship"), goal("Ship")], want: ["Ship"] },
  { name: "the model's own goal", rows: [prompt("Go"), call("c", "create_goal", {}), goal("Ship")], want: ["Go"] },
])("the typed words of $name", ({ rows, want }) => {
  const { entries } = readRows([rows].flat(2));
  expect(entries.flatMap((entry) => (entry.type === "prompt" ? entry.text : []))).toEqual(want);
});

test("the answer to a question that did not wait is a remark", () => {
  const answer = '<send_user_message_question_reply>\n[{"answer":"Yes"}]\n</send_user_message_question_reply>';
  expect(readRows(prompt(answer)).entries).toMatchObject([{ text: "Yes", role: "remark" }]);
});

test("a citation of memories is no part of a reply", () => {
  expect(outlineEntries(readRows(reply("Push it?\n\n<oai-mem-citation>\nMEMORY.md:1\n</oai-mem-citation>")))).toEqual([
    "reply Push it?",
  ]);
});

test("once a file has events, an item without one was injected", () => {
  const rows = [prompt("Fix it"), reply("Done"), userItem("Keep going"), reply("More")];
  expect(outlineEntries(readRows(rows))).toEqual(["prompt Fix it", "reply Done", "reply More"]);
});

test("the same words typed twice are two prompts", () => {
  expect(outlineEntries(readRows([prompt("again"), prompt("again")]))).toEqual(["prompt again", "prompt again"]);
});

test.each([
  {
    name: "an item",
    text: "Which?",
    rows: item({
      type: "message",
      role: "user",
      content: [
        { type: "input_text", text: "<image name=[Image #1]>" },
        { type: "input_image", image_url: "data:image/png;base64,AAAA" },
        { type: "input_text", text: "</image>" },
        { type: "input_text", text: "Which?" },
      ],
    }),
  },
  {
    name: "an event",
    text: "Which?",
    rows: completed("UserMessage", {
      content: [
        { type: "local_image", path: "/a.png" },
        { type: "text", text: "Which?" },
      ],
    }),
  },
  {
    name: "a legacy event with no words",
    text: "",
    rows: event("user_message", { message: "", images: ["data:image/png;base64,AAAA"] }),
  },
])("an image in $name is counted and left out", ({ rows, text }) => {
  expect(readRows(rows).entries).toEqual([{ type: "prompt", at: expect.any(Number), text, images: 1 }]);
});

test("a bare file has prompts without times, and a folder only if its context gives one", () => {
  const home = makeHome();
  home.write(getRolloutPath(), bare(userItem("Fix it")));
  expect(readCodexSession(home).entries).toEqual([{ type: "prompt", at: null, text: "Fix it" }]);
  expect(readCodexSession(home).known).not.toHaveProperty("cwd");

  home.write(
    getRolloutPath(),
    bare(userItem("<environment_context>\n<cwd>/work/old</cwd>\n</environment_context>"), userItem("Fix it")),
  );
  expect(readCodexSession(home).known.cwd).toBe("/work/old");
  expect(outlineEntries(readCodexSession(home))).toEqual(["prompt Fix it"]);
});

test.each([
  { turns: 0, rewound: [] },
  { turns: 1, rewound: ["b", "B"] },
  { turns: 9, rewound: ["a", "A", "b", "B"] },
])("rolling back $turns turns marks $rewound", ({ turns, rewound }) => {
  const { entries } = readRows([
    turn("a", "A"),
    turn("b", "B"),
    event("thread_rolled_back", { num_turns: turns }),
    turn("c", "C"),
  ]);
  expect(entries.filter((entry) => entry.rewound).map(({ text }) => text)).toEqual(rewound);
});
