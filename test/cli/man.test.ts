import { existsSync } from "node:fs";
import { execa } from "execa";
import { expect, test } from "vitest";
import { DECLARATIONS } from "../../src/cli/declarations.ts";
import { getAllOptions } from "../../src/cli/flags.ts";
import { escapeRoff, renderManPage } from "../../src/cli/man.ts";
import { toFlag } from "../../src/command/options.ts";
import { FILTERS } from "../../src/search/query.ts";
import { LIST_KEYS } from "../../src/view/keys/list-keys.ts";
import { READER_KEYS } from "../../src/view/keys/reader-keys.ts";
import { makeHome } from "../support/home.ts";

async function typeset(page, skip) {
  if (!existsSync("/usr/bin/groff")) skip("groff is not installed");
  const options = { input: page, extendEnv: false, env: { PATH: "/usr/bin:/bin" } };
  const { stdout, stderr } = await execa("/usr/bin/groff", ["-man", "-Tutf8", "-ww", "-P-cbou"], options);
  expect(stderr).toBe("");
  return stdout.replace(/\s+/g, " ");
}

const flagsOf = (command) =>
  Object.entries(getAllOptions(command)).flatMap(([name, { place }]) => (place ? [] : toFlag(name)));

test("the whole page has every command, option, key and filter, and groff has no warning", async ({ skip }) => {
  const page = await typeset((await makeHome().run(["man"])).stdout, skip);
  for (const text of [
    ...DECLARATIONS.flatMap((command) => [`ah ${command.name} [OPTIONS]`, ...flagsOf(command)]),
    ...[...LIST_KEYS, ...READER_KEYS].map(({ help }) => help),
    ...Object.keys(FILTERS).map((key) => ` ${key}: `),
    ...["~/.ahrc", "CODEX_HOME", "EXIT STATUS", String.raw`re:timeout\s+\d+`],
  ])
    expect(page).toContain(text);
});

test("each command has a page with its options, fields and examples", async ({ skip }) => {
  for (const command of DECLARATIONS) {
    const page = await typeset(renderManPage(command.name, "1.0"), skip);
    const examples = (command.examples ?? []).map(([line]) => line);
    for (const text of [`ah-${command.name}`, ...flagsOf(command), ...Object.keys(command.fields ?? {}), ...examples])
      expect(page).toContain(text);
  }
});

test("text is never taken for a request", async ({ skip }) => {
  const texts = [".so x", '\'br \\fB `a` ~^ -- "é" …'];
  expect(await typeset([".TH T 1", ".SH T", ...texts.map(escapeRoff)].join("\n"), skip)).toContain(texts.join(" "));
});

test("both commands are in the help, and an unknown command is refused", async () => {
  const home = makeHome();
  expect((await home.run(["--help"])).stdout).toMatch(/\nSet up .*\n( {2}.*\n)* +completion .* {2}man /);
  expect((await home.run(["man", "--help"])).stdout).toContain("Usage: ah man [OPTIONS] [COMMAND]");
  const { exitCode, stderr } = await home.run(["man", "resum"]);
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining("resume")]);
});
