import { buildChecklist, type Checklist } from "../../../insights/checklist.ts";
import { collectPlans, comparePlannedFiles } from "../../../insights/plan.ts";
import { shortenPath } from "../../../model/paths.ts";
import type { History } from "../../../search/history.ts";
import type { TabPart } from "../../../view/tabs/content.ts";
import { collectTreeChanges, groupEditsByFile } from "./changes.ts";
import { createFactPart, createHeadingPart, createSectionParts, toBriefLine } from "./parts.ts";
import { copyPrefix, type TreeSteps } from "./record.ts";

const LONGEST_PLAN = 100_000;

function buildChecklistParts({ session: { key }, steps }: TreeSteps, items: Checklist): TabPart[] {
  const last = steps.findLast((step) => step.type === "call" && step.plan && !step.rewound && !step.result?.failed);
  const origin = last && { key, number: last.number };
  const count = (wanted: string) => items.filter(({ status }) => status === wanted).length;
  const parts = items.map(
    ({ text, status }, index): TabPart => ({ type: "check", id: `check ${index}`, text, status, origin }),
  );
  return createSectionParts("Checklist", parts, `${count("done")} of ${items.length - count("dropped")} done`);
}

/** A fork carries on its parent's plan, so what the parent did for it counts. */
function buildFileParts(record: TreeSteps, text: string, home: string): TabPart[] {
  const { key, cwd } = record.session;
  const edits = groupEditsByFile(collectTreeChanges(record, true), key);
  const files = comparePlannedFiles(text, [...edits.keys()]);
  if (!files.some(({ planned }) => planned)) return [];
  const parts = files.map(({ path, planned, changed }) => {
    const [label, tone] = !planned
      ? (["not in plan", "warning"] as const)
      : changed
        ? (["changed", "good"] as const)
        : (["untouched", "plain"] as const);
    return createFactPart(label, shortenPath(path, home, cwd), {
      id: `file ${path}`,
      tone,
      origin: edits.get(path)?.[0]?.origin,
    });
  });
  return createSectionParts("Files", parts, "named in the plan, or changed");
}

export function buildPlanParts(record: TreeSteps, history: History): TabPart[] {
  const { key } = record.session;
  const { final, dropped } = collectPlans(record.steps, history.catalog.threads.findCarriedPlans(record.session));
  const origin = final ? { key, number: final.number } : undefined;
  const drafts = dropped.map(({ number, outcome, text }) =>
    createFactPart(outcome, toBriefLine(text.split("\n", 1)[0]?.replace(/^#+ /, "") ?? ""), {
      id: `draft ${number}`,
      origin: { key, number },
    }),
  );
  const plan: TabPart[] = final
    ? [
        createHeadingPart("Plan", "Plan", final.outcome, origin),
        { type: "markdown", id: "text", text: copyPrefix(final.text, LONGEST_PLAN), origin },
      ]
    : [];
  const items = buildChecklist(record.steps);
  const intended = [final?.text ?? "", ...items.flatMap(({ text, status }) => (status === "dropped" ? [] : text))];
  const files = buildFileParts(record, intended.join("\n"), history.context.host.home);
  return [...buildChecklistParts(record, items), ...plan, ...files, ...createSectionParts("Dropped drafts", drafts)];
}
