import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { WaitTracker } from "../../../src/browser/engine/live-status.ts";
import { buildLiveBoard } from "../../../src/history/live-activity.ts";
import { formatDetail } from "../../../src/model/live-activity.ts";
import {
  bash,
  call,
  customTitle,
  edit,
  prompt,
  reply,
  sessionId,
  tool,
  writeSession,
} from "../../support/claude-rows.ts";
import * as codex from "../../support/codex-rows.ts";
import { getSessionNumber, openTestHistory } from "../../support/history.ts";
import { makeHome } from "../../support/home.ts";
import { addWorktree, BUSY, getMinutesAgo, IDLE, PERMISSION, writeLive } from "../../support/live.ts";

const readBoard = async (home) => [...buildLiveBoard(await openTestHistory(home), Date.now()).values()];
const go = prompt("Go");
const run = (command, id = "c") => call(id, "Bash", { command });
const questions = [{ header: "API", question: "Keep the old endpoint?", options: [{ label: "Yes" }] }];

test.each([
  ["a command to approve", [run("cd /work/app && dropdb old")], PERMISSION, "approve: dropdb old"],
  ["the first of two to approve", [run("one", "a"), run("two", "b")], PERMISSION, "approve: one"],
  ["an edit to approve", [edit("/work/app/src/a.ts", "a", "b")[0]], PERMISSION, "approve: edit src/a.ts"],
  ["a plan", [call("c", "ExitPlanMode", { plan: "# Split it\n\n1. Cut" })], PERMISSION, "approve: plan Split it"],
  ["a question tool", [call("c", "AskUserQuestion", { questions })], PERMISSION, "asks: Keep the old endpoint?"],
  ["a closing question", [reply("It is in v1.2 now. **Shall I push?**")], IDLE, "asks: Shall I push?"],
  ["a running command", [bash("ls"), run("pnpm test")], BUSY, "run: pnpm test"],
  ["lines and escapes", [run("a\n  b \x1b]0;x\x07")], BUSY, "run: a ↵ b ␛]0;x␇"],
  ["a finished call", [tool("Read", { file_path: "/work/app/a.ts" })], BUSY, "last: read a.ts"],
  ["a fresh prompt", [], BUSY, "you: Go"],
  ["an ended turn", [reply("Done.")], IDLE, null],
])("the activity of %s", async (_, rows, status, expected) => {
  const home = makeHome();
  writeLive(home, 1, [go, ...rows], status);
  expect((await readBoard(home)).map(({ activity }) => formatDetail(activity))).toEqual([expected]);
});

test("the call that waits may be a subagent's", async () => {
  const home = makeHome();
  writeLive(home, 1, [go, call("t", "Task", { description: "Clean up", prompt: "Clean up" })], PERMISSION);
  writeSession(home, [prompt("Clean up"), run("rm -r build")], {
    agentId: "a1",
    at: new Date(getMinutesAgo(29)).toISOString(),
  });
  expect((await readBoard(home)).map(({ activity }) => formatDetail(activity))).toEqual(["approve: rm -r build"]);
});

const PATCH = '*** Begin Patch\n*** Add File: a.ts\n+tools.run("x");\n*** End Patch';
const WRITTEN = { action: "write", files: ["/work/app/a.ts"] };

test.each([
  ['text(await tools.exec_command({cmd: "pnpm test"}));', { action: "run", command: "pnpm test" }],
  [`text(await tools.apply_patch(${JSON.stringify(PATCH)}));`, WRITTEN],
  [`const patch = ${JSON.stringify(PATCH)};\ntext(await tools.apply_patch(patch));`, WRITTEN],
  [`await tools.apply_patch(\`${PATCH}\`);`, WRITTEN],
  [`await tools.apply_patch(\`${PATCH}\${more}\`);`, { name: "exec" }],
  [`await tools.apply_patch(${JSON.stringify(PATCH)}); await tools.exec_command(other);`, { name: "exec" }],
])("a script that Codex has not finished is shown as its calls, if all are known: %j", async (source, expected) => {
  const home = makeHome();
  const rows = [codex.started(), codex.prompt("Go"), codex.customCall("c", "exec", source)];
  codex.writeCodex(home, rows, { cwd: "/work/app" });
  const history = await openTestHistory(home);
  const [session] = history.catalog.sessions;
  expect([...history.texts.streamEntries(session.row)].at(-1).entry).toMatchObject(expected);
});

test("the longest wait comes first, then work, then idle sessions, and closed ones are left out", async () => {
  const home = makeHome();
  const updatedAt = getMinutesAgo(12);
  writeLive(home, 1, [go, reply("Done.")], IDLE, { minutes: 1 });
  writeLive(home, 2, [go, run("make")], BUSY, { minutes: 2 });
  writeLive(home, 3, [go, reply("Which?")], IDLE, { minutes: 3 });
  writeLive(home, 4, [go, run("make")], { ...PERMISSION, updatedAt });
  writeSession(home, [go, run("make")], { id: sessionId(5), at: new Date(getMinutesAgo(1)).toISOString() });
  const board = await readBoard(home);
  expect(board.map(getSessionNumber)).toEqual([4, 3, 2, 1]);
  expect(board[0].activity.since).toBe(updatedAt);
});

test("each wait is announced once, even if it follows another at once, and none that was there at the start", async () => {
  const home = makeHome();
  const tracker = new WaitTracker();
  const announce = async (...rows) => {
    writeLive(home, 1, [go, ...rows], PERMISSION);
    return tracker.update(buildLiveBoard(await openTestHistory(home), Date.now())).map(({ body }) => body);
  };
  const first = bash("one");
  expect(await announce(first[0])).toEqual([]);
  expect(await announce(first, run("two"))).toEqual(["approve: two"]);
  expect(await announce(first, run("two"), customTitle("Renamed"))).toEqual([]);
});

function makeRepository() {
  const home = makeHome();
  home.write("shop/.git/HEAD", "ref: refs/heads/main\n");
  home.write("web/.git/HEAD", "ref: refs/heads/main\n");
  home.write("shop/src/retry.ts", "");
  symlinkSync(join(home.path, "shop"), join(home.path, "link"));
  addWorktree(home, "hooks");
  const editIn = (number, folder, file, { failed = false, ...options } = {}) => {
    const cwd = join(home.path, folder);
    const rows = [go, edit(join(cwd, file), "a", "b", { failed }), reply("Done."), customTitle(`Task ${number}`)];
    writeLive(home, number, rows, IDLE, { cwd, minutes: 10 * number, ...options });
  };
  return { home, editIn };
}

const overlap = (other, sameFile) => [{ path: "src/retry.ts", other, sameFile }];
const SAME = [overlap("Task 2", true), overlap("Task 1", true)];

test.each([
  { name: "the very same file", folder: "shop", found: SAME },
  { name: "the same file through a link", folder: "link", found: SAME },
  { name: "its copy in a worktree", folder: "hooks", found: [overlap("feat/hooks", false), overlap("main", false)] },
  { name: "a namesake in another repository", folder: "web" },
  { name: "a namesake in another folder", folder: "shop", file: "test/retry.ts" },
  { name: "an edit that failed", folder: "shop", options: { failed: true } },
  { name: "an edit of two days ago", folder: "shop", options: { minutes: 2 * 1440 } },
])("overlaps for $name", async ({ folder, file = "src/retry.ts", options, found = [[], []] }) => {
  const { home, editIn } = makeRepository();
  editIn(1, "shop", "src/retry.ts");
  editIn(2, folder, file, options);
  expect((await readBoard(home)).map(({ activity }) => activity.overlaps)).toEqual(found);
});

test("ah status shows the activity, masked, and names no session that is withheld from a model", async () => {
  const { home, editIn } = makeRepository();
  const key = `sk-ant-api03-${"aB3x".repeat(24)}`;
  const updatedAt = getMinutesAgo(2);
  editIn(1, "shop", "src/retry.ts");
  editIn(2, "hooks", "src/retry.ts");
  writeLive(home, 3, [go, run(`deploy ${key}`)], { ...PERMISSION, updatedAt });
  const [waiting, first] = await home.json(["status"]);
  expect(waiting.activity).toMatch(/^approve: deploy /);
  expect(waiting.activity).not.toContain(key);
  expect(Date.parse(waiting.since_at)).toBeCloseTo(updatedAt, -4);
  expect(first.overlaps).toEqual([{ path: "src/retry.ts", other: "feat/hooks", same_file: false }]);
  expect((await home.run(["status", sessionId(1)])).stdout).toContain("also editing src/retry.ts: feat/hooks");

  await home.run(["mark", sessionId(2), "--hide"]);
  const forModel = await home.json(["status"], { env: { CLAUDECODE: "1" } });
  expect(forModel.map(({ overlaps }) => overlaps)).toEqual([[], []]);
});

test.each([
  [[], "--watch needs a terminal"],
  [["--json"], "--watch cannot be combined with --json"],
  [["3f2a"], "--watch cannot be combined with a session's name"],
])("ah status --watch %j is refused in a pipe", async (args, message) => {
  const { stderr, exitCode } = await makeHome().run(["status", "--watch", ...args]);
  expect(stderr).toContain(message);
  expect(exitCode).not.toBe(0);
});
