import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { prompt, sessionId } from "../../support/claude-rows.ts";
import { writeSessions } from "../../support/history.ts";
import { AH, makeHome } from "../../support/home.ts";
import { KEYS, openPty } from "../../support/pty.ts";

const ODD = "od d$(mkdir ran)`mkdir ran`;'\"!*:\\x";
const TITLE = "newest $(mkdir ran) `mkdir ran` a:b \\n %F{red}";
const BASH_COMPLETION = "/usr/share/bash-completion/bash_completion";

const SHELLS = {
  bash: {
    start: "--noprofile --rcfile $HOME/.bashrc -i",
    rc: ".bashrc",
    prompt: "PS1='ready> '; bind 'set show-all-if-ambiguous on'",
    file: ".local/share/bash-completion/completions/ah",
    installed: `. ${BASH_COMPLETION}`,
    sourced: 'eval "$(ah completion bash)"',
  },
  zsh: {
    start: "-d -i",
    rc: ".zshrc",
    prompt: "PS1='ready> '; bindkey -e; unsetopt list_ambiguous",
    file: ".zfunc/_ah",
    installed: "fpath=(~/.zfunc $fpath); autoload -Uz compinit && compinit",
    sourced: "source <(ah completion zsh)",
  },
  fish: {
    start: "-i",
    rc: ".config/fish/config.fish",
    prompt: "function fish_prompt; echo -n 'ready> '; end; set fish_autosuggestion_enabled 0",
    file: ".config/fish/completions/ah.fish",
    installed: "",
    sourced: "ah completion fish | source",
  },
};

/** A shell whose `ah` is the real one for completion, and otherwise records its arguments. */
async function openShell(name, way, skip) {
  const program = [`/usr/bin/${name}`, `/bin/${name}`].find(existsSync);
  if (!program) skip(`${name} is not installed`);
  if (name === "bash" && way === "installed" && !existsSync(BASH_COMPLETION)) skip("bash-completion is not installed");
  const shell = SHELLS[name];
  const home = makeHome();
  writeSessions(home, [[prompt("first")], { rows: [prompt("second")], gitBranch: ODD, cwd: "/work/my shop" }]);
  writeSessions(home, [{ rows: [prompt(TITLE)], id: sessionId(3), at: "2026-03-11T00:00:00Z" }]);
  home.write("some folder/notes.txt", "");
  home.write("some file.txt", "");
  // Without this folder, fish starts a background job that reads every manual page.
  home.folder(".local/share/fish/generated_completions");
  const real = `exec '${process.execPath}' '${AH}' "$@"`;
  const recorder = `printf '%s\\n' "$@" END > "$HOME/given"`;
  home.write("bin/ah", `#!/bin/sh\ncase $1 in --complete|completion) ${real};; esac\n${recorder}\n`, { mode: 0o755 });
  await home.run(["sync"]);
  if (way === "installed") home.write(shell.file, `${(await home.run(["completion", name])).stdout}\n`);
  home.write(shell.rc, `${shell.prompt}\n${shell[way]}\n`);
  const env = { PATH: `${home.env.PATH}:/usr/bin:/bin` };
  const pty = openPty(home, [], { shell: `exec ${program} ${shell.start}`, env, columns: 160 });
  await pty.waitFor("ready>", 20_000);
  /** Types a line, runs it, and gives the arguments that it came to. */
  const enter = async (keys) => {
    const given = home.write("given", "");
    pty.type(`${keys}${KEYS.enter}`);
    await pty.waitFor(() => readFileSync(given, "utf8").endsWith("END\n") && /\nready>\s*$/.test(pty.screen()));
    return readFileSync(given, "utf8").split("\n").slice(0, -2);
  };
  return { home, pty, enter };
}

describe.for(Object.keys(SHELLS))("in %s", { timeout: 60_000 }, (name) => {
  test("the installed script completes from the first Tab", async ({ skip }) => {
    const { enter } = await openShell(name, "installed", skip);
    expect(await enter("ah resu\t--pri\t")).toEqual(["resume", "--print"]);
  });

  test("the sourced script completes values and paths", async ({ skip }) => {
    const { enter } = await openShell(name, "sourced", skip);
    expect(await enter("ah log --agent=cod\t-o id,tit\t")).toEqual(["log", "--agent=codex", "-o", "id,title"]);
    expect(await enter("ah show claude:00000002\t")).toEqual(["show", `claude:${sessionId(2)}`]);
    expect(await enter("ah log --project my\t")).toEqual(["log", "--project", "my shop"]);
    expect((await enter("ah log -d som\t"))[2]).toMatch(/^some folder\/?$/);
    expect((await enter("ah log --dir=som\t"))[1]).toMatch(/^--dir=some folder\/?$/);
    expect(await enter("ah log --file some\\ fo\tno\t")).toEqual(["log", "--file", "some folder/notes.txt"]);
  });

  test("text from a transcript stays text", async ({ skip }) => {
    const { home, pty, enter } = await openShell(name, "sourced", skip);
    for (const start of ["od", "od\\ ", "'od ", '"od '])
      expect(await enter(`ah log --branch ${start}\t`), start).toEqual(["log", "--branch", ODD]);
    pty.type(`${KEYS.ctrl("l")}ah show 0000000\t`);
    await pty.waitFor(/00000003-[\s\S]*00000001-[\s\S]*00000002-/);
    if (name !== "bash") await pty.waitFor(TITLE);
    expect(existsSync(join(home.path, "ran"))).toBe(false);
  });
});
