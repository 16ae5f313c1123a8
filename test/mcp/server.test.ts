import { chmodSync, existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test, vi } from "vitest";
import { withLock } from "../../src/runtime/lock.ts";
import { getSessionFile, linkRows, prompt, reply, sessionId, writeSession } from "../support/claude-rows.ts";
import { makeHome, toJsonLines } from "../support/home.ts";
import { connectMcp, REVISIONS, startHttp } from "../support/mcp.ts";

const SECRET = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;
const RUNAWAY = { pattern: "(x+x+)+(?=y)" };

function homeWithSession() {
  const home = makeHome();
  writeSession(home, [prompt(`deploy the zebra with ${SECRET}`), reply(`${"x".repeat(80)} y`)]);
  return home;
}

const ids = (result) => result.structuredContent.sessions.map(({ id }) => id);

function indexIn(home) {
  const folder = join(home.path, ".cache/ah");
  return join(folder, readdirSync(folder).find((name) => /^index.*\.(db|sqlite)$/.test(name)) ?? "");
}

describe.each(["stdio", "http"])("over %s", (transport) => {
  test.each(REVISIONS)("a client of %s lists, calls and cancels", async (revision) => {
    const home = homeWithSession();
    const { client, call } = await (transport === "stdio"
      ? connectMcp(home, ["-a"], { revision })
      : (await startHttp(home)).connect(revision));
    expect(client.getNegotiatedProtocolVersion()).toBe(revision);
    expect((await client.listTools()).tools.map(({ name }) => name)).toContain("search");
    const log = await call("log");
    expect(ids(log)).toEqual([sessionId(1)]);
    expect(JSON.stringify(log)).not.toContain(SECRET);
    await expect(call("resume")).rejects.toMatchObject({ code: -32602 });

    const [running, waiting] = [new AbortController(), new AbortController()];
    const cancelled = Promise.allSettled([running, waiting].map(({ signal }) => call("search", RUNAWAY, { signal })));
    await sleep(300);
    const next = call("log");
    expect(await Promise.race([next, sleep(300, "waits its turn")])).toBe("waits its turn");
    waiting.abort();
    running.abort();
    expect(ids(await next)).toEqual([sessionId(1)]);
    expect((await cancelled).map(({ status }) => status)).toEqual(["rejected", "rejected"]);
  });
});

test("each call sees new, grown, marked and deleted sessions, and outlives the index", async () => {
  const home = homeWithSession();
  home.write(".ahrc", "[vault]\nenabled = false\n");
  const { call } = await connectMcp(home, ["-a"]);
  const holding = async (query) => ids(await call("log", { query }));
  expect(await holding("giraffe")).toEqual([]);
  const second = writeSession(home, [prompt("feed the giraffe")], { id: sessionId(2) });
  expect(await holding("giraffe")).toEqual([sessionId(2)]);
  home.append(getSessionFile(), linkRows([prompt("and the giraffe")], { at: "2026-03-02T10:00:00Z" }));
  expect(await holding("giraffe")).toEqual([sessionId(1), sessionId(2)]);
  rmSync(second);
  expect(await holding("giraffe")).toEqual([sessionId(1)]);
  await home.run(["mark", sessionId(1), "--name", "Zoo"]);
  expect((await call("log")).structuredContent.sessions[0].title).toBe("Zoo");
  rmSync(join(home.path, ".cache"), { recursive: true });
  expect(await holding("giraffe")).toEqual([sessionId(1)]);
});

test("an answer from an unfinished index says so", async () => {
  const home = homeWithSession();
  await home.run(["sync"]);
  writeSession(home, [prompt("feed the giraffe")], { id: sessionId(2), at: "2026-03-02T10:00:00Z" });
  const call = await withLock(indexIn(home), async () => {
    const { call } = await connectMcp(home, ["-a"]);
    const early = await call("log");
    expect(ids(early)).toEqual([sessionId(1)]);
    expect(early.structuredContent.index_unfinished).toContain("1 of 2 files");
    expect(early.content.at(-1).text).toContain("The index is unfinished");
    return call;
  });
  const late = await call("log");
  expect(ids(late)).toEqual([sessionId(2), sessionId(1)]);
  expect(JSON.stringify(late)).not.toContain("unfinished");
});

test("many new sessions are indexed in the background, and kept in the vault", async () => {
  const home = makeHome();
  const { call } = await connectMcp(home, ["-a"]);
  expect(ids(await call("log"))).toEqual([]);
  for (let n = 1; n <= 210; n++) writeSession(home, [prompt(`task ${n}`)], { id: sessionId(n) });
  const patience = { timeout: 25_000 };
  await vi.waitFor(async () => expect((await call("log")).structuredContent.total).toBe(210), patience);
  await vi.waitFor(() => expect(existsSync(join(home.path, ".local/share/ah/sessions"))).toBe(true), patience);
});

test("a cache folder that cannot be made costs no answer", async () => {
  const home = homeWithSession();
  const { call } = await connectMcp(home, ["-a"], { env: { XDG_CACHE_HOME: home.write("file", "") } });
  expect(ids(await call("log"))).toEqual([sessionId(1)]);
});

test("only --no-redact lets a secret be found", async () => {
  const home = homeWithSession();
  const hits = async (args) =>
    (await (await connectMcp(home, args)).call("search", { pattern: SECRET })).structuredContent.hits.length;
  expect([await hits(["-a"]), await hits(["-a", "--no-redact"])]).toEqual([0, 1]);
});

test("standard output holds only protocol, and the end of the input ends the server", async () => {
  const home = homeWithSession();
  home.write(".ahrc", "unheard_of = 1\n");
  const params = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "test", version: "1" } };
  const server = home.run(["mcp", "--debug"], { stdin: "pipe" });
  server.stdin?.write(`not json\n${toJsonLines([{ jsonrpc: "2.0", id: 1, method: "initialize", params }])}`);
  server.stdout?.once("data", () => server.stdin?.end());
  const { stdout, stderr, exitCode } = await server;
  expect(JSON.parse(stdout).result.serverInfo.name).toBe("ah");
  expect(stderr).toContain("unheard_of");
  expect(exitCode).toBe(0);
});

test.each([
  ...["-q x", "-p", "--raw-search", "-i", "--remote dev", "-A"].map((line) => [line, "does not take"]),
  ["--color", "Unknown option --color"],
  ["--since never", "Invalid time spec"],
  ["--agent nobody", "nobody"],
  ["--port 1", "needs --http"],
])("ah mcp %s is refused", async (line, reason) => {
  const { stdout, stderr, failed } = await makeHome().run(["mcp", ...line.split(" ")]);
  expect({ stdout, stderr, failed }).toEqual({ stdout: "", stderr: expect.stringContaining(reason), failed: true });
});

test("HTTP asks for the token, a local Host and a local Origin", async () => {
  const home = makeHome();
  const { url, token, getTokenPath } = await startHttp(home);
  const json = { "content-type": "application/json", accept: "application/json, text/event-stream" };
  const status = (headers) =>
    new Promise((resolve, reject) => {
      request(url, { method: "POST", headers: { ...json, ...headers } }, (got) => resolve(got.resume().statusCode))
        .on("error", reject)
        .end(JSON.stringify({ jsonrpc: "2.0", id: 1, method: "ping" }));
    });
  const authorization = `Bearer ${token}`;
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:/);
  expect(await status({ authorization })).toBe(200);
  expect(await status({})).toBe(401);
  expect(await status({ authorization: `${authorization}x` })).toBe(401);
  expect(await status({ authorization, host: "example.test" })).toBe(403);
  expect(await status({ authorization, origin: "http://example.test" })).toBe(403);
  expect(await status({ authorization, origin: "null" })).toBe(403);
  expect(statSync(getTokenPath).mode & 0o777).toBe(0o600);
  expect((await home.run(["mcp", "--http", "--port", new URL(url).port])).stderr).toContain("it is in use");
  chmodSync(getTokenPath, 0o644);
  expect((await home.run(["mcp", "--http", "--port", "0"])).stderr).toContain("other users can open it");
});

test("--idle-exit waits for a running call, and the token outlasts the server", async () => {
  const home = homeWithSession();
  const first = await startHttp(home, ["--idle-exit", "2"]);
  const running = new AbortController();
  const call = (await first.connect()).call("search", RUNAWAY, { signal: running.signal }).catch(() => {});
  expect(await Promise.race([first.ended, sleep(2500, "serving")])).toBe("serving");
  running.abort();
  await call;
  expect((await first.ended).exitCode).toBe(0);
  expect((await startHttp(home)).token).toBe(first.token);
});
