import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { describe, expect, onTestFinished, test } from "vitest";
import { findProgram } from "../../src/system/find-program.ts";
import { installFakeProgram, matchSelectedRow, readProgramCalls } from "../support/browser.ts";
import { call, prompt, reply, sessionId, writeSession } from "../support/claude-rows.ts";
import { AH, makeHome, PROJECT } from "../support/home.ts";
import { KEYS, openPty } from "../support/pty.ts";

const ODD = "it's $(mkdir ran) `mkdir ran` \\ ! * é #S;";
const findInstalled = (name) => findProgram(name, { env: process.env, home: "", cwd: "", platform: process.platform });

function makeShellHome() {
  const home = makeHome();
  const cwd = home.folder(ODD);
  writeSession(home, [prompt("Fix the cart"), reply("Fixed")], { cwd });
  installFakeProgram(home, "claude");
  home.write("bin/ah", `#!/bin/sh\nexec '${process.execPath}' '${AH}' "$@"\n`, { mode: 0o755 });
  for (const name of ["mkdir", "env", "xargs", "uname"]) symlinkSync(findInstalled(name), join(home.path, "bin", name));
  const resumed = { program: "claude", args: ["--resume", sessionId(1)], cwd };
  return { ...home, resumed };
}

const SHELLS = {
  bash: { start: "--noprofile --rcfile $HOME/.bashrc -i", rc: ".bashrc", prompt: "PS1='ready> '", vi: "set -o vi" },
  zsh: { start: "-d -i", rc: ".zshrc", prompt: "PS1='ready> '", vi: "bindkey -v" },
  fish: {
    start: "-i",
    rc: ".config/fish/config.fish",
    prompt:
      "set fish_greeting; set fish_autosuggestion_enabled 0; function fish_mode_prompt; end; function fish_prompt; echo -n 'ready> '; end",
    vi: "fish_vi_key_bindings",
  },
};

describe.each(Object.entries(SHELLS))("in %s", (name, shell) => {
  const program = findInstalled(name);

  test.runIf(program).each([
    { keys: "the default key", option: "", bytes: "\x1d", vi: false },
    { keys: "a chosen key and vi keys", option: "--key 'ctrl-o a'", bytes: "\x0fa", vi: true },
  ])("with $keys, Esc keeps the line and Enter replaces it", async ({ option, bytes, vi }) => {
    const home = makeShellHome();
    const load = name === "fish" ? `ah init fish ${option} | source` : `eval "$(ah init ${name} ${option})"`;
    home.write(shell.rc, [shell.prompt, vi ? shell.vi : "", load, ""].join("\n"));
    // Fish builds completions from the manual pages in the background unless this folder exists.
    home.folder(".local/share/fish/generated_completions");
    const pty = openPty(home, [], { shell: `exec ${program} ${shell.start}`, columns: 200 });
    const showsLine = (pattern) =>
      pty.waitFor(() => pty.terminal.buffer.active.type === "normal" && pattern.test(pty.lines()[pty.cursor().y]));
    await pty.waitFor("ready>");
    pty.type("echo ac");
    await showsLine(/echo ac$/);
    pty.type(`${KEYS.left}${bytes}`);
    await pty.waitFor(matchSelectedRow("Fix the cart"));
    pty.type(KEYS.escape);
    await showsLine(/echo ac$/);
    pty.type("b");
    await showsLine(/echo abc$/);
    pty.type(bytes);
    await pty.waitFor("Enter prints");
    pty.type(KEYS.enter);
    await showsLine(/ready> cd .*--resume/);
    await pty.waitFor(() => pty.terminal.modes.bracketedPasteMode);
    expect(readProgramCalls(home)).toEqual([]);
    pty.type(" --verbose\r");
    await pty.waitFor(() => readProgramCalls(home).length > 0);
    expect(readProgramCalls(home)).toEqual([{ ...home.resumed, args: [...home.resumed.args, "--verbose"] }]);
    expect(existsSync(join(home.path, "ran"))).toBe(false);
  });
});

test.each([
  [["zsh", "--key", "a"], "'a' is not a key"],
  [["zsh", "--key", ""], "is not a key"],
  [["zsh", "--key", "ctrl-a'; mkdir ran"], "is not a key"],
  [["zsh", "--key", "Ctrl-M"], "The terminal needs ctrl-m"],
  [["tcsh"], "bash, zsh, fish"],
  [[], "as in: ah init zsh"],
])("ah init %j is refused", async (args, message) => {
  expect(await makeHome().run(["init", ...args])).toMatchObject({
    failed: true,
    stdout: "",
    stderr: expect.stringContaining(message),
  });
});

const TMUX = findInstalled("tmux");

test.runIf(TMUX)("the manual's tmux recipes show the status and resume from a popup in a new window", async () => {
  const home = makeShellHome();
  symlinkSync(TMUX, join(home.path, "bin/tmux"));
  const question = call("q", "AskUserQuestion", { questions: [{ question: "Which tax?" }] });
  writeSession(home, [prompt("Add tax"), question], {
    id: sessionId(2),
    cwd: home.folder("tax"),
    at: new Date(Date.now() - 5000).toISOString(),
  });
  const live = { pid: process.pid, sessionId: sessionId(2), status: "waiting" };
  home.write(".claude/sessions/2.json", JSON.stringify(live));
  await home.run(["sync"]);
  const recipes = readFileSync(join(PROJECT, "docs/shell.md"), "utf8").matchAll(/```tmux\n(.*?)```/gs);
  const config = home.write(
    ".tmux.conf",
    `set -g default-shell /bin/sh\nset -g assume-paste-time 0\n${Array.from(recipes, ([, lines]) => lines).join("")}`,
  );
  const socket = join(home.path, "socket");
  onTestFinished(() => execa(TMUX, ["-S", socket, "kill-server"], { reject: false }));
  const pty = openPty(home, [], { shell: `exec tmux -u -S ${socket} -f ${config} new /bin/cat` });
  const isPopupClosed = (screen) => !screen.includes("┌");
  await pty.waitFor("1 waiting");
  pty.type(`${KEYS.ctrl("b")}a`);
  await pty.waitFor("Fix the cart");
  pty.type(KEYS.escape);
  await pty.waitFor(isPopupClosed);
  expect((await execa(TMUX, ["-S", socket, "list-windows", "-F", "#I"])).stdout).toBe("0");
  pty.type(`${KEYS.ctrl("b")}a`);
  await pty.waitFor("Fix the cart");
  pty.type(`cart${KEYS.enter}`);
  await pty.waitFor((screen) => readProgramCalls(home).length > 0 && isPopupClosed(screen));
  expect(readProgramCalls(home)).toEqual([home.resumed]);
});
