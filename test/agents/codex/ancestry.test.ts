import { renameSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { describe, expect, test } from "vitest";
import { outlineEntries, readCodexSession, readRows, sumOwnTokens } from "../../support/codex-reading.ts";
import {
  aborted,
  finished,
  getRolloutPath,
  item,
  legacyPrompt,
  legacyReply,
  meta,
  prompt,
  reply,
  rollout,
  started,
  tokenCount,
  writeCodex,
} from "../../support/codex-rows.ts";
import { makeHome, toJsonLines } from "../../support/home.ts";

const idAt = (at) => `${Date.parse(at).toString(16).padStart(12, "0").replace(/^.{8}/, "$&-")}-7000-8000-000000000000`;
const [MONDAY, TUESDAY, WEDNESDAY] = [2, 3, 4].map((day) => ({ id: idAt(`2026-03-0${day}`), at: `2026-03-0${day}` }));
const said = (words) => [started(), prompt(words), finished()];
/** The ordinal that follows a meta and some turns made by `said`. */
const after = (turns, start = 0) => start + 1 + 4 * turns;
const base = ({ id }, ordinal) => ({ ordinal, history_base: { thread_id: id, end_ordinal_exclusive: ordinal } });
const forkOf = (parent, ordinal) => ({ forked_from_id: parent.id, ...base(parent, ordinal) });
const rewindOf = (session, ordinal, { id, at }) => ({ ...session, at, part: id, ...base(session, ordinal) });
const prompts = (home, { id }) => outlineEntries(readCodexSession(home, id)).join(" ").replaceAll("prompt ", "");

function homeWithParent() {
  const home = makeHome();
  return { home, parent: writeCodex(home, ["a", "b", "c"].map(said), MONDAY) };
}

describe("a fork that points at its parent", () => {
  test("inherits the rows below its base, through every ancestor", () => {
    const { home } = homeWithParent();
    writeCodex(home, ["d", "e"].map(said), { ...TUESDAY, ...forkOf(MONDAY, after(2)) });
    writeCodex(home, said("f"), { ...WEDNESDAY, ...forkOf(TUESDAY, after(1, after(2))), cwd: "/work/fork" });
    expect(prompts(home, TUESDAY)).toBe("^a ^b d e");
    expect(prompts(home, WEDNESDAY)).toBe("^a ^b ^d f");
    expect(readCodexSession(home, WEDNESDAY.id).known).toMatchObject({
      id: WEDNESDAY.id,
      forkedFrom: TUESDAY.id,
      cwd: "/work/fork",
    });
  });

  test("follows its parent into the archive", () => {
    const { home, parent } = homeWithParent();
    writeCodex(home, said("d"), { ...TUESDAY, ...forkOf(MONDAY, after(1)) });
    expect([...readCodexSession(home, TUESDAY.id).needed]).toEqual([parent]);
    const archived = join(home.folder(".codex/archived_sessions"), basename(parent));
    renameSync(parent, archived);
    expect(prompts(home, TUESDAY)).toBe("^a d");
    expect([...readCodexSession(home, TUESDAY.id).needed]).toEqual([archived]);
  });

  test("keeps its own turns without the parent, and waits for that file", () => {
    const { home, parent } = homeWithParent();
    writeCodex(home, said("d"), { ...TUESDAY, ...forkOf(MONDAY, after(1)) });
    rmSync(parent);
    expect(prompts(home, TUESDAY)).toBe("d");
    expect(readCodexSession(home, TUESDAY.id).needed).toContain(parent);
  });

  test.each([
    { name: "before", fork: TUESDAY, rewind: WEDNESDAY, end: after(2), shown: "^a ^b own" },
    { name: "after", fork: WEDNESDAY, rewind: TUESDAY, end: after(1, after(1)), shown: "^a ^x own" },
  ])("made $name a rewind of its parent inherits $shown", ({ fork, rewind, end, shown }) => {
    const { home } = homeWithParent();
    writeCodex(home, said("x"), rewindOf(MONDAY, after(1), rewind));
    writeCodex(home, said("own"), { ...fork, ...forkOf(MONDAY, end) });
    expect(prompts(home, fork)).toBe(shown);
  });

  test("ends a circle of parents", () => {
    const home = makeHome();
    writeCodex(home, said("a"), { ...MONDAY, ...forkOf(TUESDAY, 99), ordinal: 0 });
    writeCodex(home, said("b"), { ...TUESDAY, ...forkOf(MONDAY, 99), ordinal: 0 });
    expect(prompts(home, TUESDAY)).toBe("^a b");
  });

  test("does not count the parent's last figures when they are repeated", () => {
    const rows = [
      started(),
      prompt("a"),
      tokenCount({ input: 900 }),
      reply("A"),
      tokenCount({ input: 5 }, { input: 905 }),
    ];
    expect(sumOwnTokens(readRows(rows, { ...TUESDAY, ...forkOf(MONDAY, 9) }))).toEqual([5, 0, 0]);
  });
});

test.each([
  { name: "further back", end: after(1), shown: "a ~b ~c ~x ~y z" },
  { name: "to the same turn", end: after(2), shown: "a b ~c ~x ~y z" },
  { name: "within the new turns", end: after(1, after(2)), shown: "a b ~c x ~y z" },
])("a second rewind $name gives $shown", ({ end, shown }) => {
  const { home } = homeWithParent();
  writeCodex(home, ["x", "y"].map(said), rewindOf(MONDAY, after(2), TUESDAY));
  writeCodex(home, said("z"), rewindOf(MONDAY, end, WEDNESDAY));
  expect(prompts(home, MONDAY)).toBe(shown);
  expect(readCodexSession(home, MONDAY.id).known).not.toHaveProperty("forkedFrom");
});

describe("a file that starts with a copy of its parent", () => {
  const spawned = { session_id: MONDAY.id, source: { subagent: { thread_spawn: { parent_thread_id: MONDAY.id } } } };
  const replayed = (id) => [
    started(id),
    legacyPrompt("old"),
    legacyReply("Old"),
    tokenCount({ input: 10_000 }),
    finished(),
  ];
  const own = (id) => [
    started(id),
    legacyPrompt("new"),
    tokenCount({ input: 10_000 }),
    legacyReply("New"),
    tokenCount({ input: 100 }, { input: 10_100 }),
  ];
  const [oldTurn, ownTurn] = [idAt("2026-03-02T00:01Z"), idAt("2026-03-03T00:01Z")];
  const parentMeta = meta({ id: MONDAY.id, cwd: "/work/parent" });
  const later = (rows) => rollout(rows, { at: "2026-03-03T00:01Z", ordinal: 50 });

  const copies = [
    { name: "the ids of turns", rows: [parentMeta, replayed(oldTurn), own(ownTurn)] },
    { name: "the ids of turns, without the parent's meta", rows: [replayed(oldTurn), own(ownTurn)] },
    { name: "a pause", rows: [parentMeta, replayed("1"), later(own("2"))] },
  ];

  test.each(copies)("a fork's own part is told by $name", ({ rows }) => {
    const session = readRows(rows, { ...TUESDAY, step: 1, forked_from_id: MONDAY.id });
    expect(outlineEntries(session)).toEqual(["^prompt old", "^reply Old", "prompt new", "reply New"]);
    expect(session.known).toMatchObject({ id: TUESDAY.id, forkedFrom: MONDAY.id, cwd: "/work/app" });
    expect(sumOwnTokens(session)).toEqual([100, 0, 0]);
  });

  test.each([
    ...copies,
    { name: "an ordinal", rows: [parentMeta, replayed("1"), aborted(), later(own("2"))], start: 50 },
  ])("a subagent that replays 10,000 tokens adds its own 100, told by $name", ({ rows, start }) => {
    const session = readRows(rows, {
      ...TUESDAY,
      ...spawned,
      step: 1,
      forked_from_id: MONDAY.id,
      subagent_history_start_ordinal: start,
    });
    expect(outlineEntries(session)).toEqual(["^prompt old", "^reply Old", "task new", "reply New"]);
    expect(session.known).toMatchObject({ id: TUESDAY.id, parentId: MONDAY.id, subagent: true });
    expect(session.known).not.toHaveProperty("forkedFrom");
    expect(sumOwnTokens(session)).toEqual([100, 0, 0]);
  });

  test("keeps its own id when its first line is lost", () => {
    const home = makeHome();
    home.write(getRolloutPath(TUESDAY.id), `{"type\n${toJsonLines(rollout(copies[0].rows))}`);
    expect(readCodexSession(home, TUESDAY.id).known).toMatchObject({ id: TUESDAY.id, forkedFrom: MONDAY.id });
    expect(sumOwnTokens(readCodexSession(home, TUESDAY.id))).toEqual([100, 0, 0]);
  });
});

test("a subagent's sealed task is not shown, and its parent may be unknown", () => {
  const content = [{ text: "Message Type: NEW_TASK\nPayload:\n" }, { encrypted_content: "gAAAAABzZWFsZWQ=" }];
  const session = readRows(item({ type: "agent_message", content }), { source: { subagent: "review" } });
  expect(outlineEntries(session)).toEqual(["task"]);
  expect(session.known.subagent).toBe(true);
  expect(session.known).not.toHaveProperty("parentId");
});

test("a later subagent that points at a forgotten parent is forgotten too, and a fork is not", async () => {
  const { home } = homeWithParent();
  await home.run(["forget", MONDAY.id, "--yes"]);
  writeCodex(home, said("d"), { ...TUESDAY, ...forkOf(MONDAY, after(1)), parent_thread_id: MONDAY.id });
  writeCodex(home, said("e"), { ...WEDNESDAY, ...forkOf(MONDAY, after(1)) });
  expect(await home.json(["log", "-a", "--subagents", "-o", "id"])).toEqual([{ id: WEDNESDAY.id }]);
});
