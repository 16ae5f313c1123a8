import { readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { useChromium } from "../../support/chromium.ts";
import {
  bash,
  customTitle,
  edit,
  prompt,
  reply,
  sessionId,
  thinking,
  tool,
  writeSession,
} from "../../support/claude-rows.ts";
import { makeHome } from "../../support/home.ts";

const openPage = useChromium();
const ID = sessionId(1);
const TOKEN = `ghp_${"a1B2c3D4e5".repeat(4).slice(0, 36)}`;

function makeHistory(rows, options = {}) {
  const home = makeHome();
  const transcript = writeSession(home, rows.flat(), options);
  const print = async (...args) => (await home.run(["export", ID, "--out", "-", ...args])).stdout;
  return { home, transcript, print };
}

const THREE_TURNS = [
  [prompt("First question"), thinking("Private thought"), reply("First answer")],
  [prompt("Second question"), bash("make check", "all good"), reply("Second answer")],
  [prompt("Third question"), reply("Third answer"), customTitle("Questions")],
].flat();

test("takes a range of turns, and thinking or calls as asked", async () => {
  const { home, print } = makeHistory(THREE_TURNS);
  const middle = await print("--markdown", "--turns", "2");
  expect(middle).toMatch(/Turns:\*\* 2 of 3.*## 2\. User.*Second question.*make check.*all good.*Second answer/s);
  expect(middle).not.toMatch(/First|Third/);
  expect(await print()).not.toContain("Private thought");
  const talk = await print("--turns", "1-9", "--thinking", "--no-tools");
  expect(talk).toMatch(/Private thought.*Third answer/s);
  expect(talk).not.toContain("make check");
  expect(await home.json(["export", ID, "--turns", "2-", "--out", "a.MD"])).toMatchObject([
    { path: join(home.path, "a.MD"), format: "markdown", first_turn: 2, last_turn: 3, turns: 3 },
  ]);
});

test.each([
  [["--turns", "4"], "There is no turn 4: this session has 3 turns."],
  [["--turns", "3-2"], "Invalid value '3-2' for --turns"],
  [["--turns", "0"], "Invalid value '0' for --turns"],
  [["--out", "nowhere/a.html"], "There is no folder"],
  [["--out", "bin", "--force"], "is not a plain file"],
])("refuses %j", async (args, message) => {
  const { stderr, exitCode } = await makeHistory(THREE_TURNS).home.run(["export", ID, ...args]);
  expect(stderr).toContain(message);
  expect(exitCode).not.toBe(0);
});

test("replaces a file only with --force, and never a link or a transcript", async () => {
  const { home, transcript } = makeHistory(THREE_TURNS);
  const cwd = home.folder("out");
  const { stdout: path } = await home.run(["export", ID], { cwd });
  expect(path).toBe(join(cwd, `claude-${ID}.html`));
  expect(statSync(path).mode & 0o777).toBe(0o600);
  expect((await home.run(["export", ID, "--turns", "1"], { cwd })).stderr).toContain("exists already");
  expect(readFileSync(path, "utf8")).toContain("Third answer");
  await home.run(["export", ID, "--turns", "1", "--force"], { cwd });
  expect(readFileSync(path, "utf8")).not.toContain("Third answer");
  expect(readdirSync(cwd)).toHaveLength(1);
  symlinkSync(path, join(cwd, "link.html"));
  expect((await home.run(["export", ID, "--out", "link.html", "--force"], { cwd })).stderr).toContain(
    "not a plain file",
  );
  expect((await home.run(["export", ID, "--out", transcript, "--force"])).stderr).toContain("is an agent's history");
});

test.each([
  { cwd: "/Users/marguerite/app", theirs: "/Users/marguerite" },
  { cwd: "D:\\app", theirs: "C:\\Users\\marguerite" },
])("leaves no secret and no home folder of a session in $cwd", async ({ cwd, theirs }) => {
  const home = makeHome();
  const text = `see ${TOKEN} in ${theirs}/notes and ${home.path}/mine`;
  const rows = [
    prompt(text),
    reply(`${text} [link](${theirs}/${TOKEN})`),
    bash(`echo ${text}`, `${text} ${TOKEN.slice(0, 6)}\x1b[0m${TOKEN.slice(6)}`),
    edit(`${theirs}/${TOKEN}/a.txt`, "old", text),
    tool("TodoWrite", { todos: [{ content: text, status: "pending" }] }),
    tool("mcp__db__login", { password: TOKEN.slice(6) }),
    tool("Read", { file_path: theirs }),
    customTitle(text),
  ];
  writeSession(home, rows.flat(), { cwd, gitBranch: TOKEN });
  for (const format of [[], ["--markdown"]]) {
    const { stdout } = await home.run(["export", ID, "--out", "-", ...format]);
    expect(stdout).toContain("see [redacted] in ~/notes and ~/mine");
    for (const hidden of [TOKEN.slice(6), "marguerite", home.path]) expect(stdout).not.toContain(hidden);
  }
  expect((await home.run(["export", ID, "--out", "-", "--no-redact"])).stdout).toContain(`see ${TOKEN} in ~/notes`);
});

test("a title that was cut inside the home folder keeps none of it", async () => {
  const long = `${"word ".repeat(29)}/Users/marguerite/app/main.ts`;
  const { print } = makeHistory([prompt(long), reply("Yes")], { cwd: "/Users/marguerite/app" });
  const page = await print("--markdown");
  expect(page).toMatch(/^# word .* …\n/);
  expect(page).not.toContain("/Users");
});

async function openExport(context, rows, options = {}) {
  const { home } = makeHistory(rows);
  return openPage(context, (await home.run(["export", ID, "--out", "page.html"])).stdout, options);
}

test("markup stays text in Chromium, and the page loads nothing", async (context) => {
  const markup = `</code></pre></title>"><script>alert(1)</script><img src="https://x.test/a.png" onerror="alert(2)">`;
  const links =
    "[a](javascript:alert(3)) [b](file:///x) ![c](https://x.test/c.png) [d](https://x.test/d) <data:text/html,e>";
  const { page, problems } = await openExport(context, [
    [prompt(markup), reply(`${links}\n\n\`\`\`${markup}\n${markup}`), prompt("More"), customTitle(markup)],
    [bash(markup, markup), edit(`/work/app/${markup}`, "old", markup), tool(markup, { text: markup }, markup)].flat(),
  ]);
  await page.getByRole("button", { name: "Expand all" }).click();
  expect(await page.title()).toBe(markup);
  expect(await page.locator("#turn-1 .prose").innerText()).toBe(markup);
  expect(await page.locator("img, main script").count()).toBe(0);
  const targets = await page.locator("a:not([href^='#turn-'])").evaluateAll((all) => all.map((a) => a.href));
  expect(new Set(targets)).toEqual(new Set(["a.png", "c.png", "d"].map((name) => `https://x.test/${name}`)));
  expect(await page.locator("meta[http-equiv]").getAttribute("content")).toContain("default-src 'none'");
  expect(problems).toEqual([]);
});

const WORK = [
  [prompt("Raise the limit"), edit("/work/app/limit.ts", "const limit = 10;", "const limit = 20;")].flat(),
  reply(
    `## Done\n\n|${" column |".repeat(12)}\n|${"-|".repeat(12)}\n\n\`\`\`py\nreturn "${"wide ".repeat(60)}"\n\`\`\``,
  ),
  Array.from({ length: 6 }, (_, i) => bash(`make ${"step".repeat(40)}`, "broke", { exitCode: i === 0 ? 2 : 0 })).flat(),
];

test("calls fold without a script, and code and diffs are highlighted", async (context) => {
  const { page } = await openExport(context, WORK, { javaScriptEnabled: false });
  expect(await page.locator(".reply h4").innerText()).toBe("Done");
  expect(await page.locator(".reply .keyword").innerText()).toBe("return");
  expect(await page.locator("details.calls > summary").innerText()).toMatch(/6 tool calls\s+6 commands\s+1 failed/);
  expect(await page.locator("ins").isVisible()).toBe(false);
  await page.locator(".edit summary").click();
  expect(await page.locator("ins").isVisible()).toBe(true);
  expect(await page.locator(".diff mark").allInnerTexts()).toEqual(["10", "20"]);
});

test("the page fits a phone, follows the dark setting, and prints light with every call", async (context) => {
  const { page } = await openExport(context, WORK, { viewport: { width: 360, height: 700 }, colorScheme: "dark" });
  const getBackground = () => page.evaluate("getComputedStyle(document.body).backgroundColor");
  expect(await getBackground()).toBe("rgb(15, 18, 24)");
  await page.emulateMedia({ media: "print" });
  expect(await getBackground()).toBe("rgb(255, 255, 255)");
  expect(await page.evaluate("document.querySelector('.run summary').checkVisibility()")).toBe(true);
  await page.emulateMedia({ media: "screen" });
  await page.getByRole("button", { name: "Expand all" }).click();
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(360);
});

test("a tab is four columns wide after a line number and in a diff", async (context) => {
  const read = tool("Read", { file_path: "/work/app/a.go" }, "     1→\treturn\n     2→    return");
  const { page } = await openExport(context, [
    prompt("Look"),
    read,
    edit("/work/app/a.go", "x", "\treturn\n    return"),
  ]);
  await page.getByRole("button", { name: "Expand all" }).click();
  for (const block of [".output", ".diff"]) {
    const [tabbed, spaced] = await page.locator(`${block} .keyword`).all();
    expect((await tabbed.boundingBox()).x).toBeCloseTo((await spaced.boundingBox()).x, 0);
  }
});
