import fc from "fast-check";
import { expect, test } from "vitest";
import { layOutMarkdown, layOutMessages } from "../../src/cli/print/transcript.ts";
import { fitContext } from "../../src/features/digest/context-summary.ts";
import { fitDigest } from "../../src/features/digest/digest-markdown.ts";
import { excerptDigest } from "../../src/features/digest/excerpt.ts";
import { fitStandUp } from "../../src/features/digest/stand-up-markdown.ts";
import { takeFirstMessages, takeLastMessages } from "../../src/history/message-range.ts";
import { buildDigest } from "../../src/insights/digest.ts";
import { findUnfinishedWork, summarizeFailure } from "../../src/insights/key-lines.ts";
import { buildSessionDigest } from "../../src/search/session-digest.ts";
import { openTestHistory } from "../support/history.ts";
import { makeHome } from "../support/home.ts";
import { AT, call, edit, step } from "../support/steps.ts";

const formatDigest = (...given: Parameters<typeof fitDigest>) => fitDigest(...given).text;

const numbered = (steps) => steps.map((each, number) => ({ ...each, number }));
const failed = (command, text = "boom", exitCode = 2) => call({ command }, { failed: true, text, exitCode });
const SESSION = { key: "k", agent: "claude", id: "1", title: "Title", cwd: "/h/shop", branch: "main", model: "m" };
const session = { ...SESSION, createdAt: AT, modifiedAt: AT, promptCount: 1, toolCalls: 1, toolErrors: 0 };
const subject = { session, home: "/h" };

test.each([
  ["claude", "Kiln ramp overshoot", "Yes, it levels off.", ["ramp.py"], "ramp: expected 600, got 612"],
  ["codex", "Kiln tuning", "One test still fails.", ["pid.py", "TUNING.md"], "1 failed"],
  ["gemini", "Cracking glaze", "No.", ["ramp.py"], "no gas"],
  ["opencode", "Cone limit", "The limit is ten.", ["cone.ts"], "ok"],
])("the digest of a %s session", async (fixture, title, conclusion, files, output) => {
  const [asked, ...unfinished] = {
    claude: ["The firing schedule overshoots at 600 °C", "Failed when last run: make test"],
    codex: ["Why does the kiln overshoot? 窯 🔥", "The last turn was interrupted.", "Failed when last run: pytest"],
    gemini: ["Why does the glaze crack?", "In progress: Lower the rate", "Failed when last run: make fire"],
    opencode: ['Raise the "cone" limit', "In progress: Test", "Failed when last run: make"],
  }[fixture];
  const history = await openTestHistory(makeHome({ fixture }));
  const [found] = history.catalog.sessions
    .filter((each) => each.title === title)
    .sort((a, b) => b.toolCalls - a.toolCalls);
  const digest = buildSessionDigest(history, found);
  expect(digest).toMatchObject({
    conclusion,
    unfinished,
    files: files.map((name) => ({ path: `/work/kiln/${name}` })),
  });
  expect([digest.turns[0].asked, digest.failures.at(-1).output]).toEqual([asked, output]);
});

test("a digest reads as Markdown, in which a session's text makes no heading", () => {
  const steps = numbered([
    step("prompt", "Fix it\n## Files changed"),
    failed("npm test", "Exit code 1\nran 3\nError: off by one"),
    edit("-a\n+b\n+c"),
    call({ command: "npm test" }),
    call({ command: "grep -r `x` src" }, { exitCode: 1 }),
    step("prompt", "Abandoned", { rewound: true }),
    step("reply", "## Fixed\n\nThe docs still need an update."),
  ]);
  expect(formatDigest(buildDigest(steps), subject).split("\n\n").slice(2)).toEqual([
    ...["## Asked", "- Fix it ## Files changed"],
    ...["## Concluded", "> ## Fixed\n>\n> The docs still need an update."],
    ...["## Looks unfinished", "- It said: The docs still need an update."],
    ...["## Files changed", "- `a.ts` (+2 −1)"],
    ...["## Failures", "- `npm test` (succeeded later): Error: off by one"],
    ...["## Commands", "- `npm test` (2 runs)\n- `` grep -r `x` src ``"],
  ]);
});

test.each([
  [[], undefined, ["The last prompt has no reply."]],
  [[step("notice", "overloaded", { notice: "error" })], undefined, ["It ended on an error: overloaded"]],
  [[call({ command: "ls" }, null)], "open", ["The last turn ends on a tool call, without a reply.", "No result: ls"]],
  [
    [call({ command: "ls" }, null), call({ command: "pwd" }, null)],
    "open",
    ["The last turn ends on a tool call, without a reply."],
  ],
  [[step("reply", "Done"), edit("+a")], "finished", []],
  [[call({ command: "ls" }, null), step("reply", "Done")], "finished", []],
  [[failed("ls tests"), step("reply", "Done")], "finished", []],
  [[failed("pytest a"), step("prompt", "Again"), call({ command: "pytest" }), step("reply", "Done")], "finished", []],
])("what looks unfinished, case %#", (steps, ending, wanted) => {
  expect(buildDigest(numbered([step("prompt", "Go"), ...steps]), undefined, ending).unfinished).toEqual(wanted);
});

test("where no result is recorded, commands are not marked and reads count", () => {
  const calls = [call({ command: "ls" }, null), call({ action: "read", files: ["/h/shop/a.ts"] }, null)];
  const digest = buildDigest(numbered([step("prompt", "Go"), ...calls, step("reply", "Done")]));
  expect(formatDigest(digest, subject)).toMatch(/- `ls`\n\n## Files read\n\n- `a.ts`$/);
});

test("a context does not pair the last prompt with the reply to an earlier one", () => {
  const digest = buildDigest(numbered([step("prompt", "One"), step("reply", "First answer"), step("prompt", "Two")]));
  const sessions = [{ session, state: { state: "stopped", evidence: [] }, digest }];
  const primer = {
    project: "p",
    place: "Here.",
    folder: "/h",
    isHere: () => true,
    home: "/h",
    full: false,
    sessions,
    total: 1,
  };
  expect(fitContext(primer, 2000).text).toContain("Last asked: Two\n\nLooks unfinished:");
});

const THREAD = { id: "t", status: "done", reason: null, project: "p", branch: null, title: "Work", named: true };
const createThread = (more) => ({
  ...THREAD,
  sessions: [session],
  prompts: 1,
  files: [],
  commits: [],
  pullRequests: [],
  outcome: null,
  ...more,
});

test("a stand-up that is short of room keeps each status, prefers published work and counts the rest", () => {
  const threads = [
    createThread({ title: "Shipped", commits: [{ hash: "abc1234", subject: "Ship", branch: null }] }),
    createThread({ title: "Stuck", status: "blocked" }),
    ...Array.from({ length: 60 }, (_, i) =>
      createThread({ title: `Task ${i}`, status: i % 2 ? "done" : "in_progress" }),
    ),
  ];
  const { text, shown } = fitStandUp({ dates: "today", threads, minor: 0, ids: false }, 400);
  for (const wanted of ["- Shipped", "- Stuck", "- Task 58", "31 done, 30 in progress, 1 blocked"])
    expect(text).toContain(wanted);
  const left = [...text.matchAll(/(\d+) more left out/g)].reduce((sum, [, count]) => sum + Number(count), 0);
  expect(shown.threads.length + left).toBe(62);
});

test("a reply's loose ends, and the gist of a failure", () => {
  const reply = "Done. I couldn't run it.\n```\nTODO: code\n```\n**Next steps:**\n- Ship\n\nBye\n- [ ] Tag\nTODO: none";
  expect(findUnfinishedWork(reply)).toEqual(["I couldn't run it.", "Ship", "Tag"]);
  const outputs = ["a\nb\nc", "Failed with this error:\nno match\n(If it fails, retry.)", "Exit code 3\n"];
  expect(outputs.map((text) => summarizeFailure({ text, exitCode: 3 }))).toEqual([
    "b … c",
    "Failed with this error: no match",
    "exit code 3, no output",
  ]);
});

test("a long session keeps its first and newest prompts, and fills its budget", () => {
  const digest = buildDigest(numbered(Array.from({ length: 500 }, (_, i) => step("prompt", `Prompt number ${i}`))));
  const { turns, omitted } = excerptDigest(digest, 1000);
  expect([turns[0].number, turns.at(-1).number, turns.length + omitted.turns]).toEqual([0, 499, 500]);
  expect(formatDigest(digest, subject, 2000).length).toBeGreaterThan(1900);
});

const text = fc
  .tuple(fc.string({ unit: fc.constantFrom(..."ab  \n\r`#認🔥\x1b"), maxLength: 30 }), fc.integer({ min: 1, max: 30 }))
  .map(([piece, times]) => piece.repeat(times));
const budget = fc.oneof(fc.integer({ min: 1, max: 200 }), fc.integer({ min: 1, max: 4000 }));
const fits = (printed, limit) => {
  expect(printed.length).toBeLessThanOrEqual(limit);
  expect(Buffer.from(printed).toString()).toBe(printed);
};

test("no digest, period or context exceeds its budget or splits a character", () => {
  const makers = [(t) => step("prompt", t), (t) => step("reply", t), (t) => failed(t, t), (t) => edit("+a", t)];
  const steps = fc.array(fc.tuple(fc.constantFrom(...makers), text), { maxLength: 20 });
  const property = fc.property(steps, text, budget, fc.boolean(), (made, title, limit, full) => {
    const digest = buildDigest(numbered(made.map(([make, words]) => make(words))));
    const listed = { session: { ...session, title }, state: { state: "done", evidence: [] } };
    fits(`${formatDigest(digest, { ...listed, home: "/h" }, limit)}\n`, limit);
    const sessions = made.map((_, i) => ({ ...listed, digest: i < 3 ? digest : undefined }));
    const primer = {
      project: title,
      place: "Here.",
      folder: "/h",
      isHere: () => true,
      home: "/h",
      full,
      sessions,
      total: made.length,
    };
    fits(`${fitContext(primer, limit).text}\n`, limit);
    const threads = made.map(([, words], i) =>
      createThread({ title, reason: words, outcome: words, files: [words], project: `p${i % 2}` }),
    );
    fits(`${fitStandUp({ dates: "today", threads, minor: 1, ids: true }, limit).text}\n`, limit);
  });
  fc.assert(property, { seed: 6, numRuns: 150 });
});

test("no stretch of a transcript exceeds its budget, as text or as Markdown", () => {
  const message = fc.record({
    role: fc.constantFrom("user", "assistant", "thinking", "tool-input", "tool-output"),
    text,
    tool: fc.constant("Bash"),
    failed: fc.constantFrom(true, undefined),
    rewound: fc.constantFrom(true, undefined),
  });
  const property = fc.property(
    fc.array(message, { maxLength: 30, size: "max" }),
    fc.nat(30),
    budget,
    (all, count, limit) => {
      const last = takeLastMessages(all, count, limit);
      expect(last).toEqual([...takeFirstMessages(all.toReversed(), count, limit)].reverse());
      for (const rows of [last, [...takeFirstMessages(all, count, limit)]])
        for (const layout of [layOutMarkdown(), layOutMessages(null, { palette: "plain" })])
          fits(rows.flatMap((row) => [...layout.row(row)]).join(""), limit);
    },
  );
  fc.assert(property, { seed: 6, numRuns: 300 });
});

const passed = (command, text = "") => call({ command }, { text });

test.each([
  ["other options", "pytest -m ui --tb=short", [passed("pytest -m ui -v")], false],
  ["a longer line", "git commit -m one", [passed("git add . && git commit -m two")], false],
  ["no wrapper", "shim bun run test", [passed("bun run test")], false],
  ["all tests, by another runner", "go test -run TestA ./a/...", [passed("mise run test")], false],
  ["one part alone", "make test && make lint", [passed("make lint")], false],
  ["a trial after a build", "make && ./try", [], false],
  ["a clean run behind a pipe", "npm test", [passed("npm test | tail", "12 passed")], false],
  ["a commit made meanwhile", "git commit -m one", [passed("git status", "nothing to commit")], false],
  ["a fault that was there before", "npm run lint", [step("reply", "These are pre-existing.")], false],
  ["a word in an argument", 'gh pr comment 7 --body "see the commit"', [], false],
  ["a folder with a task's name", "git add test", [], false],
  ["a refused run", "npm test", [call({ command: "npm test" }, { failed: true, cause: "refused" })], true],
  ["a run that goes on", "npm test", [call({ command: "npm test" }, { running: true })], true],
  ["tests that need no bundle", "npm run build", [passed("npm test")], true],
  ["tests that compile the code", "go build ./...", [passed("go test ./...")], false],
  ["other tests", "pytest a.py", [passed("pytest b.py")], true],
  ["fewer tests", "npm test", [passed("npm test -- one.js")], true],
  ["a push that was never reached", "make test && git push", [passed("make test")], true],
  ["tests of another name", "go test ./a -run TestA", [passed("go test ./a -run TestB")], true],
  ["a shorter name for the tests", "go test -run TestA_One", [passed("go test -run TestA")], false],
  ["an error behind a pipe", "npm test", [passed("npm test | tail", "ERROR in a.js")], true],
  ["a commit that a known fault blocks", "git commit -m one", [step("reply", "It is pre-existing.")], true],
])("with %s, whether `%s` is unfinished", (_, command, later, isUnfinished) => {
  const steps = numbered([step("prompt", "Go"), failed(command), ...later, step("reply", "Done.")]);
  expect(buildDigest(steps).unfinished).toEqual(isUnfinished ? [`Failed when last run: ${command}`] : []);
});

const listUnfinished = (...steps) =>
  buildDigest(numbered([step("prompt", "Go"), ...steps, step("reply", "Done.")])).unfinished;

test.each([
  ...["npm t", "npm -w api test", "pnpm -F web test", "yarn workspace api test", "npm run e2e", "npm run ci"],
  ...["npx prettier --check .", "cargo fmt --check", "cargo +nightly test", "node --test", "npx next build"],
  ...["./gradlew clean build", "./gradlew assembleDebug", "./gradlew :app:testDebugUnitTest", "mvn clean install"],
  ...["mvn -pl core test", "sbt test", "g++ main.cpp", "python manage.py test", "python tests/test_api.py"],
  ...["uv run --with x pytest", "pre-commit run -a", "php artisan test", "docker compose run --rm app npm test"],
])("`%s` is a check that leaves work when it fails", (command) => {
  expect(listUnfinished(failed(command))).toEqual([`Failed when last run: ${command}`]);
});

test.each(["npm ci", "prettier --write .", "python app.py", "./gradlew clean"])("`%s` is no check", (command) => {
  expect(listUnfinished(failed(command))).toEqual([]);
});

test.each([
  ["pytest", "npm test", false],
  ["cargo build", "npm run build", false],
  ["npx eslint .", "ruff check .", false],
  ["cd api && npm test", "cd web && npm test", false],
  ["pnpm --filter api test", "pnpm --filter web test", false],
  ["cd api && npm test", "npm test", true],
  ["pytest a.py::one", "pytest a.py", true],
  ["cargo check", "cargo test", true],
])("whether `%s` is settled by `%s`", (first, second, isSettled) => {
  expect(listUnfinished(failed(first), passed(second))).toHaveLength(isSettled ? 0 : 1);
});

test("a run in another of the agent's working folders settles nothing", () => {
  const run = (folder, result) => call({ command: "npm test", folder }, result);
  expect(listUnfinished(run("/h/api", { failed: true }), run("/h/web"))).toHaveLength(1);
});

test.each([
  ["npm test 2>&1 | tail", "Tests: 2 failed, 3 passed", true],
  ["pytest | tail", "=== 1 failed, 3 passed in 0.1s ===", true],
  ["go test ./... | tail", "FAIL\tshop/cart\t0.01s", true],
  ["make 2>&1 | tail", "make: *** [all] Error 1", true],
  ["npm test || exit 1", "# fail 1", true],
  ["npm test | tail", "ERROR expected in this test\n# fail 0", false],
  ["git stash; npm test | tail; git stash pop", "1 failed", false],
  ["cat old.log", "1 failed", false],
])("whether `%s` failed, when it exits with 0 and prints %j", (command, text, hasFailed) => {
  expect(listUnfinished(passed(command, text))).toHaveLength(hasFailed ? 1 : 0);
  expect(listUnfinished(passed(command, text), passed(command, "ok"))).toEqual([]);
});

test("a failed lint outlasts a turn without calls, and a reply that owns it", () => {
  const reply = step("reply", "This is not pre-existing.");
  expect(listUnfinished(failed("npm run lint"), reply, step("prompt", "Thanks"))).toHaveLength(1);
});
