import { join } from "node:path";
import { expect, test } from "vitest";
import { UserError } from "../../src/model/user-error.ts";
import { runInTerminal, runQuietly } from "../../src/system/run.ts";
import { makeHome } from "../support/home.ts";
import { spyProgram } from "../support/spy.ts";

const AGENT = { program: "agent", args: [], cwd: null, env: {} };

test("a program gets its arguments, folder and environment, and nothing else", async () => {
  const home = makeHome({ env: { UNSET: "inherited" } });
  const call = spyProgram(home, "agent");
  const cwd = home.folder("a & b");
  const args = ["$HOME", "a b", "", "'; echo"];
  let starts = 0;
  const launch = { ...AGENT, args, cwd, env: { SET: "1", UNSET: null } };
  expect(await runInTerminal(launch, home.host, () => starts++)).toBe(0);
  expect(starts).toBe(1);
  expect(call()).toMatchObject({ args, cwd, env: { HOME: home.path, PWD: cwd, SET: "1" } });
  expect(Object.keys(call().env)).not.toContain("UNSET");
  expect(Object.keys(call().env)).not.toContain("VITEST");
});

test.each([
  { source: "process.exit(7)", status: 7 },
  { source: 'process.kill(process.pid, "SIGKILL")', status: 137 },
])("$source gives $status and leaves no listener", async ({ source, status }) => {
  const home = makeHome();
  home.program("agent", source);
  const listeners = process.listeners("SIGINT");
  expect(await runInTerminal(AGENT, home.host)).toBe(status);
  expect(process.listeners("SIGINT")).toEqual(listeners);
});

test.each([
  { change: { program: "absent" }, message: "Cannot start absent: no such program. Install it" },
  { change: { cwd: "gone\x1b[2J" }, message: "the folder gone␛[2J is gone" },
  { change: { program: "broken" }, message: "Check that it runs from your shell" },
  { change: { args: ["a\0b"] }, message: "Cannot start agent" },
])("$change does not start, and says why", async ({ change, message }) => {
  const home = makeHome();
  home.program("agent", "");
  home.write("bin/broken", `#!${home.path}/no-such-interpreter\n`, { mode: 0o755 });
  let starts = 0;
  const error = await runInTerminal({ ...AGENT, ...change }, home.host, () => starts++).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UserError);
  expect(error.message).toContain(message);
  expect(starts).toBe(0);
});

test("from a deleted folder, a program starts in the home folder", async () => {
  const home = makeHome();
  const call = spyProgram(home, "agent");
  await runQuietly(AGENT, { ...home.host, cwd: join(home.path, "gone") });
  expect(call().cwd).toBe(home.path);
});

test("a quiet run that fails gives its output as one safe line", async () => {
  const home = makeHome();
  home.program("agent", 'console.error("no\\nluck\\x07"); process.exit(2)');
  await expect(runQuietly(AGENT, home.host)).rejects.toThrow("agent failed with status 2: no luck␇");
});
