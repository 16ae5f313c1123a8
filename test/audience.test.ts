import { readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test, vi } from "vitest";
import { COMMANDS } from "../src/registry/commands.ts";
import { bash, edit, getSessionFile, prompt, reply, sessionId, writeSession } from "./support/claude-rows.ts";
import { makeHome } from "./support/home.ts";
import { connectMcp, startHttp } from "./support/mcp.ts";
import { VAULT } from "./support/vault.ts";

const SECRET = `ghp_${"a1B2c3".repeat(6)}`;
const AGENT = { CLAUDECODE: "1" };
const DAY = 86_400_000;
const PRIVATE = /okapi|pangolin/;
const [OPEN, CLOSED] = [sessionId(1), sessionId(2)];
const ago = (ms) => new Date(Date.now() - ms).toISOString();

/** One session that anyone may read, which holds a secret, and one with a subagent that a test keeps from models. */
function withSessions({ folder = "app", age = 3_600_000 } = {}) {
  const home = makeHome();
  const cwd = home.folder("app");
  const rows = [
    prompt(`Deploy the zebra with ${SECRET}`),
    ...bash(`deploy zebra ${SECRET}`, `bad zebra ${SECRET}`, { exitCode: 1 }),
    ...edit(join(cwd, "a.js"), "old", `zebra("${SECRET}")`),
    reply(`The zebra has ${SECRET}`),
  ];
  writeSession(home, rows, { id: OPEN, cwd, at: ago(7_200_000) });
  const closed = { id: CLOSED, cwd: home.folder(folder), at: ago(age) };
  const failure = bash("make release", "no rule for pangolin", { exitCode: 2 });
  writeSession(home, [prompt("The okapi merger"), ...failure, reply("okapi done")], closed);
  writeSession(home, [prompt("The okapi merger, in detail"), reply("okapi")], { ...closed, agentId: "a1" });
  const ask = async (args, options = {}) => {
    const { stdout, stderr } = await home.run(args, { cwd, env: AGENT, ...options });
    return `${stdout}\n${stderr}`;
  };
  const remove = async () => {
    await home.run(["sync"]);
    rmSync(join(home.path, getSessionFile(closed)));
    await home.run(["sync"]);
  };
  return { home, cwd, closed, ask, remove };
}

test.each([
  "log",
  "find zebra",
  "search zebra",
  "show 00000001 --with tools",
  "show 00000001 --raw",
  "calls",
  "errors",
  "diff 00000001",
  "compare 00000001 00000002",
  "why zebra",
  "stats --by session",
  "mark 00000001 --name KEY",
])("ah %s masks for an agent, and as its flags say", async (line) => {
  const { ask } = withSessions();
  const args = [...line.replace("KEY", SECRET).split(" "), ...(line.includes("--raw") ? [] : ["--json"])];
  expect(await ask(args, { env: {} })).toContain("a1B2c3");
  expect(await ask([...args, "--no-redact"])).toContain("a1B2c3");
  for (const text of [await ask(args), await ask([...args, "--redact"], { env: {} })]) {
    expect(text).toContain("[redacted]");
    expect(text).not.toContain("a1B2c3");
  }
});

test("every command takes both flags, or prints no transcript text", async () => {
  const { home, cwd } = withSessions();
  for (const { name, options } of COMMANDS) {
    expect("redact" in options, name).toBe("no_redact" in options);
    if ("redact" in options) continue;
    // The error for an ambiguous session quotes titles.
    expect(options, name).not.toHaveProperty("session");
    const args = options.dry_run ? ["--dry-run"] : [];
    const { stdout, stderr } = await home.run([name, ...args], { cwd });
    expect(stdout + stderr, name).not.toMatch(/zebra|okapi|a1B2c3/);
  }
});

test("no command prints a secret or a hidden session to an agent", async () => {
  const { home, ask } = withSessions();
  await home.run(["mark", CLOSED, "--hide"]);
  await home.run(["mark", OPEN, "--name", `Key ${SECRET}`]);
  const extra = { find: ["deploy"], search: ["."], why: ["deploy"], resume: ["--print"], handoff: ["--to", "codex"] };
  for (const { name, options, formats } of COMMANDS.filter((command) => "redact" in command.options)) {
    const args = [name, ...(extra[name] ?? []), ...(formats.includes("json") ? ["--json"] : []), "--redact"];
    for (const named of options.session?.place ? [[OPEN], ["0000000"]] : [[]])
      expect(await ask([...args, ...named]), name).not.toMatch(/okapi|pangolin|a1B2c3|does not take|Unknown option/i);
  }
  expect(await ask(["--complete", "fish", "show", ""])).not.toMatch(/okapi|a1B2c3/);
  expect(await ask(["--complete", "fish", "show", ""], { env: {} })).toMatch(PRIVATE);
}, 90_000);

test.each(["AI_AGENT", "GOOSE_TERMINAL", "CODEX_THREAD_ID"])("%s marks a command as an agent's", async (name) => {
  const printed = await withSessions().ask(["diff", OPEN, "--raw"], { env: { [name]: "1" } });
  expect(printed).toContain('zebra("[redacted]")');
  expect(printed).toContain("applying this patch would write");
});

test("the two flags exclude each other", async () => {
  expect(await withSessions().ask(["log", "--redact", "--no-redact"])).toMatch(/--redact.*--no-redact/);
});

test.each([
  { name: "hidden", close: ({ home }) => home.run(["mark", CLOSED, "--hide"]) },
  { name: "deleted", close: ({ remove }) => remove() },
  {
    name: "excluded",
    folder: "app/acme",
    close: ({ home }) => home.write(".ahrc", '[vault]\nexclude = ["~/app/acme"]'),
  },
])(
  "a session that is $name reaches no model, nor do its subagents and forks",
  async ({ folder, close }) => {
    const made = withSessions({ folder });
    const { home, cwd, closed, ask } = made;
    const fork = (from, id, rows) =>
      writeSession(home, [prompt("The okapi merger", { forkedFrom: { sessionId: from } }), ...rows], { id, cwd });
    fork(CLOSED, sessionId(3), [prompt("Go on with the pangolin"), ...bash("make fork", "pangolin", { exitCode: 2 })]);
    fork(sessionId(3), sessionId(4), [prompt("Go on again")]);
    const event = { hook_event_name: "PreToolUse", session_id: sessionId(9), cwd, tool_name: "Bash" };
    home.write("app/.git/HEAD", "ref: refs/heads/main\n");
    const warn = (id, command = "make release") =>
      ask(["hook"], { input: JSON.stringify({ ...event, session_id: id, tool_input: { command } }) });
    await home.run(["sync"]);
    expect(await warn(sessionId(8))).toContain("pangolin");
    expect(await warn(sessionId(8), "make fork")).toContain("pangolin");
    const { call } = await connectMcp(home, [], { cwd });
    expect(JSON.stringify(await call("log", { all: true }))).toMatch(PRIVATE);

    await close(made);
    for (const line of [
      "log -a --subagents",
      "search -a merger",
      "find merger",
      "find pangolim",
      "calls -a",
      "context",
    ]) {
      expect(await ask(line.split(" "), { env: {} }), line).toMatch(PRIVATE);
      expect(await ask(line.split(" ")), line).not.toMatch(PRIVATE);
    }
    expect(await ask(["show", CLOSED, "--no-redact"])).toContain("not served to agents");
    expect(await ask(["doctor", join(home.path, getSessionFile(closed)), "--json"])).not.toMatch(PRIVATE);
    expect(await ask(["show", sessionId(4)])).toContain("not served to agents");
    expect(await warn(sessionId(9), "make fork")).not.toMatch(PRIVATE);
    expect(await warn(sessionId(9))).not.toMatch(PRIVATE);
    for (const [tool, args] of [
      ["log", { all: true, subagents: true }],
      ["show", { session: CLOSED }],
      ["context", { dir: closed.cwd }],
    ])
      expect(JSON.stringify(await call(tool, args))).not.toMatch(PRIVATE);
    await vi.waitFor(async () => {
      const primer = await ask(["hook"], { input: JSON.stringify({ ...event, hook_event_name: "SessionStart" }) });
      expect(primer).toContain("zebra");
      expect(primer).not.toMatch(PRIVATE);
    }, 20_000);
  },
  90_000,
);

test("the person hands a hidden session over only by naming it", async () => {
  const { home, ask } = withSessions();
  await home.run(["mark", CLOSED, "--hide"]);
  const args = ["handoff", "--to", "codex", "--json"];
  expect(await ask([...args, "-q", "merger"], { env: {} })).toContain("kept from agents");
  expect(await ask([...args, CLOSED], { env: {} })).toMatch(PRIVATE);
});

test("forgetting a session keeps its fork from models", async () => {
  const { home, cwd, ask } = withSessions();
  writeSession(home, [prompt("The okapi merger", { forkedFrom: { sessionId: CLOSED } }), prompt("Go on")], {
    id: sessionId(3),
    cwd,
  });
  await home.run(["forget", CLOSED, "--yes"]);
  expect(await ask(["log"], { env: {} })).toMatch(PRIVATE);
  expect(await ask(["log"])).not.toMatch(PRIVATE);
});

test("a running server serves a session again once it is unhidden", async () => {
  const { home, cwd } = withSessions();
  await home.run(["mark", CLOSED, "--hide"]);
  const { call } = await connectMcp(home, [], { cwd });
  expect(JSON.stringify(await call("log"))).not.toMatch(PRIVATE);
  await home.run(["mark", CLOSED, "--unhide"]);
  expect(JSON.stringify(await call("log"))).toMatch(PRIVATE);
});

test("an excluded folder is served to an agent that works there, and not by a shared server", async () => {
  const { home, closed, ask } = withSessions({ folder: "clients/acme" });
  home.write(".ahrc", '[vault]\nexclude = ["~/clients"]');
  expect(await ask(["log"], { cwd: closed.cwd })).toMatch(PRIVATE);
  const own = await connectMcp(home, [], { cwd: closed.cwd });
  expect(JSON.stringify(await own.call("log"))).toMatch(PRIVATE);
  const shared = await (await startHttp(home)).connect();
  expect(JSON.stringify(await shared.call("log", { dir: closed.cwd }))).not.toMatch(PRIVATE);
});

test("an excluded folder's memories are served only there", async () => {
  const { home, cwd, closed, ask } = withSessions({ folder: "clients/acme" });
  home.write(".ahrc", '[vault]\nexclude = ["~/clients"]');
  home.write(join(dirname(getSessionFile(closed)), "memory/MEMORY.md"), "The okapi merger");
  for (const scope of [["-a"], ["-d", closed.cwd]]) {
    const args = ["memory", ...scope, "-o", "body"];
    expect(await ask(args)).not.toMatch(PRIVATE);
    expect(await ask(args, { cwd: closed.cwd })).toMatch(PRIVATE);
    expect(await ask(args, { env: {} })).toMatch(PRIVATE);
  }
  const { call } = await connectMcp(home, [], { cwd });
  expect(JSON.stringify(await call("memory", { dir: closed.cwd, fields: "body" }))).not.toMatch(PRIVATE);
});

test("ah without a command takes the flags too", async () => {
  const { ask } = withSessions();
  expect(await ask(["zebra", "--redact"], { env: {} })).toContain("[redacted]");
  expect(await ask(["--no-redact"])).toContain("a1B2c3");
});

test("a session that its agent cleaned up is still served", async () => {
  const { ask, remove } = withSessions({ age: 31 * DAY });
  await remove();
  expect(await ask(["show", CLOSED])).toMatch(PRIVATE);
});

test("a deleted session stays out after the clean-up is due, until it is restored", async () => {
  const { home, ask, remove } = withSessions({ age: 5 * DAY });
  await remove();
  home.write(".claude/settings.json", '{"cleanupPeriodDays":2}');
  expect(await ask(["show", CLOSED])).not.toMatch(PRIVATE);
  await home.run(["vault", "restore", CLOSED]);
  expect(await ask(["show", CLOSED])).toMatch(PRIVATE);
  expect(readFileSync(join(home.path, VAULT, "marks.json"), "utf8")).not.toContain("deleted");
});

test("an agent proposes, and only the person decides", async () => {
  const { home, cwd } = withSessions();
  const asAgent = { cwd, env: AGENT };
  const [added] = await home.json(["lesson", "add", "--always-on", "--rule", "Use pnpm"], asAgent);
  expect(added).toMatchObject({ state: "candidate", origin: "agent" });
  for (const args of [
    ["lesson", "approve", added.id],
    ["lesson", "merge", added.id, added.id, "--as", "Use yarn"],
    ["lesson", "merge", added.id, added.id],
    ["lesson", "reject", added.id],
    ["lesson", "snooze", added.id],
    ["lesson", "rm", added.id],
    ["lesson", "-i"],
    ["mark", OPEN, "--unhide"],
    ["forget", OPEN, "--yes"],
    ["forget", OPEN, "--undo"],
    ["vault", "prune", OPEN],
    ["vault", "restore", OPEN, "--copy", "1", "--to", "out"],
  ])
    expect(await home.run(args, asAgent)).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining("user's decision"),
    });
  expect(await home.json(["mark", CLOSED, "--hide"], asAgent)).toMatchObject([{ hidden: true }]);
  expect(await home.json(["lesson", "approve", added.id], { cwd })).toMatchObject([{ state: "approved" }]);
  const again = await home.json(["lesson", "add", "--enforce", "--tool", "Bash", "--rule", "Use pnpm"], asAgent);
  expect(again.filter(({ state, flags }) => state === "approved" && flags.includes("enforce"))).toEqual([]);
});

test("a candidate from a hidden session is not listed to an agent", async () => {
  const { home, cwd, ask } = withSessions();
  const { call } = await connectMcp(home, [], { cwd, env: { CLAUDE_CODE_SESSION_ID: CLOSED } });
  await call("record_lesson", { rule: "Mind the okapi", evidence: "The pangolin broke" });
  expect(await ask(["lesson", "list", "--json"])).toContain("okapi");
  await home.run(["mark", CLOSED, "--hide"]);
  expect(await ask(["lesson", "list", "--json"])).not.toMatch(PRIVATE);
  expect(await ask(["lesson", "list", "--json"], { env: {} })).toContain("pangolin");
});
