import { readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { browse, installFakeProgram, makeBrowserHistory, readProgramCalls } from "../support/browser.ts";
import { bash, prompt, reply, sessionId, writeSession } from "../support/claude-rows.ts";
import { turn, writeCodex } from "../support/codex-rows.ts";
import { KEYS } from "../support/pty.ts";

const { enter, ctrl } = KEYS;
const TOKEN = `ghp_${"a1B2c3".repeat(6)}`;

async function withToken(prepare = (_) => {}) {
  const home = makeBrowserHistory();
  const rows = [prompt(`deploy with ${TOKEN}`), bash("./deploy", `sent ${TOKEN}`), reply("Deployed.")];
  writeSession(home, rows, { id: sessionId(3), cwd: home.shop, at: "2026-03-06T10:00:00Z" });
  prepare(home);
  return { home, pty: await browse(home, { ready: "3 here, 1 elsewhere" }) };
}

const packageOf = ({ args }) => readFileSync(/"(.*\.md)"/.exec(args.at(-1))?.[1] ?? "", "utf8");

test("h lists the installed agents, and starts the chosen one on a masked package", async () => {
  const { home, pty } = await withToken();
  pty.type(`${ctrl("x")}h2`);
  await pty.waitFor(/1 +Codex.*\n.*2 +Claude Code +a fresh session.*\n╰/);
  pty.type(`1check the logs${enter}`);
  expect((await pty.exited).exitCode).toBe(0);
  const [call] = readProgramCalls(home);
  expect(call).toMatchObject({
    program: "codex",
    cwd: home.shop,
    args: ["--", expect.stringMatching(/check the logs$/)],
  });
  expect(packageOf(call)).toContain("deploy with [redacted]");
  expect(packageOf(call)).not.toContain(TOKEN);
});

const readNew = (home, folder, known) =>
  readdirSync(join(home.path, folder), { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".jsonl") && name.includes(known))
    .map((name) => readFileSync(join(home.path, folder, name), "utf8"));

test("the first choice of h opens the whole conversation in another agent", async () => {
  const { home, pty } = await withToken();
  pty.type(`${ctrl("x")}h`);
  await pty.waitFor(/❯ *1 +Codex +with the whole conversation/);
  pty.type(`${enter}check the logs${enter}`);
  expect((await pty.exited).exitCode).toBe(0);
  const { program, args, cwd } = readProgramCalls(home).at(-1);
  expect([program, cwd, args[0], args.at(-1)]).toEqual(["codex", home.shop, "resume", "check the logs"]);
  const [text] = readNew(home, ".codex/sessions", args[1]);
  expect(text).toMatch(/deploy with \[redacted\][\s\S]*Deployed\./);
  expect(text).not.toContain(TOKEN);
});

test("f in the reader forks at the end of the turn under the cursor", async () => {
  const home = makeBrowserHistory();
  const rows = [prompt("first question"), reply("First answer."), prompt("second question"), reply("Second answer.")];
  writeSession(home, rows, { id: sessionId(3), cwd: home.shop, at: "2026-03-06T10:00:00Z" });
  const pty = await browse(home, { ready: "3 here, 1 elsewhere" });
  pty.type(`${KEYS.tab}gf`);
  await pty.waitFor(/Fork after turn 1 of 2: first question[\s\S]*Files are not put[\s\S]*❯ *1 +In Claude Code/);
  pty.type(enter);
  await pty.exited;
  const { program, args } = readProgramCalls(home).at(-1);
  expect([program, args[0]]).toEqual(["claude", "--resume"]);
  expect(args[1]).not.toBe(sessionId(3));
  const [text] = readNew(home, ".claude/projects", args[1]);
  expect(text).toContain("First answer.");
  expect(text).not.toContain("second question");
});

test("is offered where the agent is not installed, and shows the line to paste", async () => {
  const { home, pty } = await withToken((made) => {
    for (const name of ["claude", "codex"]) rmSync(join(made.path, "bin", name));
    installFakeProgram(made, "cline");
  });
  pty.type(enter);
  await pty.waitFor(/3 +Hand off to…/);
  pty.type(`31${enter}`);
  await pty.waitFor("Paste this as the first prompt in Cline");
  expect(readProgramCalls(home)).toEqual([]);
  pty.type("2");
  await pty.exited;
  expect(pty.screen()).toContain("You are taking over from a session in Claude Code.");
  expect(readProgramCalls(home)).toMatchObject([{ program: "cline", args: ["-i"], cwd: home.shop }]);
});

test("is offered where the session cannot be resumed, and asks about a folder that is gone", async () => {
  const home = makeBrowserHistory();
  writeCodex(home, turn("Odd one", "Yes."), { id: "-odd", cwd: join(home.path, "gone") });
  const pty = await browse(home, { ready: "Odd one" });
  pty.type(`odd one${enter}`);
  await pty.waitFor("This session cannot be resumed");
  pty.type(`221${enter}`);
  await pty.waitFor("Start in ~/shop");
  pty.type(enter);
  await pty.exited;
  expect(readProgramCalls(home)).toMatchObject([{ program: "claude", cwd: home.shop }]);
});

test("e exports a masked page or Markdown, and replaces a file only when told to", async () => {
  const { home, pty } = await withToken();
  pty.type(`${ctrl("x")}e${enter}`);
  await pty.waitFor("Exported to");
  const exported = join(home.shop, `claude-${sessionId(3)}.html`);
  const text = readFileSync(exported, "utf8");
  expect(text).toMatch(/<h1>deploy with \[redacted\]<.*sent \[redacted\].*<p>Deployed\.</s);
  expect(text).not.toContain(TOKEN);
  expect(statSync(exported).mode & 0o777).toBe(0o600);

  const mine = home.write("shop/notes.md", "mine");
  pty.type(`${ctrl("x")}e${ctrl("u")}notes.md${enter}`);
  await pty.waitFor(/This file exists[\s\S]*❯ *1 +Choose another name/);
  expect(readFileSync(mine, "utf8")).toBe("mine");
  pty.type("2");
  await pty.waitFor("Exported to ~/shop/notes.md");
  expect(readFileSync(mine, "utf8")).toMatch(/^# deploy with .*```\nsent \[redacted\]\n```.*Deployed\.\n/s);

  pty.type(`${ctrl("x")}e${ctrl("u")}nowhere/a.md${enter}`);
  await pty.waitFor("There is no folder");
  expect(readdirSync(home.shop)).toEqual([".git", `claude-${sessionId(3)}.html`, "notes.md"]);
});
