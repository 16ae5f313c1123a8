import { appendFileSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { claude } from "../../src/agents/claude.ts";
import { geminiPromptLog as geminiLog } from "../../src/agents/gemini/prompt-log.ts";
import { scanLog } from "../../src/sync/prompt-log-rows.ts";
import { browse, makeBrowserHistory, matchSelectedRow, readProgramCalls } from "../support/browser.ts";
import { prompt, reply, sessionId, writeSession } from "../support/claude-rows.ts";
import { makeHome, toJsonLines } from "../support/home.ts";
import { connectMcp } from "../support/mcp.ts";
import { KEYS } from "../support/pty.ts";
import { findFilesContaining, VAULT } from "../support/vault.ts";

const LOG = ".claude/history.jsonl";
const LOST = sessionId(70);
const AT = Date.parse("2025-05-01T10:00:00Z");
const ISO = new Date(AT).toISOString();
const row = (display, extra = {}) => ({ display, timestamp: AT, project: "/work/zoo", sessionId: LOST, ...extra });

function makeLost(rows = [row("Feed the walrus"), row("Then polish its moustache")]) {
  const home = makeHome();
  const transcript = writeSession(home, [prompt("Paint the fence"), reply("Done.")]);
  home.write(LOG, [row("Paint the fence", { sessionId: sessionId(1) }), ...rows]);
  return { ...home, transcript };
}

async function find(home, words, options = {}) {
  const { stdout } = await home.run(["find", words, "--json"], options);
  const rows = stdout.split("\n").filter(Boolean);
  return rows.map((line) => JSON.parse(line)).map(({ id, prompts_only }) => [id, prompts_only]);
}

const typed = [{ sessionId: LOST, type: "user", message: "Feed the walrus", timestamp: ISO }];

test.each([
  { agent: "claude", log: LOG, content: [row("Feed the walrus")], cwd: "/work/zoo" },
  {
    agent: "codex",
    log: ".codex/history.jsonl",
    content: [{ session_id: LOST, ts: AT / 1000, text: "Feed the walrus" }],
  },
  {
    agent: "agy",
    log: ".gemini/antigravity-cli/history.jsonl",
    content: [{ display: "Feed the walrus", timestamp: AT, workspace: "/work/zoo", conversationId: LOST }],
    cwd: "/work/zoo",
  },
  {
    agent: "grok",
    log: ".grok/sessions/%2Fwork%2Fzoo/prompt_history.jsonl",
    content: [{ timestamp: ISO, session_id: LOST, prompt: "Feed the walrus", is_bash: false }],
    cwd: "/work/zoo",
  },
  { agent: "gemini", log: ".gemini/tmp/zoo/logs.json", content: JSON.stringify(typed, null, 2), cwd: "/work/zoo" },
  { agent: "qwen", log: ".qwen/tmp/0a1b/logs.json", content: JSON.stringify(typed) },
])("finds what only the log of $agent has", async ({ agent, log, content, cwd }) => {
  const home = makeHome();
  home.write(log, content);
  home.write(".gemini/tmp/zoo/.project_root", "/work/zoo");
  const found = await home.json(["find", "walrus", "-o", "agent,id,title,cwd,prompts_only,modified_at"]);
  expect(found).toMatchObject([{ agent, id: LOST, title: "Feed the walrus", cwd: cwd ?? null, prompts_only: true }]);
  expect(Date.parse(found[0].modified_at)).toBe(AT);
});

describe("a session is prompts only", () => {
  test("unless it has a transcript or a copy", async () => {
    const home = makeLost();
    expect(await find(home, "fence")).toEqual([[sessionId(1), false]]);
    expect(await find(home, "walrus")).toEqual([[LOST, true]]);
    writeSession(home, [prompt("Feed the walrus"), reply("Herring.")], { id: LOST });
    expect(await find(home, "walrus")).toEqual([[LOST, false]]);
    await home.run(["sync"]);
    rmSync(home.transcript);
    expect(await find(home, "fence")).toEqual([[sessionId(1), false]]);
  });

  test("once its transcript goes, with the vault off", async () => {
    const home = makeLost();
    home.write(".ahrc", "[vault]\nenabled = false\n");
    await home.run(["sync"]);
    rmSync(home.transcript);
    expect(await find(home, "fence")).toEqual([[sessionId(1), true]]);
  });

  test.each([
    { name: "its transcript may still be written", rows: () => [row("Feed the walrus", { timestamp: Date.now() })] },
    { name: "its rows have no id", rows: () => [row("Feed the walrus", { sessionId: undefined })] },
    { name: "it has only commands", rows: () => [row("/resume walrus"), row("!ls walrus"), row("exit")] },
  ])("not if $name", async ({ rows }) => {
    expect(await find(makeLost(rows()), "walrus")).toEqual([]);
  });
});

test("shows pasted text, and keeps the placeholder of what is gone", async () => {
  const pastedContents = {
    1: { type: "text", content: "inline $& herring" },
    2: { type: "text", contentHash: "ab12" },
    3: { type: "text", contentHash: "../secret" },
  };
  const home = makeLost([row("[Pasted text #1], [Pasted text #2 +60 lines], [Pasted text #3]", { pastedContents })]);
  home.write(".claude/paste-cache/ab12.txt", "cached mackerel");
  home.write(".claude/secret.txt", "elsewhere");
  expect(await home.json(["show", LOST])).toEqual([
    expect.objectContaining({ role: "user", text: "inline $& herring, cached mackerel, [Pasted text #3]" }),
  ]);
  expect(await find(home, "mackerel")).toEqual([[LOST, true]]);
});

test("follows appends, a torn line, a rewrite and the log's removal", async () => {
  const home = makeLost();
  const read = async () => (await home.json(["show", LOST])).map(({ text }) => text);
  const line = toJsonLines([row("And clip its nails")]);
  home.append(LOG, `not JSON\n${line.slice(0, 20)}`);
  expect(await read()).toHaveLength(2);
  home.append(LOG, line.slice(20));
  expect(await read()).toEqual(["Feed the walrus", "Then polish its moustache", "And clip its nails"]);
  home.write(LOG, readFileSync(join(home.path, LOG), "utf8").replace(/.*moustache.*\n/, ""));
  expect(await read()).toEqual(["Feed the walrus", "And clip its nails"]);
  rmSync(join(home.path, LOG));
  expect(await find(home, "walrus")).toEqual([]);
});

test("is in no listing, total or copy", async () => {
  const home = makeLost([]);
  const commands = ["log -a", "search -a walrus", "find agent:claude", "stats -a", "project", "list-agents", "vault"];
  const answer = async () => {
    await home.run(["sync"]);
    const answers = [];
    for (const command of commands) answers.push((await home.run([...command.split(" "), "--json"])).stdout);
    return answers;
  };
  const before = await answer();
  home.append(LOG, [row("Feed the walrus")]);
  expect(await answer()).toEqual(before);
  expect(await find(home, "walrus")).toEqual([[LOST, true]]);
  expect(findFilesContaining(home, "walrus").filter((path) => path.includes(VAULT))).toEqual([]);
});

test("reaches no agent, by word, spelling or name", async () => {
  const home = makeLost();
  await home.run(["sync"]);
  const commands = [
    ["find", "walrus"],
    ["find", "moustahce"],
    ["find", "fence moustahce"],
    ["show", LOST.slice(0, 8)],
  ];
  for (const command of commands) {
    const { stdout, stderr } = await home.run([...command, "--no-redact"], { env: { CLAUDECODE: "1" } });
    expect(stdout + stderr).not.toMatch(/Feed|moustache|prompts only/);
  }
  const { client, call } = await connectMcp(home);
  const names = (await client.listTools()).tools.map(({ name }) => name);
  expect(names).toEqual(expect.arrayContaining(["find", "show"]));
  const answers = [await call("find", { words: ["walrus"] }), await call("show", { session: LOST })];
  expect(JSON.stringify(answers)).toMatch(/No sessions found.*No session is named/s);
  expect(await find(home, "moustahce")).toEqual([[LOST, true]]);
});

test.each(["resume", "resume --fork", "handoff --to codex", "show --raw"])("%s says why it cannot", async (command) => {
  const { exitCode, stderr } = await makeLost().run([...command.split(" "), LOST]);
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining("only its prompts are left")]);
});

test("stays forgotten until that is undone, as does a session that had a transcript", async () => {
  const home = makeLost();
  await home.run(["forget", LOST, "--yes"]);
  await home.run(["forget", sessionId(1), "--yes"]);
  rmSync(home.transcript);
  home.append(LOG, [row("More for the walrus")]);
  expect(await find(home, "walrus | fence")).toEqual([]);
  expect(["walrus", "moustache", "fence"].flatMap((word) => findFilesContaining(home, word))).toEqual([]);
  await home.run(["forget", "--undo", LOST]);
  expect(await find(home, "walrus")).toEqual([[LOST, true]]);
});

test("the browser finds, shows and forgets it, and does not list or resume it", async () => {
  const home = makeBrowserHistory();
  home.write(LOG, [row("Feed the walrus"), row("Then polish its moustache")]);
  const pty = await browse(home);
  expect(pty.screen()).not.toContain("walrus");
  pty.type("walrus");
  await pty.waitFor(matchSelectedRow("\\(prompts only\\) .*Feed the walrus"));
  await pty.waitFor(/polish its moustache.*end: its last prompt/s);
  pty.type(KEYS.enter);
  await pty.waitFor("only its prompts are left");
  expect(readProgramCalls(home)).toEqual([]);
  await home.run(["forget", LOST, "--yes"]);
  await pty.waitFor("Nothing in 3 sessions matches");
  pty.type(KEYS.ctrl("c") + KEYS.ctrl("c"));
  await pty.exited;
});

test.each([
  { name: "lines", format: claude.promptLog, write: toJsonLines },
  { name: "an array", format: geminiLog, write: (rows) => JSON.stringify(rows, null, 1) },
])("a log of $name that is scanned in two parts gives each row once", ({ format, write }) => {
  const home = makeHome();
  const words = fc.string({ unit: fc.constantFrom("a", '"', "\\", "{", "}", "\n", "é") });
  const property = fc.property(fc.array(words, { minLength: 1 }), fc.nat(), (texts, cut) => {
    const rows = texts.map((text) => row(`x${text}`, { type: "user", message: `x${text}` }));
    const bytes = Buffer.from(write(rows));
    const path = home.write("log", bytes.subarray(0, cut % bytes.length));
    const first = scanLog(format, path, 0);
    appendFileSync(path, bytes.subarray(cut % bytes.length));
    const spans = [first, scanLog(format, path, first.offset)].flatMap(({ found }) => found.get(LOST)?.spans ?? []);
    const read = spans.flatMap((at, i) => (i % 2 ? [] : JSON.parse(bytes.toString("utf8", at, at + spans[i + 1]))));
    expect(read).toEqual(rows);
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test("a row that is longer than a block costs no other row", () => {
  const path = makeHome().write("log", [row("before"), row("x".repeat(3_000_000)), row("after")]);
  expect(scanLog(claude.promptLog, path, 0).found.get(LOST)?.prompts).toBe(3);
});
