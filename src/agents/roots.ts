import { realpathSync } from "node:fs";
import type { Host } from "../config/host.ts";
import { agentSettings, type Settings } from "../config/settings.ts";
import { UserError } from "../model/user-error.ts";
import type { Agent } from "./agent.ts";
import { AGENTS } from "./registry.ts";

/** One folder that holds one agent's history. */
export type Root = Readonly<{ agent: string; path: string }>;

export function agentNamed(id: string): Agent {
  const agent = AGENTS.find((candidate) => candidate.id === id);
  if (!agent) throw new UserError(`Unknown agent "${id}". Known agents: ${AGENTS.map((a) => a.id).join(", ")}.`);
  return agent;
}

function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return path;
  }
}

/** A folder reached by two names is still one history. */
function distinct(paths: readonly string[]): string[] {
  if (paths.length < 2) return [...paths];
  const real = paths.map(realPath);
  return paths.filter((_, index) => real.indexOf(real[index] ?? "") === index);
}

export function rootsOf(host: Host, settings: Settings): Root[] {
  return AGENTS.flatMap((agent) => {
    const { disabled, homes } = agentSettings(settings, agent.id);
    return disabled ? [] : distinct([...agent.roots(host), ...homes]).map((path) => ({ agent: agent.id, path }));
  });
}
