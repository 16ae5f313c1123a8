/** The MCP tools by which an agent reads approved lessons and proposes new ones. */

import { DEFAULT_MAX_CHARS } from "../../command/tool-bounds.ts";
import { type AnswerDraft, type ListLimit, mapDraft, type ToolInvocation } from "../../command/tool-call.ts";
import { getVaultFolder } from "../../config/context.ts";
import { screenText } from "../../insights/lessons/screening.ts";
import { selectLessonsToServe } from "../../insights/lessons/serving.ts";
import { asText } from "../../model/json.ts";
import { getLessonState } from "../../model/lesson.ts";
import { readLessons } from "../../vault/lessons.ts";
import { createRefusal, proposeLesson } from "./change.ts";
import { getFolderScope, parseLessonScope, resolveScopePlace } from "./scope.ts";

export async function answerLessons(call: ToolInvocation, limit: ListLimit): Promise<AnswerDraft> {
  const { context } = call.run;
  const { topic, scope } = call.values;
  const place = resolveScopePlace(context);
  const wanted = readLessons(getVaultFolder(context)).filter(
    (each) => !scope || each.alwaysOn || each.scope.kind === scope,
  );
  const found = selectLessonsToServe(wanted, place, { topic: asText(topic) });
  const rows = found.map(({ id, rule, scope, tool, trigger, alwaysOn }) => ({
    ...{ id, rule, scope: scope.kind, tool: tool ?? null, trigger: trigger ?? null },
    always_on: alwaysOn === true,
  }));
  const most = selectLessonsToServe(wanted, place, { topic: asText(topic), limit: call.getLimit(limit) }).length;
  const columns = ["id", "rule", "scope", "tool", "trigger", "always_on"];
  const head = { scope: { dir: call.run.mask(place.repository ?? place.folder), all: false } };
  const table = { type: "rows", layout: "table", columns, rows, total: rows.length } as const;
  const draft = await call.draftList("lessons", table, head, limit, most);
  return mapDraft(draft, (answer) => ({ ...answer, notice: "Rules that the user approved." }));
}

export async function recordLesson({ values, caller, run }: ToolInvocation): Promise<AnswerDraft> {
  const { context, now } = run;
  const [rule = "", tool, trigger, quote = "", group] = ["rule", "tool", "trigger", "evidence", "group"].map((name) =>
    asText(values[name]),
  );
  const reason = screenText(quote) ?? screenText(group ?? "");
  if (reason) throw createRefusal(reason);
  const scope = parseLessonScope({ group, everywhere: values.everywhere === true }, context) ?? getFolderScope(context);
  const session = caller && (await run.history()).catalog.sessions.find(({ id }) => id === caller)?.key;
  const evidence = quote || session ? [{ ...(session && { session }), at: now, quote }] : [];
  const traits = { tool: tool?.trim(), trigger: trigger?.trim() && trigger };
  const result = await proposeLesson({ rule, scope, origin: "agent", ...traits, evidence }, run);
  const state = getLessonState(result.lesson, now);
  const answer = {
    head: { id: result.lesson.id, state, known: result.outcome === "known" },
    notice:
      state === "candidate"
        ? "No agent gets it until the user approves it, with ah lesson -i."
        : `The user has ${state} this lesson already.`,
  };
  return { room: DEFAULT_MAX_CHARS, cutTo: () => answer };
}
