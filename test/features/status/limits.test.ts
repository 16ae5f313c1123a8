import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { codex } from "../../../src/agents/codex.ts";
import { TrackedFs } from "../../../src/agents/shared/tracked-fs.ts";
import { takeLock } from "../../../src/runtime/lock.ts";
import { locateIndex } from "../../../src/store/location.ts";
import * as cl from "../../support/claude-rows.ts";
import * as cx from "../../support/codex-rows.ts";
import { AH, makeHome } from "../../support/home.ts";
import { inHours, rateLimits, toClock, writeOutOfQuota } from "../../support/limits.ts";

const codexId = (n) => cx.CODEX_ID.slice(0, -1) + n;
const writeLimits = (home, rows, n = 1, at = inHours(-1 + n / 10)) =>
  cx.writeCodex(home, cx.turn("Go", "Done.", ...rows), { id: codexId(n), at });
const open = (home, n, status) =>
  home.write(`.claude/sessions/${n}.json`, JSON.stringify({ pid: process.pid, sessionId: cl.sessionId(n), ...status }));
const readLine = async (home, ...args) => {
  const { stdout, stderr, exitCode } = await home.run(["status", "--line", ...args], { stripFinalNewline: false });
  expect({ stderr, exitCode }).toEqual({ stderr: "", exitCode: 0 });
  return stdout;
};

describe("plan limits", () => {
  test("are the newest of the plan's own readings", async () => {
    const home = makeHome();
    const [soon, later] = [inHours(2), inHours(72)];
    writeLimits(home, [rateLimits([99, soon], [50, later])], 1);
    writeLimits(home, [rateLimits([91.6, soon], [7, later]), rateLimits(), rateLimits([0, soon], null, "codex_x")], 2);
    expect(await home.json(["status", "--limits"])).toMatchObject([
      { agent: "codex", window: "5h", used_percent: 91.6, resets_at: expect.stringContaining(toClock(soon)) },
      { agent: "codex", window: "week", used_percent: 7 },
    ]);
    expect((await home.run(["status"])).stderr).toMatch(/^codex 5h 91%, resets .*; week 7%, resets \w+ \d\d:\d\d$/m);
  });

  test("leave out a window that has reset, and read the older form", async () => {
    const home = makeHome();
    const primary = { used_percent: 95, window_minutes: 299, resets_in_seconds: 60 };
    const secondary = { used_percent: 12, window_minutes: 10079, resets_in_seconds: 90_000 };
    writeLimits(home, [cx.event("token_count", { rate_limits: { primary, secondary } })]);
    expect(await home.json(["status", "--limits"])).toMatchObject([{ window: "week", used_percent: 12 }]);
  });

  test("leave out a full window once work has gone on past it", async () => {
    const home = makeHome();
    writeOutOfQuota(home, inHours(2), { at: inHours(-1) });
    expect(await home.json(["status", "--limits"])).toMatchObject([{ agent: "claude", used_percent: 100 }]);
    const answer = cl.reply("Yes.", { usage: { output_tokens: 5 } });
    cl.writeSession(home, [cl.prompt("Back?"), answer], { id: cl.sessionId(2), at: inHours(-0.1) });
    expect(await home.json(["status", "--limits"])).toEqual([]);
  });
});

describe("a session that ran out of quota", () => {
  const id = cl.sessionId(1);

  test("says until when, and names a command that works", async () => {
    const home = makeHome();
    const until = inHours(2);
    home.program("codex", "");
    writeOutOfQuota(home, until, { cwd: home.path });
    const { stdout } = await home.run(["status", id]);
    expect(stdout).toMatch(new RegExp(`it ran out of quota until (\\w+ )?${toClock(until)}`));
    expect(stdout).toContain(`ah handoff claude:${id} --to codex`);
    expect((await home.run(["status"])).stderr).toMatch(/"Port the parser" is out of quota until .*ah handoff/);
    expect((await home.run(["handoff", `claude:${id}`, "--to", "codex", "--print"])).exitCode).toBe(0);
  });

  test("is offered nothing once the quota has reset, and is ordinary once it goes on", async () => {
    const home = makeHome();
    writeOutOfQuota(home, inHours(-1));
    expect(await home.json(["status", id])).toMatchObject([{ out_of_quota: true, handoff_cmd: null, limits: [] }]);
    home.append(cl.getSessionFile(), cl.linkRows([cl.prompt("Go on"), cl.reply("Done.")], { at: inHours(-0.5) }));
    expect(await home.json(["status", id])).toMatchObject([{ out_of_quota: false, quota_resets_at: null }]);
  });

  test("in Codex takes the time from the full window", async () => {
    const home = makeHome();
    const until = inHours(50);
    const error = { message: "You've hit your usage limit. Try again at 3:54 AM." };
    const rows = [cx.started(), cx.prompt("Go"), rateLimits([40, inHours(1)], [100, until]), cx.finished({ error })];
    cx.writeCodex(home, rows, { at: inHours(-0.2) });
    const [{ quota_resets_at }] = await home.json(["log", "-a", "-o", "quota_resets_at"]);
    expect(Date.parse(quota_resets_at)).toBe(until);
  });
});

describe("--line", () => {
  test("is empty when nothing is live", async () => {
    const home = makeHome();
    cl.writeSession(home, [cl.prompt("Go"), cl.reply("Done.")]);
    expect(await readLine(home)).toBe("");
  });

  test("follows the live sessions, reads no others, and loses none from the index", async () => {
    const home = makeHome();
    const write = (n, ...rows) => cl.writeSession(home, [cl.prompt("Go"), ...rows], { id: cl.sessionId(n) });
    write(9, cl.reply("Old."));
    await home.run(["sync"]);
    write(8, cl.reply("Closed."));
    write(1, cl.call("c", "Bash", { command: "ls" }));
    write(2);
    write(3, cl.reply("Done."));
    open(home, 1, { status: "waiting", waitingFor: "permission prompt" });
    open(home, 2, { status: "busy" });
    open(home, 3, { status: "idle" });
    writeLimits(home, [rateLimits([91, inHours(1)], [7, inHours(70)])]);
    expect(await readLine(home)).toBe("1 waiting, 1 working, codex 91%\n");

    const more = cl.linkRows([cl.prompt("More"), cl.reply("Which one?")], { id: cl.sessionId(3) });
    home.append(cl.getSessionFile({ id: cl.sessionId(3) }), more);
    expect(await readLine(home, "--agent", "claude")).toBe("2 waiting, 1 working\n");
    expect((await home.run(["status", "--debug"])).stderr).toContain("read 1 and dropped 0");
  });

  test("leaves its standard input alone", async () => {
    const { stdout, exitCode } = await makeHome().run(["status", "--line"], { input: "typed ahead\n" });
    expect({ stdout, exitCode }).toEqual({ stdout: "", exitCode: 0 });
  });

  test("finds an old Codex session that is open again", async () => {
    const home = makeHome();
    const toId = (at) => at.toString(16).padStart(12, "0").replace(/.{8}/, "$&-") + cx.CODEX_ID.slice(13);
    const times = [-4000, -900, -300, -200, -100, -50].map(inHours);
    for (const at of times) cx.writeCodex(home, cx.turn("Go", "Done."), { id: toId(at), at });
    home.write(
      ".codex/session_index.jsonl",
      ["Old", "New"].map((thread_name) => ({ id: toId(times[1]), thread_name })),
    );
    const root = join(home.path, ".codex");
    const all = codex.sources(root, new TrackedFs());
    const disk = new TrackedFs();
    const few = codex.liveSources(root, [toId(times[1])], disk).sort((a, b) => (a.key < b.key ? -1 : 1));
    expect(few).toEqual([1, 3, 4, 5].map((n) => all.find(({ key }) => key === toId(times[n]))));
  });

  test("does not wait for another process that is indexing", async () => {
    const home = makeHome();
    cl.writeSession(home, [cl.prompt("Go")], { at: inHours(0) });
    open(home, 1, {});
    expect(await readLine(home)).toBe("1 working\n");
    const folder = join(locateIndex(home.host).path, "..");
    const lock = readdirSync(folder).find((name) => name.endsWith(".lock"));
    const release = takeLock(join(folder, lock.slice(0, -".lock".length)));
    home.append(cl.getSessionFile(), cl.linkRows([cl.reply("Shall I?")]));
    expect(await readLine(home).finally(release)).toBe("1 working\n");
    expect(await readLine(home)).toBe("1 waiting\n");
  });

  test.skipIf(!existsSync("/usr/bin/tmux"))("shows in tmux's status bar as it is", async () => {
    const home = makeHome();
    writeLimits(home, [rateLimits([91, inHours(1)])]);
    const options = { env: { ...home.env, SHELL: "/bin/sh" }, extendEnv: false, reject: false };
    const tmux = (name, ...args) => execa("/usr/bin/tmux", ["-S", join(home.path, name), ...args], options);
    onTestFinished(async () => {
      for (const name of ["outer", "inner"]) await tmux(name, "kill-server");
    });
    const config = home.write("tmux.conf", `set -g status-right '[#(${process.execPath} ${AH} status --line)]'\n`);
    await tmux("outer", "new", "-d", `/usr/bin/tmux -S ${join(home.path, "inner")} -f ${config} new /bin/cat`);
    const capture = async () => (await tmux("outer", "capture-pane", "-p")).stdout;
    await vi.waitFor(async () => expect(await capture()).toContain("[codex 91%]"), 30_000);
  });
});

test("status takes the fields of any session beside its own", async () => {
  const home = makeHome();
  cl.writeSession(home, [cl.prompt("Go"), cl.call("c", "Bash", { command: "ls" })]);
  open(home, 1, { status: "busy" });
  const expected = [{ state: "working", branch: "main", pending_calls: ["Bash: ls"] }];
  expect(await home.json(["status", "-o", "state,branch,pending_calls"])).toEqual(expected);
  expect(await home.json(["status", cl.sessionId(1), "-o", "state,branch,pending_calls"])).toEqual(expected);
  expect(await home.json(["status", "-O", "turns"])).toMatchObject([{ title: "Go", turns: 1, pid: process.pid }]);
  const names = (await home.json(["status", "-L"])).map(({ name }) => name);
  expect(names).toEqual(expect.arrayContaining(["evidence", "cost_usd", "handoff_cmd"]));
  expect((await home.run(["status", "--line", "-o", "id"])).stderr).toContain("cannot be combined");
});

test("stats --by window splits at a recorded reset, and infers the other windows from all folders", async () => {
  const home = makeHome();
  const at = (time) => Date.parse(`2026-03-01T${time}:00Z`);
  const before = [cx.tokenCount({ input: 100 }), rateLimits([91, at("14:20")])];
  const rows = [cx.turn("A", "a"), before, cx.turn("B", "b"), cx.tokenCount({ input: 200 }, { input: 300 })];
  cx.writeCodex(home, rows, { at: at("14:16"), step: 20_000 });
  const write = (n, time, cwd) =>
    cl.writeSession(home, [cl.prompt("Go"), cl.reply("Ok", { usage: { output_tokens: n } })], {
      id: cl.sessionId(n),
      at: at(time),
      cwd,
    });
  write(1, "08:40", "/work/other");
  write(2, "12:10", "/work/app");
  write(3, "13:05", "/work/app");
  expect(await home.json(["stats", "-d", "/work/app", "--by", "window"])).toMatchObject([
    { window: "2026-03-01 08:00-13:00", agent: "claude", used_percent: null, output_tokens: 2 },
    { window: "2026-03-01 09:20-14:20", agent: "codex", used_percent: 91, input_tokens: 100 },
    { window: "2026-03-01 13:00-18:00", agent: "claude", output_tokens: 3 },
    { window: "2026-03-01 14:20-19:20", agent: "codex", used_percent: null, input_tokens: 200 },
  ]);
});
