import { renameSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { claude } from "../../../src/agents/claude.ts";
import { TrackedFs } from "../../../src/agents/shared/tracked-fs.ts";
import { bash, getSessionFile, linkRows, prompt, reply, sessionId, writeSession } from "../../support/claude-rows.ts";
import { makeHome } from "../../support/home.ts";
import { outline, readHome } from "./reading.ts";

const PROJECT = ".claude/projects/-work-app";
const SIDE = `${PROJECT}/${sessionId(1)}`;
const sourcesIn = (home) => claude.sources(join(home.path, ".claude"), new TrackedFs());
const sidechain = (rows) => linkRows(rows, { isSidechain: true });

test("a missing root has no sources", () => {
  expect(sourcesIn(makeHome())).toEqual([]);
});

test("only transcripts are sources", () => {
  const home = makeHome();
  const path = writeSession(home, [prompt("Hi")]);
  for (const name of [
    ".claude/history.jsonl",
    ".claude/projects/stray.jsonl",
    `${PROJECT}/sessions-index.json`,
    `${PROJECT}/memory/notes.jsonl`,
    `${SIDE}/tool-results/out.jsonl`,
    `${SIDE}/subagents/model-calls/calls.jsonl.record`,
    `${SIDE}/subagents/workflows/wf_1/journal.jsonl`,
  ]) {
    home.write(name, [prompt("No")]);
  }
  expect(sourcesIn(home).map((source) => source.path)).toEqual([path]);
});

test("the empty file that a failed resume leaves says nothing and is no fault", () => {
  const home = makeHome();
  home.write(getSessionFile(), "");
  expect(readHome(home)).toMatchObject([{ entries: [], skipped: 0, endsUnfinished: false }]);
});

test.each([
  { name: "in its parent's folder", file: `${SIDE}/subagents/agent-a1.jsonl` },
  { name: "of a workflow", file: `${SIDE}/subagents/workflows/wf_1/agent-a1.jsonl` },
  { name: "beside the sessions", file: `${PROJECT}/agent-a1.jsonl` },
])("a subagent $name has its own id, and a task in place of a prompt", ({ file }) => {
  const home = makeHome();
  home.write(file, sidechain([prompt("Count them"), reply("Two")]));
  const [{ known, entries }] = readHome(home);
  expect(known).toMatchObject({
    id: "a1",
    subagent: true,
    parentId: sessionId(1),
    projectRaw: "-work-app",
    title: "Count them",
  });
  expect(outline(entries)).toEqual(["task: Count them", "reply: Two"]);
});

test("a subagent is named by its description", () => {
  const home = makeHome();
  writeSession(home, [prompt("Count them")], { agentId: "a1" });
  home.write(`${SIDE}/subagents/agent-a1.meta.json`, '{"description":"Census"}');
  expect(readHome(home)[0].known.title).toBe("Census");
});

test.each([
  { name: "of one row is a warm-up", rows: [reply("Ready")], id: undefined },
  { name: "asked to warm up is a warm-up", rows: [prompt("Warmup"), reply("Ready")], id: undefined },
  { name: "that works needs no task row", rows: [bash("ls"), reply("Two")], id: "a1" },
])("a version 2.0 subagent $name", ({ rows, id }) => {
  const home = makeHome();
  home.write(`${PROJECT}/agent-a1.jsonl`, sidechain(rows));
  expect(readHome(home)[0].known.id).toBe(id);
});

test("subagents of two sessions may share an id", () => {
  const home = makeHome();
  for (const n of [1, 2]) writeSession(home, [prompt("Look")], { id: sessionId(n), agentId: "a1" });
  expect(
    readHome(home)
      .map(({ known }) => known.parentId)
      .sort(),
  ).toEqual([sessionId(1), sessionId(2)]);
});

test("the folder comes from the rows, since two can share a project's name", () => {
  const home = makeHome();
  writeSession(home, [prompt("Hi")], { id: sessionId(1), cwd: "/work/認証" });
  writeSession(home, [prompt("Hi")], { id: sessionId(2), cwd: "/work/請求" });
  expect(
    readHome(home)
      .map(({ known }) => `${known.projectRaw} ${known.cwd}`)
      .sort(),
  ).toEqual(["-work--- /work/認証", "-work--- /work/請求"]);
});

test("a session keeps its key when its project is renamed", () => {
  const home = makeHome();
  writeSession(home, [prompt("Hi")]);
  const [{ key }] = sourcesIn(home);
  renameSync(join(home.path, PROJECT), join(home.path, `${PROJECT}-new`));
  expect(readHome(home)).toMatchObject([{ source: { key }, known: { cwd: "/work/app" } }]);
});

test.each(["/a", "/z"])("of two copies of a session, the one that grew in %s is read", (cwd) => {
  const home = makeHome();
  writeSession(home, [prompt("Hi")], { cwd: "/m" });
  const path = writeSession(home, [prompt("Hi"), reply("Hello")], { cwd });
  expect(sourcesIn(home).map((source) => source.path)).toEqual([path]);
});

test("the fingerprint follows the transcript and its title file", () => {
  const home = makeHome();
  const steps = [
    () => writeSession(home, [prompt("Hi")]),
    () => home.append(getSessionFile(), [reply("Hello")]),
    () => home.write(`${SIDE}/custom-title.json`, '{"customTitle":"A"}'),
    () => home.write(`${SIDE}/custom-title.json`, '{"customTitle":"Longer"}'),
  ];
  const fingerprints = steps.map((step) => {
    step();
    return sourcesIn(home)[0].fingerprint;
  });
  expect(new Set(fingerprints).size).toBe(steps.length);
  expect(sourcesIn(home)[0].fingerprint).toBe(fingerprints.at(-1));
});
