import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import {
  bash,
  getSessionFile,
  linkRows,
  prompt,
  reply,
  result,
  sessionId,
  tool,
  writeSession,
} from "../support/claude-rows.ts";
import * as codex from "../support/codex-rows.ts";
import { makeHome } from "../support/home.ts";

const [FIRST, SECOND, OTHER] = [1, 2, 3].map(sessionId);
const PLAN = "# Plan: Cache the tides\n\n1. Change store.ts.";
const INTERRUPTION = prompt("[Request interrupted by user for tool use]");
const atSecond = (second) => new Date(Date.parse("2026-03-01T10:00:00.123Z") + 1000 * second).toISOString();

async function readFields(home, fields) {
  const rows = await home.json(["log", "-a", "-o", `id,${fields}`]);
  return Object.fromEntries(rows.map(({ id, ...rest }) => [id, rest]));
}
const findIds = async (home, query, options) =>
  (await home.json(["find", "-a", query, "-o", "id"], options)).map(({ id }) => id).sort();

test("a plan and the session that carried it out are one thread, and the first is neither stopped nor dropped", async () => {
  const home = makeHome();
  const refused = tool("ExitPlanMode", { plan: PLAN }, "The user doesn't want to proceed with this tool use.", {
    failed: true,
  });
  const planning = [prompt("tides load slowly"), refused, INTERRUPTION];
  writeSession(home, planning, { id: FIRST, at: atSecond(0) });
  writeSession(home, [prompt("moons load slowly"), ...planning.slice(2)], { id: OTHER, at: atSecond(0) });
  const task = prompt(`Implement the following plan:\n\n${PLAN}\n2. Edited.`, { planContent: PLAN });
  writeSession(home, [task, reply("Cached.")], { id: SECOND, at: atSecond(3) });
  expect(await readFields(home, "title,state,thread_id,continues")).toEqual({
    [FIRST]: { title: "tides load slowly", state: "done", thread_id: FIRST, continues: null },
    [SECOND]: { title: "Cache the tides", state: "done", thread_id: FIRST, continues: FIRST },
    [OTHER]: { title: "moons load slowly", state: "stopped", thread_id: OTHER, continues: null },
  });
  expect(await findIds(home, "thread:00000002")).toEqual([FIRST, SECOND]);
  expect(await home.json(["plan", FIRST])).toMatchObject([{ plan: { text: PLAN, outcome: "accepted" } }]);
});

test.each([
  { name: "with ids", adjust: (row) => row },
  { name: "without ids", adjust: (row) => ({ ...row, message: { ...row.message, id: undefined } }) },
])("of two copies $name, the one that ended first is the original", async ({ adjust }) => {
  const home = makeHome();
  const start = [prompt("tune the cache"), bash("git commit -m a", "[main 1a2b3c4] a"), reply("Tuned.")]
    .flat()
    .map(adjust);
  writeSession(home, start, { id: SECOND, at: atSecond(0) });
  writeSession(home, [start, prompt("and the pool"), reply("Done.")], { id: FIRST, at: atSecond(0) });
  expect(await readFields(home, "turns,thread_id,continues,commits")).toEqual({
    [SECOND]: { turns: 1, thread_id: SECOND, continues: null, commits: ["1a2b3c4"] },
    [FIRST]: { turns: 1, thread_id: SECOND, continues: SECOND, commits: [] },
  });
});

test("a session that was interrupted after its fork left is still stopped", async () => {
  const home = makeHome();
  const start = [prompt("tune the cache"), reply("Tuned.")];
  const later = (row, second) => ({ ...row, timestamp: atSecond(second) });
  writeSession(home, [start, later(prompt("more"), 900), later(INTERRUPTION, 901)], { id: FIRST, at: atSecond(0) });
  const copied = start.map((row) => ({ ...row, forkedFrom: { sessionId: FIRST } }));
  writeSession(home, [copied, prompt("aside"), reply("Yes.")], { id: SECOND, at: atSecond(0) });
  expect(await readFields(home, "state,continues")).toEqual({
    [FIRST]: { state: "stopped", continues: null },
    [SECOND]: { state: "done", continues: FIRST },
  });
});

test("forks that name each other are one thread", async () => {
  const home = makeHome();
  for (const [id, other] of [
    [FIRST, SECOND],
    [SECOND, FIRST],
  ])
    writeSession(home, [prompt(`tune ${id}`, { forkedFrom: { sessionId: other } }), reply("ok")], { id });
  expect(await findIds(home, `thread:${FIRST}`)).toEqual([FIRST, SECOND]);
});

test("an import into Codex counts once, and is withheld with its original", async () => {
  const home = makeHome();
  const path = writeSession(home, [prompt("tune the quokka"), reply("Tuned.")]);
  const imported = [codex.started("external-import-turn-1"), codex.prompt("tune the quokka"), codex.reply("Tuned.")];
  const mark = codex.event("agent_message", { message: "<EXTERNAL SESSION IMPORTED>" });
  codex.writeCodex(home, [imported, mark, codex.finished(), codex.turn("and the pool", "Done.")]);
  const records = [{ source_path: path, imported_thread_id: codex.CODEX_ID }];
  home.write(".codex/external_agent_session_imports.json", JSON.stringify({ records }));
  expect((await readFields(home, "turns,thread_id,responses"))[codex.CODEX_ID]).toEqual({
    turns: 1,
    thread_id: FIRST,
    responses: ["Tuned.", "Done."],
  });
  await home.json(["mark", FIRST, "--hide"]);
  expect((await home.run(["log", "-a"], { env: { CLAUDECODE: "1" } })).stdout).toBe("");
});

test("a handoff continues its session in another agent", async () => {
  const home = makeHome();
  writeSession(home, [prompt("tune the quokka"), INTERRUPTION], {
    cwd: home.folder("app"),
    at: "2020-01-01T00:00:00Z",
  });
  const [{ prompt: text }] = await home.json([
    "handoff",
    FIRST,
    "--to",
    "codex",
    "--note",
    "finish the pool",
    "--print",
  ]);
  codex.writeCodex(home, codex.turn(text, "Reading."));
  expect(await readFields(home, "title,state,continues")).toEqual({
    [FIRST]: { title: "tune the quokka", state: "done", continues: null },
    [codex.CODEX_ID]: { title: "finish the pool", state: "done", continues: FIRST },
  });
});

test.each([{ isLate: false }, { isLate: true }])(
  "a summary in another file titles its session, and is searched (written later: $isLate)",
  async ({ isLate }) => {
    const home = makeHome();
    const rows = linkRows([prompt("look at this"), reply("Seen."), prompt("and that"), reply("Seen too.")]);
    home.write(getSessionFile(), rows);
    if (isLate) await home.run(["sync"]);
    const summaries = [
      { type: "summary", summary: "Numbat cache repair", leafUuid: rows[1].uuid },
      { type: "summary", summary: "API Error: 529", leafUuid: rows[3].uuid },
    ];
    writeSession(home, [summaries, prompt("new work"), reply("ok")], { id: SECOND });
    expect(await readFields(home, "title")).toEqual({
      [FIRST]: { title: "Numbat cache repair" },
      [SECOND]: { title: "new work" },
    });
    expect(await findIds(home, "numbats")).toEqual([FIRST]);
  },
);

test("a project's list of sessions gives a title that the session's own name overrides", async () => {
  const home = makeHome();
  writeSession(home, [prompt("look at this"), reply("Seen.")]);
  writeSession(home, [prompt("look at that"), { type: "custom-title", customTitle: "Mine" }], { id: SECOND });
  const entries = [FIRST, SECOND].map((id) => ({ sessionId: id, summary: "Cache repair" }));
  home.write(".claude/projects/-work-app/sessions-index.json", JSON.stringify({ entries }));
  expect(await readFields(home, "title")).toEqual({ [FIRST]: { title: "Cache repair" }, [SECOND]: { title: "Mine" } });
});

test("commits and pull requests are those that a session or its subagents made, not those that it read", async () => {
  const home = makeHome();
  const address = (number) => `https://github.com/harbour/tides/pull/${number}`;
  const long = "5d6e7f8".padEnd(40, "0");
  writeSession(home, [
    prompt("ship it"),
    bash("git commit -m a && git push", "[main 1a2b3c4] a\nrejected", { exitCode: 1 }),
    bash("git commit -m b", "[main 5d6e7f8] b", { toolUseResult: { gitOperation: { commit: { sha: long } } } }),
    bash("gh pr create --fill", address(412)),
    { type: "pr-link", prNumber: 413, prUrl: address(413) },
  ]);
  writeSession(home, [prompt("tag it"), bash("git commit -m c", "[main 9999abc] c")], { agentId: "a1" });
  writeSession(home, [prompt("look"), bash("cat log", "[main 1a2b3c4] a"), bash("gh pr view", address(412))], {
    id: SECOND,
  });
  expect(await readFields(home, "commits,pull_requests")).toEqual({
    [FIRST]: { commits: ["1a2b3c4", long, "9999abc"], pull_requests: [address(412), address(413)] },
    [SECOND]: { commits: [], pull_requests: [] },
  });
  for (const query of ["commit:1A2B3C4D5E", "commit:9999", "pr:412", "pr:#413", `pr:${address(412)}/files`])
    expect(await findIds(home, query)).toEqual([FIRST]);
  expect((await home.run(["find", "-a", "pr:12"])).stdout).toBe("");
});

test("a session that moved folder resumes where it now is, and is found in both", async () => {
  const home = makeHome();
  const moved = { type: "relocated", relocatedCwd: "/work/main" };
  writeSession(home, [prompt("start the job"), moved, prompt("go on", { cwd: "/work/main" })]);
  expect(await readFields(home, "cwd")).toEqual({ [FIRST]: { cwd: "/work/main" } });
  expect(await findIds(home, "dir:/work/app")).toEqual([FIRST]);
});

test("a side chat stands below its session, in its thread, and what was typed in it is found", async () => {
  const home = makeHome();
  const side = codex.CODEX_ID.replace(/1$/, "2");
  codex.writeCodex(home, codex.turn("tune the cache", "Tuned."));
  const meta = { id: side, forked_from_id: codex.CODEX_ID, thread_source: "tui_side_chat" };
  codex.writeCodex(home, codex.turn("what is a quokka", "An animal."), meta);
  expect(await findIds(home, "in:user quokka")).toEqual([codex.CODEX_ID]);
  const rows = await home.json(["log", "-a", "--subagents", "-o", "id,thread_id,continues,turns"]);
  expect(rows).toContainEqual({ id: side, thread_id: codex.CODEX_ID, continues: codex.CODEX_ID, turns: 1 });
});

test("a session that carried out a hidden session's plan is withheld, and is named when that is forgotten", async () => {
  const home = makeHome();
  writeSession(home, [prompt("tides load slowly"), tool("ExitPlanMode", { plan: PLAN }, "No.")], {
    id: FIRST,
    at: atSecond(0),
  });
  const task = prompt(`Implement the following plan:\n\n${PLAN}`, { planContent: PLAN });
  writeSession(home, [task, reply("Cached.")], { id: SECOND, at: atSecond(3) });
  await home.json(["mark", FIRST, "--hide"]);
  for (const command of [
    ["log", "-a"],
    ["log", "-a", "-n", "1"],
    ["find", "-a", "tides"],
    ["show", SECOND],
  ])
    expect((await home.run(command, { env: { CLAUDECODE: "1" } })).stdout).not.toContain("Cache");
  expect(await home.json(["forget", FIRST, "--yes"])).toMatchObject([{ forks: [{ id: SECOND }] }]);
  expect((await home.run(["log", "-a"], { env: { CLAUDECODE: "1" } })).stdout).toBe("");
  expect(await findIds(home, "tides")).toEqual([SECOND]);
});

test("a session that opens with a summary continues the transcript that it names", async () => {
  const home = makeHome();
  writeSession(home, [prompt("tides load slowly"), reply("Seen.")], { id: FIRST });
  const summary = `This session is being continued from a previous conversation. read the full transcript at: /p/${FIRST}.jsonl`;
  writeSession(home, [prompt(summary, { isCompactSummary: true }), prompt("now the moons"), reply("ok")], {
    id: SECOND,
  });
  expect((await readFields(home, "continues"))[SECOND]).toEqual({ continues: FIRST });
});

test.each([
  { forgotten: FIRST, left: { [SECOND]: { title: "new work" } }, forks: [{ id: SECOND }] },
  { forgotten: SECOND, left: { [FIRST]: { title: "look at this" } }, forks: [] },
])("a summary in another file leaves the index with $forgotten", async ({ forgotten, left, forks }) => {
  const home = makeHome();
  const rows = linkRows([prompt("look at this"), reply("Seen.")]);
  home.write(getSessionFile(), rows);
  const summary = { type: "summary", summary: "Numbat cache repair", leafUuid: rows[1].uuid };
  writeSession(home, [summary, prompt("new work"), reply("ok")], { id: SECOND });
  expect(await home.json(["forget", forgotten, "--yes"])).toMatchObject([{ forks }]);
  expect(await readFields(home, "title")).toEqual(left);
  const indexes = readdirSync(home.path, { recursive: true }).filter((name) => /index-\w+\.db/.test(name));
  expect(indexes).not.toEqual([]);
  expect(indexes.filter((name) => /numbat/i.test(readFileSync(join(home.path, name), "latin1")))).toEqual([]);
});

test("a subagent inside its session's file cannot be forgotten alone", async () => {
  const home = makeHome();
  const inside = linkRows([prompt("count the quokkas"), reply("Nine.")]).map((row) => ({
    ...row,
    isSidechain: true,
    uuid: `side-${row.uuid}`,
    parentUuid: row.parentUuid && `side-${row.parentUuid}`,
  }));
  home.write(getSessionFile(), [...linkRows([prompt("survey the island"), reply("Asking.")]), ...inside]);
  const [{ id }] = (await home.json(["log", "-a", "--subagents", "-o", "id"])).filter((row) => row.id !== FIRST);
  expect((await home.run(["forget", id, "--yes"])).stderr).toContain(`Forget that: ah forget ${FIRST}`);
});

test("an unmarked plan continues the transcript that it names, also after rows that were left over", async () => {
  const home = makeHome();
  writeSession(home, [prompt("tides load slowly"), reply("Seen.")], { id: FIRST });
  const task = prompt(
    `Implement the following plan:\n\n${PLAN}\n\nFor details, read the full transcript at: /p/${FIRST}.jsonl`,
  );
  writeSession(home, [task, reply("Cached.")], { id: SECOND });
  writeSession(home, [result("gone", "No."), INTERRUPTION, task, reply("Cached again.")], { id: OTHER });
  expect(await findIds(home, `thread:${FIRST}`)).toEqual([FIRST, SECOND, OTHER]);
});
