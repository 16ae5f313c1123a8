import * as original from "@alcalzone/ansi-tokenize";
import { execa } from "execa";
import fc from "fast-check";
import originalWidth from "string-width";
import { expect, test } from "vitest";
import * as ours from "../../src/browser/terminal/ink-parts/ansi-tokenize.ts";
import ourWidth from "../../src/browser/terminal/ink-parts/string-width.ts";
import { paint } from "../../src/model/line.ts";
import { bundle } from "../support/bundle.ts";
import { makeHome, PROJECT } from "../support/home.ts";
import { generateStyledLines, snapshotCells, writeAndWait } from "../support/painted.ts";
import { openXterm } from "../support/pty.ts";

const bundled = [await bundle("test/support/bundled-layout.js")];
const unbundled = ["-e", "import('./test/support/ink-layout.js').then(({ print }) => print())"];

const RUNS = { seed: 7, numRuns: 200 };
const PIECES = ["a", "b c", "─", "…", "認", "ｱ", "한", "🚀", "e\u0301", "👩‍💻", "❤️", "🇯🇵", "👍🏽"];
const painted = generateStyledLines(PIECES).map((line) => paint(line, "color"));

/** Styles as chalk writes them, each ended by its own code. */
const CODES = "1 2 22 3 23 4 24 7 27 31 94 38;5;1 38;2;1;2;3 39 44 101 48;5;22 49 0 1;31".split(" ");
const nested = fc
  .array(fc.constantFrom(...CODES.map((code) => `\x1b[${code}m`), ...PIECES), { maxLength: 20, size: "max" })
  .map((parts) => parts.join(""));

const charactersBy = (parts, line) => parts.styledCharsFromTokens(parts.tokenize(line));

async function picture(text) {
  const terminal = openXterm(80, text.split("\n").length);
  await writeAndWait(terminal, text.replaceAll("\n", "\r\n"));
  return snapshotCells(terminal);
}

test("widths are those of string-width", () => {
  fc.assert(
    fc.property(fc.oneof(painted, nested), (line) => void expect(ourWidth(line)).toBe(originalWidth(line))),
    RUNS,
  );
});

test("a line is split into the same characters as by ansi-tokenize, and looks the same when joined", async () => {
  const property = fc.asyncProperty(fc.oneof(painted, nested), async (line) => {
    const [mine, theirs] = [charactersBy(ours, line), charactersBy(original, line)];
    expect(mine.map((cell) => cell.value)).toEqual(theirs.map((cell) => cell.value));
    const joined = [ours.styledCharsToString(mine), original.styledCharsToString(theirs)];
    const [actual, expected] = await Promise.all(joined.map((each) => picture(`${each}plain`)));
    expect(actual).toEqual(expected);
  });
  await fc.assert(property, RUNS);
});

test("Ink draws the same layout with our parts as with its own", async () => {
  const options = { cwd: PROJECT, env: { ...makeHome().env, FORCE_COLOR: "1" }, extendEnv: false };
  const [mine, theirs] = await Promise.all([bundled, unbundled].map((args) => execa(process.execPath, args, options)));
  expect(theirs.stdout).toContain("認証 🚀");
  expect(mine.stdout).not.toBe(theirs.stdout);
  expect(await picture(mine.stdout)).toEqual(await picture(theirs.stdout));
});
