import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test, vi } from "vitest";
import { useChromium } from "../../support/chromium.ts";
import { customTitle, prompt, reply, sessionId, writeSession } from "../../support/claude-rows.ts";
import { makeHome } from "../../support/home.ts";

const openPage = useChromium();
const MAY = ["report", "-a", "--month", "2025-05"];
const SECRET = `ghp_${"aB3dE6gH9".repeat(4)}`;

/** A response that costs `times` × $0.21 at Sonnet's prices. */
const used = (times, extra = {}) =>
  reply("Done", {
    usage: {
      input_tokens: 10_000,
      output_tokens: 10_000 + (times - 1) * 14_000,
      cache_read_input_tokens: 100_000,
      cache_creation_input_tokens: 0,
    },
    ...extra,
  });

function homeWithUsage() {
  const home = makeHome();
  const write = (n, at, rows, more = {}) => writeSession(home, rows, { id: sessionId(n), at, ...more });
  write(1, "2025-04-20T10:00:00Z", [prompt("April"), used(2)]);
  write(2, "2025-05-05T23:59:58Z", [prompt("Past midnight"), used(1), used(2)]);
  write(2, "2025-05-06T00:10:00Z", [prompt("Look around"), used(1)], { agentId: "a1" });
  write(3, "2025-05-20T09:00:00Z", [prompt("Small"), used(1)], { cwd: "/work/site" });
  return home;
}

test("the figures of a month", async () => {
  const home = homeWithUsage();
  const [report] = await home.json(MAY);
  expect(report).toMatchObject({
    period: { first_day: "2025-05-01", last_day: "2025-05-31", days: 31 },
    summary: { sessions: 2, responses: 4, total_tokens: 494_000, cost_usd: 1.05, active_days: 3, peak_hour: 0 },
    pace: { previous: { cost_usd: 0.42 }, change: 1.5, cost_per_active_day_usd: 0.35, projected_cost_usd: null },
    cache: { hit_rate: 10 / 11, saved_usd: 1.08 },
    sessions: {
      spread: { median_usd: 0.21, max_usd: 0.84 },
      dearest: [{ title: "Past midnight", cost_usd: 0.84 }, { title: "Small" }],
    },
    subagents: { runs: 1, cost_usd: 0.21, dearest: [{ title: "Look around" }] },
    weekdays: [1, 3, 0, 0, 0, 0, 0],
  });
  expect(report.summary.longest_streak).toEqual({ days: 2, first_day: "2025-05-05", last_day: "2025-05-06" });
  for (const rows of ["daily", "weekly", "by_model", "by_project", "by_agent", "by_provider"])
    expect(report[rows].reduce((sum, row) => sum + row.total_tokens, 0)).toBe(494_000);
  expect(existsSync(join(home.path, ".cache/ah/pages"))).toBe(false);
});

test("the page shows the JSON's figures, loads nothing, and fits both widths and themes", async (context) => {
  const home = homeWithUsage();
  const [{ summary, daily, by_project }] = await home.json([...MAY, "--out", "r.html"]);
  const { page, problems } = await openPage(context, join(home.path, "r.html"));
  const shown = (name) => page.locator(`[data-figure="${name}"] b`).innerText();
  expect(await Promise.all(["Cost", "Sessions", "Responses", "Active days", "Change", "Saved"].map(shown))).toEqual([
    `$${summary.cost_usd}`,
    ...[summary.sessions, summary.responses, summary.active_days].map(String),
    "+150%",
    "$1.08",
  ]);
  expect(await page.locator("#by-project td:last-child").allInnerTexts()).toEqual(
    by_project.map((row) => `$${row.cost_usd}`),
  );
  const tips = await page.locator("#daily title").allTextContents();
  expect(tips).toHaveLength(31);
  expect(tips.flatMap((tip) => tip.match(/\$[\d.]+/)?.[0] ?? [])).toEqual(daily.map((day) => `$${day.cost_usd}`));
  expect(await page.locator("[data-figure] small:empty, .about:empty").count()).toBe(0);

  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await page.emulateMedia({ colorScheme: "dark" });
  expect(await background()).not.toBe(light);
  await page.setViewportSize({ width: 340, height: 700 });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(340);
  expect(problems).toEqual([]);
}, 60_000);

test("markup stays text, secrets are masked, and a model without a price is named", async (context) => {
  const home = homeWithUsage();
  const markup = `</title></td><img src=x onerror="alert(1)">'&amp;`;
  const rows = [prompt("Go"), used(1, { model: `${markup} ${SECRET}` }), customTitle(`${markup} ${SECRET}`)];
  writeSession(home, rows, { id: sessionId(4), at: "2025-05-21T09:00:00Z", cwd: `/work/<em>${SECRET}` });
  const { stdout } = await home.run([...MAY, "--out", "r.html", "--json"]);
  expect(stdout + readFileSync(join(home.path, "r.html"), "utf8")).not.toContain(SECRET.slice(8));
  const { page, problems } = await openPage(context, join(home.path, "r.html"));
  expect(await page.locator("img, em, script").count()).toBe(0);
  for (const part of ["#dearest", "#by-model", ".warning"]) expect(await page.innerText(part)).toContain(markup);
  expect(await page.innerText('[data-figure="Cost"] b')).toBe("≥\u00a0$1.05");
  expect(await page.innerText("#dearest tr:last-child td:last-child")).toBe("no price");
  expect(problems).toEqual([]);
}, 60_000);

test("an empty period gives a page that says so", async (context) => {
  const home = homeWithUsage();
  const { stdout } = await home.run(["report", "-a", "--month", "2020-02", "--out", "r.html"]);
  const { page, problems } = await openPage(context, stdout);
  expect(await page.locator("h2").allInnerTexts()).toEqual(["No usage in this period"]);
  expect(problems).toEqual([]);
}, 60_000);

test("the page is private, and is opened unless --out is given", async () => {
  const home = homeWithUsage();
  const log = join(home.path, "opened");
  home.program("viewer", `require("fs").appendFileSync(${JSON.stringify(log)}, process.argv.slice(2).join(" "))`);
  const env = { BROWSER: "missing:viewer --new" };
  await home.run([...MAY, "--out", "r.html"], { env });
  const { stdout } = await home.run(MAY, { env });
  expect(statSync(stdout).mode & 0o777).toBe(0o600);
  await vi.waitFor(() => expect(readFileSync(log, "utf8")).toBe(`--new ${pathToFileURL(stdout)}`), 10_000);
  expect(await home.run(MAY)).toMatchObject({ exitCode: 0, stdout, stderr: expect.stringContaining("No web browser") });
}, 60_000);

test("--out replaces no file but an earlier page", async () => {
  const home = makeHome();
  const notes = home.write("notes.html", "mine");
  expect(await home.run(["report", "--out", notes])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("holds something else"),
  });
  expect(readFileSync(notes, "utf8")).toBe("mine");
});

test("a period that ends before it starts is refused", async () => {
  const { exitCode, stderr } = await makeHome().run(["report", "--since", "2025-05-01", "--until", "2025-04-30"]);
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining("is not before --until")]);
});

test.each([
  [["--month", "2025-04"], "2025-03-02", "2025-03-31"],
  [["--since", "2025-03-10", "--until", "2025-03-10"], "2025-03-09", "2025-03-09"],
])("the pace of %j compares whole days across a change of the clocks", async (period, first_day, last_day) => {
  const home = makeHome({ env: { TZ: "America/New_York" } });
  const at = (timestamp) => used(1, { timestamp });
  writeSession(home, [prompt("Go"), at("2025-03-02T04:30:00Z"), at("2025-03-09T12:00:00Z")]);
  expect(await home.json(["report", "-a", ...period])).toMatchObject([
    { pace: { previous: { first_day, last_day, responses: 1 } } },
  ]);
});

test("a lower bound is rounded down in both pages, as in the terminal", async () => {
  const home = makeHome();
  const spend = (model) => reply("Done", { model, usage: { input_tokens: 129_000, output_tokens: 0 } });
  writeSession(home, [prompt("Go"), spend("claude-haiku-4-5"), spend("homemade")], { at: "2025-05-05T10:00:00Z" });
  const page = async (...args) => readFileSync((await home.run([...args, "--out", "r.html"])).stdout, "utf8");
  expect(await page(...MAY)).toContain("<b>≥\u00a0$0.12</b>");
  expect(await page("wrapped", "--year", "2025")).toContain('data-figure="cost_usd">$0.12<');
});

test.each([
  [["--out", "pages/"], "", "as in pages/report.html"],
  [["--month", "0026-05"], "", "Invalid month"],
  [[], '[prices."*llama*"]\ninput = 0\noutput = 0\n', "can have a * only at its end"],
])("%j with the settings %j is refused", async (args, settings, stderr) => {
  const home = makeHome();
  home.write(".ahrc", settings);
  expect(await home.run(["report", ...args])).toMatchObject({ exitCode: 1, stderr: expect.stringContaining(stderr) });
});
