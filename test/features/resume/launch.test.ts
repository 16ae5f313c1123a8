import { join } from "node:path";
import { execaSync } from "execa";
import { describe, expect, test } from "vitest";
import { NO_SETTINGS } from "../../../src/config/settings.ts";
import { addProfileVariables, buildLaunch } from "../../../src/history/launch.ts";
import { findLaunchBlockers } from "../../../src/history/launch-blockers.ts";
import { makeHome } from "../../support/home.ts";

const RESUME = { mode: "resume" };

function setUp({ agent = "claude", own, env, ...facts } = {}) {
  const home = makeHome({ env });
  home.program(agent, "");
  const settings = own ? { agents: { [agent]: { bin: null, args: [], ...own } } } : NO_SETTINGS;
  const session = { agent, id: "s1", root: home.folder(`.${agent}`), cwd: home.folder("shop"), resumable: true };
  return { home, context: { host: home.host, settings }, session: { ...session, ...facts } };
}

describe("launchOf", () => {
  test.each([
    { agent: "claude", mode: "resume", args: ["--resume", "s1"] },
    { agent: "claude", mode: "fork", args: ["--resume", "s1", "--fork-session"] },
    { agent: "claude", mode: "new", args: [] },
    { agent: "codex", mode: "resume", args: ["resume", "s1"] },
    { agent: "codex", mode: "fork", args: ["fork", "s1"] },
  ])("$mode in $agent runs in the session's folder", ({ agent, mode, args }) => {
    const { context, session } = setUp({ agent });
    expect(buildLaunch(context, session, { mode })).toMatchObject({ program: agent, args, cwd: session.cwd });
  });

  test.each([
    { agent: "claude", mode: "new", prompt: "mcp", args: ["mcp "] },
    { agent: "claude", mode: "resume", prompt: "setup-token", args: ["--resume", "s1", "setup-token "] },
    { agent: "claude", mode: "new", prompt: "/compact", args: ["/compact"] },
    { agent: "pi", mode: "new", prompt: "update", args: ["update "] },
    { agent: "droid", mode: "new", prompt: "exec", args: ["exec "] },
    { agent: "droid", mode: "fork", prompt: "go on", args: ["--fork", "s1", "go on"] },
    { agent: "vibe", mode: "resume", prompt: "go on", args: ["--resume", "s1", "go on"] },
    { agent: "cursor", mode: "new", prompt: "-x", args: ["--", "-x"] },
    { agent: "goose", mode: "fork", args: ["session", "--resume", "--fork", "--session-id", "s1"] },
  ])("$mode in $agent with the prompt $prompt", ({ agent, mode, prompt, args }) => {
    const { context, session } = setUp({ agent });
    expect(buildLaunch(context, session, { mode, prompt }).args).toEqual(args);
  });

  test("the user's program, arguments and folder are used, and the prompt stays last", () => {
    const { home, context, session } = setUp({ own: { bin: "wrapper", args: ["--model", "big"] } });
    expect(
      buildLaunch(context, session, { ...RESUME, extraArgs: ["-v"], prompt: "-x", folder: "~/web" }),
    ).toMatchObject({
      program: "wrapper",
      args: ["--resume", "s1", "--model", "big", "-v", "--", "-x"],
      cwd: join(home.path, "web"),
    });
  });

  test.each([
    { facts: { id: "--dangerously-skip-permissions" }, reason: "not safe" },
    { facts: { id: "" }, reason: "not safe" },
    { facts: { id: "a\nb" }, reason: "not safe" },
    { facts: { subagent: true }, reason: "Resume its parent" },
    { facts: { resumable: false }, reason: "in this format" },
  ])("$facts is refused, though a new session can start", ({ facts, reason }) => {
    const { context, session } = setUp(facts);
    for (const mode of ["resume", "fork"]) expect(buildLaunch(context, session, { mode }).refused).toContain(reason);
    expect(buildLaunch(context, session, { mode: "new" }).args).toEqual([]);
  });

  test.each([
    { agent: "claude", variable: "CLAUDE_CONFIG_DIR" },
    { agent: "codex", variable: "CODEX_HOME" },
  ])("each profile of $agent resumes as itself", ({ agent, variable }) => {
    const { home, context, session } = setUp({ agent });
    const root = home.folder("work");
    const working = { ...context, host: { ...home.host, env: { ...home.env, [variable]: root } } };
    const other = { ...session, root };
    expect(buildLaunch(context, session, RESUME).env).toEqual({});
    expect(buildLaunch(context, other, RESUME).env).toEqual({ [variable]: root });
    expect(buildLaunch(working, session, RESUME).env).toEqual({ [variable]: null });
    expect(addProfileVariables(buildLaunch(working, other, RESUME), other, working.host).env[variable]).toBe(root);
    expect(addProfileVariables(buildLaunch(context, session, RESUME), session, home.host).env[variable]).toBeNull();
  });
});

describe("obstaclesTo", () => {
  test("a program that is not installed", () => {
    const { context, session } = setUp({ own: { bin: "absent" } });
    expect(findLaunchBlockers(context, session, RESUME)).toEqual([{ type: "not-installed", program: "absent" }]);
  });

  test("a removed worktree offers the main checkout and this folder, and neither is chosen", () => {
    const { home, context, session } = setUp();
    home.write("shop/.git/HEAD", "ref: refs/heads/trunk\n");
    const gone = { ...session, cwd: join(session.cwd, ".claude/worktrees/billing") };
    const offers = [
      { path: session.cwd, note: "main checkout, now on branch trunk" },
      { path: home.path, note: "here, a different project" },
    ];
    expect(findLaunchBlockers(context, gone, RESUME)).toEqual([{ type: "folder-gone", folder: gone.cwd, offers }]);
    expect(buildLaunch(context, gone, RESUME).cwd).toBe(gone.cwd);
    expect(findLaunchBlockers(context, gone, { ...RESUME, folder: session.cwd })).toEqual([]);
  });

  test("a living process stops a resume but not a fork; a dead one stops nothing", () => {
    const { home, context, session } = setUp();
    const dead = execaSync(process.execPath, ["-p", "process.pid"]).stdout;
    home.write(".claude/sessions/1.json", [{ sessionId: "s1", pid: process.pid, status: "busy" }]);
    home.write(".claude/sessions/2.json", [{ sessionId: "s2", pid: Number(dead), status: "busy" }]);
    expect(findLaunchBlockers(context, session, RESUME)).toMatchObject([
      { type: "running", live: { pid: process.pid } },
    ]);
    expect(findLaunchBlockers(context, session, { mode: "fork" })).toEqual([]);
    expect(findLaunchBlockers(context, { ...session, id: "s2" }, RESUME)).toEqual([]);
  });

  test("an archived session comes with the command that brings it back", () => {
    const { context, session } = setUp({ agent: "codex", archived: true });
    const unarchive = { program: "codex", args: ["unarchive", "s1"], cwd: null, env: {} };
    expect(findLaunchBlockers(context, session, RESUME)).toEqual([{ type: "archived", unarchive }]);
    expect(findLaunchBlockers(context, session, { mode: "new" })).toEqual([]);
    expect(findLaunchBlockers(context, { ...session, id: "--all" }, RESUME)).toEqual([]);
  });
});

test("a first prompt that an agent cannot take is refused, not dropped", async () => {
  const { stdout, stderr } = await makeHome({ fixture: "gemini" }).run([
    "resume",
    "-a",
    "--print",
    "--prompt",
    "go on",
  ]);
  expect([stdout, stderr]).toEqual(["", expect.stringContaining("cannot be given this prompt")]);
});
