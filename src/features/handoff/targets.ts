/** The agents that a session can be handed to. */
import { type AgentRef, getAgent, listAgentRefs, parseAgentId } from "../../agents/roots.ts";
import type { Context } from "../../config/context.ts";
import { getAgentSettings } from "../../config/settings.ts";
import { getAgentProgram } from "../../history/launch.ts";
import { UserError } from "../../model/user-error.ts";
import { findProgram } from "../../system/find-program.ts";

export function listInstalledTargets(context: Context): AgentRef[] {
  return listAgentRefs(context.settings).filter((named) => {
    const agent = getAgent(named);
    const wanted = agent.start && !getAgentSettings(context.settings, agent.id).disabled;
    return wanted && findProgram(getAgentProgram(agent, context), context.host) !== undefined;
  });
}

function describeChoices(context: Context): string {
  const ids = listInstalledTargets(context).map(({ agent }) => agent);
  return ids.length > 0 ? `Installed: ${ids.join(", ")}.` : "No agent that ah can start is installed.";
}

/** Resolves the agent that the user named. It need not be installed. */
export function resolveHandoffTarget(typed: string | undefined, context: Context): AgentRef {
  const name = typed?.trim();
  if (!name) throw new UserError(`Name the agent to continue in, as in: --to codex. ${describeChoices(context)}`);
  const id = parseAgentId(name, context.settings);
  const named = listAgentRefs(context.settings).find(({ agent }) => agent === id) ?? { agent: id };
  const agent = getAgent(named);
  if (!agent.start) throw new UserError(`${agent.name} cannot be started in a terminal. ${describeChoices(context)}`);
  return named;
}
