/** The files in which `ah setup` registers `ah` with each agent, and their formats. */
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Host } from "../config/host.ts";
import type { Json } from "../model/json.ts";
import type { FindSetupTargets, McpServerConfig, McpServerList, SetupTargets } from "./agent.ts";
import { getClineDataFolder, listClineRoots } from "./cline/sources.ts";
import { readContextFileNames } from "./gemini/instructions.ts";
import { getTerminalStorage, listRooRoots } from "./roo/tasks.ts";
import { TrackedFs } from "./shared/tracked-fs.ts";

const toEnvField = (key: string, { env }: McpServerConfig) => (Object.keys(env).length > 0 ? { [key]: env } : {});
const toPlainEntry = (server: McpServerConfig): Json => ({
  command: server.command,
  args: server.args,
  ...toEnvField("env", server),
});
const toStdioEntry = (server: McpServerConfig): Json => ({ type: "stdio", ...toPlainEntry(server) });

const defineJsonList = (file: string, entry = toPlainEntry, key = "mcpServers"): McpServerList => ({
  file,
  syntax: "json",
  key,
  entry,
});
const defineTomlList = (home: string, entry = toPlainEntry): McpServerList => ({
  file: join(home, "config.toml"),
  syntax: "toml",
  key: "mcp_servers",
  entry,
});

/** Picks the file that the agent reads now among alternatives, because creating another would shadow it. */
const findActiveFile = (home: string, names: readonly string[], otherwise = names[0] ?? "") =>
  names.map((name) => join(home, name)).find(existsSync) ?? join(home, otherwise);

/** Most agents load the skills in this folder. */
export const getSharedSkills = ({ home }: Pick<Host, "home">) => join(home, ".agents", "skills");
/** Some other agents also load Claude Code's skills, from the default location. */
const getClaudeSkills = ({ home }: Host) => join(home, ".claude", "skills");

/** Defines the targets of an agent that counts as installed when its folder exists, unless it gives other `signs`. */
const definePerHome =
  (getTargets: (home: string, host: Host) => Omit<SetupTargets, "signs"> & Partial<SetupTargets>): FindSetupTargets =>
  (homes, host) =>
    homes.map((home) => ({ signs: [home], ...getTargets(home, host) }));

export const findClaudeTargets = definePerHome((home, host) => ({
  servers: defineJsonList(join(host.env.CLAUDE_CONFIG_DIR ? home : host.home, ".claude.json"), toStdioEntry),
  skills: [join(home, "skills")],
  instructions: join(home, "CLAUDE.md"),
  hooks: { file: join(home, "settings.json"), takesArgs: true },
}));

export const findCodexTargets = definePerHome((home, host) => ({
  servers: defineTomlList(home),
  skills: [getSharedSkills(host), join(home, "skills")],
  instructions: findActiveFile(home, ["AGENTS.override.md"], "AGENTS.md"),
  hooks: { file: join(home, "hooks.json"), note: "Codex runs a hook only once you have trusted it in Codex." },
}));

/** The folder alone does not show that Gemini CLI is installed, since Antigravity uses it too. */
export const findGeminiTargets: FindSetupTargets = (homes) =>
  Promise.all(
    homes.map(async (home) => ({
      signs: [join(home, "settings.json"), join(home, "tmp")],
      servers: defineJsonList(join(home, "settings.json")),
      // GEMINI_CLI_HOME replaces the whole home folder.
      skills: [getSharedSkills({ home: dirname(home) })],
      instructions: join(home, (await readContextFileNames(home, new TrackedFs()))?.[0] ?? "GEMINI.md"),
    })),
  );

export const findAgyTargets = definePerHome((home) => ({
  signs: [join(home, "antigravity-cli"), join(home, "antigravity")],
  servers: defineJsonList(join(home, "config", "mcp_config.json")),
  skills: [join(home, "config", "skills")],
  instructions: join(home, "config", "rules", "ah.md"),
}));

const toOpencodeEntry = (server: McpServerConfig) => ({
  type: "local",
  command: [server.command, ...server.args],
  ...toEnvField("environment", server),
});

const defineOpencodeTargets = (name: string) =>
  definePerHome((home, host) => ({
    servers: defineJsonList(findActiveFile(home, [`${name}.json`, `${name}.jsonc`]), toOpencodeEntry, "mcp"),
    skills: [getSharedSkills(host), getClaudeSkills(host)],
    // It reads Claude Code's file only while it has none of its own.
    instructions:
      [join(home, "AGENTS.md"), join(host.home, ".claude", "CLAUDE.md")].find(existsSync) ?? join(home, "AGENTS.md"),
  }));

export const findOpencodeTargets = defineOpencodeTargets("opencode");
export const findKiloTargets = defineOpencodeTargets("kilo");

export const findCopilotTargets = definePerHome((home, host) => ({
  skills: [getSharedSkills(host)],
  servers: defineJsonList(join(home, "mcp-config.json"), (server) => ({
    tools: ["*"],
    type: "local",
    ...toPlainEntry(server),
  })),
  instructions: join(home, "copilot-instructions.md"),
}));

export const findCopilotVscodeTargets = definePerHome((home, host) => ({
  signs: [join(home, "globalStorage", "github.copilot-chat"), join(home, "globalStorage", "emptyWindowChatSessions")],
  bySignsOnly: true,
  servers: defineJsonList(join(home, "mcp.json"), toStdioEntry, "servers"),
  skills: [getSharedSkills(host), getClaudeSkills(host)],
}));

export const findCursorTargets = definePerHome((home, host) => ({
  servers: defineJsonList(join(home, "mcp.json")),
  skills: [join(home, "skills"), getSharedSkills(host), getClaudeSkills(host)],
}));

export const findPiTargets = definePerHome((home, host) => ({
  skills: [getSharedSkills(host)],
  servers: defineJsonList(join(home, "mcp.json")),
  instructions: findActiveFile(home, ["AGENTS.override.md", "AGENTS.md", "CLAUDE.md"], "AGENTS.md"),
}));

export const findGrokTargets = definePerHome((home, host) => ({
  servers: defineTomlList(home),
  skills: [join(home, "skills"), getSharedSkills(host), getClaudeSkills(host)],
  instructions: join(home, "AGENTS.md"),
}));

export const findKimiTargets = definePerHome((home, host) => ({
  skills: [getSharedSkills(host)],
  servers: defineJsonList(join(home, "mcp.json")),
  instructions: join(home, "AGENTS.md"),
}));

export const findDroidTargets = findKimiTargets;

export const findKiroTargets = definePerHome((home) => ({
  servers: defineJsonList(join(home, "settings", "mcp.json")),
  skills: [join(home, "skills")],
  instructions: join(home, "steering", "ah.md"),
}));

/** The first home belongs to the CLI, and the others to the desktop app. */
export const findWorkbuddyTargets: FindSetupTargets = (homes) =>
  homes.map((home, index) => {
    const common = { signs: [home], skills: [join(home, "skills")] };
    const servers = defineJsonList(findActiveFile(home, index === 0 ? [".mcp.json"] : [], "mcp.json"));
    if (index === 0) return { ...common, servers, instructions: join(home, "CODEBUDDY.md") };
    const note = "WorkBuddy uses a server once you approve it in the app.";
    return { ...common, bySignsOnly: true, servers: { ...servers, note } };
  });

export const findClineTargets: FindSetupTargets = (homes, host) =>
  listClineRoots(host).map((root) => {
    const file = join(root, "settings", "cline_mcp_settings.json");
    const skills = [getSharedSkills(host)];
    if (root !== getClineDataFolder(host))
      return { signs: [root], bySignsOnly: true, servers: defineJsonList(file), skills };
    return {
      signs: [root],
      servers: defineJsonList(file, (server) => ({ transport: toStdioEntry(server) })),
      skills,
      instructions: join(homes[0] ?? root, "rules", "ah.md"),
    };
  });

/** Each editor, and the command line, has its own list of servers. They share the rules and the skills. */
export const findRooTargets: FindSetupTargets = (homes, host) =>
  homes.slice(0, 1).flatMap((home) =>
    listRooRoots(host).map((root) => ({
      signs: [root],
      bySignsOnly: root !== getTerminalStorage(host),
      servers: defineJsonList(join(root, "settings", "mcp_settings.json")),
      skills: [join(home, "skills")],
      instructions: join(home, "rules", "ah.md"),
    })),
  );

export const findQwenTargets = definePerHome((home, host) => ({
  skills: [getSharedSkills(host)],
  servers: defineJsonList(join(home, "settings.json")),
  instructions: join(home, "QWEN.md"),
}));

/** The first home holds its settings. */
export const findCrushTargets: FindSetupTargets = (homes) =>
  homes.slice(0, 1).map((home) => ({
    signs: homes,
    servers: defineJsonList(join(home, "crush.json"), toStdioEntry, "mcp"),
    skills: [join(home, "skills")],
    instructions: join(home, "CRUSH.md"),
  }));

export const findVibeTargets = definePerHome((home, host) => ({
  skills: [join(home, "skills"), getSharedSkills(host)],
  servers: {
    ...defineTomlList(home, (server) => ({ name: server.name, transport: "stdio", ...toPlainEntry(server) })),
    listed: true,
  },
  instructions: join(home, "AGENTS.md"),
}));

const toGooseEntry = (server: McpServerConfig) => ({
  enabled: true,
  type: "stdio",
  name: server.name,
  cmd: server.command,
  args: server.args,
  ...toEnvField("envs", server),
  timeout: 60,
});

/** A database tool is also called `goose`. */
export const findGooseTargets = definePerHome((home, host) => ({
  skills: [getSharedSkills(host), getClaudeSkills(host)],
  bySignsOnly: true,
  servers: { file: join(home, "config.yaml"), syntax: "yaml", key: "extensions", entry: toGooseEntry },
  instructions: join(home, ".goosehints"),
}));

export const findAmpTargets = definePerHome((home, host) => ({
  skills: [join(dirname(home), "agents", "skills"), getSharedSkills(host), getClaudeSkills(host)],
  servers: defineJsonList(
    findActiveFile(home, ["settings.jsonc", "settings.json"], "settings.json"),
    toPlainEntry,
    "amp.mcpServers",
  ),
  instructions: join(home, "AGENTS.md"),
}));

/** OpenClaw writes a new workspace's instructions itself, and would mistake a file created by `ah` for them. */
export const findOpenclawTargets = definePerHome((home, host) => ({
  servers: { ...defineJsonList(join(home, "openclaw.json")), key: ["mcp", "servers"] },
  skills:
    home === join(host.home, ".openclaw") ? [getSharedSkills(host), join(home, "skills")] : [join(home, "skills")],
  instructions: [join(home, "workspace", "AGENTS.md")].find(existsSync),
}));

/** Its only global instructions are its persona, which the user writes. A JavaScript engine is also called `hermes`. */
export const findHermesTargets = definePerHome((home) => ({
  bySignsOnly: true,
  servers: { file: join(home, "config.yaml"), syntax: "yaml", key: "mcp_servers", entry: toPlainEntry },
  skills: [join(home, "skills")],
}));

/** Other programs are also called `zed`. */
export const findZedTargets = definePerHome((home, host) => ({
  bySignsOnly: true,
  servers: defineJsonList(join(home, "settings.json"), toPlainEntry, "context_servers"),
  skills: [getSharedSkills(host)],
  instructions: join(home, "AGENTS.md"),
}));
