/** The answer of the MCP tools `digest` and `context`. */

import { MOST_CHARS, roomOf, USUAL_CHARS } from "../../command/tool-bounds.ts";
import type { Answer, Call, Draft } from "../../command/tool-call.ts";
import { dataOf } from "../../command/tool-call.ts";
import { startOf } from "../../insights/budget.ts";

/** Gives either the Markdown or the data behind it, since both say the same. */
export async function answerWithSummary(call: Call, scope: Answer["head"]): Promise<Draft> {
  const budget = call.values.budget === undefined ? undefined : roomOf(call.values.budget, 0);
  const { markdown, ...data } = dataOf(await call.result({ budget }));
  const room = budget ? MOST_CHARS : USUAL_CHARS;
  const advice = "Narrow the filters, or give budget.";
  if (call.values.format === "json") return call.document({ ...scope, ...data }, room, advice);
  const { agent = null, id, path = null } = data;
  const head = call.clean({ ...scope, ...(id ? { agent, id, path } : {}) });
  const text = call.run.mask(String(markdown));
  return { room, cutTo: (room) => ({ head, markdown: startOf(text, room), cut: text.length > room && advice }) };
}
