/** The words for a tool call's files and plan, wherever a transcript is shown. */
import type { FileChange, PlanStep } from "./event.ts";
import { shortenPath } from "./paths.ts";
import { sanitizeLine } from "./safe-text.ts";
import type { CallStep } from "./step.ts";

export type Folders = Readonly<{ home: string; cwd: string | null }>;

export function getRecordedChanges(call: CallStep): readonly FileChange[] {
  return call.result?.changes ?? call.changes ?? [];
}

function formatPath(path: string, folders: Folders): string {
  return sanitizeLine(shortenPath(path, folders.home, folders.cwd));
}

export function formatChange(change: FileChange, folders: Folders): string {
  const path = formatPath(change.path, folders);
  if (change.movedTo) return `${path} → ${formatPath(change.movedTo, folders)}`;
  return change.kind === "delete" ? `${path} (deleted)` : path;
}

/** The names of the files that it touched, as they are shown. */
export function listFileNames(call: CallStep, folders: Folders): string[] {
  const changes = getRecordedChanges(call);
  if (changes.length > 0) return [...new Set(changes.map((change) => formatChange(change, folders)))];
  return [...new Set(call.files?.map((path) => formatPath(path, folders)))];
}

/** A revision may name its step by id alone, and only a number means anything to a person. */
export function formatPlanStep({ text, id = "" }: PlanStep): string {
  return text ?? (/^\d+$/.test(id) ? `step ${id}` : "a step");
}

export function formatPlan({ plan }: CallStep): string | undefined {
  if (!plan?.steps?.length) return plan?.text?.trimStart().split("\n", 1)[0]?.replace(/^#+ /, "");
  const { steps } = plan;
  if (plan.amends)
    return steps.map((step) => [formatPlanStep(step), step.status].filter(Boolean).join(": ")).join(", ");
  const progress = `${steps.filter((step) => step.status === "done").length} of ${steps.length} done`;
  const active = steps.find((step) => step.status === "active")?.text;
  return active ? `${progress}, now: ${active}` : progress;
}
