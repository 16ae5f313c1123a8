import { readFileSync } from "node:fs";
import { join } from "node:path";
import { errorCode, reasonOf, UserError } from "../model/user-error.ts";
import type { Host } from "./host.ts";

export type AgentSettings = Readonly<{
  disabled: boolean;
  /** The agent's program, in place of the one on `PATH`. */
  bin: string | null;
  /** Added to every command that starts the agent. */
  args: readonly string[];
  /** Further home folders (profiles). */
  homes: readonly string[];
}>;

export type Settings = Readonly<{ agents: Readonly<Record<string, AgentSettings>> }>;

export const NO_SETTINGS: Settings = { agents: {} };

export function agentSettings(settings: Settings, agent: string): AgentSettings {
  return settings.agents[agent] ?? { disabled: false, bin: null, args: [], homes: [] };
}

/** Reads `~/.ahrc`, which is optional. */
export async function loadSettings(host: Host): Promise<Settings> {
  const path = join(host.home, ".ahrc");
  let bytes: Buffer;
  try {
    bytes = readFileSync(path);
  } catch (error) {
    if (errorCode(error) === "ENOENT") return NO_SETTINGS;
    throw new UserError(`Cannot read ${path}: ${reasonOf(error)}.`);
  }
  const { parseSettings } = await import("./parse-settings.ts");
  return parseSettings(new TextDecoder().decode(bytes), path, host);
}
