/** Reconstructs the latest state of an agent's checklist. */
import type { Event, Plan, PlanStep } from "../model/event.ts";
import type { Step } from "../model/step.ts";

export type ItemStatus = NonNullable<PlanStep["status"]>;
export type ChecklistItem = Readonly<{ id?: string; text: string; status: ItemStatus }>;
export type Checklist = readonly ChecklistItem[];

const BOX = /^[ \t]*(?:[-*+]|\d+[.)]) +\[([ xX/~-])\] +(\S.*)$/gm;
const BOXES: Readonly<Record<string, ItemStatus>> = {
  x: "done",
  X: "done",
  "/": "active",
  "~": "active",
  "-": "dropped",
};

/** Some agents keep their checklist as Markdown: boxes and headings, with no prose. */
export function parseCheckboxes(text: string): PlanStep[] | undefined {
  const steps = [...text.matchAll(BOX)].map(([, box = "", words = ""]) => ({
    text: words.split("<!--", 1)[0]?.trim(),
    status: BOXES[box],
  }));
  const hasProse = /^[^#\s]/m.test(text.replace(BOX, ""));
  return steps.length > 0 && !hasProse ? steps : undefined;
}

function applyPlan(items: Checklist, plan: Plan): Checklist {
  const steps = plan.steps ?? parseCheckboxes(plan.text ?? "");
  if (!steps) return items;
  const next = plan.amends ? [...items] : [];
  for (const { id, text, status } of steps) {
    const at = plan.amends ? next.findIndex((item) => (id === undefined ? item.text === text : item.id === id)) : -1;
    const old = next[at];
    if (old) next[at] = { ...old, text: text || old.text, status: status ?? old.status };
    else if (text) next.push({ ...(id === undefined ? {} : { id }), text, status: status ?? "pending" });
  }
  return next;
}

export function listOpenItems(items: Checklist): Checklist {
  return items.filter(({ status }) => status === "pending" || status === "active");
}

/** After this many other calls, the agent is assumed to have stopped updating its list. */
const MANY_CALLS = 10;

/**
 * Agents often forget to tick the last step that they work on. So once a turn has ended, a step in progress is no sign of
 * work left if none is pending, and the agent has since made many calls or finished the end of the list.
 */
export function isOnlyUnticked(items: Checklist, callsSince: number): boolean {
  const hasMovedOn = callsSince >= MANY_CALLS || items.at(-1)?.status === "done";
  return hasMovedOn && items.every(({ status }) => status !== "pending");
}

/** Inherited turns count, since a fork goes on with its parent's list. Rewound turns and failed calls do not. */
export function buildChecklist(steps: Iterable<Step>): Checklist {
  let items: Checklist = [];
  for (const step of steps)
    if (step.type === "call" && step.plan && !step.rewound && !step.result?.failed) items = applyPlan(items, step.plan);
  return items;
}

/** Serializable, for callers that see one event at a time. `recent` has the revisions whose calls may still fail. */
export type ChecklistState = Readonly<{
  settled: Checklist;
  recent: readonly Readonly<{ callId: string; plan: Plan; answered: boolean }>[];
}>;

export const NO_CHECKLIST: ChecklistState = { settled: [], recent: [] };

/** Keeps the state small in formats that record no results. */
const MAX_RECENT = 32;

function applyAnsweredRevisions({ settled, recent }: ChecklistState): ChecklistState {
  const [first, ...rest] = recent;
  if (!first || (!first.answered && recent.length <= MAX_RECENT)) return { settled, recent };
  return applyAnsweredRevisions({ settled: applyPlan(settled, first.plan), recent: rest });
}

/** Returns the same state where the event does not concern the checklist. */
export function reduceChecklist(state: ChecklistState, event: Event): ChecklistState {
  if (event.type === "call") {
    const steps = event.plan?.steps ?? parseCheckboxes(event.plan?.text ?? "");
    if (!steps) return state;
    const revision = { callId: event.id, plan: { steps, amends: event.plan?.amends === true }, answered: false };
    return applyAnsweredRevisions({ ...state, recent: [...state.recent, revision] });
  }
  if (event.type !== "result" || !state.recent.some(({ callId }) => callId === event.callId)) return state;
  const recent = state.recent.flatMap((each) => {
    if (each.callId !== event.callId) return each;
    return event.failed ? [] : { ...each, answered: true };
  });
  return applyAnsweredRevisions({ ...state, recent });
}

export function getChecklistItems({ settled, recent }: ChecklistState): Checklist {
  return recent.reduce((items, { plan }) => applyPlan(items, plan), settled);
}
