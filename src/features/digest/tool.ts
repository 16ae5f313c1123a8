import { DEFAULT_MAX_CHARS, HARD_MAX_CHARS, resolveMaxChars } from "../../command/tool-bounds.ts";
import { type AnswerDraft, getDocumentData, type ToolAnswer, type ToolInvocation } from "../../command/tool-call.ts";
import { takeStart } from "../../insights/budget.ts";

/** Gives either the Markdown or the data behind it, since both say the same. */
export async function answerWithSummary(call: ToolInvocation, scope: ToolAnswer["head"]): Promise<AnswerDraft> {
  const budget = call.values.budget === undefined ? undefined : resolveMaxChars(call.values.budget, 0);
  const { markdown, ...data } = getDocumentData(await call.runCommand({ budget }));
  const room = budget ? HARD_MAX_CHARS : DEFAULT_MAX_CHARS;
  const advice = "Narrow the filters, or give budget.";
  if (call.values.format === "json") return call.draftDocument({ ...scope, ...data }, room, advice);
  const { agent = null, id, path = null } = data;
  const head = call.clean({ ...scope, ...(id ? { agent, id, path } : {}) });
  const text = call.run.mask(String(markdown));
  return { room, cutTo: (room) => ({ head, markdown: takeStart(text, room), cut: text.length > room && advice }) };
}
