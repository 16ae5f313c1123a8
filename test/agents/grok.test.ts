import { expect, test } from "vitest";
import { grok } from "../../src/agents/grok.ts";
import { TrackedFs } from "../../src/agents/shared/tracked-fs.ts";
import { listNotices, listPrompts, listResults } from "../support/entries.ts";
import { makeHome } from "../support/home.ts";
import { readRoot } from "../support/recording.ts";
import { readAgent } from "../support/sessions-by-id.ts";

const fixture = () => readAgent(grok, makeHome({ fixture: "grok" }));

test("shell lines and the program's own turns are not prompts, and chunks are joined", () => {
  const { ramp } = fixture();
  expect(ramp.known.title).toBe("Cooling ramp");
  expect(listPrompts(ramp)).toEqual([
    ["Slow the cooling ramp", "own"],
    ["Try 30", "rewound"],
    ["Have the cones counted", "own"],
    ["/fire low", "own"],
  ]);
  expect(listNotices(ramp)).toEqual([["shell", "ls\ncones.txt"]]);
  expect(ramp.entries.find(({ type }) => type === "reply").text).toBe("It cools slowly now.");
  expect(listResults(ramp)).toMatchObject([{ text: "no rule", failed: true, exitCode: 2 }, { childId: "cones" }]);
});

test("a subagent's tokens and the cache are taken out of its parent's input", () => {
  const { ramp, cones } = fixture();
  expect(cones.known.parentId).toBe("ramp");
  expect(listNotices(cones)).toEqual([["task", "Count the cones"]]);
  expect(ramp.usage).toMatchObject([
    { input: 60, output: 10, cacheRead: 40 },
    { input: 140, output: 20, cacheRead: 60 },
  ]);
});

test("a fork inherits what is older than it", () => {
  expect(listPrompts(fixture().copy)).toEqual([
    ["Slow the cooling ramp", "inherited"],
    ["Hold at the peak too", "own"],
  ]);
});

test("without a log, the context and the totals are read", () => {
  const { bare } = fixture();
  expect(bare.known.automated).toBe(true);
  expect(listPrompts(bare)).toEqual([["List the shelves", "own"]]);
  expect(listResults(bare)).toMatchObject([{ failed: true, exitCode: 2 }]);
  expect(bare.usage).toMatchObject([{ model: "clay-1", input: 30, output: 5 }]);
});

test.each([
  ["%2Fwork%2Fa%20%28b%29", "/work/a (b)"],
  ["C%3A%5Cwork", "C:\\work"],
  ["slug-0123", "/work/long"],
])("without a summary, the folder %s gives the directory", (name, cwd) => {
  const home = makeHome();
  home.write(`sessions/${name}/a/updates.jsonl`, "");
  home.write("sessions/slug-0123/.cwd", "/work/long\n");
  expect(readRoot(grok, home.path)[0].known).toMatchObject({ id: "a", cwd });
});

test("only a session whose process lives is running", () => {
  const home = makeHome();
  home.write(
    "active_sessions.json",
    JSON.stringify([
      { session_id: "a", pid: process.pid },
      { session_id: "b", pid: 2 ** 30 },
    ]),
  );
  expect(grok.live(home.path, new TrackedFs(), home.host)).toMatchObject([{ id: "a", state: "loaded" }]);
});

test("a tool of another name is told by its class, and `hidden` overrides the kind of session", () => {
  const home = makeHome();
  const _meta = { "x.ai/tool": { name: "line_edit", kind: "edit" } };
  const update = { sessionUpdate: "tool_call", toolCallId: "a", rawInput: { file_path: "kiln.ts" }, _meta };
  home.write("sessions/%2Fwork/one/updates.jsonl", [{ params: { update } }]);
  home.write("sessions/%2Fwork/one/summary.json", [{ session_kind: "headless", hidden: false }]);
  const [{ entries, known }] = readRoot(grok, home.path);
  expect(entries).toMatchObject([{ name: "line_edit", action: "edit", files: ["/work/kiln.ts"] }]);
  expect(known.automated).toBe(false);
});

test("without logs, a subagent's tokens are still taken out of its parent's", () => {
  const home = makeHome();
  for (const [id, inputTokens] of Object.entries({ parent: 100, child: 30 })) {
    home.write(`sessions/%2Fwork/${id}/chat_history.jsonl`, [{ type: "assistant", content: "Done" }]);
    home.write(`sessions/%2Fwork/${id}/usage.json`, [{ session: { inputTokens } }]);
  }
  home.write("sessions/%2Fwork/parent/subagents/child/meta.json", "{}");
  const spent = readRoot(grok, home.path).map(({ known, usage }) => [known.id, usage[0].input]);
  expect(Object.fromEntries(spent)).toEqual({ parent: 70, child: 30 });
});
