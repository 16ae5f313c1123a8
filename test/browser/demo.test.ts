import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { AGENTS } from "../../src/agents/registry.ts";
import { openDemo } from "../../src/browser/demo.ts";
import { getVaultFolder } from "../../src/config/context.ts";
import { getCacheFolder } from "../../src/config/host.ts";
import { Projects } from "../../src/search/projects.ts";
import { makeHome } from "../support/home.ts";
import { openPty } from "../support/pty.ts";

const FIXTURE = new URL("../../fixtures/demo", import.meta.url);
const NOW = Date.parse("2031-05-06T12:00:00Z");

function open(env = {}) {
  const demo = openDemo(makeHome({ env }).host, NOW, FIXTURE);
  onTestFinished(demo.remove);
  return { ...demo, host: demo.context.host };
}

const recordsUnder = (home) =>
  readdirSync(home, { recursive: true })
    .filter((name) => name.endsWith(".jsonl"))
    .flatMap((name) => readFileSync(join(home, name), "utf8").trim().split("\n"))
    .map((line) => JSON.parse(line));

test("the history ends minutes ago and reaches back about two months", () => {
  const ages = recordsUnder(open().host.home).flatMap((row) => (row.timestamp ? NOW - Date.parse(row.timestamp) : []));
  expect(Math.min(...ages)).toBe(4 * 60_000);
  expect(Math.round(Math.max(...ages) / (30 * 86_400_000))).toBe(2);
});

test("a session's file is as old as its last record", () => {
  const { home } = open().host;
  const file = join(home, ".claude/projects/-home-demo-code-tidewatch/0ad52e33-8b53-4e78-af45-af327a647853.jsonl");
  expect(statSync(file).mtime.getTime()).toBe(NOW - 4 * 60_000);
});

test("it starts in a checkout, and one project's folder is gone", () => {
  const { host } = open();
  const projects = new Projects(host.home);
  const folders = new Set(recordsUnder(host.home).flatMap((row) => row.cwd ?? []));
  expect(projects.getFolder(host.cwd)).toMatchObject({ exists: true, repository: host.cwd, branch: "main" });
  expect([...folders].filter((path) => !existsSync(path))).toEqual([join(host.home, "code/tidewatch-widget")]);
});

test("it leads to none of the user's folders and keeps the rest of the environment", () => {
  const variables = ["XDG_CACHE_HOME", "XDG_DATA_HOME", ...AGENTS.flatMap((agent) => agent.variables)];
  const { context } = open({ NO_COLOR: "1", ...Object.fromEntries(variables.map((name) => [name, "/mine"])) });
  const { host } = context;
  const used = [getCacheFolder(host), getVaultFolder(context), ...AGENTS.flatMap((agent) => agent.roots(host))];
  expect(used.filter((path) => !path.startsWith(host.home))).toEqual([]);
  expect(host.env).toMatchObject({ NO_COLOR: "1", HOME: host.home });
});

test("its folder is private, and removing it twice is safe", () => {
  const { host, remove } = open();
  expect(statSync(host.home).mode & 0o777).toBe(0o700);
  remove();
  remove();
  expect(existsSync(host.home)).toBe(false);
});

test("it shows live sessions, marks, a thread, commits and Codex's limits", async () => {
  const pty = openPty(makeHome(), ["--demo"], { columns: 200, rows: 50 });
  const expected = [
    /2 waiting · 1 working.*codex 5h 91%, resets .* · week 34%/,
    /Next task in PLAN.md.*feat\/gauges.*waiting.*\n.*approve: psql/,
    /Next task in PLAN.md.*feat\/api-v2.*waiting.*\n.*asks: Keep the old endpoint/,
    /Next task in PLAN.md.*feat\/ical.*working.*\n.*run: npm test/,
    /pinned.*\n.*How does the tide prediction work/,
    /Cache forecasts per station.*perf/,
    /Storm alerts.*\+1/,
  ];
  for (const text of expected) await pty.waitFor(text, 30_000);
  pty.type("pr:412");
  await pty.waitFor(/#412.*77b01de, 3f2a9c1/, 30_000);
});
