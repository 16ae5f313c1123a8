import { readdirSync, rmSync, truncateSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { makeBrowserHistory, matchSelectedRow, readProgramCalls } from "../support/browser.ts";
import { bash, prompt, reply, sessionId, writeSession } from "../support/claude-rows.ts";
import { writeSessions } from "../support/history.ts";
import { makeHome } from "../support/home.ts";
import { KEYS, openPty } from "../support/pty.ts";

const add = (home, n, title, rows = []) =>
  writeSession(home, [prompt(title), ...rows, reply("Done.")], {
    id: sessionId(n),
    cwd: home.shop,
    at: `2026-04-${n - 40}T10:00:00Z`,
  });

/** A misspelling is corrected only once everything has been read. */
async function current(home) {
  const pty = openPty(home, [], { cwd: home.shop });
  await pty.waitFor("Login should expire");
  pty.type("midleware");
  await pty.waitFor("→ middleware");
  pty.type(KEYS.ctrl("u"));
  return pty;
}

test.each([
  { name: "emptied", damage: (cache, index) => truncateSync(join(cache, index)) },
  { name: "deleted", damage: (cache, index) => rmSync(join(cache, index)) },
  { name: "deleted with its folder", damage: (cache) => rmSync(cache, { recursive: true }) },
])("the browser and commands go on when the index is $name under them", async ({ damage }) => {
  const home = makeBrowserHistory();
  const pty = await current(home);
  const cache = join(home.path, ".cache/ah");
  damage(
    cache,
    readdirSync(cache).find((name) => name.endsWith(".db")),
  );
  add(home, 50, "A zebra arrives");
  expect(await home.json(["find", "zebra"])).toHaveLength(1);
  await pty.waitFor(/A zebra arrives[\s\S]*Login should expire/, 20_000);
});

test("a session that arrives does not take the selection from the one being looked at", async () => {
  const home = makeBrowserHistory();
  add(home, 50, "First zebra");
  const pty = await current(home);
  pty.type("zebra");
  await pty.waitFor("match 1 of 1");
  add(home, 51, "Second zebra");
  await pty.waitFor("Second zebra");
  await pty.waitFor(matchSelectedRow("First zebra"));
});

test("a state filter is asked afresh", async () => {
  const home = makeBrowserHistory();
  const pty = await current(home);
  pty.type("is:gone");
  await pty.waitFor("no matches");
  pty.type(KEYS.ctrl("u"));
  await pty.waitFor("Login should expire");
  rmSync(home.shop, { recursive: true });
  add(home, 50, "A zebra arrives");
  await pty.waitFor(/x .*Login should expire/);
  pty.type("is:gone");
  await pty.waitFor(/^> is:gone .*\d[\s\S]*Login should expire/);
});

test("a half-typed filter shows what its completion would", async () => {
  const pty = await current(makeBrowserHistory());
  pty.type("expire agent:cla");
  await pty.waitFor(/^> expire agent:claude .*1 here/);
});

test("a session whose file was deleted, with no copy, is not resumed", async () => {
  const home = makeBrowserHistory();
  home.write(".ahrc", "[vault]\nenabled = false");
  const path = add(home, 50, "Short-lived");
  const pty = await current(home);
  await pty.waitFor(matchSelectedRow("Short-lived"));
  pty.type(KEYS.tab);
  await pty.waitFor("prompt 1/1");
  rmSync(path);
  pty.type(KEYS.enter);
  await pty.waitFor("has been deleted");
  expect(readProgramCalls(home)).toEqual([]);
});

test("the preview opens where the words stand together, and that is the only match", async () => {
  const home = makeBrowserHistory();
  add(
    home,
    50,
    "Many lines",
    Array.from({ length: 3000 }, (_, n) => bash("ls", `line of output ${n}`, { exitCode: +(n < 9) })),
  );
  await home.run(["sync"]);
  const pty = openPty(home, [], { cwd: home.shop });
  await pty.waitFor("Many lines");
  pty.type("line of output 2321");
  await pty.waitFor(/output: line of output 2321[\s\S]*match 1 of 1/);
});

test("with no index, the newest sessions are listed while older ones are still being read", async () => {
  const home = makeHome();
  const output = "a line of a build log\n".repeat(4000);
  const sessions = Array.from({ length: 600 }, (_, n) => [prompt(`task ${n}.`), bash("make", output)]);
  for (const [n, path] of writeSessions(home, sessions).entries()) utimesSync(path, 1e9 - n, 1e9 - n);
  const pty = openPty(home, []);
  await pty.waitFor(/task \d+\./, 30_000);
  const [, count] = /(\d+) so far/.exec(pty.lines()[0]);
  expect(Number(count)).toBeLessThan(600);
  await pty.waitFor(matchSelectedRow("task 0."));
});

test("a filter that is half typed before its values are known is completed when they are", async () => {
  const home = makeBrowserHistory();
  const pty = openPty(home, [], { cwd: home.shop });
  pty.type("expire agent:cla");
  await pty.waitFor(/^> expire agent:claude .*1 here/);
  expect(pty.screen()).toMatch(matchSelectedRow("Login should expire"));
});
