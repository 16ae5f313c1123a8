import { readFileSync, rmSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { codex } from "../../../src/agents/codex.ts";
import {
  CODEX_ID,
  command,
  event,
  finished,
  item,
  legacyPrompt,
  legacyReply,
  prompt,
  reply,
  rollout,
  row,
  started,
  tokenCount,
  turn,
  writeCodex,
} from "../../support/codex-rows.ts";
import { makeHome } from "../../support/home.ts";
import { readSource } from "../../support/recording.ts";
import { listKept, NOW, openWriter, toConversation } from "../../support/writing.ts";

const OTHER_ID = "019b0000-0000-7000-8000-000000000002";
const GREETING = toConversation(["Hi", "Hello"]);
const LOOKS_INJECTED = [
  "<environment_context>x</environment_context>",
  "# Notes\n## My request for Codex:\nx",
  "<proposed_plan>\nx\n</proposed_plan>",
  "<EXTERNAL SESSION IMPORTED>",
];

test("every message is read back as it was written, and is both shown and sent", async () => {
  const { write } = await openWriter(codex, makeHome());
  const text = fc.oneof(
    fc.constantFrom(...LOOKS_INJECTED),
    fc.string({ unit: "binary" }).map((each) => `a${each}z`),
  );
  const check = (turns) => {
    const written = write(toConversation(turns.flat()));
    expect(listKept(written)).toEqual(turns.flat());
    expect(written.rows.flatMap(({ payload }) => payload.content?.[0].text ?? [])).toEqual(turns.flat());
  };
  fc.assert(fc.property(fc.array(fc.tuple(text, text), { minLength: 1 }), check), { seed: 1, numRuns: 25 });
});

test("a new session has the title, and its day's place in a moved home", async () => {
  const home = makeHome({ env: { CODEX_HOME: "~/work" } });
  const { known, path, args } = (await openWriter(codex, home)).write(GREETING, { prompt: "Go on" });
  expect(path).toBe(`${home.path}/work/sessions/2026/06/01/rollout-2026-06-01T12-00-00-${known.id}.jsonl`);
  expect(known).toMatchObject({ title: "A title", cwd: "/work/new", midTurn: false });
  expect(args).toEqual(["resume", known.id, "--", "Go on"]);
});

const USER = 'model_provider = "mine"\n';

test.each([
  { name: "the default", settings: "", provider: "openai" },
  { name: "the settings, with a BOM and CRLF", settings: '\ufeffmodel_provider = "mine"\r\n', provider: "mine" },
  { name: "a profile's file", settings: USER, extraArgs: ["--search", "-p", "work"], provider: "azure" },
  { name: "the settings under a profile", settings: USER, extraArgs: ["--profile=other"], provider: "mine" },
  { name: "a profile's table", settings: `profile = "old"\n[profiles.old]\n${USER}`, provider: "mine" },
  { name: "an override", settings: USER, extraArgs: ["-p", "work", "-c", 'model_provider="x"'], provider: "x" },
  { name: "--oss", settings: `${USER}oss_provider = "lmstudio"`, extraArgs: ["--oss"], provider: "lmstudio" },
])("the provider comes from $name", async ({ settings, extraArgs, provider }) => {
  const home = makeHome();
  home.write(".codex/config.toml", settings);
  home.write(".codex/work.config.toml", 'model_provider = "azure"');
  const { rows } = (await openWriter(codex, home)).write(GREETING, { extraArgs });
  expect(rows[0].payload.model_provider).toBe(provider);
});

test("settings that cannot be parsed are named", async () => {
  const home = makeHome();
  const path = home.write(".codex/config.toml", "model_provider = ");
  const { write } = await openWriter(codex, home);
  expect(() => write(GREETING)).toThrow(`${path} is not valid TOML`);
});

test("another folder is named to Codex", () => {
  const args = codex.resume({ id: CODEX_ID }, { elsewhere: "/work/new", prompt: "Go on" });
  expect(args).toEqual(["resume", CODEX_ID, "--cd", "/work/new", "--", "Go on"]);
});

const FIRST = turn("One", "Done 1", command("c1", "ls", "a.js"), tokenCount({ input: 10, output: 5 }));
const KEPT = ["One", "ls", "a.js", "Done 1"];
const COMPACTION = [started(), row("compacted", { message: "Summary" }), finished()];
const AFTER_FIRST = 1 + FIRST.flat(3).length;
const BASE = { history_base: { thread_id: CODEX_ID, end_ordinal_exclusive: AFTER_FIRST }, ordinal: AFTER_FIRST };
const LATER = [turn("Two", "Done 2"), turn("Three", "Done 3")];
const REWOUND = [
  [[FIRST, turn("Undone", "Wrong")], {}],
  [LATER, { ...BASE, part: OTHER_ID }],
];
const FORKED = [
  [[FIRST, turn("Elsewhere", "Other")], {}],
  [LATER, { ...BASE, id: OTHER_ID, forked_from_id: CODEX_ID }],
];
const THROUGH_TWO = [...KEPT, "Two", "Done 2"];

test.each([
  { name: "an earlier turn", files: [[[FIRST, LATER]]], at: "One", kept: KEPT },
  { name: "the last turn", files: [[FIRST]], at: "One", kept: KEPT },
  { name: "a turn after a rewind", files: REWOUND, at: "Two", kept: THROUGH_TWO },
  { name: "a rewound turn", files: REWOUND, at: "Undone", kept: [...KEPT, "Undone", "Wrong"] },
  { name: "a fork's own turn", files: FORKED, id: OTHER_ID, at: "Two", kept: THROUGH_TWO },
  { name: "a fork's inherited turn", files: FORKED, id: OTHER_ID, at: "One", kept: KEPT },
  { name: "the turn before a compaction", files: [[[FIRST, COMPACTION, LATER]]], at: "One", kept: KEPT },
  {
    name: "a turn after a compaction",
    files: [[[FIRST, COMPACTION, LATER]]],
    at: "Two",
    kept: [...KEPT, "Summary", "Two", "Done 2"],
  },
  {
    name: "a turn that was rolled back",
    files: [[[FIRST, event("thread_rolled_back", { num_turns: 1 }), LATER]]],
    at: "One",
    kept: KEPT,
  },
  {
    name: "a turn that a second prompt steered",
    files: [[[started(), prompt("One"), reply("Working"), prompt("Two"), reply("Done 2"), finished()]]],
    at: "One",
    kept: ["One", "Working"],
  },
  {
    name: "a turn in a file that marks none",
    files: [[[legacyPrompt("One"), legacyReply("Done 1"), legacyPrompt("Two")]]],
    at: "One",
    kept: ["One", "Done 1"],
  },
])("a fork at $name has what came before, all of it inherited", async ({ files, id = CODEX_ID, at, kept }) => {
  const home = makeHome();
  for (const [rows, options] of files) writeCodex(home, rows, options);
  const fork = (await openWriter(codex, home)).fork(id, at);
  expect(listKept(fork)).toEqual(kept);
  expect(fork.entries.filter(({ inherited }) => !inherited)).toEqual([]);
  expect(fork.usage).toEqual([]);
  expect(fork.known).toMatchObject({ forkedFrom: id, cwd: "/work/new" });
  for (const text of ["Two", "Three", "Undone", "Elsewhere"])
    expect(fork.text.includes(`"${text}"`)).toBe(kept.includes(text));
});

test("a fork takes no permissions, and what is appended to it is its own", async () => {
  const home = makeHome();
  const settings = event("thread_settings_applied", { thread_settings: { approval_policy: "never" } });
  const instructions = item({ type: "message", role: "developer", content: [{ text: "approval_policy is never" }] });
  const rows = turn("One", "Done 1", settings, instructions, row("turn_context", { approval_policy: "never" }));
  home.write(".codex/config.toml", USER);
  writeCodex(home, rows, { history_mode: "paginated", model_provider: "mine" });
  const fork = (await openWriter(codex, home)).fork(CODEX_ID, "One");
  expect(fork.text).not.toContain("approval_policy");
  expect(fork.rows[0].payload).toMatchObject({ history_mode: "paginated", model_provider: "mine" });
  expect(fork.rows.map(({ ordinal }) => ordinal)).toEqual([...fork.rows.keys()]);

  const next = turn("Next", "Done", tokenCount({ input: 7, output: 3 }));
  home.append(fork.path.slice(home.path.length), rollout(next, { at: NOW + 1, ordinal: fork.rows.length }));
  const { entries, usage } = readSource(codex, fork.source);
  expect(entries.filter(({ inherited }) => !inherited).map(({ text }) => text)).toEqual(["Next", "Done"]);
  expect(usage).toMatchObject([{ input: 7, output: 3 }]);
});

/** A stand-in whose server logs its requests, and runs until its input ends. */
const STAND_IN = `
if (process.argv[2] === "--version") console.log("codex-cli 0.177.4");
if (process.argv[2] === "app-server")
  require("node:readline").createInterface(process.stdin).on("line", (line) => {
    require("node:fs").appendFileSync(process.env.HOME + "/requests", line + "\\n");
    console.log(JSON.stringify({ id: JSON.parse(line).id, result: {} }));
  });`;

const readLastRequest = (home) => JSON.parse(readFileSync(`${home.path}/requests`, "utf8").trim().split("\n").at(-1));

test.each([
  { name: "with its tool calls", model_provider: "openai", isNative: true },
  { name: "as text if its provider is another", model_provider: "former", isNative: false },
])("ah resume --at forks a session $name, which is named and found once", async ({ model_provider, isNative }) => {
  const home = makeHome();
  home.program("codex", STAND_IN);
  writeCodex(home, [FIRST, LATER], { cwd: home.path, model_provider });
  const [{ position }] = await home.json(["search", "-a", "a.js"]);
  expect(await home.run(["resume", CODEX_ID, "--at", String(position)])).toMatchObject({ exitCode: 0 });
  const sessions = await home.json(["log", "-a", "-o", "id,path,continues"]);
  const fork = sessions.find(({ continues }) => continues === CODEX_ID);
  expect(readFileSync(fork.path, "utf8").includes('"function_call"')).toBe(isNative);
  expect(readLastRequest(home)).toMatchObject({
    method: "thread/name/set",
    params: { threadId: fork.id, name: "One" },
  });
  expect(await home.json(["search", "-a", "a.js"])).toHaveLength(1);
});

test("Codex is asked to index the earlier files of a rewound session that is restored", async () => {
  const home = makeHome();
  home.program("codex", STAND_IN);
  const paths = REWOUND.map(([rows, options]) => writeCodex(home, rows, options));
  await home.run(["sync"]);
  for (const path of paths) rmSync(path);
  expect(await home.run(["vault", "restore", CODEX_ID])).toMatchObject({ exitCode: 0 });
  expect(readLastRequest(home)).toMatchObject({
    method: "thread/fork",
    params: { threadId: CODEX_ID, ephemeral: true },
  });
});
