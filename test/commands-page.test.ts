import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { PAGE, renderReferencePage } from "../scripts/commands-reference.js";
import { DECLARATIONS } from "../src/cli/declarations.ts";
import { getAllOptions } from "../src/cli/flags.ts";
import { toFlag } from "../src/command/options.ts";
import { PROJECT } from "./support/home.ts";

const page = readFileSync(PAGE, "utf8");

test("the tables of commands, options and fields are current; npm run docs writes them", () => {
  expect(page).toBe(renderReferencePage());
});

test("the pages on commands name every option, and none that ah does not have", () => {
  const ours = new Set(
    [null, ...DECLARATIONS].flatMap((command) =>
      Object.entries(getAllOptions(command)).flatMap(([name, { place }]) => (place ? [] : toFlag(name))),
    ),
  );
  const guides = ["commands", "sessions", "audit", "usage", "lessons"].map((name) =>
    readFileSync(join(PROJECT, "docs", `${name}.md`), "utf8"),
  );
  const named = new Set([page, ...guides].join("\n").match(/(?<![\w-])--[a-z][a-z-]*/g));
  const ofGitAndFzf = ["--force-with-lease", "--mirror", "--hard", "--ignore-whitespace", "--no-verify", "--reverse"];
  const ofAgents = [
    "--prompt-interactive",
    "--read",
    "--add-dir",
    "--allowed",
    "--include-directories",
    "--session-file",
  ];
  expect([...ours].filter((flag) => !named.has(flag))).toEqual([]);
  expect([...named].filter((flag) => !ours.has(flag)).sort()).toEqual(
    [...ofGitAndFzf, ...ofAgents, "--serve-remote"].sort(),
  );
});
