/** The tools by which an agent reads approved lessons and proposes new ones. */

import { vaultFolder } from "../config/context.ts";
import { lesson } from "../features/lessons/lesson.ts";
import { placeOf, scopeGiven, scopeOfFolder } from "../features/lessons/scope.ts";
import { screenText } from "../insights/lessons/screening.ts";
import { lessonsFor } from "../insights/lessons/serving.ts";
import { text } from "../model/json.ts";
import { stateAt } from "../model/lesson.ts";
import { UserError } from "../model/user-error.ts";
import { propose, readLessons } from "../vault/lessons.ts";
import type { Draft } from "./answer.ts";
import { USUAL_CHARS } from "./bounds.ts";
import type { Call } from "./call.ts";
import { choice, count, type Limit, listed, mapDraft, mostOf, type Spec } from "./spec.ts";

const LESSONS: Limit = ["max_results", 20];
const DIR = { dir: { type: "text", help: "A folder of another repository" } } as const;

async function served(call: Call): Promise<Draft> {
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
  const most = lessonsFor(wanted, place, { topic: text(topic), limit: mostOf(call, LESSONS) }).length;
  const columns = ["id", "rule", "scope", "tool", "trigger", "always_on"];
  const head = { scope: { dir: call.run.mask(place.repository ?? place.folder), all: false } };
  const table = { type: "rows", look: "table", columns, rows, total: rows.length } as const;
  const draft = await listed(call, "lessons", table, head, LESSONS, most);
  return mapDraft(draft, (answer) => ({ ...answer, notice: "Rules that the user approved." }));
}

const refusal = (reason: string) => new UserError(`The lesson ${reason}, so it was not recorded.`);

async function recorded({ values, run: { context, now }, caller, run }: Call): Promise<Draft> {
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

const SHARED = {
  command: lesson,
  takes: [],
  runsInDir: true,
  isLocal: () => true,
} as const satisfies Partial<Spec>;

export const LESSON_TOOLS: readonly Spec[] = [
  {
    ...SHARED,
    name: "lessons",
    description:
      "The rules that the user approved for this repository. Ask before a task. Always-on ones come whatever the topic.",
    own: {
      topic: { type: "text", help: "A few words on the task" },
      scope: choice(["repository", "group", "everywhere"]),
      ...DIR,
      max_results: count(LESSONS[1]),
    },
    answer: served,
  },
  {
    ...SHARED,
    name: "record_lesson",
    description:
      "Propose a short rule for this repository after a correction or a repeated mistake. It takes effect only if the user approves it.",
    own: {
      rule: { type: "text", help: "" },
      evidence: { type: "text", help: "What happened, in a sentence" },
      tool: { type: "text", help: "The tool that it is about" },
      trigger: { type: "text", help: "Text in a call that should recall it" },
      group: { type: "text", help: "For this group of folders" },
      everywhere: { type: "flag", help: "" },
      ...DIR,
    },
    required: ["rule"],
    isLocal: ({ everywhere, group }) => !everywhere && group === undefined,
    writes: true,
    answer: recorded,
  },
];
