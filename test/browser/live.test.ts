import { rmSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { formatNotification } from "../../src/browser/terminal/notification.ts";
import { findProgram } from "../../src/system/find-program.ts";
import { findNextTick } from "../../src/view/list/live-cells.ts";
import { browse, makeBrowserHistory, matchSelectedRow } from "../support/browser.ts";
import { bash, call, customTitle, edit, prompt, sessionId } from "../support/claude-rows.ts";
import { addWorktree, BUSY, getMinutesAgo, IDLE, PERMISSION, setLiveStatus, writeLive } from "../support/live.ts";
import { openPty } from "../support/pty.ts";
import { makeRow, openView } from "../support/view.ts";

const KEY = `sk-ant-api03-${"aB3x".repeat(24)}`;

/** Session 11 waits and session 12 works, in two worktrees. Both have edited src/retry.ts. */
function makeLiveHistory(options = {}) {
  const home = makeBrowserHistory(options);
  const start = (number, name, command, status) => {
    const cwd = addWorktree(home, name);
    const rows = [prompt("Next task"), edit(join(cwd, "src/retry.ts"), "a", "b"), call("c", "Bash", { command })];
    writeLive(home, number, [...rows, customTitle(`Do ${name}`)], status, { cwd, gitBranch: `feat/${name}` });
  };
  start(11, "ledger", "dropdb ledger_old", { ...PERMISSION, updatedAt: getMinutesAgo(12) });
  start(12, "hooks", `pnpm test ${KEY}`, BUSY);
  return home;
}

const counts = "1 waiting · 1 working";
/** The notice about the vault follows the first scan. Until then, a change counts as the state at the start. */
const ready = "ah keeps copies";

test("live sessions stand above pinned ones, say what they wait for, and reorder under the selection", async () => {
  const home = makeLiveHistory();
  await home.run(["mark", sessionId(2), "--pin"]);
  const pty = await browse(home, { ready, columns: 160 });
  await pty.waitFor(/dropdb ledger_old +waiting for approval/);
  expect(pty.screen()).toMatch(
    /── live .*\n.*Do ledger.*waiting 1\dm.*\n.*approve: dropdb ledger_old +overlap: retry.ts.*\n.*Do hooks.*working 3\dm.*\n.*run: pnpm test.*\n── pinned/,
  );
  expect(pty.screen()).toMatch(/waiting for your approval since .*\d\d:\d\d/);
  expect(pty.screen()).toContain("also editing src/retry.ts: feat/hooks");

  setLiveStatus(home, 11, BUSY);
  setLiveStatus(home, 12, PERMISSION);
  await pty.waitFor(/approve: pnpm test[\s\S]*run: dropdb/);
  await pty.waitFor(/dropdb ledger_old +running/);
  expect(pty.screen()).toMatch(matchSelectedRow("Do ledger"));
  expect(pty.output()).not.toContain("\x07");

  pty.type("login");
  await pty.waitFor(matchSelectedRow("Login should expire"));
  expect(pty.lines()[0]).toContain(counts);
  setLiveStatus(home, 11, PERMISSION);
  await pty.waitFor("2 waiting");
});

test("a command that waits for approval is shown whole in the preview", async () => {
  const home = makeBrowserHistory();
  const command = `echo ${"word ".repeat(40)}&& last-part`;
  writeLive(home, 11, [prompt("Go"), call("c", "Bash", { command })], PERMISSION);
  const pty = await browse(home, { ready: "waiting for approval" });
  expect(pty.screen()).toContain("last-part");
});

test("a risky command becomes an incident only once it may have run", async () => {
  const home = makeBrowserHistory();
  const rows = [
    prompt("Go"),
    bash("git push --force origin main"),
    call("c", "Bash", { command: "git push -f origin master" }),
  ];
  writeLive(home, 11, rows, PERMISSION);
  const pty = await browse(home, { ready: "waiting for approval", columns: 160 });
  await pty.waitFor("1 incident: git push --force origin main");
  setLiveStatus(home, 11, IDLE);
  await pty.waitFor("2 incidents");
});

test("only a session that begins to wait raises a notification, with its secrets masked", async () => {
  const home = makeLiveHistory();
  home.write(".ahrc", '[browser]\nnotify = "desktop"\n');
  const pty = await browse(home, { ready });
  const listNotifications = () => pty.output().match(/(?<=\x1b\]9;)[^\x07]*/g) ?? [];
  setLiveStatus(home, 12, PERMISSION);
  await pty.waitFor(() => listNotifications().length > 0);
  expect(listNotifications()).toEqual([expect.stringMatching(/^ah: Do hooks · feat\/hooks: approve: pnpm test /)]);
  expect(listNotifications()[0]).not.toContain("aB3xaB3x");
});

const makeHost = (env) => ({ env, home: "/", cwd: "/", platform: process.platform });
const tmux = findProgram("tmux", makeHost({ PATH: process.env.PATH }));

test.skipIf(!tmux)("a notification passes through tmux", async () => {
  const home = makeLiveHistory();
  home.write(".ahrc", '[browser]\nnotify = "osc777"\n');
  const server = ["-u", "-S", join(home.path, "tmux"), "-f", home.write("tmux.conf", "set -g allow-passthrough on\n")];
  const shell = `exec '${tmux}' ${server.map((word) => `'${word}'`).join(" ")} new-session "$@"`;
  const pty = openPty(home, ["status", "--watch"], { shell });
  onTestFinished(async () => void (await execa(tmux, [...server, "kill-server"], { reject: false })));
  await pty.waitFor(ready);
  setLiveStatus(home, 12, PERMISSION);
  await pty.waitFor(() => pty.output().includes("\x1b]777;notify;ah: Do hooks"));
  expect(pty.output()).not.toContain("\x1bPtmux");
  pty.type("\x03");
  await pty.exited;
});

test.each([
  ["bell", {}, "\x07"],
  ["off", {}, ""],
  ["desktop", {}, "\x1b]9;ah: 4;a␇: b;␛\\ c\x07"],
  ["desktop", { VTE_VERSION: "7600" }, "\x1b]777;notify;ah: 4,a␇;b,␛\\ c\x07"],
  ["desktop", { TERM: "xterm-kitty" }, "\x1b]99;;ah: 4;a␇: b;␛\\ c\x1b\\"],
  ["osc99", { TMUX: "x" }, "\x1bPtmux;\x1b\x1b]99;;ah: 4;a␇: b;␛\\ c\x1b\x1b\\\x1b\\\x07"],
] as const)("a notification by %s in %j keeps its text as text", (method, env, expected) => {
  expect(formatNotification({ method, title: "4;a\x07", body: "b;\x1b\\\nc" }, makeHost(env))).toBe(expected);
});

test("ah status --watch lists only live sessions, as they come and go", async () => {
  const home = makeLiveHistory();
  const pty = await browse(home, { args: ["status", "--watch", "--agent", "claude"], ready: `${counts} · 2 live` });
  expect(pty.lines()[0]).toContain("agent:claude");
  expect(pty.screen()).not.toContain("Fix red tests");
  pty.type("\x15");
  rmSync(join(home.path, ".claude/sessions/11.json"));
  rmSync(join(home.path, ".claude/sessions/12.json"));
  await pty.waitFor("Nothing is live");
  setLiveStatus(home, 12, BUSY);
  await pty.waitFor(matchSelectedRow("Do hooks"));
});

const makeLiveRow = (key, since) =>
  makeRow(key, { group: "live", state: "approval", activity: { since, detail: null, pendingCalls: [], overlaps: [] } });

test("a duration changes at the tick that is planned for it, and no sooner", () => {
  const view = openView();
  const { now } = view.state;
  const rows = [makeLiveRow("a", now - 50_000), makeLiveRow("b", now - 7_259_000)];
  view.list(rows);
  expect(findNextTick(rows, now)).toBe(now + 10_000);
  view.happen({ type: "time", now: now + 9999 });
  expect(view.screen()).toContain("waiting <1m");
  view.happen({ type: "time", now: now + 10_000 });
  expect(view.screen()).toContain("waiting  1m");
  expect(findNextTick(rows, now + 10_000)).toBe(now + 70_000);
});

test("the selection follows a session that stops being live to below the rows that were sent", () => {
  const view = openView();
  const counts = { here: 3, elsewhere: 0, folded: 0, hidden: 0, searched: 3 };
  view.list([makeLiveRow("a", 0), makeRow("b")], { counts });
  view.list([makeRow("b"), makeRow("c")], { counts });
  expect(view.state.request.reach).toBe("a");
  view.list([makeRow("b"), makeRow("c"), makeRow("a")], { counts });
  expect(view.selected()).toBe("a");
});
