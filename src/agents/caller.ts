/** The agent that started this process, and what is known about its session. */
import type { Env } from "../config/host.ts";
import type { Agent } from "./agent.ts";
import { AGENTS } from "./registry.ts";
import type { AncestorProcess } from "./shared/ancestors.ts";

export type CallingAgent = Readonly<{
  agent: Agent;
  /** The agent's variable that is set, and the session's id if the variable holds one. */
  variable?: string;
  id?: string;
  /** The agent's process id, if it is an ancestor of this process. */
  pid?: number;
}>;

function findVariable({ childEnv }: Agent, env: Env): string | undefined {
  return [childEnv?.session, childEnv?.marker].find((name) => name && env[name]?.trim());
}

/** The program name is a last resort: an editor's terminal is not its agent, and two agents may share a program. */
function isDetectedByNameOnly(agent: Agent): boolean {
  const alike = AGENTS.filter(({ program }) => program === agent.program);
  return alike.every(({ childEnv, live, resume }) => !childEnv && !live && resume);
}

/**
 * Variables are inherited, so when one agent runs another, both have theirs set and the nearer process wins. `listSessionPids`
 * returns the processes that have sessions open, according to an agent's own records.
 */
export function findCallingAgent(
  env: Env,
  above: readonly AncestorProcess[],
  listSessionPids: (agent: Agent) => readonly number[],
): CallingAgent | null {
  const clues = AGENTS.flatMap((agent) => {
    const { session } = agent.childEnv ?? {};
    const variable = findVariable(agent, env);
    const id = (session && env[session]?.trim()) || undefined;
    const pids = listSessionPids(agent);
    const byName = variable !== undefined || isDetectedByNameOnly(agent);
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
