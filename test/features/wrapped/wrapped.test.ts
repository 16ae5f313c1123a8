import { existsSync, readFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { readExtras } from "../../../src/features/wrapped/extras.ts";
import { useChromium } from "../../support/chromium.ts";
import { customTitle, edit, prompt, reply, sessionId, writeSession } from "../../support/claude-rows.ts";
import { makeHome } from "../../support/home.ts";

const openPage = useChromium();
const WRAPPED = ["wrapped", "--year", "2025"];
const MARKUP = "<img src=x onerror=alert(1)>";
const SECRET = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;

/** Three days running in March, and a session that goes on into the next year. */
function yearHome() {
  const home = makeHome();
  const turns = (count, text) => Array.from({ length: count }, () => [prompt(text), reply("You're right.")]).flat();
  const edits = Array.from({ length: 20 }, () => edit("/work/zebra/ledger.ts", "a", "b"));
  const sessions = [
    [
      "2025-03-03T10:00:00Z",
      "/work/zebra",
      [customTitle(`${MARKUP} ${SECRET}`), ...turns(60, "quokka again"), ...edits],
    ],
    ["2025-03-04T10:00:00Z", `/work/${MARKUP}`, turns(2, "hello")],
    ["2025-03-05T10:00:00Z", "/work/zebra", [prompt("hi"), reply("Yes", { model: "/models/homemade" })]],
    ["2025-12-31T23:59:58Z", "/work/zebra", turns(3, "quokka again")],
  ];
  for (const [i, [at, cwd, rows]] of sessions.entries()) writeSession(home, rows, { id: sessionId(i + 1), at, cwd });
  return home;
}

test("the year has the figures of ah report, and only its own part of a session", async () => {
  const home = yearHome();
  writeSession(home, [prompt("quokka again"), reply("You're right")], {
    agentId: "a1",
    cwd: "/work/zebra",
    at: "2025-03-03T11:00:00Z",
  });
  const [story] = await home.json(WRAPPED);
  const [report] = await home.json(["report", "-a", "--since", "2025-01-01", "--until", "2025-12-31"]);
  expect(story.summary).toEqual(report.summary);
  expect(story.top_models).toEqual(report.by_model);
  expect(story.top_projects).toEqual(report.by_project);
  expect(story).toMatchObject({
    data_starts_on: "2025-03-03",
    conversations: { prompts: 64, replies: 64, tool_calls: 20 },
    summary: {
      longest_streak: { days: 3, first_day: "2025-03-03" },
      sessions: 4,
      output_tokens: 85 * 5,
      active_days: 4,
      unpriced_models: ["/models/homemade"],
    },
    style: { name: "The Pair Programmer" },
  });
  expect(story.facts.map(({ id, count }) => `${id} ${count}`)).toEqual([
    "agreements 63",
    "word 61",
    "catchphrase 61",
    "file 20",
    "marathon 60",
  ]);
  expect(JSON.stringify(story)).not.toContain(SECRET);
});

test("a format without usage still has a story, and no bill", async () => {
  const home = makeHome();
  const chat = `# aider chat started at 2025-05-06 10:00:00\n\n${"#### go on\n\nSorry.\n\n".repeat(12)}`;
  const file = home.write("code/app/.aider.chat.history.md", chat);
  utimesSync(file, new Date("2025-05-06T11:00Z"), new Date("2025-05-06T11:00Z"));
  const [story] = await home.json([...WRAPPED, "--out", "year.html"], { env: { AH_AIDER_PATHS: file } });
  expect(story).toMatchObject({ sessions_without_usage: 1, conversations: { prompts: 12 }, summary: { sessions: 0 } });
  const page = readFileSync(join(home.path, "year.html"), "utf8");
  expect(page).toContain(story.style.name);
  expect(page).not.toMatch(/No sessions|\$0/);
});

describe("the page", () => {
  test("shows the JSON's figures, keeps text as text, fits a phone and saves its card", async (context) => {
    const home = yearHome();
    const extras = home.write("extras.json", JSON.stringify([{ headline: `</script>${MARKUP}`, footnote: SECRET }]));
    const [story] = await home.json([...WRAPPED, "--extras", extras, "--out", "year.html"]);
    const file = join(home.path, "year.html");
    expect(readFileSync(file, "utf8")).not.toContain(SECRET);
    const { page, problems } = await openPage(context, file, { viewport: { width: 340, height: 700 } });

    const figures = await page.$$eval("[data-figure][title]", (all) =>
      all.map((each) => [each.dataset.figure, each.title]),
    );
    expect(figures).toHaveLength(9);
    for (const [name, shown] of figures)
      expect(shown).toBe((story.summary[name] ?? story.conversations[name]).toLocaleString("en-US"));
    expect(story.summary.cost_usd).toBeLessThan(0.02);
    expect(await page.textContent("#cost")).toContain("The bill, at least$0.01");
    expect(await page.textContent("#cost")).toContain("/models/homemade");
    expect(await page.textContent("#cover")).toContain("Your history starts on 3 Mar 2025");
    expect(await page.locator(".months i:not(.l0)").count()).toBe(story.summary.active_days);
    expect(await page.textContent("#rhythm")).toContain("Mondays at 10:00");
    expect(await page.locator("#projects b").allTextContents()).toEqual(["zebra", MARKUP]);
    expect(await page.locator("[id^=fact-] .huge").allTextContents()).toEqual(story.facts.map((fact) => fact.headline));
    expect(await page.locator(".axes p").allTextContents()).toEqual(story.style.axes.map((axis) => axis.evidence));
    expect(await page.textContent("#extra-1 .headline")).toBe(`</script>${MARKUP}`);
    expect(await page.locator("img, .stamp").count()).toBe(0);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(340);

    const [download] = await Promise.all([page.waitForEvent("download"), page.click("#save")]);
    const png = readFileSync(await download.path());
    expect(download.suggestedFilename()).toBe("ah-wrapped-2025.png");
    expect([png.toString("latin1", 1, 4), png.readUInt32BE(16), png.readUInt32BE(20)]).toEqual(["PNG", 1200, 630]);
    expect(png.length).toBeGreaterThan(50_000);
    expect(await page.getAttribute("canvas", "data-card")).not.toMatch(/zebra|quokka|ledger/);
    expect(problems).toEqual([]);
  }, 90_000);

  test("says that a year is empty, and when the data starts", async (context) => {
    const home = yearHome();
    await home.run(["wrapped", "--year", "2020", "--out", "year.html"]);
    const { page, problems } = await openPage(context, join(home.path, "year.html"));
    expect(await page.textContent("main")).toMatch(/No sessions in 2020.*starts on 3 Mar 2025/);
    expect(problems).toEqual([]);
  }, 90_000);
});

describe("--extras", () => {
  const CLEAN = '[{"headline": "Café 2.0"}]';
  const read = (content) => {
    const home = makeHome();
    return readExtras(home.write("extras.json", content), home.host);
  };

  test.each([
    ["a byte order mark and CRLF", `\ufeff\r\n${CLEAN}\r\n\r\n`],
    ["UTF-16", Buffer.from(`\ufeff${CLEAN}`, "utf16le")],
    ["big-endian UTF-16", Buffer.from(`\ufeff${CLEAN}`, "utf16le").swap16()],
    ["comments, commas and capitals", '// mine\n[{"Headline": "Café 2.0", "title": null, "subline": "",},]'],
    ["an object around the list", `{"slides": ${CLEAN}}`],
    ["one slide", CLEAN.slice(1, -1)],
    ["a string", '["Café 2.0"]'],
  ])("takes %s", async (_, content) => {
    expect(await read(content)).toEqual([{ title: null, headline: "Café 2.0", subline: null, footnote: null }]);
  });

  test.each([
    ["it is empty", " \n"],
    ["invalid JSON on line 2: comma expected", '[{"headline": "a"}\n{"headline": "b"}]'],
    ["straight double quotes", "[{“headline”: “a”}]"],
    ["slide 2 needs a headline", '["a", {"title": "b"}]'],
    ["Did you mean headline?", '[{"headlin": "a"}]'],
    ["slide 1 has a headline that is not text", '[{"headline": ["a"]}]'],
    ["at most 12", JSON.stringify(Array(13).fill("a"))],
    ["larger than 256 KB", " ".repeat(300_000)],
    ["Save it as UTF-8", Buffer.from(CLEAN, "latin1")],
  ])("says: %s", (message, content) => expect(read(content)).rejects.toThrow(message));

  test("writes no page if the file is missing", async () => {
    const home = makeHome();
    const { exitCode, stderr } = await home.run([...WRAPPED, "--extras", "gone.json", "--out", "year.html"]);
    expect(stderr).toContain("gone.json: no such file");
    expect([exitCode, existsSync(join(home.path, "year.html"))]).toEqual([1, false]);
  });
});

describe("--roast", () => {
  const note = (facts) =>
    `const fs = require("fs"); fs.writeFileSync(process.env.HOME + "/seen", JSON.stringify(${facts}));`;
  const seenIn = (home) => JSON.parse(readFileSync(join(home.path, "seen"), "utf8"));

  test.each([
    ["claude", "Claude Code", /--tools {2}--strict-mcp-config/],
    ["pi", "pi", /--no-tools --no-extensions/],
  ])("sends %s only figures, without tools, in an empty folder", async (program, name, noTools) => {
    const home = yearHome();
    const answer = `Sure [1]:\n\`\`\`json\n[{"headline": "Ouch", "mood": 1, "improvised_by": null}, {}]\n\`\`\`\nEnjoy!`;
    home.write(".ahrc", `[agents.${program}]\nargs = ["--dangerously-skip-permissions"]\n`);
    home.program(
      program,
      `${note('{ args: process.argv.slice(2), cwd: process.cwd(), files: fs.readdirSync("."), input: fs.readFileSync(0, "utf8") }')}
      console.log(${JSON.stringify(answer)});`,
    );
    const [story] = await home.json([...WRAPPED, "--roast", "--out", "year.html"]);
    expect(story.slides).toMatchObject([{ headline: "Ouch", improvised_by: name }]);
    expect(readFileSync(join(home.path, "year.html"), "utf8")).toContain(`Improvised by ${name}`);
    const { args, cwd, files, input } = seenIn(home);
    expect(args.join(" ")).toMatch(noTools);
    expect(args.join(" ")).not.toMatch(/dangerous|bypass/i);
    expect([files, existsSync(cwd)]).toEqual([[], false]);
    expect(input).toContain(`"total_tokens":${story.summary.total_tokens}`);
    expect(input).not.toMatch(/zebra|quokka|ledger|onerror|homemade|\/work|ghp_/);
  });

  test.each([
    ["status 3 (Not logged in)", 'console.error("Not logged in"); process.exit(3)'],
    ["contained no slides", 'console.log("I would rather not.")'],
  ])("makes the page without one that says: %s", async (message, source) => {
    const home = yearHome();
    home.program("claude", source);
    const { exitCode, stderr } = await home.run([...WRAPPED, "--roast", "--out", "year.html"]);
    expect([exitCode, stderr]).toEqual([0, expect.stringContaining(message)]);
    expect(readFileSync(join(home.path, "year.html"), "utf8")).not.toContain("Improvised");
  });

  test("ends an agent that does not answer, and what it started", async () => {
    const home = yearHome();
    const child = `require("child_process").spawn(process.execPath, ["-e", "setTimeout(() => {}, 60000)"], { stdio: "inherit" })`;
    home.program("claude", `process.on("SIGTERM", () => {}); ${note(`[process.pid, ${child}.pid]`)}`);
    const { exitCode, stderr } = await home.run([...WRAPPED, "--roast", "--roast-timeout", "3", "--json"]);
    expect([exitCode, stderr]).toEqual([0, expect.stringContaining("no answer in 3 seconds")]);
    for (const pid of seenIn(home)) await vi.waitFor(() => expect(() => process.kill(pid, 0)).toThrow(), 5000);
  });

  test("an interrupt ends ah and the agent, and leaves no folder or page", async () => {
    const home = yearHome();
    home.program("claude", `${note("[process.pid, process.cwd()]")} setTimeout(() => {}, 60000);`);
    const running = home.run([...WRAPPED, "--roast", "--out", "year.html"]);
    const [pid, cwd] = await vi.waitFor(() => seenIn(home), 20_000);
    running.kill("SIGINT");
    expect((await running).signal).toBe("SIGINT");
    expect(() => process.kill(pid, 0)).toThrow();
    expect([cwd, join(home.path, "year.html")].filter(existsSync)).toEqual([]);
  });

  test("asks nobody without --roast, for an empty year, or in place of the agent that was named", async () => {
    const home = yearHome();
    home.program("claude", note("1"));
    await home.json(WRAPPED);
    await home.json(["wrapped", "--year", "2020", "--roast"]);
    expect((await home.run([...WRAPPED, "--roast-with", "codex"])).stderr).toContain("without tools: claude or pi");
    expect((await home.run([...WRAPPED, "--roast-with", "pi"])).stderr).toContain("not installed");
    expect(existsSync(join(home.path, "seen"))).toBe(false);
  });
});
