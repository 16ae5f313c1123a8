import { join } from "node:path";
import { expect, test } from "vitest";
import { findProgram } from "../../src/system/find-program.ts";
import { makeHome } from "../support/home.ts";

const PROGRAM = { mode: 0o755 };

test("takes the first file on PATH that can be run", () => {
  const home = makeHome();
  home.folder("a/agent");
  home.write("b/agent", "");
  const wanted = home.write("c/agent", "", PROGRAM);
  home.write("d/agent", "", PROGRAM);
  const PATH = ["none", "a", "b", "c", "d"].map((name) => join(home.path, name)).join(":");
  expect(findProgram("agent", { ...home.host, env: { PATH } })).toBe(wanted);
});

test.each([undefined, "", ".", ":bin"])("a PATH of %j never finds a program in the current folder", (PATH) => {
  const home = makeHome();
  home.write("agent", "", PROGRAM);
  const wanted = home.program("agent", "");
  const host = { ...home.host, env: { PATH } };
  expect(findProgram("agent", host)).toBeUndefined();
  expect(findProgram("bin/agent", host)).toBe(wanted);
});

test.each([
  { program: "agent", env: {}, found: "agent.cmd" },
  { program: "agent.cmd", env: {}, found: "agent.cmd" },
  { program: "agent", env: { PathExt: ".PS1;.CMD" }, found: "agent.ps1" },
])("on Windows, $program with $env is $found", ({ program, env, found }) => {
  const home = makeHome();
  for (const name of ["agent", "agent.cmd", "agent.ps1"]) home.write(`a & b/${name}`, "", PROGRAM);
  const folder = home.folder("a & b");
  const host = { ...home.host, platform: "win32", env: { Path: `;"${folder}"`, ...env } };
  expect(findProgram(program, host)).toBe(join(folder, found));
});
