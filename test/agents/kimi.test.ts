import { expect, test } from "vitest";
import { kimi } from "../../src/agents/kimi.ts";
import { listNotices, listPrompts, listResults } from "../support/entries.ts";
import { makeHome } from "../support/home.ts";
import { readRoot } from "../support/recording.ts";
import { readAgent } from "../support/sessions-by-id.ts";

const fixture = () => readAgent(kimi, makeHome({ fixture: "kimi" }));

test("each prompt is read once, and an undone one is marked", () => {
  const { session_ramp: ramp } = fixture();
  expect(listPrompts(ramp)).toEqual([
    ["Slow the cooling ramp", "own"],
    ["Try 30", "rewound"],
    ["/fire low", "own"],
    ["Have the cones counted", "own"],
  ]);
  expect(listNotices(ramp)).toEqual([
    ["shell", "ls\ncones.txt"],
    ["interrupted", undefined],
    ["compacted", undefined],
  ]);
  expect(ramp.usage).toMatchObject(Array(2).fill({ model: "clay-1", input: 60, cacheRead: 40 }));
});

test("a subagent is named after its session, and has its folder", () => {
  const { session_ramp: ramp, "session_ramp:agent-0": child } = fixture();
  expect(listResults(ramp)).toMatchObject([{ failed: true, exitCode: 2 }, { childId: "session_ramp:agent-0" }]);
  expect(child.known).toMatchObject({ parentId: "session_ramp", cwd: "/work/kiln" });
  expect(listNotices(child)).toEqual([["task", "Count the cones"]]);
});

test("a fork with the older state file inherits what is older than it", () => {
  const { session_copy: copy } = fixture();
  expect(copy.known).toEqual({
    id: "session_copy",
    cwd: "/work/kiln",
    forkedFrom: "session_ramp",
    model: "clay-1",
    archived: false,
    automated: false,
  });
  expect(listPrompts(copy)).toEqual([
    ["Slow the cooling ramp", "inherited"],
    ["Hold at the peak too", "own"],
  ]);
});

test("the index gives the folder of a session whose state is damaged", () => {
  const home = makeHome();
  home.write("sessions/wd_kiln/session_1/agents/main/wire.jsonl", [{ type: "turn.prompt", input: "Fire it" }]);
  home.write("sessions/wd_kiln/session_1/state.json", '{"version":2,"cw');
  home.write("session_index.jsonl", [{ sessionId: "session_1", workDir: "/work/kiln" }]);
  expect(readRoot(kimi, home.path)[0].known.cwd).toBe("/work/kiln");
});

test("its program is found where the installer puts it, off PATH", async () => {
  const home = makeHome({ fixture: "kimi" });
  const program = home.write(".kimi-code/bin/kimi", "#!/bin/sh\n", { mode: 0o755 });
  const [{ resume_cmd }] = await home.json(["log", "-a", "-o", "resume_cmd"]);
  expect(resume_cmd).toContain(`'${program}' '-r'`);
});
