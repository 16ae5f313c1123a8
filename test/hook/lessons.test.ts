import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { createFiringTest } from "../../src/features/lessons/rules/firing.ts";
import type { Lesson } from "../../src/model/lesson.ts";
import { withLock } from "../../src/runtime/lock.ts";
import { openDatabase } from "../../src/runtime/sqlite.ts";
import { readHits } from "../../src/vault/lesson-hits.ts";
import { readLessons } from "../../src/vault/lessons.ts";
import { bash, prompt, sessionId, tool, writeSession } from "../support/claude-rows.ts";
import { makeHome } from "../support/home.ts";

const SECRET = `ghp_${"a1B2c3".repeat(6)}`;
const CODEX = { turn_id: "turn-1", model: "gpt-5.5", permission_mode: "default" };

function project() {
  const home = makeHome();
  const cwd = home.folder("app");
  home.write("app/.git/HEAD", "ref: refs/heads/main\n");
  const send = async (hook_event_name: string, fields = {}) => {
    const event = { session_id: sessionId(9), transcript_path: join(home.path, "t.jsonl"), cwd, hook_event_name };
    const { stdout, ...rest } = await home.run(["hook"], { input: JSON.stringify({ ...event, ...fields }) });
    expect(rest).toMatchObject({ exitCode: 0, stderr: "" });
    return stdout ? JSON.parse(stdout).hookSpecificOutput : undefined;
  };
  const before = (command: string, fields = {}) =>
    send("PreToolUse", { tool_name: "Bash", tool_input: { command }, tool_use_id: "call_1", ...fields });
  const ran = (n: number, rows: unknown[], folder = cwd) =>
    writeSession(home, [prompt(`Job ${n}`), ...rows], { id: sessionId(n), cwd: folder, at: `2026-03-0${n}T10:00:00Z` });
  const index = () => {
    const cache = join(home.path, ".cache/ah");
    return join(cache, readdirSync(cache).find((name) => name.endsWith(".db")) ?? "");
  };
  return { home, cwd, send, before, ran, index };
}

test("a command that failed here is warned of once, masked, until it succeeds here", async () => {
  const { home, before, ran, index } = project();
  ran(1, [bash("make deploy", `No rule for ${SECRET}`, { exitCode: 2 }), bash("make lint", "bad", { exitCode: 1 })]);
  ran(2, [bash("make lint", "fine")], home.folder("app/src"));
  ran(3, [bash("make deploy", "fine"), bash("make docs", "bad", { exitCode: 1 })], home.folder("other"));
  ran(4, [tool("Bash", { command: "make clean" }, "The user doesn't want to proceed.", { failed: true })]);
  expect(await before("make deploy")).toBeUndefined();
  expect(readdirSync(home.path)).not.toContain(".cache");
  await home.run(["sync"]);
  for (const command of ["make lint", "make docs", "make clean", "make"]) expect(await before(command)).toBeUndefined();
  expect(await before("make deploy")).toEqual({
    hookEventName: "PreToolUse",
    additionalContext: expect.stringMatching(
      /failed in this project \(2026-03-01 10:00 UTC, exit code 2\).*for \[redacted\]"$/,
    ),
  });
  expect(await before("make deploy")).toBeUndefined();

  const writer = openDatabase(index(), {}).exec("BEGIN IMMEDIATE");
  const subagent = await before("make deploy", { ...CODEX, agent_id: "a1", agent_type: "worker" });
  writer.close();
  expect(subagent.additionalContext).toContain("exit code 2");
});

test("hidden and forgotten sessions give no warning", async () => {
  const { home, cwd, before, ran } = project();
  for (const n of [1, 2, 3]) ran(n, [bash(`make ${n}`, "bad", { exitCode: 1 })]);
  writeSession(home, [prompt("Help"), bash("make 4", "bad", { exitCode: 1 })], {
    id: sessionId(1),
    cwd,
    agentId: "a1",
  });
  await home.json(["mark", sessionId(1), "--hide"]);
  expect((await home.run(["forget", sessionId(2), "--yes"])).exitCode).toBe(0);
  for (const n of [1, 2, 4]) expect(await before(`make ${n}`)).toBeUndefined();
  expect(await before("make 3")).toBeDefined();
});

function withLessons(lessons: Partial<Lesson>[]) {
  const made = project();
  const usual = { scope: { kind: "everywhere" }, state: "approved", origin: "person", evidence: [], createdAt: 1 };
  const all = lessons.map((lesson, n) => ({ id: `l${n}`, ...usual, ...lesson }));
  made.home.write(".local/share/ah/lessons.json", JSON.stringify(all));
  return { ...made, vault: join(made.home.path, ".local/share/ah") };
}

test("only an approved lesson in scope fires, and only that counts a hit", async () => {
  const { before, send, vault } = withLessons([
    { rule: "Use pnpm.", tool: "bash", trigger: "npm install" },
    { rule: "A candidate.", trigger: "npm", state: "candidate" },
    { rule: "For elsewhere.", trigger: "npm", scope: { kind: "repository", path: "/elsewhere" } },
    { rule: "Keep edits small.", tool: "Edit" },
  ]);
  expect(await before("pnpm install")).toBeUndefined();
  for (const fields of [{}, CODEX])
    expect(await before("cd web && NPM  install", fields)).toEqual({
      hookEventName: "PreToolUse",
      additionalContext: expect.stringMatching(/:\n- Use pnpm\.$/),
    });
  const patch = { ...CODEX, tool_name: "apply_patch", tool_input: { command: "*** Begin Patch\n+npm install" } };
  expect((await send("PreToolUse", patch)).additionalContext).toMatch(/:\n- Keep edits small\.$/);
  expect(await send("PreToolUse", patch)).toBeUndefined();
  expect(readLessons(vault).map((lesson) => readHits(vault)(lesson).count)).toEqual([2, 0, 0, 1]);
});

test.each([
  ["git push --force", "git push --force origin", true],
  ["git push --force", "git push \\\n  --force", true],
  ["git push --force", "git push --force-with-lease", false],
  ["rm -r", "rm -rf build", true],
  ["python", "python3 a.py", false],
  [".env", "cat app/prod.env", true],
  ["a.*b", "a to b", false],
  ["本番", "echo 本番環境", true],
])("the trigger %j on %j: %s", (trigger, command, fires) => {
  expect(createFiringTest("Bash", { command, description: trigger })({ trigger } as Lesson)).toBe(fires);
});

test.each([
  ["", "ask", undefined],
  ['[hooks]\nenforce = "Deny"', "deny", "deny"],
  ['[hooks]\nenforce = "off"', undefined, undefined],
])("an enforced lesson with the settings %j", async (settings, claude, codex) => {
  const { home, before } = withLessons([{ rule: "Never force a push.", trigger: "--force", enforce: true }]);
  home.write(".ahrc", settings);
  const answers = [await before("git push --force"), await before("git push --force", CODEX)];
  expect(answers.map((answer) => answer.permissionDecision)).toEqual([claude, codex]);
  for (const answer of answers)
    expect(answer.permissionDecisionReason ?? answer.additionalContext).toContain("Never force");
});

test("sessions and subagents start with the top lessons, even when the primer is late", async () => {
  const others = Array.from({ length: 9 }, (_, n) => ({ rule: `Rule ${n}.` }));
  const { home, send, ran, index } = withLessons([...others, { rule: "Be brief.", alwaysOn: true }]);
  await home.run(["sync"]);
  ran(1, []);
  const { additionalContext } = await send("SubagentStart", { agent_id: "a1", agent_type: "Explore" });
  expect(additionalContext).toMatch(/:\n- Be brief\.(\n- Rule \d\.){5}$/);
  expect(await withLock(index(), () => send("SessionStart", { source: "startup" }))).toEqual({
    hookEventName: "SessionStart",
    additionalContext,
  });
  await vi.waitFor(async () => expect((await send("SessionStart")).additionalContext).toMatch(/brief.*Job 1/s), 20_000);
});

test("a repeated failure becomes a candidate at the end of the turn", async () => {
  const { home, cwd, send, ran, vault } = withLessons([]);
  const fails = () => bash("npm test", "no", { exitCode: 1 });
  ran(9, [fails(), fails(), bash("pnpm test", "ok")]);
  expect(await send("Stop", { stop_hook_active: false, last_assistant_message: "Done." })).toBeUndefined();
  await vi.waitFor(() => expect(readLessons(vault)).toHaveLength(1), 20_000);
  expect(readLessons(vault)).toMatchObject([{ state: "candidate", trigger: "npm test", scope: { path: cwd } }]);
  await withLock(join(home.path, ".cache/ah/hook"), () => {});
});
