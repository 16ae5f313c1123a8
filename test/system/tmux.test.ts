import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, onTestFinished, test, vi } from "vitest";
import { goToTmuxPane, openInTmuxWindow } from "../../src/system/tmux.ts";
import { makeHome } from "../support/home.ts";
import { spyProgram } from "../support/spy.ts";

const TMUX = ["/usr/bin/tmux", "/usr/local/bin/tmux", "/opt/homebrew/bin/tmux"].find(existsSync);

/** A server of this test's own, with its socket in the temporary home. */
async function startServer(home) {
  symlinkSync(TMUX, join(home.path, "bin/tmux"));
  const socket = join(home.path, "socket");
  const options = { env: { ...home.env, UNSET: "the server's" }, extendEnv: false };
  const tmux = (...args) => execa(TMUX, ["-S", socket, "-f", "/dev/null", ...args], options);
  await tmux("new-session", "-d", "/bin/cat", ";", "set", "-g", "remain-on-exit", "on");
  onTestFinished(() => tmux("kill-server"));
  return { tmux, host: { ...home.host, env: { ...home.env, TMUX: `${socket},0,0` } } };
}

test.runIf(TMUX)("a new window gets the arguments, folder and profile as they were", async () => {
  const home = makeHome();
  const call = spyProgram(home, "agent");
  const { tmux, host } = await startServer(home);
  const cwd = home.folder("#{pane_id} $HOME;");
  const args = ["ends;", ";", "ends\\;", "#S", "a 'b'", ""];
  await openInTmuxWindow({ program: "agent", args, cwd, env: { SET: "a;", UNSET: null } }, "-Fix #S\nnow;", host);
  await vi.waitFor(() => expect(call()).toMatchObject({ args, cwd, env: { SET: "a;" } }), 6_000);
  expect(call().env.UNSET).toBeUndefined();
  expect((await tmux("list-windows", "-F", "#W")).stdout.split("\n")[1]).toBe("-Fix ♯S now;");
});

test.runIf(TMUX).each([true, false])("a new window takes the focus: %s", async (focus) => {
  const home = makeHome();
  spyProgram(home, "agent");
  const { tmux, host } = await startServer(home);
  await openInTmuxWindow({ program: "agent", args: [], cwd: null, env: {} }, "new", host, { focus });
  expect((await tmux("list-windows", "-F", "#{window_active}")).stdout).toBe(focus ? "0\n1" : "1\n0");
});

test("no window opens for a program that is not installed", async () => {
  const home = makeHome();
  const call = spyProgram(home, "tmux");
  const opening = openInTmuxWindow({ program: "agent", args: [], cwd: null, env: {} }, "title", home.host);
  await expect(opening).rejects.toThrow("agent is not installed");
  expect(call()).toBeUndefined();
});

test("a pane is found by its id alone", async () => {
  const home = makeHome();
  const call = spyProgram(home, "tmux");
  await goToTmuxPane("work:@2.%5", home.host);
  expect(call().args).toEqual(["switch-client", "-t", "%5"]);
});
