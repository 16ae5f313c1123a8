import { readFileSync, rmSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { browse, makeBrowserHistory, readProgramCalls } from "../../support/browser.ts";
import { sessionId } from "../../support/claude-rows.ts";
import { CODEX_ID } from "../../support/codex-rows.ts";
import { KEYS } from "../../support/pty.ts";
import { startTmux, TMUX } from "../../support/tmux-server.ts";

const writeRecord = (home, pid) =>
  home.write(`.claude/sessions/${pid}.json`, JSON.stringify({ pid, sessionId: sessionId(2), updatedAt: Date.now() }));

/** The two older sessions have left their records behind. */
function makeCrashedHistory() {
  const home = makeBrowserHistory();
  writeRecord(home, 2 ** 22 + 1);
  home.write(`.codex/thread-writer-locks/${CODEX_ID}.lock`, "");
  return home;
}

async function expectReopened(home, tmux) {
  await vi.waitFor(() => expect(readProgramCalls(home)).toHaveLength(2), 30_000);
  expect(readProgramCalls(home).sort((a, b) => a.program.localeCompare(b.program))).toEqual([
    { program: "claude", args: ["--resume", sessionId(2)], cwd: home.shop },
    { program: "codex", args: ["resume", CODEX_ID], cwd: home.web },
  ]);
  expect(await tmux("list-windows", "-F", "#{window_active}")).toBe("1\n0\n0");
}

test("--print, or the lack of tmux, prints the commands, until they are dismissed", async () => {
  const home = makeCrashedHistory();
  const claude = `cd '${home.shop}' && 'claude' '--resume' '${sessionId(2)}'`;
  const codex = `cd '${home.web}' && 'codex' 'resume' '${CODEX_ID}'`;
  const print = async (...args) =>
    (await home.run(["resume", "--reopen", ...args], { input: "" })).stdout.split("\n").sort();
  expect(await print("--print")).toEqual([claude, codex]);
  expect(await print()).toEqual([claude, codex]);
  expect(await home.run(["resume", "--dismiss", "--agent", "codex"])).toMatchObject({ stdout: "Dismissed 1 session." });
  expect(await print()).toEqual([claude]);
  expect(readProgramCalls(home)).toEqual([]);
});

test.each([["3f2a"], ["--fork"], ["--dismiss"], ["-A"], ["-i"]])("--reopen refuses %s", async (other) => {
  const { exitCode, stderr } = await makeCrashedHistory().run(["resume", "--reopen", other]);
  expect(exitCode).toBeGreaterThan(0);
  expect(stderr).toContain("--reopen");
});

test.runIf(TMUX)("--reopen opens each once, and names one that it cannot open", async () => {
  const home = makeCrashedHistory();
  const { tmux, env } = await startTmux(home);
  rmSync(home.web, { recursive: true });
  const first = await home.run(["resume", "--reopen"], { env });
  expect(first).toMatchObject({ exitCode: 1, stdout: "Reopened 1 session in tmux." });
  expect(first.stderr).toContain('Not reopened: "Add dark mode". The folder is gone.');
  home.folder("web");
  expect(await home.run(["resume", "--reopen"], { env })).toMatchObject({ exitCode: 0 });
  await expectReopened(home, tmux);
});

test.runIf(TMUX)("the browser groups them, filters them and reopens them", async () => {
  const home = makeCrashedHistory();
  const { tmux, env } = await startTmux(home);
  const heading = "open before a crash: 2 (^X O reopens them)";
  const pty = await browse(home, { env, ready: heading });
  expect(pty.screen().indexOf("Fix red tests")).toBeGreaterThan(pty.screen().indexOf("Login should expire"));
  pty.type("is:was-open");
  await pty.waitFor((screen) => screen.includes("Add dark mode") && !screen.includes("Fix red tests"));
  pty.type(`${KEYS.ctrl("u") + KEYS.ctrl("x")}O`);
  await pty.waitFor((screen) => screen.includes("Reopened 2 sessions in tmux") && !screen.includes("open before"));
  await expectReopened(home, tmux);
});

test("without tmux the browser shows the commands, and can dismiss the group", async () => {
  const home = makeCrashedHistory();
  const pty = await browse(home, { ready: "O reopens them" });
  pty.type(`${KEYS.ctrl("x")}O`);
  await pty.waitFor(`'codex' 'resume' '${CODEX_ID}'`);
  pty.type(KEYS.escape);
  await pty.waitFor("Esc quit");
  pty.type(`${KEYS.ctrl("x")}D`);
  await pty.waitFor((screen) => screen.includes("Dismissed") && !screen.includes("reopens them"));
});

test.runIf(process.platform !== "win32")("a browser that a signal ends notes the time", async () => {
  const home = makeBrowserHistory();
  writeRecord(home, process.pid);
  const pty = await browse(home, { ready: "─ live" });
  process.kill(pty.pid, "SIGTERM");
  await pty.exited;
  const record = JSON.parse(readFileSync(`${home.path}/.local/state/ah/open-sessions.json`, "utf8"));
  expect(Object.values(record.sessions)).toEqual([{ seenAt: expect.any(Number), path: expect.any(String) }]);
  expect(record.signalledAt).toEqual(expect.any(Number));
});
