import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { browse, makeBrowserHistory, matchSelectedRow, readProgramCalls } from "../support/browser.ts";
import {
  bash,
  getSessionFile,
  linkRows,
  prompt,
  reply,
  sessionId,
  tool,
  writeSession,
} from "../support/claude-rows.ts";
import { makeHome } from "../support/home.ts";
import { CHECKING_SHELL, expectRestored, RESTORE } from "../support/modes.ts";
import { KEYS } from "../support/pty.ts";

const { enter, down, tab, ctrl } = KEYS;

function addSessions(home, titles, options = {}) {
  for (const [index, title] of titles.entries()) {
    const at = new Date(Date.parse("2026-03-03T10:00:00Z") - index * 60_000).toISOString();
    writeSession(home, [prompt(title), reply("Done.")], { id: sessionId(100 + index), cwd: home.shop, at, ...options });
  }
}

/** Types each burst of keys, and waits for what it should show. */
async function play(pty, ...moves) {
  for (const [keys, wanted] of moves) {
    pty.type(keys);
    await pty.waitFor(wanted);
  }
}

describe("searching", () => {
  test("a row says where it matched, and the preview steps through the matches", async () => {
    const pty = await browse(makeBrowserHistory());
    await play(
      pty,
      ["5432 | econnrefused", /reply: No more ECONNREFUSED/],
      ["", /match 2 of 2[\s\S]*Error: ECONNREFUSED/],
    );
    expect(pty.screen()).not.toContain("Login should expire");
    await play(pty, [ctrl("o"), "match 1 of 2"], [ctrl("o"), "match 2 of 2"]);
  });

  test("a misspelling is corrected, and Enter does not act on it unseen", async () => {
    const home = makeBrowserHistory();
    const pty = await browse(home);
    await play(pty, [`midleware${enter}`, "Press Enter again"]);
    expect(pty.screen()).toMatch(/midleware.*middleware/);
    expect(readProgramCalls(home)).toEqual([]);
  });

  test("a row says what it lacks, and Ctrl-S requires every word", async () => {
    const pty = await browse(makeBrowserHistory());
    await play(
      pty,
      ["should login expire zebra?", "lacks: zebra"],
      [ctrl("s"), /exact[\s\S]*Nothing in/],
      [ctrl("s"), "lacks: zebra"],
    );
  });

  test("no match offers a query that has one", async () => {
    const pty = await browse(makeBrowserHistory());
    await play(
      pty,
      ["agent:cod", "> agent:codex"],
      [`${tab}expire`, "without agent:codex"],
      [enter, matchSelectedRow("Login should expire")],
    );
    expect(pty.lines()[0]).toMatch(/^> expire /);
  });

  test("a paste of several lines is one text, and resumes nothing", async () => {
    const home = makeBrowserHistory();
    const pty = await browse(home);
    await play(pty, [KEYS.paste("should\r\nexpire\r\n"), matchSelectedRow("Login should expire")]);
    expect(pty.lines()[0]).toMatch(/^> ~"should expire" /);
    expect(readProgramCalls(home)).toEqual([]);
  });

  test("the query is kept for Ctrl-R", async () => {
    const home = makeBrowserHistory();
    const first = await browse(home);
    first.type(`dark mode${ctrl("c")}`);
    await first.exited;
    const pty = await browse(home);
    await play(pty, [ctrl("r"), "Earlier queries"], [enter, matchSelectedRow("Add dark mode")]);
    expect(pty.lines()[0]).toMatch(/^> dark mode /);
  });

  test("scope, sort, preview and mouse can be switched", async () => {
    const pty = await browse(makeBrowserHistory());
    await play(
      pty,
      [KEYS.shiftTab, "everywhere · 3 sessions"],
      [`${ctrl("x")}s`, "newest first"],
      [`${ctrl("x")}v`, (screen) => screen.includes("Preview: off") && !screen.includes("│")],
      [`${ctrl("x")}m`, "Mouse: off"],
    );
    expect(pty.terminal.modes.mouseTrackingMode).toBe("none");
  });

  test("automated sessions are folded, counted and still found", async () => {
    const home = makeBrowserHistory();
    addSessions(
      home,
      Array.from({ length: 200 }, (_, index) => `robot-${index}.`),
      { entrypoint: "sdk-py" },
    );
    const pty = await browse(home, { ready: "200 automated folded" });
    expect(pty.screen()).not.toContain("robot");
    await play(pty, ["robot-77.", matchSelectedRow("robot-77")], [`${ctrl("u")}${ctrl("x")}z`, "202 here"]);
  });

  test("with no history it says where it looked, and offers the demo", async () => {
    const pty = await browse(makeHome(), { ready: "No sessions found" });
    expect(pty.screen()).toMatch(/claude +~\/.claude\/projects +no such folder/);
    await play(pty, [enter, "Enter prints"], [`${ctrl("x")}!`, /Looked in[\s\S]*\d+ files/]);
  });

  test("a file that cannot be read is counted and named", async () => {
    const home = makeBrowserHistory();
    home.write(
      ".codex/sessions/2026/03/01/rollout-2026-03-01T09-00-00-019b0000-0000-7000-8000-00000000000f.jsonl.zst",
      "no",
    );
    const pty = await browse(home, { ready: /1 (file could not be read|unreadable)/ });
    await play(pty, [`${ctrl("x")}!`, "00000000000f.jsonl.zst"]);
    expect(pty.screen()).toContain("Could not be read");
  });
});

describe("the reader", () => {
  test("jumps, unfolds and finds, and leaves the list as it was", async () => {
    const pty = await browse(makeBrowserHistory(), {
      args: ["tests"],
      columns: 80,
      rows: 24,
      ready: matchSelectedRow("Fix red"),
    });
    await play(
      pty,
      [`${tab}ge`, /^▌.*npm test/m],
      ["c", /^▌.*setup\.ts/m],
      ["o", /\+ ?waitForDatabase/],
      ["]", /^▌.*anything left/m],
      [`pred${enter}`, /^▌.*the tests are red/m],
      [`/5432${enter}`, /^▌.*ECONNREFUSED 5432[\s\S]*match 1 of 1 for 5432/m],
      ["?", "outline of the prompts"],
      ["qq", matchSelectedRow("Fix red")],
    );
    expect(pty.lines()[0]).toMatch(/^> tests /);
  });

  test("goes into a subagent and back, and on to the next session", async () => {
    const home = makeBrowserHistory();
    const place = { id: sessionId(3), cwd: home.shop, at: "2026-03-06T10:00:00Z" };
    const task = tool("Task", { description: "Scout", prompt: "Look" }, "Seen", { toolUseResult: { agentId: "a1" } });
    writeSession(home, [prompt("Delegate it"), task], place);
    writeSession(home, [prompt("Look"), reply("Found a walrus.")], { ...place, agentId: "a1" });
    const pty = await browse(home, { ready: /3 here[\s\S]*Scout/ });
    await play(pty, [`${tab}Go`, "Found a walrus."], ["q", /^ Delegate it/], ["J", /^ Fix red tests/]);
    await play(pty, [`${tab}walrus`, /in a subagent[\s\S]*Found a walrus/]);
    expect(pty.screen()).toMatch(matchSelectedRow("Delegate it"));
  });

  test.each([
    ["preview", ""],
    ["reader", tab],
  ])("the %s follows a session that is being written", async (_, keys) => {
    const home = makeBrowserHistory();
    const pty = await browse(home);
    await play(pty, [keys, "No more ECONNREFUSED."]);
    const place = { id: sessionId(1), cwd: home.shop, at: "2026-03-05T11:00:00Z" };
    const rows = readFileSync(join(home.path, getSessionFile(place)), "utf8")
      .trim()
      .split("\n")
      .map(JSON.parse);
    const parentUuid = rows.findLast((row) => row.uuid).uuid;
    home.append(
      getSessionFile(place),
      linkRows([reply(`${"Long.\n\n".repeat(40)}Fresh news.`, { parentUuid })], place),
    );
    await pty.waitFor("Fresh news.");
    expect(pty.screen()).not.toContain("No more ECONNREFUSED.");
  });

  test("a 50 MB output is clipped, and keys still answer", async () => {
    const home = makeBrowserHistory();
    const output = `${"0123456789 abcdefghi\n".repeat(2_400_000)}the last line`;
    writeSession(home, [prompt("Dump it"), bash("cat big", output)], { id: sessionId(3), cwd: home.shop });
    const pty = await browse(home, { args: ["dump"], ready: matchSelectedRow("Dump it") });
    await play(pty, [`${tab}tG`, "the last line"], [`q${ctrl("u")}dark`, matchSelectedRow("Add dark mode")]);
    expect(pty.output().length).toBeLessThan(200_000);
  });
});

describe("the terminal", () => {
  test("holding Down clears nothing, loses nothing and spares the bottom-right cell", async () => {
    const home = makeBrowserHistory();
    addSessions(
      home,
      Array.from({ length: 150 }, (_, index) => `task-${index}.`),
    );
    const pty = await browse(home, { columns: 80, rows: 24, ready: "152 here" });
    const before = pty.output().length;
    for (let presses = 0; presses < 132; presses++) pty.type(down);
    await pty.waitFor(matchSelectedRow("task-130\\."));
    expect(pty.output().slice(before)).not.toMatch(/\x1b\[[23]J|\x1bc/);
    expect(pty.terminal.buffer.active.getLine(23).getCell(79).getChars()).toBe("");
  });

  test.each([111, 120, 133])("wide characters leave the columns in line at %i columns", async (columns) => {
    const home = makeBrowserHistory();
    addSessions(home, ["認証エラー".repeat(12), `a${"認証".repeat(30)}`, "👩‍💻 cafe\u0301 ".repeat(12)]);
    const pty = await browse(home, { columns, ready: /5 here[\s\S]*No more/ });
    // The notice about backups may take the last two lines of the panes.
    const cells = Array.from({ length: 26 }, (_, y) => pty.terminal.buffer.active.getLine(y + 2));
    expect(cells.map((line) => line.getCell(columns - 1 - Math.round(columns * 0.38)).getChars()).join("")).toMatch(
      /^[│├┤┼]{26}$/,
    );
  });

  test("the real cursor sits at the caret", async () => {
    const pty = await browse(makeBrowserHistory());
    await play(pty, [`認証x${KEYS.left}`, () => pty.screen().includes("認証x") && pty.cursor().x === 6]);
    expect(pty.cursor()).toEqual({ x: 6, y: 0 });
  });

  test("nothing in a transcript acts on it", async () => {
    const home = makeBrowserHistory();
    const nasty = "evil \x1b[2J\x1b]0;owned\x07\r\u202e\x9b2J end";
    const rows = [prompt(nasty), bash(nasty, nasty, { exitCode: 1 }), reply(nasty)];
    writeSession(home, rows, { id: sessionId(3), cwd: join(home.shop, nasty), gitBranch: nasty });
    const pty = await browse(home, { args: ["evil"], ready: /match \d of/ });
    const before = pty.output().indexOf("evil");
    await play(pty, [enter, "folder is gone"], [`q${tab}tp`, "Prompts"]);
    expect(pty.output().slice(before)).not.toMatch(/\x1b\[2J|\x1b\]|[\x07\x9b\u202e]/);
  });

  test("the layout follows the size", async () => {
    const pty = await browse(makeBrowserHistory());
    await pty.waitFor(/│.*No more ECONNREFUSED/);
    pty.resize(80, 24);
    await pty.waitFor(/^── Fix red tests · main[\s\S]*No more ECONNREFUSED/m);
    pty.resize(44, 10);
    await pty.waitFor(matchSelectedRow("Fix red tests +shop"));
    expect(pty.screen()).not.toContain("ECONNREFUSED");
  });

  test("the mouse selects, opens and chooses", async () => {
    const home = makeBrowserHistory();
    const pty = await browse(home);
    const click = (text) => {
      const y = pty.lines().findIndex((line) => line.includes(text));
      return KEYS.click(pty.lines()[y].indexOf(text), y);
    };
    await play(
      pty,
      [KEYS.wheelDown(5, 5), matchSelectedRow("Login should")],
      [click("Add dark"), matchSelectedRow("Add dark")],
    );
    await play(pty, [click("❯  Add dark"), /^ Add dark mode · codex/], [ctrl("x"), "fork whole session"]);
    pty.type(click("fork whole session"));
    await pty.exited;
    expect(readProgramCalls(home)).toMatchObject([{ program: "codex", args: ["fork", expect.any(String)] }]);
  });

  test("NO_COLOR leaves out every colour", async () => {
    const pty = await browse(makeBrowserHistory({ env: { NO_COLOR: "1" } }));
    await play(pty, ["sleep", "match 1 of 1"], [ctrl("x"), "fork whole session"]);
    expect(pty.output()).not.toMatch(/\x1b\[(\d+;)*(3[0-8]|9[0-7])(;\d+)*m/);
  });

  test.each([
    ["Esc", KEYS.escape, 130],
    ["Ctrl-C", ctrl("c"), 130],
    ["Ctrl-D", ctrl("d"), 130],
    ["SIGTERM", "", 143],
    ["SIGHUP", "", 129],
  ])("is restored after %s", async (name, keys, status) => {
    const home = makeBrowserHistory();
    const pty = await browse(home, { shell: CHECKING_SHELL });
    if (keys) pty.type(keys);
    else process.kill(Number(readFileSync(join(home.shop, "pid"), "utf8")), name);
    await pty.waitFor(`status ${status}, settings kept`);
    expectRestored(pty);
    expect(pty.output()).toContain(RESTORE);
  });

  test("Ctrl-Z gives it back, and fg returns to the same query", async () => {
    const pty = await browse(makeBrowserHistory(), { shell: 'set -m; "$@"; echo stopped; read line; fg' });
    await play(pty, [`dark${ctrl("z")}`, "stopped"]);
    expectRestored(pty);
    await play(pty, [enter, matchSelectedRow("Add dark mode")], [" mode", "> dark mode"]);
  });
});
