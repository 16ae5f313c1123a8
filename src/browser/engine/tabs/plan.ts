import { type Checklist, checklistOf } from "../../../insights/checklist.ts";
import { plannedFiles, plansIn } from "../../../insights/plan.ts";
import { shortPath } from "../../../model/paths.ts";
import type { History } from "../../../search/history.ts";
import type { Part } from "../../../view/tabs/content.ts";
import { changesOf, editsByFile } from "./changes.ts";
import { brief, fact, heading, section } from "./parts.ts";
import { cut, type FamilyRecord } from "./record.ts";

const LONGEST_PLAN = 100_000;

function checklistParts({ session: { key }, steps }: FamilyRecord, items: Checklist): Part[] {
  const last = steps.findLast((step) => step.type === "call" && step.plan && !step.rewound && !step.result?.failed);
  const origin = last && { key, number: last.number };
  const count = (wanted: string) => items.filter(({ status }) => status === wanted).length;
  const parts = items.map(
    ({ text, status }, index): Part => ({ type: "check", id: `check ${index}`, text, status, origin }),
  );
  return section("Checklist", parts, `${count("done")} of ${items.length - count("dropped")} done`);
}

/** A fork carries on its parent's plan, so what the parent did for it counts. */
function fileParts(record: FamilyRecord, text: string, home: string): Part[] {
  const { key, cwd } = record.session;
  const edits = editsByFile(changesOf(record, true), key);
  const files = plannedFiles(text, [...edits.keys()]);
  if (!files.some(({ planned }) => planned)) return [];
  const parts = files.map(({ path, planned, changed }) => {
    const [label, tone] = !planned
      ? (["not in plan", "warning"] as const)
      : changed
        ? (["changed", "good"] as const)
        : (["untouched", "plain"] as const);
    return fact(label, shortPath(path, home, cwd), { id: `file ${path}`, tone, origin: edits.get(path)?.[0]?.origin });
  });
  return section("Files", parts, "named in the plan, or changed");
}

export function planParts(record: FamilyRecord, history: History): Part[] {
  const { key } = record.session;
  const { final, dropped } = plansIn(record.steps, history.catalog.threads.findCarriedPlans(record.session));
  const origin = final ? { key, number: final.number } : undefined;
  const drafts = dropped.map(({ number, outcome, text }) =>
    fact(outcome, brief(text.split("\n", 1)[0]?.replace(/^#+ /, "") ?? ""), {
      id: `draft ${number}`,
      origin: { key, number },
    }),
  );
  const plan: Part[] = final
    ? [
        heading("Plan", "Plan", final.outcome, origin),
        { type: "markdown", id: "text", text: cut(final.text, LONGEST_PLAN), origin },
      ]
    : [];
  const items = checklistOf(record.steps);
  const intended = [final?.text ?? "", ...items.flatMap(({ text, status }) => (status === "dropped" ? [] : text))];
  const files = fileParts(record, intended.join("\n"), history.context.host.home);
  return [...checklistParts(record, items), ...plan, ...files, ...section("Dropped drafts", drafts)];
}
