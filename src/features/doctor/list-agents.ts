import { listRootLocations } from "../../agents/root-sources.ts";
import { type AgentRef, getAgent, listAgentRefs, listAgentRoots } from "../../agents/roots.ts";
import type { CommandContext } from "../../command/command-context.ts";
import { declare } from "../../command/declaration.ts";
import { chooseColumns, listFields } from "../../command/listing.ts";
import type { Values } from "../../command/options.ts";
import { createTable, type Result, type Row } from "../../command/result.ts";
import { LISTING, TABLE_FORMATS } from "../../command/shared-options.ts";
import type { Context } from "../../config/context.ts";
import { getAgentSettings } from "../../config/settings.ts";

const OPTIONS = { fields: LISTING.fields, extra_fields: LISTING.extra_fields, list_fields: LISTING.list_fields };

const FIELDS = {
  id: "Its name for --agent and ~/.ahrc",
  name: "Its full name",
  supports: "What ah can show of its sessions and do with them, as a list",
  checked: "What the reader was checked against: files that the agent wrote, or a description of the format",
  places: "Where ah looks for its sessions, as a list",
  variables: "The environment variables that move them, as a list",
  plugin: "The built-in agent whose format it has",
  disabled: "Whether ~/.ahrc turns it off",
} as const;

const DEFAULT_FIELDS = ["id", "name", "checked", "supports"] as const;

function toRow(named: AgentRef, { host, settings }: Context): Row {
  const agent = getAgent(named);
  const abilities = { resume: agent.resume, running: agent.live, memory: !named.plugin && agent.instructions };
  return {
    id: agent.id,
    name: agent.name,
    supports: [...Object.entries(abilities).flatMap(([name, has]) => (has ? name : [])), ...agent.records],
    checked: agent.checked,
    places: listAgentRoots(named, host, settings).flatMap(listRootLocations),
    variables: named.plugin ? [] : agent.variables,
    plugin: named.plugin ?? agent.id,
    disabled: getAgentSettings(settings, agent.id).disabled,
  };
}

async function runListAgents(values: Values<typeof OPTIONS>, { context }: CommandContext): Promise<Result> {
  if (values.list_fields) return listFields(FIELDS, DEFAULT_FIELDS);
  const rows = listAgentRefs(context.settings).map((named) => toRow(named, context));
  const disabled = rows.some((row) => row.disabled) ? (["disabled"] as const) : [];
  const columns = chooseColumns(FIELDS, [...DEFAULT_FIELDS, ...disabled], values);
  const named = values.fields ? [] : Object.keys(FIELDS).filter((name) => !columns.some((column) => column === name));
  return createTable(columns, rows, { named });
}

export const listAgents = declare(
  {
    name: "list-agents",
    summary: "List the agents that ah can read, and what it supports for each",
    shortSummary: "the agents ah reads",
    examples: [["ah list-agents -o id,places", "where it looks"]],
    options: OPTIONS,
    fields: FIELDS,
    formats: TABLE_FORMATS,
    tools: [
      {
        description: "List the agents that can be read, and what is supported for each.",
        takes: [],
        answer: async (call) => call.draftList("agents", { ...(await call.runForRows()), named: ["disabled"] }, {}),
      },
    ],
  },
  runListAgents,
);
