import { symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { describe, expect, test } from "vitest";
import { prompt, sessionId, writeSession } from "../../support/claude-rows.ts";
import { makeHome } from "../../support/home.ts";

const encoded = (folder) => folder.replace(/[^a-zA-Z0-9]/g, "-");

/** A home with the repository `app` and these files. `list` runs in `app`, and gives "AGENT PROJECT TYPE PATH". */
function homeWith(...paths) {
  const home = makeHome();
  home.folder("app/.git");
  for (const path of paths) home.write(path, "text\n");
  const list = async (args = [], { cwd = "app", env = {} } = {}) => {
    const rows = await home.json(["memory", "-O", "path", ...args], { cwd: home.folder(cwd), env });
    return rows.map((row) => `${row.agent} ${row.project} ${row.type} ${relative(home.path, row.path)}`).sort();
  };
  return { ...home, list };
}

const TABLE = {
  claude: [
    "(global) instruction .claude/CLAUDE.md",
    "(global) rule .claude/rules/a.md",
    "(global) rule .claude/rules/deep/er/b.md",
    "(global) memory .claude/agent-memory/reviewer/a.md",
    "(global) skill .claude/skills/ship/SKILL.md",
    "app instruction app/CLAUDE.md",
    "app instruction app/CLAUDE.local.md",
    "app instruction app/.claude/CLAUDE.md",
    "app rule app/.claude/rules/web/a.md",
    "app memory app/.claude/agent-memory/reviewer/a.md",
    "app memory app/.claude/agent-memory-local/reviewer/a.md",
    "app skill app/.claude/skills/ship/SKILL.md",
  ],
  codex: [
    "(global) instruction .codex/AGENTS.md",
    "(global) instruction .codex/AGENTS.override.md",
    "(global) memory .codex/memories/deep/a.md",
    "(global) skill .codex/skills/ship/SKILL.md",
    "app instruction app/AGENTS.override.md",
    "app skill app/.codex/skills/ship/SKILL.md",
  ],
  gemini: ["(global) instruction .gemini/GEMINI.md", "app instruction app/GEMINI.md"],
  copilot: [
    "(global) instruction .copilot/copilot-instructions.md",
    "(global) rule .copilot/instructions/a.instructions.md",
    "app instruction app/.github/copilot-instructions.md",
    "app rule app/.github/instructions/web/a.instructions.md",
  ],
  cursor: [
    "(global) rule .cursor/rules/web/a.mdc",
    "(global) skill .cursor/skills/ship/SKILL.md",
    "app instruction app/.cursorrules",
    "app rule app/.cursor/rules/web/a.mdc",
    "app skill app/.cursor/skills/ship/SKILL.md",
  ],
  agy: [
    "(global) rule .gemini/config/rules/a.md",
    "(global) skill .gemini/config/skills/ship/SKILL.md",
    "app rule app/.agents/rules/a.md",
    "app rule app/.agent/rules/a.md",
    "app skill app/.agent/skills/ship/SKILL.md",
  ],
  grok: [
    "(global) instruction .grok/AGENTS.md",
    "(global) rule .grok/rules/a.md",
    "(global) memory .grok/memory/MEMORY.md",
    "(global) memory .grok/memory-v2/global/topics/a.md",
    "app memory .grok/memory/app-0123abcd/MEMORY.md",
    "app memory .grok/memory-v2/workspaces/app-0123abcd/topics/a.md",
    "app instruction app/AGENT.md",
    "app instruction app/Agents.md",
    "app rule app/.grok/rules/a.md",
  ],
  opencode: ["(global) instruction .config/opencode/AGENTS.md"],
  shared: [
    "(global) skill .agents/skills/ship/SKILL.md",
    "app instruction app/AGENTS.md",
    "app skill app/.agents/skills/ship/SKILL.md",
  ],
};

test.each(Object.entries(TABLE))("the files of %s are listed, and skills only when asked for", async (agent, rows) => {
  const strays = ["app/README.md", "app/.cursor/rules/a.txt", "app/.github/instructions/a.md", "other/CLAUDE.md"];
  const home = homeWith(...rows.map((row) => row.split(" ")[2]), ...strays);
  const all = rows.map((row) => `${agent} ${row}`).sort();
  expect(await home.list()).toEqual(all.filter((row) => !row.includes(" skill ")));
  expect(await home.list(["-t", "instruction,rule,memory,skill", "--agent", agent])).toEqual(all);
});

test.each([
  ["CLAUDE_CONFIG_DIR", ".claude/CLAUDE.md", "claude (global) instruction moved/CLAUDE.md"],
  ["CODEX_HOME", ".codex/AGENTS.md", "codex (global) instruction moved/AGENTS.md"],
  ["GEMINI_CLI_HOME", ".gemini/GEMINI.md", "gemini (global) instruction moved/.gemini/GEMINI.md"],
  ["COPILOT_HOME", ".copilot/copilot-instructions.md", "copilot (global) instruction moved/copilot-instructions.md"],
  ["CURSOR_DATA_DIR", ".cursor/rules/a.mdc", "cursor (global) rule moved/rules/a.mdc"],
  ["GROK_HOME", ".grok/AGENTS.md", "grok (global) instruction moved/AGENTS.md"],
  ["XDG_CONFIG_HOME", ".config/opencode/AGENTS.md", "opencode (global) instruction moved/opencode/AGENTS.md"],
])("%s moves the global files", async (variable, usual, row) => {
  const home = homeWith(usual, row.split(" ")[3]);
  expect(await home.list([], { env: { [variable]: join(home.path, "moved") } })).toEqual([row]);
});

test("the settings add homes and agents, and disable agents", async () => {
  const home = homeWith("work/CLAUDE.md", "bot/CLAUDE.md", ".codex/AGENTS.md", "app/.cursorrules", "app/CLAUDE.md");
  home.write(
    ".ahrc",
    `[agents]\nclaude.homes = ["~/work"]\ncodex.disabled = true\ncursor.disabled = true
     bot = { plugin = "claude", homes = ["~/bot"] }`,
  );
  expect(await home.list()).toEqual([
    "bot (global) instruction bot/CLAUDE.md",
    "claude (global) instruction work/CLAUDE.md",
    "claude app instruction app/CLAUDE.md",
  ]);
});

describe("scope", () => {
  const row = (folder) => `shared ${folder.split("/").at(-1)} instruction ${folder}/AGENTS.md`;

  test("a folder counts with those above it, only up to a repository's root", async () => {
    const home = homeWith(...[".", "app", "app/web", "app/api", "plain", "plain/sub"].map((at) => `${at}/AGENTS.md`));
    expect(await home.list([], { cwd: "app/web/src" })).toEqual([row("app"), row("app/web")]);
    expect(await home.list(["-d", "../plain/sub"])).toEqual([row("plain/sub")]);
  });

  test("-a takes every folder with a session, and --here those of the repository and its worktrees", async () => {
    const used = ["app/web", "tree", "other"];
    const home = homeWith(...["app", "unused", ...used].map((at) => `${at}/AGENTS.md`));
    home.write("tree/.git", "gitdir: ../app/.git/worktrees/tree\n");
    home.write("app/.git/worktrees/tree/commondir", "../..\n");
    for (const [i, at] of used.entries())
      writeSession(home, [prompt("hi")], { id: sessionId(i), cwd: home.folder(at) });
    const repository = ["app", "tree", "app/web"].map(row);
    expect(await home.list(["-a"], { cwd: "." })).toEqual([...repository, row("other")].sort());
    expect(await home.list(["--here"])).toEqual(repository);
    expect(await home.list(["-a", "--project", "APP"])).toEqual(repository);
    expect(await home.list(["-a", "--project", "web"])).toEqual([row("app/web")]);
    expect(await home.list([], { cwd: "tree" })).toEqual([row("tree")]);
  });

  test("auto memory belongs to its project, and that of an unknown one is listed by -a", async () => {
    const home = homeWith(".claude/projects/-gone/memory/a.md");
    const own = `.claude/projects/${encoded(join(home.path, "app"))}/memory/MEMORY.md`;
    home.write(own, "text");
    expect(await home.list([], { cwd: "app/web" })).toEqual([`claude app memory ${own}`]);
    expect(await home.list(["-a"])).toEqual([
      "claude -gone memory .claude/projects/-gone/memory/a.md",
      `claude app memory ${own}`,
    ]);
  });

  test("auto memory is found for a folder whose name was cut", async () => {
    const home = homeWith();
    const long = "x".repeat(210);
    const path = `.claude/projects/${encoded(join(home.path, long)).slice(0, 200)}-1a2b3c/memory/a.md`;
    home.write(path, "text");
    expect(await home.list([], { cwd: long })).toEqual([`claude ${long} memory ${path}`]);
  });
});

describe("a file that two routes reach", () => {
  test("is global when the home is the current folder, and comes once through a loop of links", async () => {
    const home = homeWith(".claude/CLAUDE.md", ".claude/rules/a.md");
    symlinkSync(".", join(home.path, ".claude/rules/loop"));
    expect(await home.list([], { cwd: "." })).toEqual([
      "claude (global) instruction .claude/CLAUDE.md",
      "claude (global) rule .claude/rules/a.md",
    ]);
  });

  test("is listed for each agent in use that reads it", async () => {
    const home = homeWith("app/CLAUDE.md", ".claude/CLAUDE.md", ".grok/config.toml");
    home.write(".config/opencode/opencode.json", "{}");
    expect(await home.list()).toEqual([
      "claude (global) instruction .claude/CLAUDE.md",
      "claude app instruction app/CLAUDE.md",
      "grok app instruction app/CLAUDE.md",
      "opencode (global) instruction .claude/CLAUDE.md",
      "opencode app instruction app/CLAUDE.md",
    ]);
    home.write("app/AGENTS.md", "text");
    expect(await home.list(["--agent", "opencode", "--project", "app"])).toEqual([
      "shared app instruction app/AGENTS.md",
    ]);
  });

  test("is shared, except under a link's name", async () => {
    const home = homeWith("app/AGENTS.md");
    home.write(".gemini/settings.json", '{"context": {"fileName": "AGENTS.md"}}');
    symlinkSync("AGENTS.md", join(home.path, "app/CLAUDE.md"));
    expect(await home.list()).toEqual(["claude app instruction app/CLAUDE.md", "shared app instruction app/AGENTS.md"]);
  });
});

describe("an agent's own settings", () => {
  test("context.fileName renames Gemini's files, and a project's wins", async () => {
    const home = homeWith(".gemini/GEMINI.md", ".gemini/A.md", "app/GEMINI.md", "app/B.md", "app/C.md");
    home.write(".gemini/settings.json", '\ufeff{\r\n// mine\r\n"context": {"fileName": ["A.md", "B.md"]}}');
    const global = "gemini (global) instruction .gemini/A.md";
    expect(await home.list()).toEqual([global, "gemini app instruction app/B.md"]);
    home.write("app/.gemini/settings.json", '{"context": {"fileName": "C.md"}}');
    expect(await home.list()).toEqual([global, "gemini app instruction app/C.md"]);
  });

  test("opencode's instructions are paths and globs, never URLs", async () => {
    const home = homeWith(
      "notes/a.md",
      ".config/opencode/b.md",
      "app/STYLE.md",
      "app/docs/c.md",
      "app/https:/host/d.md",
    );
    home.write(".config/opencode/opencode.json", '{"instructions": ["~/notes/*.md", "b.md", "STYLE.md", 7]}');
    home.write(
      "app/opencode.jsonc",
      '{/* ours */ "instructions": ["./docs/*.md", "docs/c.md", "https://host/d.md",],}',
    );
    expect(await home.list()).toEqual([
      "opencode (global) instruction .config/opencode/b.md",
      "opencode (global) instruction notes/a.md",
      "opencode app instruction app/STYLE.md",
      "opencode app instruction app/docs/c.md",
    ]);
  });

  test("a broken settings file is named once, and the rest is listed", async () => {
    const home = homeWith(".gemini/GEMINI.md");
    const path = home.write(".gemini/settings.json", '{\n"context": oops}');
    const { stdout, stderr, exitCode } = await home.run(["memory", "-o", "name"]);
    expect([stdout, exitCode]).toEqual(["GEMINI.md", 0]);
    expect(stderr.split("\n")).toEqual([expect.stringContaining(`${path} could not be read: invalid JSON on line 2.`)]);
  });
});

test.each([
  ["kiro-ide", ".config/Kiro/User", [".kiro/steering/a.md", "app/.kiro/steering/b.md"]],
  [
    "copilot-vscode",
    ".config/Code/User",
    ["app/.github/copilot-instructions.md", "app/.github/instructions/web/a.instructions.md"],
  ],
])("%s has the files of its command line once the editor has been used", async (agent, editor, files) => {
  const home = homeWith(...files);
  expect((await home.run(["memory", "--agent", agent], { cwd: home.folder("app") })).stderr).toMatch(
    /^No memory files/,
  );
  home.write(`${editor}/settings.json`, "{}");
  home.write(`${editor.replace(".config", "Library/Application Support")}/settings.json`, "{}");
  expect((await home.list(["--agent", agent])).map((row) => row.split(" ").at(-1))).toEqual(files);
});

describe("Grok's memories of two projects with one name", () => {
  test("are listed only with -a, under Grok's own names", async () => {
    const home = homeWith(".grok/memory/app-0123abcd/MEMORY.md", ".grok/memory/app-89abcdef/MEMORY.md");
    const { stdout, stderr } = await home.run(["memory"], { cwd: home.folder("app") });
    expect([stdout, stderr]).toEqual(["", expect.stringContaining("another project of this name")]);
    expect((await home.list(["-a"])).map((row) => row.split(" ")[1])).toEqual(["app-0123abcd", "app-89abcdef"]);
  });

  test("are not shown where Grok has run only in the other", async () => {
    const home = makeHome({ fixture: "grok" });
    home.write(".grok/memory/kiln-0123abcd/MEMORY.md", "text\n");
    expect((await home.run(["memory"], { cwd: home.folder("other/kiln") })).stdout).toBe("");
  });
});
