import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { getAllOptions } from "../src/cli/flags.ts";
import { parseLine } from "../src/cli/parse.ts";
import { checkValues } from "../src/command/options.ts";
import { PROJECT } from "./support/home.ts";

const page = readFileSync(join(PROJECT, "docs/migrating.md"), "utf8");
const lines = [...new Set(Array.from(page.matchAll(/`(ah [^`]+)`/g), ([, line]) => line))];

test("the page on other tools gives command lines", () => expect(lines.length).toBeGreaterThan(50));

test.each(lines)("%s parses, and every option in it has an effect", (line) => {
  const [, ...args] = line.split(" ");
  const { command, values, ignoredOptions: idle } = parseLine(args);
  // A misspelt command would parse too, as words to search for.
  expect(command?.name ?? "WORDS").toBe(args[0]);
  expect(idle).toEqual([]);
  checkValues(getAllOptions(command), values);
});
