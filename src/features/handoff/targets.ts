/** The agents that a session can be handed to. */
import { agentOf, checkedAgentId, type Named, namedAgents } from "../../agents/roots.ts";
import type { Context } from "../../config/context.ts";
import { agentSettings } from "../../config/settings.ts";
import { programFor } from "../../history/launch.ts";
import { UserError } from "../../model/user-error.ts";
import { findProgram } from "../../system/find-program.ts";

export function installedTargets(context: Context): Named[] {
  return namedAgents(context.settings).filter((named) => {
    const agent = agentOf(named);
    const wanted = agent.start && !agentSettings(context.settings, agent.id).disabled;
    return wanted && findProgram(programFor(agent, context), context.host) !== undefined;
  });
}

function choices(context: Context): string {
  const ids = installedTargets(context).map(({ agent }) => agent);
  return ids.length > 0 ? `Installed: ${ids.join(", ")}.` : "No agent that ah can start is installed.";
}

/** Resolves the agent that the user named. It need not be installed. */
export function targetNamed(typed: string | undefined, context: Context): Named {
  const name = typed?.trim();
  if (!name) throw new UserError(`Name the agent to continue in, as in: --to codex. ${choices(context)}`);
  const id = checkedAgentId(name, context.settings);
  const named = namedAgents(context.settings).find(({ agent }) => agent === id) ?? { agent: id };
  const agent = agentOf(named);
  if (!agent.start) throw new UserError(`${agent.name} cannot be started in a terminal. ${choices(context)}`);
  return named;
}
