import { existsSync } from "node:fs";
import { execa } from "execa";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { formatShellCommand } from "../../src/system/launch.ts";
import { splitArguments } from "../../src/system/split-arguments.ts";
import { makeHome } from "../support/home.ts";

const SHELLS = ["dash", "bash", "zsh", "fish"].map((name) => `/usr/bin/${name}`).filter(existsSync);
const REPORT = `const { argv, env } = process;
  console.log(JSON.stringify({ args: argv.slice(2), cwd: process.cwd(), set: env.SET, unset: env.UNSET }));`;

const PRINTABLE = ["", "a b", "it's", '"', "\\", "\\'", "$HOME", "`id`", "$(id)", "*", "~", "!!", "%s", "-n", "認証"];
const UNPRINTABLE = ["two\nlines\n", "\t", "\x1b[2J", "\u202e1", "\x9b"];

describe("shellCommand", () => {
  test("quotes every word", () => {
    const launch = { program: "agent", args: ["-r", "it's"], cwd: "/a b", env: { SET: "1", UNSET: null } };
    expect(formatShellCommand(launch, "linux")).toBe("cd '/a b' && SET='1' env -u UNSET 'agent' '-r' 'it'\\''s'");
    expect(formatShellCommand(launch, "win32")).toBe(
      "Set-Location -LiteralPath '/a b' -ErrorAction Stop; $env:SET = '1'; $env:UNSET = $null; & 'agent' '-r' 'it''s'",
    );
  });

  test("doubles typographic quotes and spells control characters for PowerShell", () => {
    const launch = { program: "agent", args: ["it’s", "a\nb"], cwd: null, env: {} };
    expect(formatShellCommand(launch, "win32")).toBe("& 'agent' 'it’’s' ('a' + [char]10 + 'b')");
  });

  describe.each(["/bin/sh", ...SHELLS])("in %s", (shell) => {
    async function run(home, launch) {
      home.program("agent", REPORT);
      const command = formatShellCommand({ program: "agent", ...launch }, "linux");
      expect(command).not.toMatch(/[\p{Cc}\p{Bidi_Control}]/u);
      home.write("bin/env", '#!/bin/sh\nexec /usr/bin/env "$@"', { mode: 0o755 });
      const env = { ...home.env, UNSET: "inherited" };
      return execa(shell, ["-c", command], { cwd: home.path, env, extendEnv: false, stdin: "ignore", reject: false });
    }

    test.each([
      { name: "the shell's own signs", args: PRINTABLE },
      { name: "control characters", args: [...PRINTABLE, ...UNPRINTABLE] },
    ])("$name arrive as they were", async ({ args }) => {
      const home = makeHome();
      const odd = args.join("");
      const cwd = home.folder(`-${odd}`);
      const { stdout } = await run(home, { args, cwd: `-${odd}`, env: { SET: odd, UNSET: null } });
      expect(JSON.parse(stdout)).toEqual({ args, cwd, set: odd });
    });

    test("nothing runs if the folder is gone", async () => {
      const result = await run(makeHome(), { args: [], cwd: "gone", env: {} });
      expect(result).toMatchObject({ failed: true, stdout: "" });
    });
  });
});

describe("splitArguments", () => {
  test.each([
    { typed: "  ", words: [] },
    { typed: " --model  opus ", words: ["--model", "opus"] },
    { typed: `--say="a b"c 'd "e"' ""`, words: ["--say=a bc", 'd "e"', ""] },
    { typed: `a\\ b it\\'s "\\""`, words: ["a b", "it's", '"'] },
    { typed: "C:\\src\\app $HOME *", words: ["C:\\src\\app", "$HOME", "*"] },
    { typed: "'left open", words: ["left open"] },
  ])("$typed", ({ typed, words }) => {
    expect(splitArguments(typed)).toEqual(words);
  });

  test("reads back words in single quotes", () => {
    const property = fc.property(fc.array(fc.string()), (words) => {
      expect(splitArguments(words.map((word) => `'${word.replaceAll("'", `'"'"'`)}'`).join(" "))).toEqual(words);
    });
    fc.assert(property, { seed: 7 });
  });
});
