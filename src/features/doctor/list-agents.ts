import { placesOf } from "../../agents/root-sources.ts";
import { agentOf, type Named, namedAgents, rootsOfAgent } from "../../agents/roots.ts";
import { declare } from "../../command/declaration.ts";
import type { Run } from "../../command/declare.ts";
import { columnsOf, fieldList } from "../../command/listing.ts";
import type { Values } from "../../command/options.ts";
import type { Result, Row } from "../../command/result.ts";
import { LISTING, TABLE_FORMATS } from "../../command/shared-options.ts";
import type { Context } from "../../config/context.ts";
import { agentSettings } from "../../config/settings.ts";

const OPTIONS = {
  fields: LISTING.fields,
  extra_fields: LISTING.extra_fields,
  list_fields: LISTING.list_fields,
} as const;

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

const USUAL = ["id", "name", "checked", "supports"] as const;

function rowOf(named: Named, { host, settings }: Context): Row {
  const agent = agentOf(named);
  const abilities = { resume: agent.resume, running: agent.live, memory: !named.plugin && agent.instructions };
  return {
    id: agent.id,
    name: agent.name,
    supports: [...Object.entries(abilities).flatMap(([name, has]) => (has ? name : [])), ...agent.records],
    checked: agent.checked,
    places: rootsOfAgent(named, host, settings).flatMap(placesOf),
    variables: named.plugin ? [] : agent.variables,
    plugin: named.plugin ?? agent.id,
    disabled: agentSettings(settings, agent.id).disabled,
  };
}

async function runListAgents(values: Values<typeof OPTIONS>, { context }: Run): Promise<Result> {
  if (values.list_fields) return fieldList(FIELDS, USUAL);
  const rows = namedAgents(context.settings).map((named) => rowOf(named, context));
  const columns = columnsOf(FIELDS, rows.some((row) => row.disabled) ? [...USUAL, "disabled"] : USUAL, values);
  const named = values.fields ? [] : Object.keys(FIELDS).filter((name) => !columns.some((column) => column === name));
  return { type: "rows", look: "table", columns, named, rows };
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
        answer: async (call) => call.list("agents", { ...(await call.rows()), named: ["disabled"] }, {}),
      },
    ],
  },
  runListAgents,
);
