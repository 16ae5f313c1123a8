import { describe, expect, test } from "vitest";
import { claude } from "../../../src/agents/claude.ts";
import { TrackedFs } from "../../../src/agents/shared/tracked-fs.ts";
import {
  aiTitle,
  attachment,
  bash,
  call,
  customTitle,
  getSessionFile,
  linkRows,
  prompt,
  reply,
  result,
  sessionId,
  system,
  writeSession,
} from "../../support/claude-rows.ts";
import { makeHome } from "../../support/home.ts";
import { readSource } from "../../support/recording.ts";
import { outline, read, readHome } from "./reading.ts";

const summary = (text, leafUuid) => ({ type: "summary", summary: text, leafUuid });
const command = (name, extra = {}) => prompt(`<command-name>${name}</command-name>`, extra);
const marked = (recording, mark) => outline(recording.entries.filter((entry) => entry[mark]));

describe("facts", () => {
  test.each([
    {
      name: "the folder is the first that any row gives",
      rows: [{ type: "queue-operation" }, prompt("Hi")],
      want: { cwd: "/work/app", projectRaw: "-work-app" },
    },
    {
      name: "the id is the file's",
      rows: [prompt("Hi", { sessionId: "old", session_id: "old" })],
      want: { id: sessionId(1) },
    },
    {
      name: "the branch is the last",
      rows: [prompt("Hi"), reply("A", { gitBranch: "fix" }), reply("B", { gitBranch: "HEAD" })],
      want: { branch: "fix" },
    },
    {
      name: "the model is the last real one",
      rows: [reply("A"), reply("B", { model: "opus" }), reply("C", { model: "<synthetic>" })],
      want: { model: "opus" },
    },
    { name: "the SDK is automated", rows: [prompt("Hi", { entrypoint: "sdk-py" })], want: { automated: true } },
    { name: "print mode is automated", rows: [prompt("Hi", { entrypoint: "sdk-cli" })], want: { automated: true } },
    {
      name: "one typed turn makes it a person's",
      rows: ["sdk-cli", "cli", "sdk-cli"].map((entrypoint) => prompt("Hi", { entrypoint })),
      want: { automated: false },
    },
  ])("$name", ({ rows, want }) => {
    expect(read(rows).known).toMatchObject(want);
  });

  test("a session resumes where it began, and keeps the folders that it moved to", () => {
    const { known, folders } = read([prompt("Hi"), reply("A", { cwd: "/work/app/sub" })]);
    expect([known.cwd, ...folders]).toEqual(["/work/app", "/work/app/sub"]);
  });

  test("bookkeeping that comes later does not date the session", () => {
    const timestamp = "2026-03-08T10:00:00Z";
    const { entries, known } = read([
      prompt("Hi"),
      { type: "last-prompt", timestamp },
      system("turn_duration", { timestamp }),
    ]);
    expect(entries.map((entry) => entry.at)).toEqual([Date.parse("2026-03-01T10:00:00Z")]);
    expect(known).not.toHaveProperty("modifiedAt");
  });
});

describe("the title", () => {
  const LEAF = reply("Done", { uuid: "leaf" });

  test.each([
    { name: "the last custom one", rows: [customTitle("A"), customTitle("B"), aiTitle("C")], want: "B" },
    { name: "else the last generated one", rows: [aiTitle("A"), LEAF, summary("S", "leaf"), aiTitle("B")], want: "B" },
    { name: "never blank", rows: [aiTitle("A"), customTitle("  ")], want: "A" },
    { name: "a summary of rows that follow", rows: [summary("S", "leaf"), LEAF], want: "S" },
    { name: "a summary of rows before it", rows: [LEAF, summary("S", "leaf")], want: "S" },
    { name: "not a summary of another file", rows: [summary("S", "elsewhere"), LEAF], want: undefined },
    {
      name: "not an error saved as a summary",
      rows: [summary("Invalid API key · Please run /login", "leaf"), LEAF],
      want: undefined,
    },
  ])("is $name", ({ rows, want }) => {
    expect(read(rows).known.title).toBe(want);
  });

  test.each([
    { row: aiTitle("Generated"), want: "Beside" },
    { row: customTitle("Inside"), want: "Inside" },
  ])("in custom-title.json against a $row.type row is $want", ({ row, want }) => {
    const home = makeHome();
    writeSession(home, [prompt("Hi"), row]);
    home.write(getSessionFile().replace(".jsonl", "/custom-title.json"), '\ufeff{"customTitle":"Beside"}\r\n');
    expect(readHome(home)[0].known.title).toBe(want);
  });

  test("is left to the first real prompt after a caveat and /clear", () => {
    const { known, entries } = read([
      prompt("Caveat: ignore this", { isMeta: true }),
      command("/clear"),
      prompt("Real"),
    ]);
    expect(known.title).toBeUndefined();
    expect(outline(entries)).toEqual(["command: /clear", "prompt: Real"]);
  });
});

describe("a rewind", () => {
  const START = [prompt("One"), reply("1", { uuid: "fork" })];
  const back = { parentUuid: "fork" };

  test.each([
    {
      name: "to an earlier turn",
      rows: [prompt("Two"), reply("2"), prompt("Three"), prompt("New", back)],
      want: ["prompt: Two", "reply: 2", "prompt: Three"],
    },
    {
      name: "twice to one place",
      rows: [prompt("Two"), prompt("Three", back), prompt("New", back)],
      want: ["prompt: Two", "prompt: Three"],
    },
    { name: "to the start", rows: [prompt("New", { parentUuid: null })], want: ["prompt: One", "reply: 1"] },
    {
      name: "with context before the new prompt",
      rows: [prompt("Two"), attachment({ type: "plan_mode" }, back), prompt("New")],
      want: ["prompt: Two"],
    },
  ])("$name marks what it abandoned", ({ rows, want }) => {
    expect(marked(read([START, rows].flat()), "rewound")).toEqual(want);
  });

  test.each([
    {
      name: "parallel calls",
      rows: [
        call("a", "Read", {}, { uuid: "a" }),
        call("b", "Read", {}),
        result("b", "B"),
        result("a", "A", { parentUuid: "a" }),
        prompt("Two"),
      ],
    },
    {
      name: "a compaction",
      rows: [
        system("compact_boundary", { parentUuid: null }),
        prompt("So far", { isCompactSummary: true }),
        prompt("Two"),
      ],
    },
    { name: "a hook's side branch", rows: [attachment({ type: "hook_success" }), prompt("Two", back)] },
    { name: "an old /clear", rows: [command("/clear", { parentUuid: null }), prompt("Two")] },
    {
      name: "an inline subagent",
      rows: [prompt("Look", { isSidechain: true, parentUuid: null }), prompt("Two", back)],
    },
  ])("is not seen in $name", ({ rows }) => {
    const recording = read([START, rows].flat());
    expect(marked(recording, "rewound")).toEqual([]);
    expect(recording.entries.at(-1).text).toBe("Two");
  });
});

describe("a fork", () => {
  const requested = (id) => ({ requestSessionId: id });
  const branched = { forkedFrom: { sessionId: "parent", messageUuid: "m" } };

  test.each([
    { name: "by --fork-session", copied: [prompt("Old"), reply("A", requested("parent"))] },
    {
      name: "that was cut at a result",
      copied: [
        prompt("Old"),
        call("t", "Bash", {}, requested("parent")),
        result("t", "a"),
        prompt("[Request interrupted by user]"),
      ],
    },
    { name: "by /branch", copied: [prompt("Old", branched), reply("A", branched), prompt("Unanswered", branched)] },
    {
      name: "of a fork",
      copied: [prompt("Old"), reply("A", requested("first")), prompt("Less old"), reply("B", requested("parent"))],
    },
  ])("$name inherits the copied turns and their tokens", ({ copied }) => {
    const { entries, usage, known } = read([copied, prompt("Own"), reply("Mine", { usage: { input_tokens: 77 } })]);
    expect(known.forkedFrom).toBe("parent");
    expect(entries).toHaveLength(copied.length + 2);
    expect(outline(entries.filter((entry) => !entry.inherited))).toEqual(["prompt: Own", "reply: Mine"]);
    expect(usage.filter((one) => !one.inherited)).toMatchObject([{ input: 77 }]);
  });

  test("is not a session that names itself", () => {
    const recording = read([prompt("Hi"), reply("A", requested(sessionId(1)))]);
    expect([recording.known.forkedFrom, marked(recording, "inherited")]).toEqual([undefined, []]);
  });
});

describe("a bookmark", () => {
  const turns = (count) =>
    Array.from({ length: count }, (_, n) => [prompt(`Q${n}`), ...bash("ls"), reply("A", { uuid: `end${n}` })]).flat();
  function goOn(before, after) {
    const home = makeHome();
    const rows = linkRows([before, after]);
    const source = () => claude.sources(`${home.path}/.claude`, new TrackedFs())[0];
    home.write(getSessionFile(), rows.slice(0, before.length));
    const earlier = readSource(claude, source());
    home.append(getSessionFile(), rows.slice(before.length));
    const later = readSource(claude, source(), earlier);
    return { later, wentOn: later === earlier };
  }

  test("stays small however long the session is", () => {
    expect(JSON.stringify(read(turns(1000)).bookmark).length).toBeLessThan(3000);
  });

  test.each([
    { name: "the next turn", parentUuid: "end99", wentOn: true, rewound: 0 },
    { name: "a rewind of a few turns", parentUuid: "end96", wentOn: true, rewound: 12 },
    { name: "a rewind beyond what it holds", parentUuid: "end0", wentOn: false, rewound: 396 },
  ])("meets $name", ({ name: _, parentUuid, ...want }) => {
    const { later, wentOn } = goOn(turns(100), [prompt("New", { parentUuid })]);
    expect({ wentOn, rewound: marked(later, "rewound").length }).toEqual(want);
  });
});
