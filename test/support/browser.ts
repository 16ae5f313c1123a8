/** A small history and fake agents, for tests that drive the whole browser. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { bash, customTitle, edit, prompt, reply, sessionId, writeSession } from "./claude-rows.ts";
import { turn, writeCodex } from "./codex-rows.ts";
import { makeHome } from "./home.ts";
import { openPty } from "./pty.ts";

/** Installs a program that logs how it was called, and its input if it is told to read it. */
export function installFakeProgram(home, name, { status = 0, reads = false } = {}) {
  home.program(
    name,
    `const fs = require("fs");
    const call = { program: "${name}", args: process.argv.slice(2), cwd: process.cwd() };
    const more = { profile: process.env.CLAUDE_CONFIG_DIR, input: ${reads} ? fs.readFileSync(0, "utf8") : undefined };
    fs.appendFileSync(${JSON.stringify(join(home.path, "calls"))}, JSON.stringify({ ...call, ...more }) + "\\n");
    process.exit(${status});`,
  );
}

export function readProgramCalls(home) {
  home.append("calls", "");
  const lines = readFileSync(join(home.path, "calls"), "utf8").split("\n");
  return lines.filter(Boolean).map((line) => JSON.parse(line));
}

/** Three sessions, newest first: two of Claude Code in ~/shop, and one of Codex in ~/web. */
export function makeBrowserHistory(options = {}) {
  const home = makeHome(options);
  const shop = home.folder("shop");
  const web = home.folder("web");
  home.write("shop/.git/HEAD", "ref: refs/heads/main\n");
  const red = [
    prompt("the tests are red"),
    bash("npm test", `${"noise\n".repeat(40)}Error: ECONNREFUSED 5432\n${"more\n".repeat(40)}`, { exitCode: 1 }),
    edit(join(shop, "setup.ts"), "sleep(5)", "waitForDatabase()"),
    prompt("anything left?"),
    reply("No more ECONNREFUSED."),
    customTitle("Fix red tests"),
  ];
  writeSession(home, red, { id: sessionId(1), cwd: shop, at: "2026-03-05T10:00:00Z" });
  const login = [prompt("Login should expire"), reply("The middleware sets an hour.")];
  writeSession(home, login, { id: sessionId(2), cwd: shop, at: "2026-03-04T10:00:00Z" });
  writeCodex(home, turn("Add dark mode", "Added a toggle."), { cwd: web });
  for (const agent of ["claude", "codex"]) installFakeProgram(home, agent);
  return { ...home, shop, web };
}

/** Opens the browser in ~/shop, and waits until it shows `ready` and has read everything. */
export async function browse(home, { args = [], ready = "2 here, 1 elsewhere", ...options } = {}) {
  const pty = openPty(home, args, { cwd: home.shop, ...options });
  await pty.waitFor(ready, 30_000);
  // Rows come in no fixed order while the history is read, so a key sent then may land on another.
  await pty.waitFor((screen) => !screen.includes("so far"), 30_000);
  return { ...pty, waitFor: (wanted) => pty.waitFor(wanted, 30_000) };
}

export const matchSelectedRow = (title) => new RegExp(`^❯[^│\\n]*${title}`, "m");
