import { buildChecklist, type Checklist } from "../../../insights/checklist.ts";
import { collectPlans, comparePlannedFiles } from "../../../insights/plan.ts";
import { shortenPath } from "../../../model/paths.ts";
import type { History } from "../../../search/history.ts";
import type { TabPart } from "../../../view/tabs/content.ts";
import { collectTreeChanges, groupEditsByFile } from "./changes.ts";
import { createFactPart, createHeadingPart, createSectionParts, toBriefLine } from "./parts.ts";
import { copyClipped, type TreeSteps } from "./record.ts";

const LONGEST_PLAN = 100_000;
const FILE_TONES = { "not in plan": "warning", changed: "good", untouched: "plain" } as const;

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
function buildFileParts(tree: TreeSteps, text: string, home: string): TabPart[] {
  const { key, cwd } = tree.session;
  const edits = groupEditsByFile(collectTreeChanges(tree, true), key);
  const files = comparePlannedFiles(text, [...edits.keys()]);
  if (!files.some(({ planned }) => planned)) return [];
  const parts = files.map(({ path, planned, changed }) => {
    const label = !planned ? "not in plan" : changed ? "changed" : "untouched";
    const more = { id: `file ${path}`, tone: FILE_TONES[label], origin: edits.get(path)?.[0]?.origin };
    return createFactPart(label, shortenPath(path, home, cwd), more);
  });
  return createSectionParts("Files", parts, "named in the plan, or changed");
}

export function buildPlanParts(tree: TreeSteps, history: History): TabPart[] {
  const { key } = tree.session;
  const { final, dropped } = collectPlans(tree.steps, history.catalog.threads.findCarriedPlans(tree.session));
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
        { type: "markdown", id: "text", text: copyClipped(final.text, LONGEST_PLAN), origin },
      ]
    : [];
  const items = buildChecklist(tree.steps);
  const intended = [final?.text ?? "", ...items.flatMap(({ text, status }) => (status === "dropped" ? [] : text))];
  const files = buildFileParts(tree, intended.join("\n"), history.context.host.home);
  return [...buildChecklistParts(tree, items), ...plan, ...files, ...createSectionParts("Dropped drafts", drafts)];
}
