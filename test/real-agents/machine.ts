/** A temporary home folder in which the real agents talk to the scripted model. */
import { readFileSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { execa } from "execa";
import { inject, onTestFinished } from "vitest";
import { attempt } from "../../src/model/attempt.ts";
import { AH, makeHome } from "../support/home.ts";
import { openPty } from "../support/pty.ts";
import { startModel } from "./model.ts";

const SCREEN_TIMEOUT_MS = 120_000;

export const AGENTS = {
  claude: {
    toArguments: (prompt, id) => [
      ...["--print", prompt, "--output-format", "json", ...(id ? ["--resume", id] : [])],
      ...["--allowedTools", "Bash(echo:*)", "mcp__ah"],
    ],
    idPattern: /"session_id":"([^"]+)"/,
    callShell: (command) => ({ name: "Bash", input: { command } }),
    callRead: (file_path) => ({ name: "Read", input: { file_path } }),
  },
  codex: {
    toArguments: (prompt, id) => ["exec", "--skip-git-repo-check", ...(id ? ["resume", id] : []), prompt],
    idPattern: /^session id: (\S+)/m,
    callShell: (cmd) => ({ name: "exec_command", input: { cmd } }),
    callRead: (path) => ({ name: "exec_command", input: { cmd: `cat ${path}` } }),
  },
};

/** Answers the questions of a first start in advance. */
function configure(home, url, folders) {
  const projects = Object.fromEntries(folders.map((folder) => [folder, { hasTrustDialogAccepted: true }]));
  home.write(".claude.json", JSON.stringify({ hasCompletedOnboarding: true, theme: "dark", projects }));
  home.write(".claude/settings.json", JSON.stringify({ permissions: { defaultMode: "default" } }));
  const settings = [
    'model_provider = "scripted"',
    "check_for_update_on_startup = false",
    "analytics.enabled = false",
    // On a busy machine, Codex would start its turn before the MCP server has listed its tools.
    "mcp_optional_startup_grace_ms = 60000",
    `[model_providers.scripted]\nname = "Scripted"\nbase_url = "${url}/v1"`,
    ...folders.map((folder) => `[projects.${JSON.stringify(folder)}]\ntrust_level = "trusted"`),
  ];
  home.write(".codex/config.toml", `${settings.join("\n")}\n`);
}

export async function makeMachine() {
  const model = await startModel();
  const home = makeHome({
    env: {
      SHELL: "/bin/sh",
      ANTHROPIC_BASE_URL: model.url,
      ANTHROPIC_AUTH_TOKEN: "unused",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      DISABLE_AUTOUPDATER: "1",
    },
  });
  home.env.PATH = [home.env.PATH, inject("agentPrograms"), "/usr/bin", "/bin"].join(delimiter);
  symlinkSync(process.execPath, join(home.path, "bin/node"));
  symlinkSync(AH, join(home.path, "bin/ah"));
  const [project, elsewhere] = [home.folder("shop"), home.folder("moved-shop")];
  configure(home, model.url, [project, elsewhere]);
  const run = (program, args, options = {}) =>
    execa(program, args, { cwd: project, env: home.env, extendEnv: false, stdin: "ignore", all: true, ...options });
  // Codex's terminal starts a server and an updater, which outlive it. Its command stops only the server.
  onTestFinished(async () => {
    await run("codex", ["app-server", "daemon", "stop"], { reject: false });
    const record = join(home.path, ".codex/app-server-daemon/daemon-updater.pid");
    attempt(() => process.kill(JSON.parse(readFileSync(record, "utf8")).pid, "SIGKILL"));
  });

  /** Runs one turn without a terminal, and returns the session's id. Without `id`, it starts a session. */
  async function runTurn(agent, prompt, answers, id?) {
    model.script(...answers);
    const { all } = await run(agent, AGENTS[agent].toArguments(prompt, id));
    return AGENTS[agent].idPattern.exec(all)[1];
  }

  /** Has `ah` start an agent, waits for the end of its turn, and returns its screen and what its model got. */
  async function launch(args, calls = []) {
    model.script(...calls, "NEW-REPLY");
    const terminal = openPty(home, args, { columns: 160, rows: 60 });
    await terminal.waitFor("NEW-REPLY", SCREEN_TIMEOUT_MS);
    const show = (wanted) => terminal.waitFor(wanted, SCREEN_TIMEOUT_MS);
    return { sent: model.getSent(), screen: terminal.screen, waitFor: show };
  }

  const resume = (...args) => launch(["resume", ...args, "--prompt", "Carry on"]);

  return { home, model, project, elsewhere, run, runTurn, launch, resume };
}
