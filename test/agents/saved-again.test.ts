import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { makeHome } from "../support/home.ts";

const FILES = {
  claude: ".claude/projects/-work-glaze/00000003-0000-4000-8000-000000000000.jsonl",
  codex: ".codex/sessions/2026/03/05/rollout-2026-03-05T09-00-00-019cbd39-ae80-7000-8000-000000000001.jsonl",
};
const utf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");

test.each([
  ["claude", "it is UTF-16", utf16],
  ["codex", "it is UTF-16", (text) => utf16(text).swap16()],
  ["claude", "its lines end in CR alone", (text) => text.replaceAll("\n", "\r")],
])("%s: a session that cannot be read as it was saved says why: %s", async (fixture, reason, saved) => {
  const home = makeHome({ fixture });
  const path = home.write(FILES[fixture], saved(readFileSync(join(home.path, FILES[fixture]), "utf8")));
  const { stdout, stderr } = await home.run(["log", "-a"]);
  expect(stderr).toContain(`${path} could not be read: ${reason}`);
  expect(stdout).not.toBe("");
});

test.each([
  ["workbuddy", ".codebuddy/projects/work-kiln/w1/subagents/agent-1.jsonl"],
  [
    "vibe",
    ".vibe/logs/session/session_20260305_084000_aaaaaaaa/agents/explore_20260305_084100_cccccccc/messages.jsonl",
  ],
])("%s: a subagent's file in UTF-16 does not cost its parent", async (fixture, file) => {
  const [clean, home] = [makeHome({ fixture }), makeHome({ fixture })];
  home.write(file, utf16(readFileSync(join(home.path, file), "utf8")));
  const listed = (each) => each.json(["log", "-a", "-o", "id,turns"]);
  expect(await listed(home)).toEqual(await listed(clean));
});
