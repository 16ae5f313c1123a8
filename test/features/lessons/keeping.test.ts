import { readFileSync, symlinkSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readBundle, writeBundle } from "../../../src/features/lessons/rules/bundle.ts";
import { selectLessonsToServe } from "../../../src/insights/lessons/serving.ts";
import { getLessonState, type Lesson, type LessonProposal } from "../../../src/model/lesson.ts";
import { isWithinPattern } from "../../../src/model/paths.ts";
import { UserError } from "../../../src/model/user-error.ts";
import { countHits, readHits } from "../../../src/vault/lesson-hits.ts";
import { changeLessons, proposeLessons, readLessons } from "../../../src/vault/lessons.ts";
import { prompt, sessionId, writeSession } from "../../support/claude-rows.ts";
import { openTestHistory } from "../../support/history.ts";
import { makeHome } from "../../support/home.ts";
import { findFilesContaining } from "../../support/vault.ts";

const TOKEN = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;
const EVERYWHERE = { kind: "everywhere" } as const;

const proposal = (rule: string, more: Partial<LessonProposal> = {}): LessonProposal => ({
  rule,
  scope: EVERYWHERE,
  origin: "mined",
  evidence: [],
  ...more,
});
const held = (id: string, rule: string, more: Partial<Lesson> = {}): Lesson => ({
  ...proposal(rule),
  id,
  state: "approved",
  createdAt: 1,
  ...more,
});

async function withLessons(...lessons: Lesson[]) {
  const home = makeHome();
  const vault = `${home.path}/.local/share/ah`;
  await changeLessons(vault, () => lessons);
  return { home, vault, bytes: () => readFileSync(`${vault}/lessons.json`, "utf8") };
}

test("a lesson applies in its repository's worktrees, through links, in its group, or everywhere", async () => {
  const { home } = await withLessons(held("e", "Be brief"));
  home.write("work/app/.git/worktrees/w/commondir", "../..\n");
  home.write("tree/.git", `gitdir: ${home.path}/work/app/.git/worktrees/w\n`);
  home.write(".ahrc", '[groups]\nWork = ["~/work"]');
  symlinkSync(home.folder("work/app/src"), `${home.path}/link`);
  await home.json(["lesson", "add", "--rule", "Use pnpm", "-d", "link"]);
  await home.json(["lesson", "add", "--rule", "Sign commits", "--group", "work"]);
  const rulesIn = async (name) => (await home.json(["lesson"], { cwd: home.folder(name) })).map(({ rule }) => rule);
  expect(await Promise.all(["tree", "work/app2", "workshop"].map(rulesIn))).toEqual([
    ["Be brief", "Use pnpm", "Sign commits"],
    ["Be brief", "Sign commits"],
    ["Be brief"],
  ]);
});

test("a group takes patterns, and a link in it leads the command and the hook to the same folders", async () => {
  const { home } = await withLessons(
    held("g", "Sign commits", { scope: { kind: "group", name: "auth" }, alwaysOn: true }),
  );
  symlinkSync(home.folder("real"), `${home.path}/link`);
  home.write(".ahrc", '[groups]\nauth = ["~/link/auth-*", "~/deep/**/keys"]');
  const served = async (name) => {
    const cwd = home.folder(name);
    const input = JSON.stringify({ hook_event_name: "SubagentStart", cwd });
    const answers = await Promise.all([home.run(["lesson"], { cwd }), home.run(["hook"], { input })]);
    return answers.map(({ stdout }) => String(stdout).includes("Sign commits"));
  };
  expect(await served("real/auth-web/src")).toEqual([true, true]);
  expect(await served("deep/a/b/keys")).toEqual([true, true]);
  expect(await served("real/oauth-web")).toEqual([false, false]);
});

test("a folder is in a pattern exactly when a regular expression says so", () => {
  const names = (...units) =>
    fc.array(fc.string({ unit: fc.constantFrom(...units), minLength: 1, maxLength: 3 }), {
      minLength: 1,
      maxLength: 4,
    });
  const property = fc.property(names("a", "b"), names("a", "b", "*"), (path, pattern) => {
    const source = pattern.map((name) => (name === "**" ? "(/[ab]+)*" : `/${name.replaceAll("*", "[ab]*")}`)).join("");
    const folder = `/${path.join("/")}`;
    expect(isWithinPattern(folder, `/${pattern.join("/")}`)).toBe(new RegExp(`^${source}(/|$)`).test(folder));
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test("only approved, clean lessons are served, the always-on ones first and whatever the topic", () => {
  const lessons = [
    held("topic", "Run the tests before committing"),
    held("other", "Use pnpm"),
    held("always", "Be brief", { alwaysOn: true }),
    held("edited", `Test with ${TOKEN}`, { alwaysOn: true }),
    ...(["candidate", "rejected", "snoozed"] as const).map((state) =>
      held(state, "Test it", { state, alwaysOn: true }),
    ),
  ];
  expect(selectLessonsToServe(lessons, null, { topic: "the testing" }).map(({ id }) => id)).toEqual([
    "always",
    "topic",
  ]);
});

test("a proposal is screened, folds into a lesson of any state, and is never approved", async () => {
  const { vault, bytes } = await withLessons(held("r", "Use pnpm, not npm", { state: "rejected" }));
  const evidence = [{ session: "s", position: "1", at: 5, quote: `with ${TOKEN}` }];
  const rules = ["please use PNPM not npm.", "Use pnpm, not npm", "Use npm, not pnpm", `Use ${TOKEN}`];
  expect(
    await proposeLessons(
      vault,
      rules.map((rule) => proposal(rule, { evidence })),
    ),
  ).toMatchObject([
    { outcome: "known" },
    { outcome: "known", lesson: { id: "r", state: "rejected", evidence: [{ at: 5 }] } },
    { outcome: "new", lesson: { state: "candidate" } },
    { outcome: "refused" },
  ]);
  expect(bytes()).not.toContain(TOKEN);
});

test("approve, merge, snooze, reject and rm", async () => {
  const candidates = ["a", "b", "c", "d", "e"].map((id) => held(`${id}1`, `Rule ${id}`, { state: "candidate" }));
  const { home, vault } = await withLessons(...candidates);
  countHits(vault, ["a1", "b1"]);
  await Promise.all(
    [
      ["approve", "a", "--as", "Better"],
      ["snooze", "c", "--days", "2"],
      ["reject", "d"],
      ["rm", "e"],
    ].map((args) => home.json(["lesson", ...args])),
  );
  expect((await home.run(["lesson", "merge", "b", "a"])).stderr).toContain("a1 is approved, and b1 is not");
  expect(await home.json(["lesson", "merge", "a", "b"])).toMatchObject([{ rule: "Better", hits: 2 }]);
  expect(await proposeLessons(vault, [proposal("Rule a"), proposal("Rule b")])).toMatchObject([
    { lesson: { id: "a1" } },
    { lesson: { id: "a1" } },
  ]);
  const statesIn = (days) => readLessons(vault).map((lesson) => getLessonState(lesson, Date.now() + days * 86_400_000));
  expect([statesIn(1), statesIn(3)]).toEqual([
    ["approved", "snoozed", "rejected"],
    ["approved", "candidate", "rejected"],
  ]);
});

test("a refused change alters nothing and does not repeat the text", async () => {
  const { home, bytes } = await withLessons(held("a1", "Be brief"));
  const before = bytes();
  const refused = [
    ["add", "--rule", `Use ${TOKEN}`],
    ["add", "--rule", "Fine", "--trigger", TOKEN],
    ["approve", "a1", "--as", `Use ${TOKEN}`],
    ["rm", "a1", "missing"],
    ["rm", "a1", "--everywhere"],
  ];
  for (const { exitCode, stderr } of await Promise.all(refused.map((args) => home.run(["lesson", ...args]))))
    expect([exitCode === 0, stderr.includes(TOKEN)]).toEqual([false, false]);
  expect(bytes()).toBe(before);
});

test.each([
  [20, 10],
  [4, 500],
])("%i always-on lessons of %i characters fill the budget", async (count, length) => {
  const full = Array.from({ length: count }, (_, i) => held(`${i}x`, `${i}`.padEnd(length, " ab"), { alwaysOn: true }));
  const { home } = await withLessons(...full);
  const add = () => home.run(["lesson", "add", "--rule", "One more", "--always-on"]);
  expect((await add()).stderr).toContain("ah lesson approve ID --no-always-on");
  await home.json(["lesson", "approve", "0x", "--no-always-on"]);
  expect((await add()).exitCode).toBe(0);
});

test("writers at once all succeed, on a vault that none has made yet", async () => {
  const home = makeHome();
  const rules = ["One", "Two", "Three", "Four"];
  await Promise.all(rules.map((rule) => home.json(["lesson", "add", "--rule", rule])));
  expect(
    readLessons(`${home.path}/.local/share/ah`)
      .map(({ rule }) => rule)
      .sort(),
  ).toEqual(rules.toSorted());
});

test("an export is masked, has no evidence, and arrives as candidates of the importer's repository", async () => {
  const { home, vault } = await withLessons();
  const scope = { kind: "repository", path: home.folder("app") } as const;
  await changeLessons(vault, () => [
    held("a", "Écris en français", { scope, trigger: "git commit", evidence: [{ at: 1, quote: "private" }] }),
    held("b", `Use ${TOKEN}`),
    held("c", "Unsure", { state: "candidate" }),
  ]);
  const { stdout } = await home.run(["lesson", "export", "-d", "app"]);
  for (const text of [TOKEN, "private", "Unsure", home.path]) expect(stdout).not.toContain(text);
  const other = makeHome();
  const args = ["lesson", "import", other.write("b.json", stdout)];
  const cwd = other.folder("clone");
  expect(await other.json(args, { cwd })).toMatchObject([
    { rule: "Écris en français", trigger: "git commit", state: "candidate", scope: "~/clone" },
    { state: "candidate", scope: "everywhere" },
  ]);
  expect(await other.json(args, { cwd })).toEqual([]);
});

test("a bundle reads the same however it was saved", () => {
  const text = `\r\n${writeBundle([held("a", "Écris 日本語")], "/h", () => false).replaceAll("\n", "\r\n")}\r\n`;
  const wide = (each) => Buffer.from(each, "utf16le");
  const marked = `\ufeff${text}`;
  const saved = [Buffer.from(text), Buffer.from(marked), wide(marked), wide(marked).swap16()];
  expect(() => readBundle(wide(text))).toThrow("Save it as UTF-8");
  for (const bytes of [...saved, Buffer.from('[{"Rule": "Écris 日本語", "Scope": "Everywhere", "tool": null}]')])
    expect(readBundle(bytes)).toMatchObject([{ rule: "Écris 日本語", scope: EVERYWHERE }]);
});

test("an edited bundle may have comments and trailing commas, and a fault is named by its line", () => {
  const edited = '// ours\n{"ah_lessons": "1", "lessons": [\n{"rule": "Be brief",},\n]}';
  expect(readBundle(Buffer.from(edited))).toMatchObject([{ rule: "Be brief" }]);
  expect(() => readBundle(Buffer.from(edited.replace('"rule"', "“rule”")))).toThrow("line 3: text needs straight");
});

test("any JSON is a bundle or a user's error", () => {
  const entry = fc.dictionary(fc.constantFrom("rule", "scope", "tool", "enforce"), fc.jsonValue());
  const isHandled = (value) => {
    try {
      return readBundle(Buffer.from(JSON.stringify(value))).every(({ rule }) => rule.trim() !== "");
    } catch (error) {
      return error instanceof UserError;
    }
  };
  fc.assert(fc.property(fc.oneof(fc.jsonValue(), fc.array(entry)), isHandled), { seed: 1 });
});

test.each([
  ['[{"rule": "Good"}, {"rule"', "invalid JSON on line 1"],
  ['[{"rule": "Good"}, {"rule": 3}]', "lesson 2 has a rule that is not text"],
  [`[{"rule": "Good"}, {"rule": "Use ${TOKEN}"}]`, "lesson 2 contains"],
  ['{"ah_lessons": 2, "lessons": [{"rule": "Good"}]}', "newer ah"],
])("the bundle %s is refused whole", async (bundle, fault) => {
  const { home, bytes } = await withLessons(held("a", "Be brief"));
  const before = bytes();
  const { stderr, exitCode } = await home.run(["lesson", "import", home.write("b.json", bundle)]);
  expect([stderr, stderr.includes(TOKEN), exitCode, bytes()]).toEqual([
    expect.stringContaining(fault),
    false,
    1,
    before,
  ]);
});

test("forgetting a session removes its evidence and the unapproved text taken from it, for good", async () => {
  const { home, vault } = await withLessons(held("a", "Be brief"));
  writeSession(home, [prompt("always feed the quokka")]);
  await home.run(["sync"]);
  const [{ key }] = (await openTestHistory(home)).catalog.sessions;
  const evidence = [{ session: key, at: 1, quote: "always feed the quokka" }];
  const later = Array.from({ length: 25 }, (_, i) => ({ session: `s${i}`, at: 2 + i, quote: "again" }));
  const proposals = [
    proposal("Be brief", { evidence }),
    proposal("Feed the quokka", { evidence }),
    proposal("Pet the quokka", { evidence: [...evidence, ...later] }),
  ];
  await proposeLessons(vault, [...proposals, proposal("Unrelated", { evidence: later })]);
  expect(findFilesContaining(home, "quokka").join()).toContain("lessons.json");
  await home.run(["forget", sessionId(1), "--yes"]);
  await proposeLessons(vault, proposals);
  expect([findFilesContaining(home, "quokka"), readLessons(vault).map(({ rule }) => rule)]).toEqual([
    [],
    ["Be brief", "Unrelated"],
  ]);
});

test.each(['[{"id": "a"', '[{"id": "a"}]', "null"])(
  "the damaged file %s is named and never overwritten",
  async (text) => {
    const { home, bytes } = await withLessons();
    home.write(".local/share/ah/lessons.json", text);
    const [doctor, add] = await Promise.all([home.run(["doctor"]), home.run(["lesson", "add", "--rule", "New"])]);
    expect([doctor.stdout, add.stderr, bytes()]).toEqual([
      expect.stringContaining("lessons.json"),
      expect.stringContaining("Fix it"),
      text,
    ]);
  },
);

test("one rule for two calls survives export and import, and approving shows all that comes with it", async () => {
  const { home } = await withLessons(
    held("a", "Use pnpm", { trigger: "npm install" }),
    held("b", "Use pnpm", { tool: "Bash", trigger: "yarn add", enforce: true, alwaysOn: true }),
  );
  const { stdout } = await home.run(["lesson", "export", "--json"]);
  expect(stdout.trimEnd()).not.toContain("\n");
  const other = makeHome();
  const args = ["lesson", "import", other.write("b.json", stdout)];
  const added = await other.json(args);
  expect(added.map(({ trigger }) => trigger)).toEqual(["npm install", "yarn add"]);
  expect(await other.json(args)).toEqual([]);
  const approval = await other.run(["lesson", "approve", added[1].id]);
  expect(approval.stdout).toMatch(/Bash.*yarn add.*Use pnpm/);
  expect(approval.stderr).toMatch(/--no-enforce.*--no-always-on/s);
});

test("a merge is refused if the kept lesson fires on fewer calls", async () => {
  const { home, bytes } = await withLessons(
    held("a", "Ask first", { tool: "Bash", trigger: "rm", enforce: true }),
    held("b", "Ask before any command", { tool: "Bash", enforce: true }),
  );
  const before = bytes();
  expect((await home.run(["lesson", "merge", "a", "b"])).stderr).toContain("fires on fewer calls");
  expect(bytes()).toBe(before);
});

test("the log of hits stays small and keeps its counts", async () => {
  const lessons = [held("a", "Use pnpm"), held("b", "Be brief")];
  const { vault } = await withLessons(...lessons);
  countHits(vault, ["b"], 5);
  for (let round = 1; round <= 50; round++) countHits(vault, Array(1000).fill("a"), 1e12 + round);
  expect(readFileSync(`${vault}/lesson-hits.log`).length).toBeLessThan(256 * 1024);
  expect(lessons.map(readHits(vault))).toEqual([
    { count: 50_000, lastAt: 1e12 + 50 },
    { count: 1, lastAt: 5 },
  ]);
});
