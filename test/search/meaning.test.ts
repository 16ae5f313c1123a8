import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { parseSettings } from "../../src/config/parse-settings.ts";
import { splitMessage } from "../../src/embedding/pieces.ts";
import { embed } from "../../src/embedding/server.ts";
import { openDatabase } from "../../src/runtime/sqlite.ts";
import { matchSelectedRow } from "../support/browser.ts";
import { bash, prompt, reply, sessionId, thinking } from "../support/claude-rows.ts";
import { writeSessions } from "../support/history.ts";
import { makeHome } from "../support/home.ts";
import { connectMcp } from "../support/mcp.ts";
import { startOllama } from "../support/ollama.ts";
import { KEYS, openPty } from "../support/pty.ts";

const SECRET = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;
const CI = "Intermittent CI failures again";

async function setUp(more = "") {
  const [home, ollama] = [makeHome(), await startOllama()];
  home.write(".ahrc", ollama.settings(more));
  writeSessions(home, [
    [prompt(CI), thinking("private thoughts"), bash("cat notes", "tool output"), reply(`Use ${SECRET} for it`)],
    [prompt("Fix the flaky tests"), reply("Done, with a retry.")],
    [prompt("Choose a palette"), reply("Green and grey.")],
    { rows: [prompt("Look at the queue"), reply("It is an intermittent race.")], cwd: "/work/queue" },
  ]);
  const find = async (...words) =>
    (await home.json(["find", ...words])).map(({ id, match }) => `${Number.parseInt(id, 10)} ${match}`);
  return { home, ollama, find, cache: join(home.path, ".cache/ah") };
}

test("matches by meaning are fused with the word matches, and the rest of the query holds", async () => {
  const { home, find } = await setUp();
  expect((await home.run(["find", "flaky"])).stderr).toContain("cover 0 of 4 sessions so far");
  expect((await home.run(["sync"])).stdout).toContain("Computed the vectors of 4 sessions.");
  expect((await home.run(["find", "flaky"])).stderr).toBe("");
  const [exact, meant] = await home.json(["find", "flaky", "tests"]);
  expect(exact).toMatchObject({ id: sessionId(2), match: "words", exact: true });
  expect(meant).toMatchObject({ snippet: CI, match: "meaning", exact: false });
  expect((await home.run(["show", meant.id, "--at", meant.position])).stdout).toContain(CI);
  expect(await find("flaky", "project:queue")).toEqual(["4 meaning"]);
  expect(await find("flaky", "in:user")).toEqual(["2 words", "1 meaning"]);
  expect(await find("flaky", "!again")).toEqual(["2 words", "4 meaning"]);
  expect(await find("'flaky")).toEqual(["2 words"]);
});

test("only masked conversation is sent, once for each model, and forgetting removes its vectors", async () => {
  const { home, ollama, find, cache } = await setUp();
  await home.run(["sync"]);
  await home.run(["find", "flaky", SECRET, "project:app"]);
  expect(ollama.inputs).toContain("Use [redacted] for it");
  expect(ollama.inputs.at(-1)).toBe("flaky");
  expect(ollama.inputs.join()).not.toMatch(/ghp_|private thoughts|tool output|cat notes/);

  ollama.inputs.length = 0;
  for (const name of readdirSync(cache)) if (name.startsWith("index-")) rmSync(join(cache, name));
  await home.run(["sync", "--full"]);
  expect(ollama.inputs).toEqual([]);
  home.write(".ahrc", ollama.settings("", "other"));
  await home.run(["sync"]);
  expect(ollama.inputs).toHaveLength(8);

  const traces = () =>
    [sessionId(1), splitMessage(CI)[0].digest].filter((trace) =>
      readFileSync(join(cache, "vectors-1.db")).includes(trace),
    );
  expect(traces()).toHaveLength(2);
  await home.run(["forget", sessionId(1), "--yes"]);
  expect(traces()).toEqual([]);
  expect(await find("flaky")).toEqual(["2 words", "4 meaning"]);
});

test("a refused text costs only its session, and damaged vectors are computed again", async () => {
  const { home, ollama, find } = await setUp();
  ollama.answer = (response, usual, input) => (input.includes(CI) ? response.writeHead(500).end() : usual());
  expect((await home.run(["sync"])).stdout).toMatch(/3 sessions, with 1 session left: .* answered 500/);
  ollama.answer = (_, usual) => usual();
  home.write(".cache/ah/vectors-1.db", "noise".repeat(999));
  expect((await home.run(["find", "flaky"])).stderr).toContain("Word matches only");
  await home.run(["sync"]);
  expect(await find("flaky")).toHaveLength(3);
});

test("with the server silent or down, find gives the word matches and says so", async () => {
  const { home, ollama } = await setUp("timeout = 0.2");
  ollama.answer = () => {};
  for (const reason of ["did not answer in 0.2 s", "cannot be reached"]) {
    const { stdout, stderr, exitCode } = await home.run(["find", "flaky", "--fields", "id"]);
    expect([stdout, exitCode]).toEqual([sessionId(2), 0]);
    expect(stderr).toMatch(new RegExp(`Word matches only: .* ${reason}`));
    ollama.stop();
  }
});

test("nonsense is refused, and no redirect is followed", async () => {
  const [ollama, other] = [await startOllama(), await startOllama()];
  const ask = () => embed({ url: `${ollama.url}/`, model: "topics" }, ["one", "two"], { seconds: 30 });
  const lists = ["[]", "[[1]]", "[[1],[1,2]]", "[[0],[0]]", '[["1"],[1]]', "[[1e999],[1]]", "[[],[]]", "[1,2]"];
  for (const body of ["<html>", "null", ...lists.map((list) => `{"embeddings":${list}}`)]) {
    ollama.answer = (response) => response.end(body);
    await expect(ask()).rejects.toThrow("did not answer with embeddings");
  }
  ollama.answer = (response) => response.end(" ".repeat(1e6));
  await expect(ask()).rejects.toThrow("too large");
  ollama.answer = (response) => response.writeHead(307, { location: `${other.url}/api/embed` }).end();
  await expect(ask()).rejects.toThrow("redirect");
  expect(other.inputs).toEqual([]);
});

test("there is no default server", async () => {
  const parse = async (text) => (await parseSettings(`[semantic]\n${text}`, ".ahrc", { home: "/home" })).semantic;
  expect(await parse("")).toBeNull();
  await expect(parse('model = "m"')).rejects.toThrow("needs both a url and a model");
  await expect(parse('model = "m"\nurl = "box:1"')).rejects.toThrow("line 3: semantic.url must be a web address");
});

test("pieces are short, whole stretches of their message", () => {
  const property = fc.property(fc.string({ unit: "grapheme", maxLength: 3000, size: "max" }), (message) =>
    splitMessage(message).every(({ text }) => text.length <= 1000 && text.isWellFormed() && message.includes(text)),
  );
  fc.assert(property, { seed: 1, numRuns: 30 });
});

test("the MCP server computes vectors, and its find uses them", async () => {
  const { home, ollama } = await setUp();
  const { call } = await connectMcp(home, ["-a"]);
  const found = async () => JSON.stringify(await call("find", { words: ["flaky"] }));
  await vi.waitFor(async () => expect(await found()).toMatch(/Intermittent CI.*"match":"meaning"/), {
    timeout: 10_000,
    interval: 200,
  });
  ollama.stop();
  expect(await found()).toContain("Word matches only");
});

test("the browser computes vectors, shows word matches without waiting, and adds the others below", async () => {
  const { home, ollama } = await setUp("timeout = 60");
  const pty = openPty(home, []);
  await vi.waitFor(() => expect(ollama.inputs).toHaveLength(8), 30_000);
  const held = [];
  ollama.answer = (_, usual) => held.push(usual);
  pty.type("flaky");
  await pty.waitFor("Searching by meaning", 30_000);
  await pty.waitFor(matchSelectedRow("Fix the flaky tests"));
  await vi.waitFor(() => expect(held).not.toEqual([]), 30_000);
  ollama.answer = (_, usual) => usual();
  for (const usual of held) usual();
  await pty.waitFor(/❯[^\n]*Fix the flaky tests[\s\S]*Intermittent CI.*by meaning/, 30_000);
  await pty.waitFor("3 sessions");
  ollama.answer = () => {};
  pty.type(`${KEYS.ctrl("u")}colour`);
  await pty.waitFor(/Nothing in 4 sessions matches colour[\s\S]*Searching by meaning/, 30_000);
  ollama.stop();
  pty.type(`${KEYS.ctrl("u")}palette`);
  await pty.waitFor("Word matches only", 30_000);
  await pty.waitFor(matchSelectedRow("Choose a palette"));
});

test("a model that needs prefixes gets them, and its vectors from without them are not reused", async () => {
  const { home, ollama, find, cache } = await setUp();
  await home.run(["sync"]);
  openDatabase(join(cache, "vectors-1.db"), {})
    .exec("UPDATE vectors SET model = 'nomic-embed-text:v1.5'")
    .exec("UPDATE sessions SET stamp = replace(stamp, 'topics', 'nomic-embed-text:v1.5')")
    .close();
  home.write(".ahrc", ollama.settings("", "nomic-embed-text:v1.5"));
  await home.run(["sync"]);
  expect(await find("flaky")).toHaveLength(3);
  expect(ollama.inputs).toContain(`search_document: ${CI}`);
  expect(ollama.inputs.at(-1)).toBe("search_query: flaky");
});
