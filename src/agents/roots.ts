import { existsSync } from "node:fs";
import { type Context, vaultFolder } from "../config/context.ts";
import type { Host } from "../config/host.ts";
import { realPath } from "../config/real-path.ts";
import { agentSettings, type Settings } from "../config/settings.ts";
import { didYouMean } from "../model/nearest.ts";
import type { Session } from "../model/session.ts";
import { UserError } from "../model/user-error.ts";
import type { Agent } from "./agent.ts";
import { findFormerRoots } from "./former-roots.ts";
import { AGENTS } from "./registry.ts";

/** An agent's name and, if it is one of the user's own, that of the built-in agent whose format it has. */
export type Named = Readonly<{ agent: string; plugin?: string }>;

/** One folder that holds one agent's history, or the files that the user's patterns add to it. */
export type Root = Named &
  Readonly<{
    /** With `patterns`, only a name. */
    path: string;
    host: Host;
    /** Where copies of its sessions are kept. */
    vault: string;
    /** `covered` are the agent's folders, whose sessions a pattern must not list a second time. */
    patterns?: Readonly<{ globs: readonly string[]; covered: readonly string[] }>;
    /** Set on a folder that is gone, of which only the vault's copies are left: the agent's folder today, if it has one. */
    successor?: string | null;
  }>;

const builtIn = (id: string) => AGENTS.find((candidate) => candidate.id === id);

export function unknownAgent(id: string, known: readonly string[]): UserError {
  return new UserError(`Unknown agent '${id}'.${didYouMean(id, known)} ah list-agents lists them.`);
}

export function agentOf({ agent: id, plugin }: Named): Agent {
  const agent = builtIn(plugin ?? id);
  if (!agent) throw unknownAgent(id, []);
  return plugin ? { ...agent, id, name: id, short: id.slice(0, 2) } : agent;
}

function customAgents({ agents }: Settings): Named[] {
  return Object.entries(agents).flatMap(([agent, { plugin, disabled, place }]): Named[] => {
    if (builtIn(agent) || (disabled && plugin === null)) return [];
    if (plugin !== null && builtIn(plugin)) return [{ agent, plugin }];
    const guess = didYouMean(
      plugin ?? agent,
      AGENTS.map(({ id }) => id),
    );
    const problem = plugin === null ? "is not a known agent, and has no plugin" : `names the unknown agent '${plugin}'`;
    throw new UserError(`${place} ${problem}.${guess || " Name the agent whose format it has as its plugin."}`);
  });
}

/** The built-in agents and the user's own, disabled or not. */
export function namedAgents(settings: Settings): Named[] {
  return [...AGENTS.map(({ id }) => ({ agent: id })), ...customAgents(settings)];
}

export function agentIds(settings: Settings): string[] {
  return namedAgents(settings).map(({ agent }) => agent);
}

/** The id of the agent that a person typed. */
export function checkedAgentId(typed: string, settings: Settings): string {
  const known = agentIds(settings);
  if (!known.includes(typed.toLowerCase())) throw unknownAgent(typed, known);
  return typed.toLowerCase();
}

/** A folder reached by two names is still one history. */
function distinct(paths: readonly string[], reaches: Agent["reaches"]): string[] {
  if (paths.length < 2) return [...paths];
  // Most are missing, and resolving one takes a system call for each part of its path.
  const real = paths.map((path) => (existsSync(path) ? realPath(path) : path));
  const isOwn = real.map(
    (path, index) => real.indexOf(path) === index && !real.some((other) => other !== path && reaches?.(other, path)),
  );
  return paths.filter((_, index) => isOwn[index]);
}

export function rootsOfAgent(named: Named, host: Host, settings: Settings): Root[] {
  const { homes, patterns: globs } = agentSettings(settings, named.agent);
  const agent = agentOf(named);
  const covered = distinct([...(named.plugin ? [] : agent.roots(host)), ...homes], agent.reaches);
  const vault = vaultFolder({ host, settings });
  const added = {
    ...named,
    vault,
    host,
    path: `patterns for ${named.plugin ?? named.agent}`,
    patterns: { globs, covered },
  };
  return [...covered.map((path) => ({ ...named, path, host, vault })), ...(globs.length > 0 ? [added] : [])];
}

export function rootsOf(host: Host, settings: Settings): Root[] {
  const enabled = namedAgents(settings).filter(({ agent }) => !agentSettings(settings, agent).disabled);
  const roots = enabled.flatMap((named) => rootsOfAgent(named, host, settings));
  const vault = vaultFolder({ host, settings });
  const blanks = enabled.map((named) => [agentOf(named), { ...named, path: "", host, vault }] as const);
  return [...roots, ...findFormerRoots(roots, blanks)];
}

/** The folder in which a session of this root belongs today. */
export function findCurrentRoot({ host, settings }: Context, { agent, root }: Pick<Session, "agent" | "root">): string {
  return rootsOf(host, settings).find((each) => each.agent === agent && each.path === root)?.successor ?? root;
}
