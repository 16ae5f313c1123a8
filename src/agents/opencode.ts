import { dirname, join } from "node:path";
import type { Agent } from "./agent.ts";
import { opencodeFormat } from "./known-formats.ts";
import { isUpgraded } from "./opencode/generations.ts";
import { importer } from "./opencode/import.ts";
import { defineInstructions } from "./opencode/instructions.ts";
import { defineStore } from "./opencode/stores.ts";
import { findOpencodeTargets } from "./setup-targets.ts";

export const opencode: Agent = {
  id: "opencode",
  name: "opencode",
  short: "oc",
  color: "green",
  checked: "files",
  known: opencodeFormat,
  records: ["tools", "thinking", "tokens", "subagents", "forks", "plans"],
  ...defineStore("opencode", "OPENCODE_DB"),
  listsByHost: true,
  importer,
  setupTargets: findOpencodeTargets,
  instructions: defineInstructions("opencode"),
  childEnv: { session: "OPENCODE_SESSION_ID", marker: "OPENCODE" },
  program: "opencode",
  installedAt: (host) => [join(host.home, ".opencode", "bin", "opencode")],
  resumesSubagents: true,
  // Next to --session, --prompt is ignored.
  resume: ({ id }) => ["--session", id],
  // In version 2, only the minimal interface forks as it starts.
  fork: ({ id, path }) => [...(isUpgraded(dirname(path)) ? ["mini"] : []), "--session", id, "--fork"],
  boundToFolder: true,
  writer: async () => (await import("./opencode/writer.ts")).opencodeWriter,
  readLimit: 48_000,
  start: ({ prompt }) => (prompt ? [`--prompt=${prompt}`] : []),
};
