/** The files in which `ah setup` registers `ah` with each agent, and their formats. */
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Host } from "../config/host.ts";
import type { Json } from "../model/json.ts";
import type { Server, ServerList, Wire, Wiring } from "./agent.ts";
import { roots as clineRoots, dataFolder } from "./cline/sources.ts";
import { namesSetIn } from "./gemini/instructions.ts";
import { getTerminalStorage, listRooRoots } from "./roo/tasks.ts";
import { Disk } from "./shared/tracked-fs.ts";

const variables = (key: string, { env }: Server) => (Object.keys(env).length > 0 ? { [key]: env } : {});
const usual = (server: Server): Json => ({ command: server.command, args: server.args, ...variables("env", server) });
const stdio = (server: Server): Json => ({ type: "stdio", ...usual(server) });

const json = (file: string, entry = usual, key = "mcpServers"): ServerList => ({ file, syntax: "json", key, entry });
const toml = (home: string, entry = usual): ServerList => ({
  file: join(home, "config.toml"),
  syntax: "toml",
  key: "mcp_servers",
  entry,
});

/** Picks the file that the agent reads now among alternatives, because creating another would shadow it. */
const inUse = (home: string, names: readonly string[], otherwise: string) =>
  names.map((name) => join(home, name)).find(existsSync) ?? join(home, otherwise);

/** Most agents load the skills in this folder. */
export const getSharedSkills = ({ home }: Pick<Host, "home">) => join(home, ".agents", "skills");
/** Some other agents also load Claude Code's skills, from the default location. */
const getClaudeSkills = ({ home }: Host) => join(home, ".claude", "skills");

/** Defines the targets of an agent that counts as installed when its folder exists. */
const eachHome =
  (wiringOf: (home: string, host: Host) => Omit<Wiring, "signs">): Wire =>
  (homes, host) =>
    homes.map((home) => ({ signs: [home], ...wiringOf(home, host) }));

export const wireClaude: Wire = (homes, host) =>
  homes.map((home) => ({
    signs: [home],
    servers: json(join(host.env.CLAUDE_CONFIG_DIR ? home : host.home, ".claude.json"), stdio),
    skills: [join(home, "skills")],
    instructions: join(home, "CLAUDE.md"),
    hooks: { file: join(home, "settings.json"), takesArgs: true },
  }));

export const wireCodex = eachHome((home, host) => ({
  servers: toml(home),
  skills: [getSharedSkills(host), join(home, "skills")],
  instructions: inUse(home, ["AGENTS.override.md"], "AGENTS.md"),
  hooks: { file: join(home, "hooks.json"), note: "Codex runs a hook only once you have trusted it in Codex." },
}));

/** The folder alone does not show that Gemini CLI is installed, since Antigravity uses it too. */
export const wireGemini: Wire = (homes) =>
  Promise.all(
    homes.map(async (home) => ({
      signs: [join(home, "settings.json"), join(home, "tmp")],
      servers: json(join(home, "settings.json")),
      // GEMINI_CLI_HOME replaces the whole home folder.
      skills: [getSharedSkills({ home: dirname(home) })],
      instructions: join(home, (await namesSetIn(home, new Disk()))?.[0] ?? "GEMINI.md"),
    })),
  );

export const wireAgy: Wire = (homes) =>
  homes.map((home) => ({
    signs: [join(home, "antigravity-cli"), join(home, "antigravity")],
    servers: json(join(home, "config", "mcp_config.json")),
    skills: [join(home, "config", "skills")],
    instructions: join(home, "config", "rules", "ah.md"),
  }));

const opencodeEntry = (server: Server) => ({
  type: "local",
  command: [server.command, ...server.args],
  ...variables("environment", server),
});

const wireLikeOpencode = (name: string) =>
  eachHome((home, host) => ({
    servers: json(inUse(home, [`${name}.json`, `${name}.jsonc`], `${name}.json`), opencodeEntry, "mcp"),
    skills: [getSharedSkills(host), getClaudeSkills(host)],
    // It reads Claude Code's file only while it has none of its own.
    instructions:
      [join(home, "AGENTS.md"), join(host.home, ".claude", "CLAUDE.md")].find(existsSync) ?? join(home, "AGENTS.md"),
  }));

export const wireOpencode = wireLikeOpencode("opencode");
export const wireKilo = wireLikeOpencode("kilo");

export const wireCopilot = eachHome((home, host) => ({
  skills: [getSharedSkills(host)],
  servers: json(join(home, "mcp-config.json"), (server) => ({ tools: ["*"], type: "local", ...usual(server) })),
  instructions: join(home, "copilot-instructions.md"),
}));

export const wireCopilotVscode: Wire = (homes, host) =>
  homes.map((home) => ({
    signs: [join(home, "globalStorage", "github.copilot-chat"), join(home, "globalStorage", "emptyWindowChatSessions")],
    bySignsOnly: true,
    servers: json(join(home, "mcp.json"), stdio, "servers"),
    skills: [getSharedSkills(host), getClaudeSkills(host)],
  }));

export const wireCursor = eachHome((home, host) => ({
  servers: json(join(home, "mcp.json")),
  skills: [join(home, "skills"), getSharedSkills(host), getClaudeSkills(host)],
}));

export const wirePi = eachHome((home, host) => ({
  skills: [getSharedSkills(host)],
  servers: json(join(home, "mcp.json")),
  instructions: inUse(home, ["AGENTS.override.md", "AGENTS.md", "CLAUDE.md"], "AGENTS.md"),
}));

export const wireGrok = eachHome((home, host) => ({
  servers: toml(home),
  skills: [join(home, "skills"), getSharedSkills(host), getClaudeSkills(host)],
  instructions: join(home, "AGENTS.md"),
}));

export const wireKimi = eachHome((home, host) => ({
  skills: [getSharedSkills(host)],
  servers: json(join(home, "mcp.json")),
  instructions: join(home, "AGENTS.md"),
}));

export const wireDroid = wireKimi;

export const wireKiro = eachHome((home) => ({
  servers: json(join(home, "settings", "mcp.json")),
  skills: [join(home, "skills")],
  instructions: join(home, "steering", "ah.md"),
}));

/** The first home belongs to the CLI, and the others to the desktop app. */
export const wireWorkbuddy: Wire = (homes) =>
  homes.map((home, index) =>
    index === 0
      ? {
          signs: [home],
          servers: json(inUse(home, [".mcp.json"], "mcp.json")),
          skills: [join(home, "skills")],
          instructions: join(home, "CODEBUDDY.md"),
        }
      : {
          signs: [home],
          bySignsOnly: true,
          servers: { ...json(join(home, "mcp.json")), note: "WorkBuddy uses a server once you approve it in the app." },
          skills: [join(home, "skills")],
        },
  );

export const wireCline: Wire = (homes, host) =>
  clineRoots(host).map((root) => {
    const file = join(root, "settings", "cline_mcp_settings.json");
    const skills = [getSharedSkills(host)];
    if (root !== dataFolder(host)) return { signs: [root], bySignsOnly: true, servers: json(file), skills };
    return {
      signs: [root],
      servers: json(file, (server) => ({ transport: stdio(server) })),
      skills,
      instructions: join(homes[0] ?? root, "rules", "ah.md"),
    };
  });

/** Each editor, and the command line, has its own list of servers. They share the rules and the skills. */
export const wireRoo: Wire = (homes, host) =>
  homes.slice(0, 1).flatMap((home) =>
    listRooRoots(host).map((root) => ({
      signs: [root],
      bySignsOnly: root !== getTerminalStorage(host),
      servers: json(join(root, "settings", "mcp_settings.json")),
      skills: [join(home, "skills")],
      instructions: join(home, "rules", "ah.md"),
    })),
  );

export const wireQwen = eachHome((home, host) => ({
  skills: [getSharedSkills(host)],
  servers: json(join(home, "settings.json")),
  instructions: join(home, "QWEN.md"),
}));

/** The first home holds its settings. */
export const wireCrush: Wire = (homes) =>
  homes.slice(0, 1).map((home) => ({
    signs: homes,
    servers: json(join(home, "crush.json"), stdio, "mcp"),
    skills: [join(home, "skills")],
    instructions: join(home, "CRUSH.md"),
  }));

export const wireVibe = eachHome((home, host) => ({
  skills: [join(home, "skills"), getSharedSkills(host)],
  servers: { ...toml(home, (server) => ({ name: server.name, transport: "stdio", ...usual(server) })), listed: true },
  instructions: join(home, "AGENTS.md"),
}));

const gooseEntry = (server: Server) => ({
  enabled: true,
  type: "stdio",
  name: server.name,
  cmd: server.command,
  args: server.args,
  ...variables("envs", server),
  timeout: 60,
});

/** A database tool is also called `goose`. */
export const wireGoose = eachHome((home, host) => ({
  skills: [getSharedSkills(host), getClaudeSkills(host)],
  bySignsOnly: true,
  servers: { file: join(home, "config.yaml"), syntax: "yaml", key: "extensions", entry: gooseEntry },
  instructions: join(home, ".goosehints"),
}));

export const wireAmp = eachHome((home, host) => ({
  skills: [join(dirname(home), "agents", "skills"), getSharedSkills(host), getClaudeSkills(host)],
  servers: json(inUse(home, ["settings.jsonc", "settings.json"], "settings.json"), usual, "amp.mcpServers"),
  instructions: join(home, "AGENTS.md"),
}));

/** OpenClaw writes a new workspace's instructions itself, and would mistake a file created by `ah` for them. */
export const wireOpenclaw = eachHome((home, host) => ({
  servers: { ...json(join(home, "openclaw.json")), key: ["mcp", "servers"] },
  skills:
    home === join(host.home, ".openclaw") ? [getSharedSkills(host), join(home, "skills")] : [join(home, "skills")],
  instructions: [join(home, "workspace", "AGENTS.md")].find(existsSync),
}));

/** Its only global instructions are its persona, which the user writes. A JavaScript engine is also called `hermes`. */
export const wireHermes = eachHome((home) => ({
  bySignsOnly: true,
  servers: { file: join(home, "config.yaml"), syntax: "yaml", key: "mcp_servers", entry: usual },
  skills: [join(home, "skills")],
}));

/** Other programs are also called `zed`. */
export const wireZed = eachHome((home, host) => ({
  bySignsOnly: true,
  servers: json(join(home, "settings.json"), usual, "context_servers"),
  skills: [getSharedSkills(host)],
  instructions: join(home, "AGENTS.md"),
}));
