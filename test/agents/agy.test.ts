import { expect, test } from "vitest";
import { agy } from "../../src/agents/agy.ts";
import { filterByType } from "../support/entries.ts";

import { makeHome } from "../support/home.ts";
import { readRoot } from "../support/recording.ts";

function sessions(home = makeHome({ fixture: "agy" })) {
  const all = agy.roots(home.host).flatMap((root) => readRoot(agy, root, home.host));
  return Object.fromEntries(all.map((session) => [session.known.id.slice(0, 4), session]));
}

test("results go to the oldest unanswered call", () => {
  const { aaaa, bbbb } = sessions();
  const calls = filterByType(aaaa, "call");
  expect(calls).toMatchObject([
    { command: "make fire" },
    { action: "plan" },
    { changes: [{ diff: "@@\n-150\n+60" }] },
    { subject: "Cones" },
    {},
  ]);
  expect(filterByType(aaaa, "result").map(({ callId }) => callId)).toEqual(calls.map(({ id }) => id));
  expect(filterByType(aaaa, "result")).toMatchObject([
    { failed: true, exitCode: 2 },
    {},
    {},
    { childId: bbbb.known.id },
    { text: "Running as task-8\ndown to 20 degrees" },
  ]);
  expect(aaaa.known).toMatchObject({ cwd: "/work/kiln", title: "Cracking Glaze" });
});

test("a subagent with no summary is known from its parent, and the full transcript is not decoded twice", () => {
  const { aaaa, bbbb } = sessions();
  expect(bbbb.known).toMatchObject({ parentId: aaaa.known.id, cwd: "/work/kiln" });
  expect(bbbb.entries).toMatchObject([{ notice: "task" }, { type: "reply" }, { command: '"cones"' }]);
});

test("a conversation with no transcript is read from its database", () => {
  const { cccc } = sessions();
  expect(cccc.entries.map(({ text }) => text)).toEqual(["Centre the clay", "Brace your elbows."]);
  expect(cccc.known).toMatchObject({ cwd: "/work/wheel", title: "Centring", model: "Gemini 3.1 Pro" });
  expect(cccc.usage).toMatchObject([{ input: 600, output: 15, cacheRead: 40 }]);
});

test("a conversation of the IDE shows its plan and cannot be resumed", () => {
  const { dddd } = sessions();
  expect(dddd.entries.at(-1).text).toContain("Cut three boards.");
  expect(dddd.known.resumable).toBe(false);
});

test("a request is found after what was put in front of it", () => {
  const home = makeHome();
  const content = "<USER_SETTINGS_CHANGE>x</USER_SETTINGS_CHANGE>\n<USER_REQUEST>\nFire it\n</USER_REQUEST>";
  home.write(".gemini/antigravity/brain/late/.system_generated/logs/transcript.jsonl", [
    { type: "USER_INPUT", content },
  ]);
  expect(sessions(home).late.entries).toMatchObject([{ type: "prompt", text: "Fire it" }]);
});
