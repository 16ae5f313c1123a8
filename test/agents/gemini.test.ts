import { expect, test } from "vitest";
import { gemini } from "../../src/agents/gemini.ts";
import { filterByType } from "../support/entries.ts";

import { makeHome } from "../support/home.ts";
import { readRoot } from "../support/recording.ts";

function sessions(home = makeHome({ fixture: "gemini" })) {
  const all = gemini.roots(home.host).flatMap((root) => readRoot(gemini, root, home.host));
  return Object.fromEntries(all.map((session) => [session.known.id.slice(0, 4), session]));
}

test("a session in several files has each turn once and in order, through rewinding and compression", () => {
  const { aaaa } = sessions();
  expect(aaaa.source.path).toMatch(/kiln.chats.session-2026-03-02T09-00-aaaa0001\.jsonl$/);
  expect(filterByType(aaaa, "prompt").map(({ text, rewound }) => (rewound ? `(${text})` : text))).toEqual([
    "Why does the glaze crack?",
    "(Open the lid early)",
    "Slow down @ramp.py",
    "Is it safe now?",
    "Anything else?",
  ]);
  expect(aaaa.usage).toMatchObject(Array(5).fill({ input: 60, output: 15, cacheRead: 40 }));
  expect(aaaa.known).toMatchObject({ cwd: "/work/kiln", title: "Cracking glaze" });
});

test("results carry diffs, exit codes and subagents", () => {
  const { aaaa, bbbb } = sessions();
  expect(filterByType(aaaa, "result")).toMatchObject([
    { failed: false },
    { changes: [{ path: "/work/kiln/ramp.py", diff: "@@ -4,1 +4,1 @@\n-rate = 150\n+rate = 60" }] },
    { failed: true, exitCode: 2 },
    { childId: bbbb.known.id },
  ]);
  expect(bbbb.entries[0]).toMatchObject({ notice: "task", text: "Check the cones" });
  expect([bbbb.known.parentId, bbbb.known.title]).toEqual([aaaa.known.id, undefined]);
});

test("a hashed folder is recovered from a tool's path", () => {
  expect(sessions().cccc.known.cwd).toBe("/work/wheel");
});

test("sessions whose ids begin alike stay apart", () => {
  const home = makeHome();
  for (const n of [1, 2])
    home.write(`.gemini/tmp/p/chats/session-${n}-aaaa0001.jsonl`, [{ sessionId: `aaaa0001-${n}` }]);
  expect(readRoot(gemini, `${home.path}/.gemini`).map(({ known }) => known.id)).toEqual(["aaaa0001-1", "aaaa0001-2"]);
});

test("its variable names the folder above its own", () => {
  const { host } = makeHome({ env: { GEMINI_CLI_HOME: "/work/other" } });
  expect(gemini.roots(host)[0]).toBe("/work/other/.gemini");
  expect(gemini.profile("/work/other/.gemini", host)).toEqual({ GEMINI_CLI_HOME: "/work/other" });
  expect(gemini.profile(`${host.home}/.gemini`, host)).toEqual({ GEMINI_CLI_HOME: null });
});

test("a rewind to a turn that compression copied abandons the original", () => {
  const home = makeHome();
  const user = (id, content) => ({ id, type: "user", content });
  home.write("tmp/kiln/chats/session-2026-03-02T08-00-aaaaaaaa.jsonl", [
    { sessionId: "aaaaaaaa" },
    ...[user("1", "Again"), user("2", "Again"), user("3", "Again")],
    ...[user("s", "<state_snapshot>"), user("2b", "Again"), user("3b", "Again")],
    { $patch: { removeIds: ["1", "2", "3"] } },
    { $rewindTo: "3b" },
    user("4", "Stop"),
  ]);
  const prompts = readRoot(gemini, home.path)[0].entries.filter(({ type }) => type === "prompt");
  expect(prompts.map(({ rewound }) => Boolean(rewound))).toEqual([false, false, true, false]);
});
