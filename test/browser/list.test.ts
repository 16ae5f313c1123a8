import { describe, expect, test } from "vitest";
import { browse, makeBrowserHistory, matchSelectedRow, readProgramCalls } from "../support/browser.ts";
import { customTitle, prompt, reply, sessionId, tool, writeSession } from "../support/claude-rows.ts";
import { KEYS } from "../support/pty.ts";

const { down, left, right, enter, ctrl } = KEYS;
const PLAN = "# Cache the tide tables\n\nKeep each table in memory for an hour, and drop it when the file changes.";
const where = (home, n, hour) => ({ id: sessionId(n), cwd: home.shop, at: `2026-03-06T${hour}:00:00Z` });

function addFork(home, n, of, hour, title) {
  const copied = { ...prompt("Why are tides slow"), forkedFrom: { sessionId: sessionId(of) } };
  writeSession(home, [copied, prompt(title), reply("It helps."), customTitle(title)], where(home, n, hour));
}

/** A plan, a fork of it, and the session that carried the plan out. */
function makeThread() {
  const home = makeBrowserHistory();
  writeSession(home, [prompt("Why are tides slow"), tool("ExitPlanMode", { plan: PLAN }, "No.")], where(home, 3, 10));
  addFork(home, 4, 3, 11, "Try an LRU");
  const work = [prompt(`Implement the following plan:\n\n${PLAN}`, { planContent: PLAN }), reply("Cached.")];
  writeSession(home, work, where(home, 5, 12));
  return home;
}

const readList = (pty) => pty.screen().replace(/ [│├].{45,46}$/gm, "");

describe("threads", { timeout: 120_000 }, () => {
  const open = (home, options = {}) => browse(home, { ready: "5 here, 1 elsewhere", ...options });

  test("a thread is one row, which unfolds to a tree whose members can be resumed", async () => {
    const home = makeThread();
    const pty = await open(home);
    await pty.waitFor(matchSelectedRow("▸ Cache the tide tables \\+2"));
    expect(readList(pty)).not.toContain("Try an LRU");
    pty.type(right);
    await pty.waitFor(/▾ Cache the tide tables .*\n {3}└ plan: Why are tides slow.*\n {5}└ fork: Try an LRU/);
    pty.type(down + left);
    await pty.waitFor(matchSelectedRow("▸ Cache the tide tables \\+2"));
    pty.type(`${ctrl("x")}c${down}${down}${enter}`);
    await pty.waitFor(() => readProgramCalls(home).length > 0);
    expect(readProgramCalls(home)[0].args).toEqual(["--resume", sessionId(4)]);
  });

  test("a search shows the member that matches, and a pinned member has its own row", async () => {
    const home = makeThread();
    await home.run(["mark", sessionId(3), "--pin"]);
    const pty = await open(home);
    await pty.waitFor(/\^ Why are tides slow {2}.*▸ Cache the tide tables \+1/s);
    pty.type("lru");
    await pty.waitFor(matchSelectedRow("Try an LRU"));
    expect(readList(pty)).not.toMatch(/\+\d/);
  });

  test("the selection stays on a session that a newer one takes into its fold", async () => {
    const home = makeThread();
    const pty = await open(home);
    pty.type(down);
    await pty.waitFor(matchSelectedRow("Fix red tests"));
    addFork(home, 6, 1, 13, "Another way");
    await pty.waitFor(/▾ Another way.*\n❯ {2}└ origin: Fix red tests/);
  });
});

describe("order and columns", { timeout: 120_000 }, () => {
  function makeCostly() {
    const home = makeBrowserHistory();
    const rows = [prompt("Redo the styles"), reply("Done.", { usage: { output_tokens: 1_000_000 } })];
    writeSession(home, rows, { id: sessionId(7), cwd: home.web, at: "2026-03-07T10:00:00Z" });
    return home;
  }

  test("the list sorts by cost and length, and groups by project", async () => {
    const pty = await browse(makeCostly(), { ready: "2 here, 2 elsewhere" });
    pty.type(`${KEYS.shiftTab}${ctrl("x")}s${ctrl("x")}s`);
    await pty.waitFor(/costliest first ─.*\n.*Redo the styles.*\$15\.00/);
    pty.type(`${ctrl("x")}s`);
    await pty.waitFor(/most prompts first ─.*\n❯ {2}Fix red tests.* 2 .*\n.*Redo the styles/);
    pty.type(`${ctrl("x")}g`);
    await pty.waitFor(/── shop ─.*\n.*Fix red.*\n.*Login.*\n── web ─.*\n.*Redo the styles.*\n.*Add dark mode/);
  });

  test("[browser] chooses the columns and the grouping", async () => {
    const home = makeCostly();
    home.write(".ahrc", '[browser]\ncolumns = ["cost", "agent"]\ngroup = "project"\n');
    const pty = await browse(home, { ready: "2 here, 2 elsewhere" });
    await pty.waitFor(/── web ─.*\n {3}Redo the styles +\$15\.00 {2}claude [│├]/);
  });
});

test("a match in a Markdown table is shown as clean text", { timeout: 120_000 }, async () => {
  const home = makeBrowserHistory();
  const table = "| Animal | Food |\n| --- | --- |\n| **walrus** | `herring` |\n| seal | cod |";
  writeSession(home, [prompt("Who eats what"), reply(table)], where(home, 8, 10));
  const pty = await browse(home, { args: ["walrus"], ready: "1 here" });
  await pty.waitFor("reply: walrus · herring seal · cod");
});
