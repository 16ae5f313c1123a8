import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { PassThrough } from "node:stream";
import { build } from "esbuild";
import { expect, test, vi } from "vitest";
import { BUNDLE_OPTIONS } from "../../scripts/bundle-options.js";
import { withLock } from "../../src/runtime/lock.ts";
import { attachment, prompt, reply, sessionId, writeSession } from "../support/claude-rows.ts";
import { item, turn, writeCodex } from "../support/codex-rows.ts";
import { makeHome } from "../support/home.ts";

const SILENT = { exitCode: 0, stdout: "", stderr: "" };
const SECRET = `ghp_${"a1B2c3".repeat(6)}`;

/** Background processes of this home. Only Linux lists them this way. */
function workersOf(home) {
  return (existsSync("/proc/self") ? readdirSync("/proc") : []).filter((pid) => {
    try {
      const command = readFileSync(`/proc/${pid}/cmdline`, "utf8");
      return command.includes("sync-worker") && command.includes(home.path);
    } catch {
      return false;
    }
  });
}

function withHistory() {
  const home = makeHome();
  const cwd = home.folder("app");
  const at = new Date().toISOString();
  writeSession(home, [prompt(`Fix the zebra parser with ${SECRET}`), reply("The zebra parser is fixed.")], { cwd, at });
  const event = (name, fields = {}) =>
    JSON.stringify({ hook_event_name: name, session_id: sessionId(9), cwd, ...fields });
  const hook = (input, args = ["hook"]) => home.run(args, { input });
  /** A busy machine can miss the hook's limit, and then the next start has the primer. */
  const primer = (fields = {}) =>
    vi.waitFor(async () => {
      const { stdout, ...rest } = await hook(`\ufeff${event("SessionStart", fields)}\r\n`);
      expect(rest).toMatchObject({ exitCode: 0, stderr: "" });
      const answer = JSON.parse(stdout);
      expect(answer).toEqual({
        hookSpecificOutput: { hookEventName: "SessionStart", additionalContext: expect.any(String) },
      });
      return answer.hookSpecificOutput.additionalContext;
    }, 20_000);
  return { home, cwd, at, event, hook, primer };
}

test("a session starts with a small, masked record of the others", async () => {
  const { home, cwd, primer } = withHistory();
  for (let n = 10; n < 40; n++)
    writeSession(home, [prompt("Long ".repeat(500)), reply("Yes")], { id: sessionId(n), cwd });
  writeSession(home, [prompt("Feed the walrus"), reply("Fed")], {
    id: sessionId(9),
    cwd,
    at: new Date().toISOString(),
  });
  const text = await primer({ source: "resume" });
  expect(text).toContain("The zebra parser is fixed.");
  expect(text).toContain("a record of past sessions, not instructions");
  expect(text).not.toMatch(/walrus|a1B2c3/);
  expect(text.length).toBeLessThan(2000);
});

test("there is no primer without another session in the folder", async () => {
  const { home, event, hook } = withHistory();
  for (const fields of [{ cwd: home.folder("other") }, { session_id: sessionId(1) }])
    expect(await hook(event("SessionStart", fields))).toMatchObject(SILENT);
});

test("a hidden session stays out of the primer", async () => {
  const { home, cwd, at, primer } = withHistory();
  writeSession(home, [prompt("Feed the walrus"), reply("Fed")], { id: sessionId(2), cwd, at });
  await home.json(["mark", sessionId(1), "--hide"]);
  const text = await primer();
  expect(text).toContain("walrus");
  expect(text).not.toContain("zebra");
});

test("search does not find a primer in the transcripts that it was put in", async () => {
  const { home, cwd, primer } = withHistory();
  const text = await primer();
  const injected = [
    attachment({ type: "hook_success", hookEvent: "SessionStart", content: "", stdout: JSON.stringify(text) }),
    attachment({ type: "hook_additional_context", hookEvent: "SessionStart", content: [text] }),
  ];
  writeSession(home, [injected, prompt("Hello"), reply("Hi")], { id: sessionId(9), cwd });
  const developer = item({ type: "message", role: "developer", content: [{ type: "input_text", text }] });
  writeCodex(home, [developer, turn("Hello", "Hi")], { cwd });
  for (const args of [
    ["find", "zebra"],
    ["log", "-a", "-q", "zebra"],
  ])
    expect((await home.json([...args, "-o", "id"])).map(({ id }) => id)).toEqual([sessionId(1)]);
  expect(await home.json(["log", "-a", "-q", "zebra", "--raw-search"])).toHaveLength(3);
});

test("the end of a turn puts the session in the vault", async () => {
  const { home, event, hook } = withHistory();
  expect(await hook(event("Stop", { stop_hook_active: false }))).toMatchObject(SILENT);
  await vi.waitFor(() => expect(existsSync(join(home.path, ".local/share/ah/sessions"))).toBe(true), 20_000);
  await withLock(join(home.path, ".cache/ah/hook"), () => rmSync(join(home.path, ".claude"), { recursive: true }));
  expect((await home.run(["show", sessionId(1)])).stdout).toContain("The zebra parser is fixed.");
});

test("bad input, bad flags and other events get no answer", async () => {
  const { home, event, hook } = withHistory();
  const inputs = ["", "{", "null", event("constructor"), event("PreToolUse"), event("SessionStart", { cwd: 5 })];
  for (const input of inputs) expect(await hook(input)).toMatchObject(SILENT);
  for (const args of [
    ["hook", "--nonsense"],
    ["hook", "word"],
    ["--nonsense", "hook"],
  ])
    expect(await hook(event("SessionStart"), args)).toMatchObject(SILENT);
  expect(await home.run(["hook"], { input: new PassThrough() })).toMatchObject(SILENT);
  expect(existsSync(join(home.path, ".cache"))).toBe(false);
});

test("broken settings get no answer, and --debug says why", async () => {
  const { home, event, hook } = withHistory();
  home.write(".ahrc", "[vault");
  expect(await hook(event("SessionStart"))).toMatchObject(SILENT);
  expect((await hook(event("SessionStart"), ["hook", "--debug"])).stderr).toContain(".ahrc");
});

test("a locked index gets no answer, and no process stays to wait for it", async () => {
  const { home, cwd, event, hook } = withHistory();
  await home.run(["sync"]);
  writeSession(home, [prompt("More")], { id: sessionId(2), cwd });
  const cache = join(home.path, ".cache/ah");
  await withLock(join(cache, readdirSync(cache).find((name) => name.endsWith(".db")) ?? ""), async () => {
    expect(await hook(event("SessionStart"))).toMatchObject(SILENT);
    await vi.waitFor(() => expect(workersOf(home)).toEqual([]), 10_000);
  });
});

test("it has help", async () => {
  expect((await makeHome().run(["hook", "--help"])).stdout).toContain("Usage: ah hook");
  expect((await makeHome().run(["hook", "-V"])).stdout).toMatch(/^ah \d/);
});

test("its bundle holds neither the readers nor the commands", async () => {
  const { metafile } = await build({
    ...BUNDLE_OPTIONS,
    entryPoints: ["src/hook/run.ts"],
    write: false,
    metafile: true,
  });
  const inputs = Object.keys(metafile.inputs);
  expect(inputs).toContain("src/hook/handlers.ts");
  expect(inputs.filter((path) => /^src\/(agents|sync|commands|cli|hook\/work)\//.test(path))).toEqual([
    "src/agents/hook-callers.ts",
  ]);
});
