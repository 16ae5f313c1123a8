/** What must hold for every command alike. */
import { expect, test } from "vitest";
import { DECLARATIONS } from "../../src/cli/declarations.ts";
import { getAllOptions } from "../../src/cli/flags.ts";
import { findRegisteredCommand } from "../../src/registry/commands.ts";
import { bash, edit, prompt, reply, sessionId } from "../support/claude-rows.ts";
import { NOW, openTestHistory, writeSessions } from "../support/history.ts";
import { makeHome } from "../support/home.ts";

const failing = (command) => [1, 2, 3].map(() => bash(command, "no such target", { exitCode: 2 }));
const work = (word) => [
  prompt(`Build ${word}`),
  edit("/work/app/a.ts", "x", word),
  ...failing(`make ${word}`),
  reply("It does not build"),
];

/** Three sessions, newest first. The last records no usage. */
function homeWithWork() {
  const home = makeHome();
  writeSessions(
    home,
    [work("alpha"), work("beta"), [prompt("Build gamma")]].map((rows) => ({ rows, cwd: home.path })),
  );
  return home;
}

/** Runs commands in this process. `status` is the one that the command line would exit with. */
async function runnerOf(home) {
  const history = await openTestHistory(home);
  return async (name, values = {}) => {
    const notes = [];
    const caller = { note: (text) => notes.push(text), debug() {}, onProgress() {}, dataOnly: true };
    const run = { ...caller, context: history.context, now: NOW, index: history.index, history: async () => history };
    const result = await findRegisteredCommand(name).run(values, run);
    if (result.type === "document") return { data: result.data, notes, status: result.status ?? 0 };
    const data = [...result.rows];
    return { data, notes, status: data.length === 0 && result.whenEmpty ? 1 : 0 };
  };
}

const flags = DECLARATIONS.flatMap((command) =>
  Object.entries(getAllOptions(command)).filter(([, { place }]) => !place),
);

test("a flag has one letter, and a letter one flag, in every command", () => {
  const lettered = new Set(flags.flatMap(([name, { short }]) => (short ? `${short} ${name}` : [])));
  for (const part of [0, 1])
    expect(new Set([...lettered].map((pair) => pair.split(" ")[part])).size).toBe(lettered.size);
});

test.each([
  ["log", {}],
  ["calls", {}],
  ["errors", {}],
  ["edits", { file: "a.ts" }],
  ["review", {}],
  ["context", {}],
  ["digest", { since: "1w" }],
])("ah %s takes -n as the newest sessions, before -q", async (name, values) => {
  const run = await runnerOf(homeWithWork());
  const sessions = async (more) => {
    const text = JSON.stringify((await run(name, { ...values, ...more })).data);
    return [1, 2].filter((n) => text.includes(sessionId(n)));
  };
  expect(await sessions({ limit: 1 })).toEqual([1]);
  expect(await sessions({ limit: 2, query: "beta" })).toEqual([2]);
  expect(await sessions({ limit: 1, query: "beta" })).toEqual([]);
});

test("-n counts the sessions that the other filters leave, and --max-results counts rows", async () => {
  const home = makeHome();
  writeSessions(home, [[prompt("Look"), bash("ls")], work("alpha"), work("beta")]);
  const run = await runnerOf(home);
  const ids = async (values) => (await run("errors", { all: true, ...values })).data.map(({ id }) => id);
  expect(await ids({ limit: 1 })).toEqual([2, 2, 2].map(sessionId));
  expect(await ids({ max_results: 4 })).toEqual([2, 2, 2, 3].map(sessionId));
});

test("finding nothing is said, and is a failure only for the listings of sessions and memory files", async () => {
  const run = await runnerOf(makeHome());
  for (const [name, values] of [["log"], ["find", { words: ["x"] }], ["project"], ["agent"], ["memory"]])
    expect([name, (await run(name, values)).status]).toEqual([name, 1]);
  const plain = ["status", "calls", "errors", "edits", "incidents", "stats", "report", "review", "impact", "lesson"];
  for (const [name, values] of [
    ...plain.map((each) => [each]),
    ["digest", { since: "1d" }],
    ["forget", { list: true }],
  ]) {
    const { status, notes } = await run(name, values);
    expect([name, status, notes.length]).toEqual([name, 0, 1]);
  }
});

test.each(["log", "calls", "stats", "digest", "review"])(
  "ah %s refuses wrong filters as the others do",
  async (name) => {
    const run = await runnerOf(homeWithWork());
    await expect(run(name, { since: "2026-05-01", until: "2026-01-01" })).rejects.toThrow("is not before --until");
    await expect(run(name, { tool: "codex" })).rejects.toThrow("use --agent codex");
  },
);

test("a budget gives text or an error", async () => {
  const run = await runnerOf(homeWithWork());
  for (const values of [{}, { head: 1 }, { tail: 1 }]) {
    await expect(run("show", { budget: 10, ...values })).rejects.toThrow("--budget 10 leaves no room");
    expect((await run("show", { budget: 25, ...values })).data).toHaveLength(1);
  }
  for (const name of ["digest", "context"]) await expect(run(name, { budget: 1 })).rejects.toThrow("leaves no room");
});

test.each([
  ["diff", {}],
  ["plan", {}],
  ["compare", { first: sessionId(1), second: sessionId(2) }],
  ["why", { target: ["alpha"] }],
  ["stats", {}],
  ["report", {}],
  ["wrapped", {}],
  ["review", {}],
  ["impact", {}],
  ["impact", { cutover: "1d" }],
])("the JSON of ah %s has exactly its declared fields", async (name, values) => {
  const { data } = await (await runnerOf(homeWithWork()))(name, values);
  expect(Object.keys(data).sort()).toEqual(Object.keys(findRegisteredCommand(name).fields).sort());
});

test("every command that gives JSON declares its fields", async () => {
  expect(DECLARATIONS.filter(({ formats, fields }) => formats.includes("json") && !fields)).toEqual([]);
  const run = await runnerOf(homeWithWork());
  await run("lesson", { verb: "add", rule: "Be brief" });
  for (const [name, values] of [
    ["digest"],
    ["digest", { since: "1w" }],
    ["context"],
    ["lesson"],
    ["vault"],
    ["doctor"],
  ]) {
    const [first] = [(await run(name, values)).data].flat();
    expect(Object.keys(findRegisteredCommand(name).fields)).toEqual(expect.arrayContaining(Object.keys(first)));
  }
});

test("a changed file is a file, a path is a transcript, and failed calls are errors", async () => {
  const run = await runnerOf(homeWithWork());
  const data = async (name, values) => (await run(name, values)).data;
  const { a } = await data("compare", { first: sessionId(1), second: sessionId(2) });
  const [digest, diff, stats] = [await data("digest"), await data("diff"), await data("stats", { limit: 1 })];
  for (const files of [a.files, digest.files, diff.files, stats.top_files, await data("edits")])
    expect(files).toMatchObject([{ file: "/work/app/a.ts" }]);
  for (const tools of [a.tools, stats.top_tools]) expect(tools[0]).toMatchObject({ tool: "Bash", calls: 3, errors: 3 });
  for (const { turns } of [digest, diff]) expect(turns).toMatchObject([{ prompt: "Build alpha" }]);
});

test("stats and the pages count the same sessions without usage", async () => {
  const home = makeHome();
  const on = (day) => ({ timestamp: `2026-03-0${day}T10:00:00Z` });
  writeSessions(home, [[prompt("Start", on(1)), prompt("Go on", on(5))]]);
  const run = await runnerOf(home);
  const count = async (name, values) => (await run(name, values)).data.sessions_without_usage;
  for (const name of ["stats", "report"]) {
    expect(await count(name, { all: true, since: "2026-03-05" })).toBe(1);
    expect(await count(name, { all: true, since: "2026-03-03", until: "2026-03-03" })).toBe(0);
  }
  expect(await count("wrapped")).toBe(1);
});

test("a list takes the formats of lists, and --json always gives JSON", async () => {
  const home = homeWithWork();
  expect((await home.run(["stats", "--by", "agent", "--ltsv"])).stdout).toMatch(/^agent:claude\tsessions:2\t/);
  expect(await home.run(["stats", "--tsv"])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("Use --json"),
  });
  expect(await home.json(["forget", sessionId(1), "--yes"])).toMatchObject([{ id: sessionId(1), forgotten: true }]);
}, 60_000);
