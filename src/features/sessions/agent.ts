import type { CommandContext } from "../../command/command-context.ts";
import { declare } from "../../command/declaration.ts";
import { sortByValue } from "../../command/listing.ts";
import type { Values } from "../../command/options.ts";
import { createTable, type Result, type Row } from "../../command/result.ts";
import { MATCHING, SCOPE, TABLE_FORMATS } from "../../command/shared-options.ts";
import { FILTERS } from "../../command/tool.ts";
import { explainEmptySelection, selectSessions } from "../../history/select.ts";
import { groupBy } from "../../model/group-by.ts";
import { asNumber } from "../../model/json.ts";

const OPTIONS = { ...MATCHING, ...SCOPE } as const;

const FIELDS = { agent: "The agent", sessions: "The number of its sessions", latest: "The time of its last message" };

async function runAgent(values: Values<typeof OPTIONS>, { history: open, now }: CommandContext): Promise<Result> {
  const history = await open();
  const byAgent = groupBy(await selectSessions(values, history, now), ({ session }) => session.agent);
  const rows = [...byAgent]
    .map(([agent, found]) => ({ agent, sessions: found.length, latest: new Date(found[0]?.session.modifiedAt ?? 0) }))
    .sort((a, b) => b.sessions - a.sessions);
  return createTable(Object.keys(FIELDS), rows, { whenEmpty: () => explainEmptySelection(values, history, now) });
}

function addUpTotals(lists: readonly (readonly Row[])[]): Row[] {
  const byAgent = new Map<unknown, Row>();
  for (const row of sortByValue(lists.flat(), ({ latest }) => latest ?? null, {})) {
    const newer = byAgent.get(row.agent);
    const sessions = (asNumber(newer?.sessions) ?? 0) + (asNumber(row.sessions) ?? 0);
    byAgent.set(row.agent, { ...(newer ?? row), sessions });
  }
  return sortByValue([...byAgent.values()], ({ sessions }) => sessions ?? null, {});
}

export const agent = declare(
  {
    name: "agent",
    summary: "Count each agent's sessions",
    shortSummary: "sessions per agent",
    options: OPTIONS,
    fields: FIELDS,
    formats: TABLE_FORMATS,
    tools: [
      {
        description: "Count each agent's sessions.",
        takes: FILTERS,
        answer: async (call) => call.draftList("agents", await call.runForRows(), { scope: call.getScope() }),
      },
    ],
    remote: { layouts: ["table"], merge: addUpTotals, machineField: "none" },
  },
  runAgent,
);
