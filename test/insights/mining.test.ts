import fc from "fast-check";
import { expect, test } from "vitest";
import { findDirectives } from "../../src/features/lessons/rules/directives.ts";
import { proposeFromFailures } from "../../src/features/lessons/rules/failures.ts";
import { splitSentences } from "../../src/features/lessons/rules/sentences.ts";
import { extractTerms, measureSimilarity } from "../../src/features/lessons/rules/similarity.ts";

/** `!` marks a command that fails. */
function rulesOf(...lines) {
  const steps = lines.map((line, number) => ({
    type: "call",
    number,
    at: number,
    ...(line === "edit" ? { action: "edit" } : { action: "run", command: line.replace(/^!/, "") }),
    result: { failed: line.startsWith("!"), text: "" },
  }));
  return proposeFromFailures(steps, { session: "s", scope: { kind: "everywhere" }, now: 0 }).map(({ rule }) => rule);
}

test.each([
  ["npm test", "pnpm test", true],
  ["pytest", "uv run pytest", true],
  ["npm install", "npm install --legacy-peer-deps", true],
  ["make build", "cd app && make build", true],
  ["shim bun run test", "bun run test", true],
  ["timeout 60 make", "make", true],
  ["cd app && make", "make", false],
  ["make lint && make", "make", false],
  ["npm test", "npm run lint", false],
  ["npm test", "npm test -- one.js", false],
  ["npm test", "npm test || true", false],
  ["git push", "git stash push", false],
  ["git log -46", "git log --oneline", false],
  ["make -j4", "make -j8", false],
  ["pytest", "pytest --version", false],
  ["pytest", "which pytest", false],
  ["pytest", "pip install pytest", false],
  ["npm test", "git add test", false],
  ["node a.js", "rm a.js", false],
  ["node a.js", "chmod +x a.js", false],
  ["git push", "git push --force", false],
  ["git commit", "git commit --no-verify", false],
])("after %s failed, %s is its fix: %s", (failed, next, fixes) => {
  expect(rulesOf(`!${failed}`, `!${failed}`, next)).toHaveLength(fixes ? 1 : 0);
});

test("retrying teaches something, and debugging does not", () => {
  expect(rulesOf("!make", "!make", "!make")).toEqual(["`make` keeps failing: find the cause before running it again."]);
  expect(rulesOf("!make", "edit", "!make", "edit", "!make")).toEqual([]);
  expect(rulesOf("!make", "!make", "!make", "make")).toEqual([]);
  expect(rulesOf("!npm test", "!npm test", "edit", "pnpm test")).toEqual([]);
});

test.each([
  ["Use tabs, not spaces", "Use spaces, not tabs"],
  ["Always squash commits", "Never squash commits"],
  ["Never commit", "Never commit secrets"],
])("'%s' is not '%s'", (a, b) => {
  expect(measureSimilarity(extractTerms(a), extractTerms(b))).toBe(0);
});

test.each([
  ["Fix the build, and never use sudo", ["Never use sudo."]],
  ["Always check that the tests pass", ["Always check that the tests pass."]],
  ["No. Use uv.", ["Use uv."]],
  ["Use a Set instead of an array in parser.ts", []],
  ["The job hangs, never finishes and logs nothing", []],
  ["It hangs, never finishes", []],
  ["Never do that again", []],
])("'%s' instructs: %j", (prompt, rules) => {
  expect(findDirectives(prompt).map(({ rule }) => rule)).toEqual(rules);
});

test("cutting into sentences loses nothing but spaces", () => {
  const line = fc.string({ unit: fc.constantFrom("a", " ", ".", "`", "?", "e.g.", "。") });
  const keeps = (text) => splitSentences(text).join("").replaceAll(" ", "") === text.replaceAll(" ", "");
  fc.assert(fc.property(line, keeps), { seed: 1 });
});
