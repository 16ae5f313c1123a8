import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { codex } from "../../../src/agents/codex.ts";
import { TrackedFs } from "../../../src/agents/shared/tracked-fs.ts";
import { outlineEntries, readCodexSession, readCodexSessions } from "../../support/codex-reading.ts";
import { CODEX_ID, getRolloutPath, turn, writeCodex } from "../../support/codex-rows.ts";
import { makeHome, toJsonLines } from "../../support/home.ts";

const list = (home, disk = new TrackedFs()) => codex.sources(join(home.path, ".codex"), disk);
const name = (id, thread_name) => ({ id, thread_name });
const PART = "019b0000-1000-7000-8000-000000000000";

test("a home without Codex has no sources and no failures", () => {
  const disk = new TrackedFs();
  expect(list(makeHome(), disk)).toEqual([]);
  expect(disk.failures).toEqual([]);
});

test.each([
  { name: "an active file", files: [getRolloutPath()], archived: false },
  { name: "an archived file", files: [getRolloutPath(CODEX_ID, { archived: true })], archived: true },
  { name: "a compressed file", files: [`${getRolloutPath()}.zst`], archived: false },
  { name: "the plain one of two forms", files: [getRolloutPath(), `${getRolloutPath()}.zst`], archived: false },
  {
    name: "the active one of two places",
    files: [getRolloutPath(), getRolloutPath(CODEX_ID, { archived: true })],
    archived: false,
  },
  {
    name: "a file outside the folders of days",
    files: [`.codex/sessions/${basename(getRolloutPath())}`],
    archived: false,
  },
])("$name is one source under the session's id", ({ files, archived }) => {
  const home = makeHome();
  const [path] = files.map((file) => home.write(file, ""));
  expect(list(home)).toMatchObject([{ key: CODEX_ID, path, others: undefined, facts: { archived } }]);
});

test("other files are passed over, and a folder with a rollout's name too", () => {
  const home = makeHome();
  for (const file of [`${getRolloutPath()}.tmp`, ".codex/sessions/notes.jsonl", ".codex/history.jsonl"])
    home.write(file, "");
  home.folder(getRolloutPath());
  expect(list(home)).toEqual([]);
});

test("the files of a rewound session are one source, named by the newest", () => {
  const home = makeHome();
  const newest = home.write(getRolloutPath(CODEX_ID, { part: PART, at: "2026-03-09" }), "123");
  const oldest = home.write(getRolloutPath(), "12");
  expect(list(home)).toMatchObject([{ key: CODEX_ID, path: newest, others: [oldest], size: 5 }]);
});

test.each([
  {
    name: "the last name given",
    index: toJsonLines([name(CODEX_ID, "Old"), name(CODEX_ID, "New"), name("other", "Other")]),
    title: "New",
  },
  {
    name: "found among bad lines",
    index: `{\n${toJsonLines([name(CODEX_ID, "Kept"), name(CODEX_ID, 7)])}{"id`,
    title: "Kept",
  },
  {
    name: "gone once it is cleared",
    index: toJsonLines([name(CODEX_ID, "Old"), name(CODEX_ID, " ")]),
    title: undefined,
  },
])("the title is $name", ({ index, title }) => {
  const home = makeHome();
  writeCodex(home, []);
  home.write(".codex/session_index.jsonl", index);
  expect(list(home)[0].facts.title).toBe(title);
});

test.each([
  { name: "an append", changes: true, act: (home) => home.append(getRolloutPath(), "\n") },
  { name: "a rewind", changes: true, act: (home) => writeCodex(home, [], { part: PART }) },
  {
    name: "a new name",
    changes: true,
    act: (home) => home.write(".codex/session_index.jsonl", [name(CODEX_ID, "New")]),
  },
  {
    name: "another session's name",
    changes: false,
    act: (home) => home.write(".codex/session_index.jsonl", [name("other", "New")]),
  },
])("whether $name changes the fingerprint: $changes", ({ act, changes }) => {
  const home = makeHome();
  writeCodex(home, []);
  const [before] = list(home);
  act(home);
  expect(list(home)[0].fingerprint !== before.fingerprint).toBe(changes);
});

test("a session keeps its key and its name when its file changes form", () => {
  const home = makeHome({ fixture: "codex" });
  const packed = readCodexSessions(home).find(({ source }) => source.path.endsWith(".zst"));
  const { key } = packed.source;
  expect(packed.bookmark).toBeUndefined();
  home.append(".codex/session_index.jsonl", [name(key, "Shelves")]);
  expect(readCodexSession(home, key).known.title).toBe("Shelves");

  const path = writeCodex(home, turn("Price a new shelf", "About forty pounds."), { id: key });
  expect(list(home).filter((source) => source.key === key)).toMatchObject([{ path, facts: { title: "Shelves" } }]);
  expect(outlineEntries(readCodexSession(home, key))).toEqual(outlineEntries(packed));
});
