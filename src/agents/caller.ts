/** The agent that started this process, and what is known about its session. */
import type { Env } from "../config/host.ts";
import type { Agent } from "./agent.ts";
import { AGENTS } from "./registry.ts";
import type { Ancestor } from "./shared/ancestors.ts";

export type Clue = Readonly<{
  agent: Agent;
  /** The agent's variable that is set, and the session's id if the variable holds one. */
  variable?: string;
  id?: string;
  /** The agent's process id, if it is an ancestor of this process. */
  pid?: number;
}>;

function findVariable({ tellsChildren }: Agent, env: Env): string | undefined {
  return [tellsChildren?.session, tellsChildren?.marker].find((name) => name && env[name]?.trim());
}

/** The program name is a last resort: an editor's terminal is not its agent, and two agents may share a program. */
function knownByNameAlone(agent: Agent): boolean {
  const alike = AGENTS.filter(({ program }) => program === agent.program);
  return alike.every(({ tellsChildren, live, resume }) => !tellsChildren && !live && resume);
}

/**
 * Variables are inherited, so when one agent runs another, both have theirs set and the nearer process wins. `holders`
 * returns the processes that have sessions open, according to an agent's own records.
 */
export function callingAgent(
  env: Env,
  above: readonly Ancestor[],
  holders: (agent: Agent) => readonly number[],
): Clue | null {
  const clues = AGENTS.flatMap((agent) => {
    const { session } = agent.tellsChildren ?? {};
    const variable = findVariable(agent, env);
    const id = (session && env[session]?.trim()) || undefined;
    const pids = holders(agent);
    const byName = variable !== undefined || knownByNameAlone(agent);
    const held = above.findIndex(({ pid }) => pids.includes(pid));
    const depth = held >= 0 || !byName ? held : above.findIndex(({ program }) => program === agent.program);
    if (depth < 0 && !variable) return [];
    return { clue: { agent, variable, id, pid: above[depth]?.pid }, depth: depth < 0 ? above.length : depth };
  });
  clues.sort((a, b) => a.depth - b.depth || Number(!a.clue.id) - Number(!b.clue.id));
  return clues[0]?.clue ?? null;
}

/** Whether any agent has set the variables that it gives to the commands in its shell. */
export function hasAgentVariables(env: Env): boolean {
  return AGENTS.some((agent) => findVariable(agent, env) !== undefined);
}
