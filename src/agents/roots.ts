import { existsSync } from "node:fs";
import { type Context, getVaultFolder } from "../config/context.ts";
import type { Host } from "../config/host.ts";
import { getRealPath } from "../config/real-path.ts";
import { getAgentSettings, type Settings } from "../config/settings.ts";
import { suggestName } from "../model/nearest.ts";
import type { Session } from "../model/session.ts";
import { UserError } from "../model/user-error.ts";
import { listOtherRoots } from "../vault/paths.ts";
import type { Agent } from "./agent.ts";
import { countSharedNames, isVacated } from "./former-roots.ts";
import { AGENTS } from "./registry.ts";

/** An agent's name and, for a custom agent, the name of the built-in agent whose format it uses. */
export type AgentRef = Readonly<{ agent: string; plugin?: string }>;

/** One folder that holds one agent's history, or the files that the user's patterns add to it. */
export type Root = AgentRef &
  Readonly<{
    /** If `patterns` is set, this is only a label. */
    path: string;
    host: Host;
    /** The vault folder that holds backups of its sessions. */
    vault: string;
    /** `covered` are the agent's folders, whose sessions a pattern must not list a second time. */
    patterns?: Readonly<{ globs: readonly string[]; covered: readonly string[] }>;
    /** Set on a root that survives only in the vault. It is the agent's current folder, or null if there is none. */
    successor?: string | null;
  }>;

const findBuiltIn = (id: string) => AGENTS.find((candidate) => candidate.id === id);

export function createUnknownAgentError(id: string, known: readonly string[]): UserError {
  return new UserError(`Unknown agent '${id}'.${suggestName(id, known)} ah list-agents lists them.`);
}

export function getAgent({ agent: id, plugin }: AgentRef): Agent {
  const agent = findBuiltIn(plugin ?? id);
  if (!agent) throw createUnknownAgentError(id, []);
  return plugin ? { ...agent, id, name: id, short: id.slice(0, 2) } : agent;
}

function listCustomAgents({ agents }: Settings): AgentRef[] {
  return Object.entries(agents).flatMap(([agent, { plugin, disabled, place }]): AgentRef[] => {
    if (findBuiltIn(agent) || (disabled && plugin === null)) return [];
    if (plugin !== null && findBuiltIn(plugin)) return [{ agent, plugin }];
    const ids = AGENTS.map(({ id }) => id);
    const guess = suggestName(plugin ?? agent, ids);
    const problem = plugin === null ? "is not a known agent, and has no plugin" : `names the unknown agent '${plugin}'`;
    throw new UserError(`${place} ${problem}.${guess || " Name the agent whose format it has as its plugin."}`);
  });
}

/** Lists the built-in and custom agents, including disabled ones. */
export function listAgentRefs(settings: Settings): AgentRef[] {
  return [...AGENTS.map(({ id }) => ({ agent: id })), ...listCustomAgents(settings)];
}

export function listAgentIds(settings: Settings): string[] {
  return listAgentRefs(settings).map(({ agent }) => agent);
}

/** Validates an agent name that the user typed, and returns its id. */
export function parseAgentId(typed: string, settings: Settings): string {
  const known = listAgentIds(settings);
  if (!known.includes(typed.toLowerCase())) throw createUnknownAgentError(typed, known);
  return typed.toLowerCase();
}

/** Two paths to the same folder count as one root. */
function dedupeRoots(paths: readonly string[], reaches: Agent["reaches"]): string[] {
  if (paths.length < 2) return [...paths];
  // Most paths do not exist, and resolving one costs a system call per segment.
  const real = paths.map((path) => (existsSync(path) ? getRealPath(path) : path));
  const isOwn = real.map(
    (path, index) => real.indexOf(path) === index && !real.some((other) => other !== path && reaches?.(other, path)),
  );
  return paths.filter((_, index) => isOwn[index]);
}

export function listAgentRoots(named: AgentRef, host: Host, settings: Settings): Root[] {
  const { homes, patterns: globs } = getAgentSettings(settings, named.agent);
  const agent = getAgent(named);
  const covered = dedupeRoots([...(named.plugin ? [] : agent.roots(host)), ...homes], agent.reaches);
  const vault = getVaultFolder({ host, settings });
  const roots = covered.map((path) => ({ ...named, path, host, vault }));
  const label = `patterns for ${named.plugin ?? named.agent}`;
  return globs.length > 0 ? [...roots, { ...named, path: label, host, vault, patterns: { globs, covered } }] : roots;
}

export function listRoots(host: Host, settings: Settings): Root[] {
  const enabled = listAgentRefs(settings).filter(({ agent }) => !getAgentSettings(settings, agent).disabled);
  const roots = enabled.flatMap((named) => listAgentRoots(named, host, settings));
  const vault = getVaultFolder({ host, settings });
  return [...roots, ...findFormerRoots(roots, enabled, host, vault)];
}

/** Returns the folder that now replaces a session's root, or the root itself. */
export function findCurrentRoot({ host, settings }: Context, { agent, root }: Pick<Session, "agent" | "root">): string {
  return listRoots(host, settings).find((each) => each.agent === agent && each.path === root)?.successor ?? root;
}

/** Finds roots that have sessions in the vault but no longer exist. */
function findFormerRoots(roots: readonly Root[], enabled: readonly AgentRef[], host: Host, vault: string): Root[] {
  return (enabled.length > 0 ? listOtherRoots(vault, roots) : []).flatMap(({ agent: id, path }) => {
    const named = enabled.find(({ agent }) => agent === id);
    if (!named || !isVacated(getAgent(named), { path, host })) return [];
    const [nearest] = roots
      .filter((root) => root.agent === id && !root.patterns)
      .sort((a, b) => countSharedNames(b.path, path) - countSharedNames(a.path, path));
    return { ...named, path, host, vault, successor: nearest?.path ?? null };
  });
}
