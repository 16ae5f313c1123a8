import { renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import {
  browse,
  installFakeProgram,
  makeBrowserHistory,
  matchSelectedRow,
  readProgramCalls,
} from "../support/browser.ts";
import { prompt, reply, sessionId, writeSession } from "../support/claude-rows.ts";
import { turn, writeCodex } from "../support/codex-rows.ts";
import { expectRestored } from "../support/modes.ts";
import { KEYS } from "../support/pty.ts";

const { enter, down, tab, ctrl } = KEYS;
const RESUME = ["--resume", sessionId(1)];

async function callsAfter(pty, home, keys) {
  pty.type(keys);
  expect((await pty.exited).exitCode, pty.screen()).toBe(0);
  return readProgramCalls(home);
}

async function ask(home, query, question) {
  const pty = await browse(home, { ready: "Fix red tests" });
  pty.type(query + enter);
  await pty.waitFor(question);
  return pty;
}

describe("Enter", () => {
  test("hands over the terminal in the session's folder, loses no key and passes the status on", async () => {
    const home = makeBrowserHistory();
    home.program(
      "claude",
      `process.stdin.setRawMode(true);
      console.log("started in", process.cwd());
      let got = "";
      process.stdin.on("data", (data) => (got += data).endsWith(".") && (console.log("got", got), process.exit(7)));`,
    );
    const pty = await browse(home, { cwd: home.web, ready: /1 here, 2 elsewhere.*Enter runs codex/s });
    pty.type(down);
    await pty.waitFor(`Enter runs claude --resume ${sessionId(1)} in ~/shop`);
    pty.type(`${enter}at once`);
    await pty.waitFor(`started in ${home.shop}`);
    pty.type(", and later.");
    expect((await pty.exited).exitCode).toBe(7);
    expect(pty.screen()).toContain("got at once, and later.");
    expectRestored(pty);
  });

  test("typed together with a query, resumes what the query finds", async () => {
    const home = makeBrowserHistory();
    const calls = await callsAfter(await browse(home), home, `toggle${enter}`);
    expect(calls).toMatchObject([{ program: "codex", args: ["resume", expect.any(String)], cwd: home.web }]);
  });

  test("shows and passes the configured arguments, and the profile", async () => {
    const home = makeBrowserHistory();
    writeSession(home, [prompt("At work")], { root: ".work", cwd: home.shop, at: "2026-03-06T10:00:00Z" });
    home.write(".ahrc", '[agents.claude]\nargs = ["--model", "opus"]\nhomes = ["~/.work"]\n');
    const pty = await browse(home, { ready: "3 here" });
    await pty.waitFor(/CLAUDE_CONFIG_DIR=~\/.work claude --resume \S+ --model opus/);
    const profile = join(home.path, ".work");
    expect(await callsAfter(pty, home, enter)).toMatchObject([{ args: [...RESUME, "--model", "opus"], profile }]);
  });

  test("refuses an id that could be read as an option", async () => {
    const home = makeBrowserHistory();
    writeCodex(home, turn("Odd one", "Yes."), { id: "--yolo", cwd: home.shop });
    const pty = await ask(home, "odd one", "could read it as an option");
    pty.type(ctrl("c"));
    await pty.exited;
    expect(readProgramCalls(home)).toEqual([]);
  });

  test("comes back to the same query when the agent cannot start", async () => {
    const home = makeBrowserHistory();
    home.write("bin/claude", "#!/no/such/interpreter\n");
    const pty = await ask(home, "expire", "Cannot start claude");
    expect(pty.lines()[0]).toMatch(/^> expire/);
    installFakeProgram(home, "claude");
    expect(await callsAfter(pty, home, enter)).toMatchObject([{ args: ["--resume", sessionId(2)] }]);
  });

  test("in the demo, prints the command", async () => {
    const home = makeBrowserHistory();
    const pty = await browse(home, { args: ["--demo"], ready: "Enter prints" });
    expect(await callsAfter(pty, home, enter)).toEqual([]);
    expect(pty.screen().replaceAll("\n", "")).toMatch(/^cd .* && '(claude|codex)' '(--)?resume'/);
  });
});

describe("a folder that is gone", () => {
  test("offers the main checkout of a removed worktree", async () => {
    const home = makeBrowserHistory();
    writeSession(home, [prompt("Spike billing"), reply("Spiked.")], {
      id: sessionId(3),
      cwd: join(home.shop, ".worktrees/billing"),
    });
    const pty = await ask(home, "billing", "folder is gone");
    expect(pty.screen()).toMatch(matchSelectedRow("x Spike billing"));
    expect(pty.screen()).toMatch(/1 {2}Resume in ~\/shop +main checkout, now on branch main/);
    expect(await callsAfter(pty, home, enter)).toMatchObject([{ cwd: home.shop }]);
  });

  test("takes a new place once, for all its sessions", async () => {
    const home = makeBrowserHistory();
    const store = join(home.path, "store");
    renameSync(home.shop, store);
    const moved = { ...home, shop: store };
    const pty = await ask(moved, "expire", "folder is gone");
    pty.type(`2nowhere${enter}`);
    await pty.waitFor("There is no folder ~/nowhere");
    pty.type(`${ctrl("w")}~/st${tab}`);
    await pty.waitFor("> ~/store/");
    await callsAfter(pty, home, enter);
    const again = await browse(moved, { ready: `${sessionId(1)} in ~/store` });
    expect((await callsAfter(again, home, enter)).map(({ cwd }) => cwd)).toEqual([store, store]);
  });
});

describe("a session that is running", () => {
  const markRunning = (home, pid) =>
    home.write(
      `.claude/sessions/${pid}.json`,
      JSON.stringify({ pid, sessionId: sessionId(1), status: "busy", tmux: "w:@1.%5" }),
    );

  test.each([
    { name: "forked", key: "2", args: [...RESUME, "--fork-session"] },
    { name: "resumed anyway", key: "3", args: RESUME },
  ])("can be $name", async ({ key, args }) => {
    const home = makeBrowserHistory();
    markRunning(home, process.pid);
    const pty = await ask(home, "red", `is working on it (process ${process.pid})`);
    expect(await callsAfter(pty, home, key)).toMatchObject([{ args }]);
  });

  test("is read live by default", async () => {
    const home = makeBrowserHistory();
    markRunning(home, process.pid);
    const pty = await ask(home, "red", "already running");
    pty.type(enter);
    await pty.waitFor(/following\n[\s\S]*Esc back/);
    expect(readProgramCalls(home)).toEqual([]);
  });

  test("is no obstacle once its process is dead", async () => {
    const home = makeBrowserHistory();
    markRunning(home, 2 ** 22 + 1);
    expect(await callsAfter(await browse(home), home, enter)).toMatchObject([{ args: RESUME }]);
  });
});

test("an agent that is not installed leaves reading and copying", async () => {
  const home = makeBrowserHistory();
  rmSync(join(home.path, "bin/claude"));
  const pty = await ask(home, "", "Claude Code is not installed");
  pty.type("2");
  await pty.waitFor(`'claude' '--resume' '${sessionId(1)}'`);
});

test("an archived session is taken out of the archive first", async () => {
  const home = makeBrowserHistory();
  const id = "019b0000-0000-7000-8000-000000000002";
  writeCodex(home, turn("Shelved idea", "Noted."), { id, cwd: home.shop, archived: true });
  const pty = await ask(home, "shelved", "This session is archived");
  expect(await callsAfter(pty, home, enter)).toMatchObject([{ args: ["unarchive", id] }, { args: ["resume", id] }]);
});

test("quitting while a session is being unarchived starts no agent", async () => {
  const home = makeBrowserHistory();
  writeCodex(home, turn("Shelved idea", "Noted."), { id: sessionId(9), cwd: home.shop, archived: true });
  home.program(
    "codex",
    `const fs = require("fs");
    fs.appendFileSync(process.env.HOME + "/calls", JSON.stringify(process.argv[2]) + "\\n");
    setInterval(() => (fs.existsSync(process.env.HOME + "/go") || !fs.existsSync(process.env.HOME)) && process.exit(), 20);`,
  );
  const pty = await ask(home, "shelved", "This session is archived");
  pty.type(enter);
  await pty.waitFor(() => readProgramCalls(home).length > 0);
  pty.type(ctrl("c"));
  await pty.waitFor(() => pty.terminal.buffer.active.type === "normal");
  home.write("go", "");
  expect((await pty.exited).exitCode).toBe(130);
  expect(readProgramCalls(home)).toEqual(["unarchive"]);
});

describe("actions", () => {
  test.each([
    { name: "fork", keys: "f", args: [...RESUME, "--fork-session"] },
    { name: "fork, by Enter", keys: enter, args: [...RESUME, "--fork-session"] },
    {
      name: "arguments",
      keys: `a--add-dir "my docs" $HOME${enter}`,
      args: [...RESUME, "--add-dir", "my docs", "$HOME"],
    },
    { name: "a new session", keys: "n", args: [] },
    { name: "a new session, by arrows", keys: KEYS.down.repeat(2) + enter, args: [] },
  ])("$name", async ({ keys, args }) => {
    const home = makeBrowserHistory();
    const calls = await callsAfter(await browse(home), home, ctrl("x") + keys);
    expect(calls).toEqual([{ program: "claude", args, cwd: home.shop }]);
  });

  test("a tmux window leaves the browser open", async () => {
    const home = makeBrowserHistory({ env: { TMUX: "stand-in" } });
    installFakeProgram(home, "tmux");
    const pty = await browse(home);
    pty.type(`${ctrl("x")}w`);
    await pty.waitFor("Resumed in a new tmux window");
    expect(readProgramCalls(home)[0].args).toEqual(
      expect.arrayContaining(["new-window", "Fix red tests", home.shop, ...RESUME]),
    );
  });

  test.each([
    ["w", "not running inside tmux"],
    ["o", "No pager was found"],
  ])("%s says why it cannot be done", async (key, reason) => {
    const pty = await browse(makeBrowserHistory());
    pty.type(ctrl("x") + key);
    await pty.waitFor(reason);
    expect(pty.screen()).toContain(`❯${key} `);
  });

  test.each([
    ["y", (home) => `cd '${home.shop}' && 'claude' '--resume' '${sessionId(1)}'`],
    ["i", () => sessionId(1)],
  ])("%s copies", async (key, text) => {
    const home = makeBrowserHistory({ env: { DISPLAY: "stand-in" } });
    for (const tool of ["xclip", "pbcopy"]) installFakeProgram(home, tool, { reads: true });
    const pty = await browse(home);
    pty.type(ctrl("x") + key);
    await pty.waitFor("Copied the");
    expect(readProgramCalls(home)).toMatchObject([{ input: text(home) }]);
  });

  test("without a clipboard tool the text is shown, and can be selected", async () => {
    const pty = await browse(makeBrowserHistory());
    pty.type(`${ctrl("x")}i`);
    await pty.waitFor("select it here");
    expect(pty.lines()).toContain(sessionId(1));
    expect(pty.terminal.modes.mouseTrackingMode).toBe("none");
  });

  test("the pager gets the transcript, and the browser comes back", async () => {
    const home = makeBrowserHistory();
    writeSession(home, [prompt("Page me"), reply("Paged.")], { id: sessionId(3), cwd: home.shop });
    installFakeProgram(home, "less", { reads: true });
    const pty = await browse(home, { args: ["page"], ready: matchSelectedRow("Page me") });
    pty.type(`${ctrl("x")}o`);
    await pty.waitFor((screen) => readProgramCalls(home).length > 0 && screen.startsWith("> page"));
    pty.type("d");
    await pty.waitFor("> paged");
    expect(readProgramCalls(home)[0].input).toMatch(/Page me[\s\S]*Paged\./);
  });
});
