import { expect, test } from "vitest";
import { pi } from "../../src/agents/pi.ts";
import { listNotices, listPrompts, listResults } from "../support/entries.ts";
import { makeHome } from "../support/home.ts";
import { readRoot } from "../support/recording.ts";
import { readAgent } from "../support/sessions-by-id.ts";

const fixture = () => readAgent(pi, makeHome({ fixture: "pi" }));

test("attached files, shell lines and summaries are not prompts, and a branch that was left is marked", () => {
  const { ramp } = fixture();
  expect(listPrompts(ramp)).toEqual([
    ["Slow the cooling ramp", "own"],
    ["Try 30", "rewound"],
    ["Try 45", "own"],
  ]);
  expect(listNotices(ramp)).toEqual([
    ["shell", "ls\ncones.txt"],
    ["compacted", undefined],
    ["error", "overloaded"],
  ]);
  expect(ramp.usage.map(({ model, costUsd }) => [model, costUsd])).toEqual(Array(4).fill(["clay-1", 0.25]));
  expect(listResults(ramp)).toMatchObject([
    { changes: [{ path: "/work/kiln/ramp.py", diff: "@@ -1 +1 @@\n-rate = 90\n+rate = 60" }] },
    { failed: true, exitCode: 2 },
  ]);
});

test("a fork inherits what is older than its header", () => {
  const { copy } = fixture();
  expect(copy.known.forkedFrom).toBe("ramp");
  expect(listPrompts(copy)).toEqual([
    ["Slow the cooling ramp", "inherited"],
    ["Hold at the peak too", "own"],
  ]);
});

const header = (id) => ({ type: "session", id, cwd: "/work/kiln" });
const asked = (content, links = {}) => ({ type: "message", ...links, message: { role: "user", content } });

test.each([
  [
    "a branch that is taken up again",
    [
      ["a", null],
      ["b", "a"],
      ["c", "a"],
      ["d", "b"],
    ],
    ["c"],
  ],
  [
    "a new root",
    [
      ["a", null],
      ["b", null],
    ],
    ["a"],
  ],
  [
    "a lost line",
    [
      ["a", null],
      ["c", "b"],
    ],
    [],
  ],
  ["a file without links", [[], []], []],
])("%s", (_, links, rewound) => {
  const home = makeHome();
  home.write("sessions/a.jsonl", [
    header("a"),
    ...links.map(([id, parentId]) => asked(id ?? "hello", { id, parentId })),
  ]);
  const [{ entries }] = readRoot(pi, home.path, home.host);
  expect(entries).toHaveLength(links.length);
  expect(entries.filter((entry) => entry.rewound).map(({ text }) => text)).toEqual(rewound);
});

test.each([
  ["~/moved", ["moved", "set"]],
  ["~/set/deep", ["set"]],
])("the settings and a variable of %s move the sessions, and each is listed once", (moved, ids) => {
  const { write, host } = makeHome({ env: { PI_CODING_AGENT_SESSION_DIR: moved } });
  write(".pi/agent/settings.json", '{"sessionDir":"~/set"}');
  write("set/deep/er/a.jsonl", [header("set"), asked("hello")]);
  write("moved/a.jsonl", [header("moved"), asked("hello")]);
  expect(
    pi
      .roots(host)
      .flatMap((root) => readRoot(pi, root, host))
      .map(({ known }) => known.id)
      .sort(),
  ).toEqual(ids);
});

test("from another folder, a session is resumed by its file", async () => {
  const home = makeHome({ fixture: "pi" });
  const printed = async (...more) => (await home.run(["resume", "ramp", "--print", ...more])).stdout;
  expect(await printed()).toMatch(/'--session' 'ramp'$/);
  expect(await printed("--cwd", home.path)).toMatch(/'--fork' '.*_ramp\.jsonl'$/);
});
