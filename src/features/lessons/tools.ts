/** The MCP tools by which an agent reads approved lessons and proposes new ones. */

import { USUAL_CHARS } from "../../command/tool-bounds.ts";
import type { Call, Draft, Limit } from "../../command/tool-call.ts";
import { mapDraft } from "../../command/tool-call.ts";
import { vaultFolder } from "../../config/context.ts";
import { screenText } from "../../insights/lessons/screening.ts";
import { lessonsFor } from "../../insights/lessons/serving.ts";
import { text } from "../../model/json.ts";
import { stateAt } from "../../model/lesson.ts";
import { UserError } from "../../model/user-error.ts";
import { propose, readLessons } from "../../vault/lessons.ts";
import { placeOf, scopeGiven, scopeOfFolder } from "./scope.ts";

export async function answerLessons(call: Call, limit: Limit): Promise<Draft> {
  const { context } = call.run;
  const { topic, scope } = call.values;
  const place = placeOf(context);
  const wanted = readLessons(vaultFolder(context)).filter(
    (each) => !scope || each.alwaysOn || each.scope.kind === scope,
  );
  const found = lessonsFor(wanted, place, { topic: text(topic) });
  const rows = found.map(({ id, rule, scope, tool, trigger, alwaysOn }) => ({
    ...{ id, rule, scope: scope.kind, tool: tool ?? null, trigger: trigger ?? null },
    always_on: alwaysOn === true,
  }));
  const most = lessonsFor(wanted, place, { topic: text(topic), limit: call.getLimit(limit) }).length;
  const columns = ["id", "rule", "scope", "tool", "trigger", "always_on"];
  const head = { scope: { dir: call.run.mask(place.repository ?? place.folder), all: false } };
  const table = { type: "rows", look: "table", columns, rows, total: rows.length } as const;
  const draft = await call.list("lessons", table, head, limit, most);
  return mapDraft(draft, (answer) => ({ ...answer, notice: "Rules that the user approved." }));
}

const refusal = (reason: string) => new UserError(`The lesson ${reason}, so it was not recorded.`);

export async function recordLesson({ values, run: { context, now }, caller, run }: Call): Promise<Draft> {
  const [rule = "", tool, trigger, quote = "", group] = ["rule", "tool", "trigger", "evidence", "group"].map((name) =>
    text(values[name]),
  );
  const reason = screenText(quote) ?? screenText(group ?? "");
  if (reason) throw refusal(reason);
  const scope = scopeGiven({ group, everywhere: values.everywhere === true }, context) ?? scopeOfFolder(context);
  const session = caller && (await run.history()).catalog.sessions.find(({ id }) => id === caller)?.key;
  const evidence = quote || session ? [{ ...(session && { session }), at: now, quote }] : [];
  const proposal = {
    rule,
    scope,
    origin: "agent",
    tool: tool?.trim(),
    trigger: trigger?.trim() && trigger,
    evidence,
  } as const;
  const [result] = await propose(vaultFolder(context), [proposal], { now, groups: context.settings.groups });
  if (!result || result.outcome === "refused") throw refusal(result?.reason ?? "is empty");
  const state = stateAt(result.lesson, now);
  const answer = {
    head: { id: result.lesson.id, state, known: result.outcome === "known" },
    notice:
      state === "candidate"
        ? "No agent gets it until the user approves it, with ah lesson -i."
        : `The user has ${state} this lesson already.`,
  };
  return { room: USUAL_CHARS, cutTo: () => answer };
}
