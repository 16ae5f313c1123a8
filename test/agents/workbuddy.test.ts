import { expect, test } from "vitest";
import { TrackedFs } from "../../src/agents/shared/tracked-fs.ts";
import { workbuddy } from "../../src/agents/workbuddy.ts";
import { filterByType } from "../support/entries.ts";
import { makeHome } from "../support/home.ts";
import { readRoot } from "../support/recording.ts";

const read = (id, home = makeHome({ fixture: "workbuddy" })) =>
  readRoot(workbuddy, `${home.path}/.codebuddy`, home.host).find(({ known }) => known.id === id);

test("a response counts once, a reused call id pairs anew, and a new branch rewinds the old", () => {
  const session = read("w1");
  expect(session.known.title).toBe("Kiln ramp");
  expect(session.usage).toMatchObject([{ input: 5, output: 7, cacheRead: 11 }]);
  const ids = filterByType(session, "call").map(({ id }) => id);
  expect(new Set(ids).size).toBe(3);
  expect(filterByType(session, "result")).toMatchObject([
    { callId: ids[0], failed: true, exitCode: 2 },
    { callId: ids[1], childId: "agent-1" },
    {},
  ]);
  expect(filterByType(session, "prompt").map(({ text, rewound }) => [text, rewound])).toEqual([
    ["Slow the kiln ramp", undefined],
    ["Make it faster", true],
    ["Try a hold instead", undefined],
  ]);
});

test("a session is open while its process lives and its heartbeat is fresh", () => {
  const home = makeHome();
  const mark = (sessionId, lastHeartbeat) => [{ pid: process.pid, sessionId, lastHeartbeat }];
  home.write(".codebuddy/sessions/1.json", mark("fresh", Date.now()));
  home.write(".codebuddy/sessions/2.json", mark("stale", Date.now() - 600_000));
  expect(workbuddy.live(`${home.path}/.codebuddy`, new TrackedFs(), home.host)).toMatchObject([{ id: "fresh" }]);
});

test("a command is a prompt if the model answers it", () => {
  const home = makeHome();
  const message = (role, text) => ({ type: "message", role, content: [{ type: "input_text", text }] });
  home.write(".codebuddy/projects/work/w9.jsonl", [
    message("user", "<command-name>/clear</command-name>"),
    message("user", "<command-name>/fire</command-name><command-args>low</command-args>"),
    message("assistant", "Firing."),
  ]);
  expect(read("w9", home).entries.slice(0, 2)).toMatchObject([
    { notice: "command" },
    { type: "prompt", text: "/fire low" },
  ]);
});
