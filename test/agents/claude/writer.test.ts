import fc from "fast-check";
import { expect, test } from "vitest";
import { isProjectName, toProjectName } from "../../../src/agents/claude/project-name.ts";
import { claude } from "../../../src/agents/claude.ts";
import { qualifyId } from "../../../src/model/session.ts";
import { bash, call, prompt, reply, result, sessionId, system, writeSession } from "../../support/claude-rows.ts";
import { makeHome } from "../../support/home.ts";
import { listKept, openWriter, toConversation } from "../../support/writing.ts";

const ID = sessionId(1);
const LOOKS_INJECTED = [
  "<system-reminder>x</system-reminder>",
  "<command-name>/clear</command-name>",
  "[Request interrupted by user]",
  "Tool loaded.",
];

test("every message is read back as it was written", async () => {
  const { write } = await openWriter(claude, makeHome());
  const text = fc.oneof(
    fc.constantFrom(...LOOKS_INJECTED),
    fc.string({ unit: "binary" }).map((each) => `a${each}z`),
  );
  const check = (turns) => void expect(listKept(write(toConversation(turns.flat())))).toEqual(turns.flat());
  fc.assert(fc.property(fc.array(fc.tuple(text, text), { minLength: 1 }), check), { seed: 1, numRuns: 25 });
});

test("a new session has the title, linked rows and its folder's place in a moved home", async () => {
  const home = makeHome({ env: { CLAUDE_CONFIG_DIR: "~/work" } });
  const { write } = await openWriter(claude, home);
  const { known, rows, path, args } = write(toConversation(["Hi", "Hello"]), { id: ID, prompt: "Go on" });
  expect(path).toBe(`${home.path}/work/projects/-work-new/${ID}.jsonl`);
  expect(known).toMatchObject({ title: "A title", cwd: "/work/new", automated: false });
  expect([rows[0].parentUuid, rows[1].parentUuid]).toEqual([null, rows[0].uuid]);
  expect(args).toEqual(["--resume", ID, "Go on"]);
});

test("a long folder gets a name that a file system accepts", () => {
  const folder = "/deep".repeat(80);
  expect(toProjectName(folder).length).toBeLessThan(255);
  expect(isProjectName(toProjectName(folder), folder)).toBe(true);
});

const FIRST = [prompt("One"), bash("ls", "a.js"), reply("Done 1", { uuid: "end" })];
const KEPT = ["One", "ls", "a.js", "Done 1"];
const REWOUND = [FIRST, prompt("Undone"), reply("Wrong")];
const AGAIN = [prompt("Two", { parentUuid: "end" }), reply("Done 2"), prompt("Three")];
const COMPACTION = [system("compact_boundary", { parentUuid: null }), prompt("Summary", { isCompactSummary: true })];
const command = (name, extra = {}) => prompt(`<command-name>${name}</command-name>`, extra);

test.each([
  { name: "an earlier turn", rows: [FIRST, prompt("Two"), reply("Done 2")], at: "One", kept: KEPT },
  { name: "the last turn", rows: [FIRST], at: "One", kept: KEPT },
  { name: "a turn after a rewind", rows: [REWOUND, AGAIN], at: "Two", kept: [...KEPT, "Two", "Done 2"] },
  {
    name: "a rewound turn",
    rows: [REWOUND, command("/model", { parentUuid: "end" }), prompt("Two")],
    at: "Undone",
    kept: [...KEPT, "Undone", "Wrong"],
  },
  { name: "the turn before a compaction", rows: [FIRST, COMPACTION, prompt("Two")], at: "One", kept: KEPT },
  {
    name: "a turn after a compaction",
    rows: [FIRST, COMPACTION, prompt("Two"), reply("Done 2"), prompt("Three")],
    at: "Two",
    kept: [...KEPT, "Summary", "Two", "Done 2"],
  },
  {
    name: "the turn before a skill",
    rows: [FIRST, command("/review"), prompt("Body", { isMeta: true }), reply("Reviewed")],
    at: "One",
    kept: KEPT,
  },
  {
    name: "a turn that ends in parallel calls",
    rows: [
      prompt("One"),
      call("a", "Bash", { command: "ls" }, { uuid: "a" }),
      call("b", "Bash", { command: "pwd" }),
      result("b", "/work"),
      result("a", "a.js", { parentUuid: "a" }),
      prompt("Two"),
    ],
    at: "One",
    kept: ["One", "ls", "pwd", "/work", "a.js"],
  },
])("a fork at $name has what came before, all of it inherited", async ({ rows, at, kept }) => {
  const home = makeHome();
  writeSession(home, rows.flat(3));
  const fork = (await openWriter(claude, home)).fork(ID, at);
  expect(listKept(fork)).toEqual(kept);
  expect([...fork.entries, ...fork.usage].filter(({ inherited }) => !inherited)).toEqual([]);
  expect(fork.known).toMatchObject({ forkedFrom: ID, cwd: "/work/new" });
});

test("a fork of a fork names the nearer one, and takes no permissions or costs", async () => {
  const home = makeHome();
  const state = [{ type: "permission-mode", permissionMode: "bypassPermissions" }, { type: "cost-state" }];
  writeSession(home, [state, prompt("One", { permissionMode: "bypassPermissions" }), reply("Done 1")]);
  const { fork } = await openWriter(claude, home);
  const first = fork(ID, "One");
  const second = fork(first.known.id, "One");
  expect(second.known.forkedFrom).toBe(first.known.id);
  expect(second.links).toContainEqual({ kind: "copy", value: qualifyId("claude", first.known.id) });
  expect(first.text).not.toMatch(/bypassPermissions|cost-state/);
});
