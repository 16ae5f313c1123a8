import { declare, type Run } from "../../command/declare.ts";
import type { Values } from "../../command/options.ts";
import type { Result } from "../../command/result.ts";
import { MATCHING, SCOPE, TABLE_FORMATS } from "../../command/shared-options.ts";
import { nothingSelected, select } from "../../history/select.ts";

const OPTIONS = { ...MATCHING, ...SCOPE } as const;

const FIELDS = { agent: "The agent", sessions: "The number of its sessions", latest: "The time of its last message" };

async function runAgent(values: Values<typeof OPTIONS>, { history: open, now }: Run): Promise<Result> {
  const history = await open();
  const totals = new Map<string, { agent: string; sessions: number; latest: Date }>();
  for (const { session } of await select(values, history, now)) {
    const total = totals.get(session.agent) ?? {
      agent: session.agent,
      sessions: 0,
      latest: new Date(session.modifiedAt),
    };
    total.sessions += 1;
    totals.set(session.agent, total);
  }
  const rows = [...totals.values()].sort((a, b) => b.sessions - a.sessions);
  return {
    type: "rows",
    look: "table",
    columns: Object.keys(FIELDS),
    rows,
    whenEmpty: () => nothingSelected(values, history, now),
  };
}

export const agent = declare(
  { name: "agent", summary: "Count each agent's sessions", options: OPTIONS, fields: FIELDS, formats: TABLE_FORMATS },
  runAgent,
);
