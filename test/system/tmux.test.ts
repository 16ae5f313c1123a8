import { expect, test, vi } from "vitest";
import { openInTmuxWindow } from "../../src/system/tmux.ts";
import { makeHome } from "../support/home.ts";
import { spyProgram } from "../support/spy.ts";
import { startTmux, TMUX } from "../support/tmux-server.ts";

test.runIf(TMUX)("a new window gets the arguments, folder and profile as they were", async () => {
  const home = makeHome();
  const call = spyProgram(home, "agent");
  const { tmux, host } = await startTmux(home);
  const cwd = home.folder("#{pane_id} $HOME;");
  const args = ["ends;", ";", "ends\\;", "#S", "a 'b'", ""];
  await openInTmuxWindow({ program: "agent", args, cwd, env: { SET: "a;", UNSET: null } }, "-Fix #S\nnow;", host);
  await vi.waitFor(() => expect(call()).toMatchObject({ args, cwd, env: { SET: "a;" } }), 6_000);
  expect(call().env.UNSET).toBeUndefined();
  expect((await tmux("list-windows", "-F", "#W")).split("\n")[1]).toBe("-Fix ♯S now;");
});

test.runIf(TMUX).each([true, false])("a new window takes the focus: %s", async (focus) => {
  const home = makeHome();
  spyProgram(home, "agent");
  const { tmux, host } = await startTmux(home);
  await openInTmuxWindow({ program: "agent", args: [], cwd: null, env: {} }, "new", host, { focus });
  expect(await tmux("list-windows", "-F", "#{window_active}")).toBe(focus ? "0\n1" : "1\n0");
});

test("no window opens for a program that is not installed", async () => {
  const home = makeHome();
  const call = spyProgram(home, "tmux");
  const opening = openInTmuxWindow({ program: "agent", args: [], cwd: null, env: {} }, "title", home.host);
  await expect(opening).rejects.toThrow("agent is not installed");
  expect(call()).toBeUndefined();
});
