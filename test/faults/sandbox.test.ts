import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { execa } from "execa";
import { describe, expect, test } from "vitest";
import { call, getSessionFile, prompt, reply, sessionId, writeSession } from "../support/claude-rows.ts";
import * as cx from "../support/codex-rows.ts";
import { AH, makeHome } from "../support/home.ts";
import { connectMcp } from "../support/mcp.ts";

const NAMESPACES = ["--map-root-user", "--mount", "--pid", "--fork", "--mount-proc"];
const READ_ONLY_HOME = '/bin/mount --bind -o ro "$HOME" "$HOME" && exec "$@"';
const canSandbox = spawnSync("/usr/bin/unshare", [...NAMESPACES, "/bin/true"]).status === 0;

/** Runs `ah` as Codex does on Linux: with its own process ids, and with a home folder that cannot be written. */
function runSandboxed(home, args, env = {}) {
  const command = [...NAMESPACES, "/bin/sh", "-c", READ_ONLY_HOME, "sh", process.execPath, AH, ...args];
  return execa("/usr/bin/unshare", command, {
    cwd: "/",
    env: { ...home.env, ...env },
    extendEnv: false,
    stdin: "ignore",
  });
}

describe.runIf(canSandbox)("in a sandbox (needs Linux namespaces)", () => {
  test.each([
    { name: "a temporary folder", isTemporaryWritable: true, isIndexOpen: false },
    { name: "a temporary folder, beside a server", isTemporaryWritable: true, isIndexOpen: true },
    { name: "nowhere to write", isTemporaryWritable: false, isIndexOpen: false },
    { name: "nowhere to write, beside a server", isTemporaryWritable: false, isIndexOpen: true },
  ])("with $name, only what changed is read, and nothing is said", async ({ isTemporaryWritable, isIndexOpen }) => {
    const home = makeHome();
    const writable = makeHome().folder("tmp");
    for (const n of [1, 2, 3]) writeSession(home, [prompt(`matter ${n}`), reply("ok")], { id: sessionId(n) });
    // An open connection keeps the newest rows in the log.
    if (isIndexOpen) await (await connectMcp(home)).call("log", { all: true });
    await home.run(["sync"]);
    home.append(getSessionFile(), [prompt("a later wombat")]);
    const env = { TMPDIR: isTemporaryWritable ? writable : home.path };
    const found = await runSandboxed(home, ["find", "-a", "wombat", "-o", "id"], env);
    expect(found).toMatchObject({ stdout: sessionId(1), stderr: "" });
    expect((await runSandboxed(home, ["log", "-a", "--debug"], env)).stderr).toContain("read 1 and dropped 0");
    expect(readdirSync(writable)).toEqual([]);
  });

  test("with no index yet, it answers and says nothing", async () => {
    const home = makeHome();
    writeSession(home, [prompt("first"), reply("ok")]);
    expect(await runSandboxed(home, ["log", "-a", "-o", "title"])).toMatchObject({ stdout: "first", stderr: "" });
  });

  test("a session is unknown only if its agent recorded it as open", async () => {
    const home = makeHome();
    const midTurn = [prompt("go"), call("c1", "Bash", { command: "make" })];
    writeSession(home, [prompt("go"), reply("ok")], { id: sessionId(1) });
    writeSession(home, midTurn, { id: sessionId(2) });
    writeSession(home, midTurn, { id: sessionId(3), at: new Date(Date.now() - 60_000).toISOString() });
    writeSession(home, midTurn, { id: sessionId(4) });
    for (const n of [1, 2, 3])
      home.write(`.claude/sessions/${n}.json`, JSON.stringify({ pid: process.pid, sessionId: sessionId(n) }));
    const { stdout } = await runSandboxed(home, ["log", "-a", "--json", "-o", "id,state,running"]);
    const rows = stdout.split("\n").map((line) => JSON.parse(line));
    expect(rows.sort((a, b) => a.id.localeCompare(b.id))).toMatchObject([
      { state: "unknown", running: null },
      { state: "unknown", running: null },
      { state: "working", running: null },
      { state: "stopped", running: false },
    ]);
    expect((await runSandboxed(home, ["status"])).stdout.match(/^\w+/gm)).toEqual(["working", "unknown", "unknown"]);
  });

  test("the session that called it is open", async () => {
    const home = makeHome();
    cx.writeCodex(home, [cx.started(), cx.prompt("go"), cx.call("c1", "shell", { command: ["ah"] })]);
    home.write(`.codex/thread-writer-locks/${cx.CODEX_ID}.lock`, "");
    const { stdout } = await runSandboxed(home, ["status", "--current", "--json"], { CODEX_THREAD_ID: cx.CODEX_ID });
    expect(JSON.parse(stdout)).toMatchObject({ id: cx.CODEX_ID, state: "working" });
  });
});
