import { chmodSync, lstatSync, readdirSync, readFileSync, readlinkSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { parse as parseToml } from "smol-toml";
import { expect, test } from "vitest";
import { AGENTS } from "../../../src/agents/registry.ts";
import { findClaudeTargets, findCodexTargets } from "../../../src/agents/setup-targets.ts";
import { listDesiredEntries } from "../../../src/features/setup/desired-config.ts";
import { SetupLedger } from "../../../src/features/setup/ledger.ts";
import { getSelfCommands } from "../../../src/features/setup/self.ts";
import { planAddition } from "../../../src/features/setup/steps.ts";
import { AH, makeHome } from "../../support/home.ts";
import { openPty } from "../../support/pty.ts";

const read = (home, name) => readFileSync(join(home.path, name), "utf8");

/** Every file, link and folder outside the cache. */
function snapshot(home) {
  const names = readdirSync(home.path, { recursive: true, encoding: "utf8" }).filter((name) => !/^\.cache/.test(name));
  return Object.fromEntries(
    names.map((name) => {
      const path = join(home.path, name);
      const stats = lstatSync(path);
      const content = stats.isFile() ? readFileSync(path, "latin1") : stats.isSymbolicLink() && readlinkSync(path);
      return [name, [stats.mode, content]];
    }),
  );
}

async function changes(home, args, options = {}) {
  const { stdout, exitCode } = await home.run([...args, "--json"], options);
  const all = JSON.parse(stdout).changes;
  return { all, exitCode, results: [...new Set(all.map(({ result }) => result))] };
}

test("every agent is set up once, and uninstall restores the home", async () => {
  const home = makeHome();
  for (const { program } of AGENTS) home.program(program, "process.exit(9)");
  home.write(".claude.json", '\ufeff{\r\n\t"mcpServers": {}\r\n}', { mode: 0o640 });
  home.write(".claude/settings.json", '{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"say done"}]}]}}');
  home.write("dotfiles/rules.md", "Be brief.");
  symlinkSync("../dotfiles/rules.md", join(home.path, ".claude/CLAUDE.md"));
  symlinkSync("../dotfiles/rules.md", join(home.folder(".codex"), "AGENTS.md"));
  home.write(".codex/config.toml", '# mine\nmodel = "x"  # fast\n');
  home.write(".cursor/mcp.json", '{"mcpServers":null}');
  home.write(".codex/hooks.json", '{"hooks":{"Stop":null}}');
  home.write(".vibe/config.toml", "mcp_servers = []\n");
  home.write(".config/opencode/opencode.jsonc", '{\n  // theme\n  "theme": "x",\n}\n');
  home.write(".config/goose/config.yaml", "extensions:\n  developer:\n    enabled: true # on\n");
  home.write(".hermes/config.yaml", "model: x # fast\n");
  home.write(".config/zed/settings.json", '// Zed settings\n{ "vim_mode": true, }\n');
  home.folder(".config/Code/User/globalStorage/github.copilot-chat");
  home.write(".local/share/ah/marks.json", "{}");
  const before = snapshot(home);

  const dry = await home.run(["setup", "--hooks", "--dry-run"]);
  expect(dry.stdout).toContain("+ [mcp_servers.ah]");
  expect(dry.stdout.match(/keeps copies of every agent's transcripts/g)).toHaveLength(1);
  expect(dry.stdout).toContain("only once you have trusted it");
  expect(snapshot(home)).toEqual(before);

  const first = await changes(home, ["setup", "--hooks"]);
  expect(first).toMatchObject({ results: ["added"], exitCode: 0 });
  const served = first.all.filter(({ part }) => part === "server").map(({ agent }) => agent);
  expect(served).toEqual(AGENTS.filter(({ setupTargets }) => setupTargets).map(({ id }) => id));
  const after = snapshot(home);
  for (const [name, [mode]] of Object.entries(before)) expect(after[name][0]).toBe(mode);
  expect(read(home, ".claude.json")).toMatch(/^\ufeff\{\r\n\t"mcpServers": \{\r\n\t\t"ah": \{\r\n/);
  expect(after[".local/state/ah"][0] & 0o777).toBe(0o700);
  expect(read(home, "dotfiles/rules.md").match(/ah:begin/g)).toHaveLength(1);
  expect(after).not.toHaveProperty([".config/opencode/AGENTS.md"]);

  expect((await changes(home, ["setup", "--hooks"])).results).toEqual(["unchanged"]);
  await home.run(["uninstall", "--dry-run"]);
  expect(snapshot(home)).toEqual(after);
  expect((await changes(home, ["uninstall"])).results).toEqual(["removed"]);
  expect(snapshot(home)).toEqual(before);
});

test("the server and the hook carry absolute paths and variables, and follow a change of them", async () => {
  const home = makeHome();
  home.folder("it's here");
  const before = snapshot(home);
  const env = { CODEX_HOME: "it's here", XDG_DATA_HOME: join(home.path, "data"), XDG_CONFIG_HOME: "x", API_KEY: "k" };
  await home.run(["setup", "--hooks"], { env });
  expect(parseToml(read(home, "it's here/config.toml")).mcp_servers.ah).toEqual({
    command: process.execPath,
    args: [AH, "mcp"],
    env: { CODEX_HOME: join(home.path, "it's here"), XDG_DATA_HOME: env.XDG_DATA_HOME },
  });
  const { command } = JSON.parse(read(home, "it's here/hooks.json")).hooks.Stop[0].hooks[0];
  const shell = { env: home.env, extendEnv: false, cwd: home.path };
  const { stdout } = await execa("/bin/sh", ["-c", command.replace(/hook$/, "setup --hooks --json")], shell);
  expect(new Set(JSON.parse(stdout).changes.map(({ result }) => result))).toEqual(new Set(["unchanged"]));

  const again = await changes(home, ["setup", "--hooks"], { env: { CODEX_HOME: "it's here" } });
  expect(again.all.filter(({ result }) => result === "updated").map(({ part }) => part)).toEqual(["server", "hooks"]);
  expect(read(home, "it's here/hooks.json") + read(home, "it's here/config.toml")).not.toContain("XDG_DATA_HOME");
  await home.run(["uninstall"]);
  expect(snapshot(home)).toEqual(before);
});

test("broken files and other people's entries are named and left alone", async () => {
  const home = makeHome();
  home.folder(".claude");
  home.write(".claude.json", '{\n"a": ');
  home.write(".claude/settings.json", JSON.stringify({ hooks: [] }));
  home.write(".codex/config.toml", '[mcp_servers.ah]\ncommand = "another"\n');
  const own = [{ hooks: [{ type: "command", command: "ah hook" }] }];
  home.write(
    ".codex/hooks.json",
    JSON.stringify({ hooks: { SessionStart: own, SubagentStart: own, PreToolUse: own, Stop: own } }),
  );
  home.write(".cursor/mcp.json", Buffer.from("\ufeff{}", "utf16le"));
  symlinkSync("gone", join(home.folder(".qwen"), "settings.json"));
  const before = snapshot(home);
  const { all, exitCode } = await changes(home, ["setup", "--hooks", "--no-skills", "--no-instructions"]);
  expect(all.map(({ agent, result, reason }) => `${agent} ${result}: ${reason}`)).toEqual([
    "claude failed: invalid JSON on line 2",
    "claude failed: hooks is not a table",
    "codex kept: what is there was not written by ah setup",
    "codex kept: what is there was not written by ah setup",
    "cursor failed: it is not UTF-8 text",
    "qwen failed: it is a link to a file that does not exist",
  ]);
  expect(exitCode).toBe(1);
  expect((await home.run(["uninstall"])).stdout).toBe("Nothing to remove.");
  expect(snapshot(home)).toEqual(before);
});

test.skipIf(process.getuid?.() === 0)("a read-only file is not replaced", async () => {
  const home = makeHome();
  chmodSync(home.write(".cursor/mcp.json", "{}"), 0o444);
  expect((await changes(home, ["setup", "--no-skills"])).all).toMatchObject([{ reason: "permission denied" }]);
  expect(read(home, ".cursor/mcp.json")).toBe("{}");
});

test("uninstall leaves later edits, and can be run again once a file is mended", async () => {
  const home = makeHome();
  const { all } = await changes(home, ["setup", "--agent", "claude,codex"]);
  const skill = all.find(({ part }) => part === "skills").path.slice(home.path.length);
  home.append(skill, "Mine.\n");
  home.append(".claude/CLAUDE.md", "Use tabs.\n");
  const { ah } = JSON.parse(read(home, ".claude.json")).mcpServers;
  home.write(".claude.json", JSON.stringify({ starts: 2, mcpServers: { ah: { ...ah, env: {} }, b: {} } }));
  const toml = read(home, ".codex/config.toml");
  home.append(".codex/config.toml", "[");
  expect((await changes(home, ["uninstall"])).results.sort()).toEqual(["failed", "kept", "removed"]);
  expect(read(home, skill)).toMatch(/Mine\.\n$/);
  expect(read(home, ".claude/CLAUDE.md")).toBe("Use tabs.\n");
  expect(read(home, ".claude.json")).toBe('{"starts":2,"mcpServers":{"b":{}}}');
  home.write(".codex/config.toml", toml);
  expect((await changes(home, ["uninstall"])).results).toEqual(["removed", "kept"]);
  expect(Object.keys(snapshot(home)).filter((name) => /^\.(codex|local)/.test(name))).toEqual([]);
});

test.each([false, true])("a hook that joins our group outlasts uninstall (updated between: %s)", async (updated) => {
  const home = makeHome();
  const setup = ["setup", "--agent", "claude", "--hooks", "--no-skills"];
  await home.run(setup);
  const settings = JSON.parse(read(home, ".claude/settings.json"));
  const own = { type: "command", command: "say done" };
  settings.hooks.Stop[0].hooks.push(own);
  home.write(".claude/settings.json", JSON.stringify(settings, null, 2));
  if (updated) {
    await home.run(setup, { env: { CODEX_HOME: home.folder("moved") } });
    expect(JSON.parse(read(home, ".claude/settings.json")).hooks.Stop).toEqual([
      { hooks: [own] },
      { hooks: [{ type: "command", command: expect.stringContaining("moved"), timeout: 10 }] },
    ]);
  }
  expect((await changes(home, ["uninstall"])).results).toEqual(["removed"]);
  expect(JSON.parse(read(home, ".claude/settings.json"))).toEqual({ hooks: { Stop: [{ hooks: [own] }] } });
});

test("-i makes the changes that are agreed to, and needs a terminal", async () => {
  const home = makeHome();
  home.folder(".cursor");
  expect((await home.run(["setup", "-i"])).stderr).toContain("needs a terminal");
  expect((await home.run(["setup", "-i", "--dry-run"])).stderr).toContain("cannot be combined with --dry-run");
  const pty = openPty(home, ["setup", "-i"]);
  await pty.waitFor("add the MCP server in ~/.cursor/mcp.json?");
  home.write(".cursor/mcp.json", '{"meanwhile":1}');
  pty.type("y\r");
  await pty.waitFor("add the skills in ~/.cursor/skills?");
  pty.type("n\r");
  await pty.waitFor("1 file changed");
  expect(readdirSync(join(home.path, ".cursor"))).toEqual(["mcp.json"]);
  expect(Object.keys(JSON.parse(read(home, ".cursor/mcp.json")))).toEqual(["meanwhile", "mcpServers"]);
});

test("without its record, uninstall knows the entries of this installation and keeps their files", async () => {
  const home = makeHome({ env: { AH_AIDER_PATHS: "/it's here" } });
  for (const { program } of AGENTS) home.program(program, "process.exit(9)");
  home.write(".claude/CLAUDE.md", "Be brief.\n");
  home.write(".codex/config.toml", '# mine\nmodel = "x"  # fast\n');
  const own = ["ah hook", `make && /bin/node /lib/ah.js hook`].map((command) => ({
    hooks: [{ type: "command", command, timeout: 10 }],
  }));
  home.write(".claude/settings.json", JSON.stringify({ hooks: { Stop: own } }));
  home.write(".cursor/mcp.json", '{"mcpServers":{"ah":{"command":"ah","args":["mcp"]}}}');
  const files = () => Object.entries(snapshot(home)).filter(([name, [, text]]) => text !== false || /ah-/.test(name));
  const before = Object.fromEntries(files());
  await home.run(["setup", "--hooks"]);
  rmSync(join(home.path, ".local/state"), { recursive: true });
  home.write(".claude.json", read(home, ".claude.json").replaceAll(process.execPath, "/old/node"));
  const written = files().map(([name]) => name);
  expect((await changes(home, ["uninstall"])).results).toEqual(["removed"]);
  const after = Object.fromEntries(files());
  expect(after).toMatchObject(before);
  expect(Object.keys(after)).toEqual(written.filter((name) => !/\/ah-/.test(name)));
  expect(JSON.stringify(after)).not.toContain(AH);
});

test.each([
  { name: "without any setup", script: AH, hasSetup: false, losesRecord: false },
  { name: "that equals what setup would write", script: AH, hasSetup: true, losesRecord: false },
  { name: "that setup called foreign", script: "/opt/mine/ah.js", hasSetup: true, losesRecord: false },
  { name: "when the record is lost", script: "/opt/mine/ah.js", hasSetup: true, losesRecord: true },
])("uninstall leaves the person's own server $name", async ({ script, hasSetup, losesRecord }) => {
  const home = makeHome();
  const text = JSON.stringify({
    mcpServers: { ah: { type: "stdio", command: process.execPath, args: [script, "mcp"] } },
  });
  home.write(".claude.json", text);
  if (hasSetup) await home.run(["setup", "--agent", "claude"]);
  if (losesRecord) rmSync(join(home.path, ".local"), { recursive: true });
  expect((await home.run(["uninstall"])).stdout).toContain("nothing shows that ah setup wrote it");
  await home.run(["uninstall"]);
  expect(read(home, ".claude.json")).toBe(text);
});

test("uninstall leaves an entry that starts ah.js through a program of the person's choice", async () => {
  const home = makeHome();
  const command = `'/opt/sandbox' '/lib/ah.js' hook`;
  home.write(
    ".claude/settings.json",
    JSON.stringify({ hooks: { Stop: [{ hooks: [{ type: "command", command, timeout: 10 }] }] } }),
  );
  home.write(".cursor/mcp.json", '{"mcpServers":{"ah":{"command":"/opt/node/bin/bun","args":["/lib/ah.js","mcp"]}}}');
  const before = snapshot(home);
  expect((await home.run(["uninstall"])).stdout).toBe("Nothing to remove.");
  expect(snapshot(home)).toEqual(before);
});

const listSkillFolders = (home) =>
  Object.keys(snapshot(home))
    .flatMap((name) => /^(.*)\/ah-recall\/SKILL\.md$/.exec(name)?.[1] ?? [])
    .sort();

test.each([
  { agents: "codex,gemini,opencode,pi,copilot,qwen,kimi,droid,cursor,amp", folders: [".agents/skills"] },
  { agents: "claude,opencode,cursor", folders: [".claude/skills"] },
  { agents: "claude,codex,cursor", folders: [".agents/skills", ".claude/skills"] },
  { agents: "cursor", folders: [".cursor/skills"] },
  { agents: "crush", folders: [".config/crush/skills"] },
])("the skills for $agents go to $folders", async ({ agents, folders }) => {
  const home = makeHome();
  const before = snapshot(home);
  expect((await changes(home, ["setup", "--agent", agents])).results).toEqual(["added"]);
  expect(listSkillFolders(home)).toEqual(folders);
  expect((await changes(home, ["setup", "--agent", agents])).results).toEqual(["unchanged"]);
  await home.run(["uninstall"]);
  expect(snapshot(home)).toEqual(before);
});

test("shared skills stay until the last of their agents is uninstalled", async () => {
  const home = makeHome();
  const before = snapshot(home);
  for (const agent of ["codex", "gemini", "cursor"]) await home.run(["setup", "--agent", agent]);
  expect((await home.run(["uninstall", "--agent", "codex,cursor"])).stdout).toContain("still used by Gemini CLI)");
  expect(listSkillFolders(home)).toEqual([".agents/skills"]);
  await home.run(["uninstall", "--agent", "gemini"]);
  expect(snapshot(home)).toEqual(before);
});

test("a skills folder that links to the shared one keeps its skills", async () => {
  const home = makeHome();
  symlinkSync(home.folder(".agents/skills"), join(home.folder(".codex"), "skills"));
  await home.run(["setup"]);
  expect((await changes(home, ["setup"])).results).toEqual(["unchanged"]);
  expect(read(home, ".codex/skills/ah-recall/SKILL.md")).toContain("ah-recall");
});

/** What the first release wrote for `ah setup --hooks --agent claude,codex,cursor` in an empty home. */
const makeReleasedHome = () => makeHome({ fixture: "setup-1" });
const listFiles = (home) => Object.entries(snapshot(home)).flatMap(([name, [, text]]) => (text === false ? [] : name));

test("an installation of an earlier release is updated, and can be undone", async () => {
  const home = makeReleasedHome();
  const before = snapshot(home);
  expect((await home.run(["setup", "--hooks", "--dry-run"])).stdout).toMatch(/to remove +skill +~\/.codex\/skills/);
  expect(snapshot(home)).toEqual(before);
  expect((await changes(home, ["setup", "--hooks"])).results.sort()).toEqual([
    "added",
    "removed",
    "unchanged",
    "updated",
  ]);
  expect(listSkillFolders(home)).toEqual([".agents/skills", ".claude/skills"]);
  expect(read(home, ".claude/skills/ah-recall/SKILL.md")).toContain("whole question");
  expect((await changes(home, ["uninstall"])).results).toEqual(["removed"]);
  expect(Object.keys(snapshot(home))).toEqual(["bin"]);
});

test("an earlier release is undone without an update", async () => {
  const home = makeReleasedHome();
  expect((await changes(home, ["uninstall"])).results).toEqual(["removed"]);
  expect(listFiles(home)).toEqual([]);
});

test("without its record, an earlier release loses its texts, and entries that start another ah are named", async () => {
  const home = makeReleasedHome();
  rmSync(join(home.path, ".local"), { recursive: true });
  const { all } = await changes(home, ["uninstall"]);
  expect(new Set(all.map(({ part, result }) => `${part} ${result}`))).toEqual(
    new Set(["skills removed", "instructions removed", "server kept", "hooks kept"]),
  );
});

test("an edited skill stays where it is, and so do the old skills while the new ones cannot be written", async () => {
  const home = makeReleasedHome();
  home.write(".agents", "not a folder");
  await home.run(["setup", "--agent", "codex"]);
  expect(listSkillFolders(home)).toContain(".codex/skills");
  rmSync(join(home.path, ".agents"));
  home.append(".codex/skills/ah-why/SKILL.md", "Mine.\n");
  await home.run(["setup"]);
  expect(readdirSync(join(home.path, ".codex/skills"))).toEqual(["ah-why"]);
});

test("Amp's settings.jsonc is used where it exists", async () => {
  const home = makeHome();
  home.write(".config/amp/settings.jsonc", "{\n  // mine\n}\n");
  await home.run(["setup"]);
  expect(read(home, ".config/amp/settings.jsonc")).toMatch(/mine.*amp\.mcpServers/s);
  expect(snapshot(home)).not.toHaveProperty([".config/amp/settings.json"]);
});

test.each([true, false])(
  "Windows gets hooks that need no POSIX shell (undone with the record: %s)",
  async (hasRecord) => {
    const home = makeReleasedHome();
    const ledger = new SetupLedger(home.host);
    const self = getSelfCommands({ ...home.host, platform: "win32" }, "/it's/ah.js");
    const wirings = [
      ...(await findClaudeTargets([`${home.path}/.claude`], home.host)),
      ...(await findCodexTargets([`${home.path}/.codex`], home.host)),
    ];
    const wishes = wirings
      .flatMap((wiring) => listDesiredEntries("claude", wiring, self))
      .filter(({ part }) => part === "hooks");
    for (const wish of wishes) planAddition(wish, ledger).apply();
    const readHooks = (file) => JSON.parse(read(home, file)).hooks.Stop.flatMap(({ hooks }) => hooks);
    expect(readHooks(".claude/settings.json")).toMatchObject([
      { command: process.execPath, args: ["/it's/ah.js", "hook"] },
    ]);
    expect(readHooks(".codex/hooks.json")).toMatchObject([
      { command: `& '${process.execPath}' '/it''s/ah.js' 'hook'` },
    ]);
    if (!hasRecord) {
      rmSync(join(home.path, ".local"), { recursive: true });
      const { all } = await changes(home, ["setup", "--hooks", "--dry-run"]);
      expect(all.filter(({ part }) => part === "hooks").map(({ result }) => result)).toEqual(["kept", "kept"]);
    }
    const { all } = await changes(home, ["uninstall"]);
    const results = all.filter(({ part }) => part === "hooks").map(({ result }) => result);
    expect(results).toEqual(hasRecord ? ["removed", "removed"] : ["kept", "kept"]);
    if (hasRecord) expect(listFiles(home)).toEqual([]);
  },
);
