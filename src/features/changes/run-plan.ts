import type { CommandContext } from "../../command/command-context.ts";
import type { Result } from "../../command/result.ts";
import { resolveSessionOrNewest } from "../../history/find-session.ts";
import type { ChangedFile } from "../../insights/changes.ts";
import { buildChecklist, type Checklist, type ItemStatus } from "../../insights/checklist.ts";
import {
  collectPlans,
  comparePlannedFiles,
  concernsPlan,
  type PlanDraft,
  type PlannedFile,
} from "../../insights/plan.ts";
import { alignColumns, type Line, type Span, toDim, toSpan } from "../../model/line.ts";
import { shortenPath } from "../../model/paths.ts";
import { sanitizeLine, sanitizeText, shorten } from "../../model/safe-text.ts";
import type { Step } from "../../model/step.ts";
import { toDate } from "../../model/time-spec.ts";
import { Transcript, WITHOUT_OUTPUT } from "../../search/transcript.ts";
import { formatFileChange, formatSessionHeading } from "./layout.ts";
import type { PlanValues } from "./options.ts";
import { locateEntry, readChangesWithShell, toIdentityRow } from "./session-changes.ts";

const BOXES: Readonly<Record<ItemStatus, Span>> = {
  done: toSpan("[x] ", { color: "green" }),
  active: toSpan("[>] ", { color: "yellow" }),
  pending: toSpan("[ ] "),
  dropped: toDim("[-] "),
};

function renderSection(heading: string, remark: string, body: readonly Line[]): Line[] {
  const head = [toSpan(heading, { color: "cyan", bold: true }), ...(remark ? [toDim(`  ${remark}`)] : [])];
  return body.length === 0 ? [] : [[], head, ...body.map((line) => (line.length > 0 ? [toSpan("  "), ...line] : line))];
}

const renderPlanText = ({ text }: PlanDraft): Line[] =>
  sanitizeText(text)
    .split("\n")
    .map((line) => (line ? [toSpan(line)] : []));

function renderChecklist(items: Checklist): Line[] {
  const count = (...statuses: ItemStatus[]) => items.filter(({ status }) => statuses.includes(status)).length;
  const lines = items.map(({ status, text }) => [BOXES[status], toSpan(sanitizeLine(text))]);
  return renderSection("Checklist", `${count("done")} of ${count("done", "active", "pending")} done`, lines);
}

function renderFiles(
  files: readonly PlannedFile[],
  changed: readonly ChangedFile[],
  shown: (path: string) => string,
): Line[] {
  const changes = new Map(changed.map((file) => [file.path, formatFileChange(file)]));
  const anyNamed = files.some(({ planned }) => planned);
  const rows = files.map(({ path, planned }) => [
    [toSpan(sanitizeLine(shown(path)))],
    ...(anyNamed ? [[planned ? toSpan("named") : toSpan("not named", { color: "yellow" })]] : []),
    changes.get(path) ?? [toSpan("not changed", { color: "yellow" })],
  ]);
  return renderSection("Files", anyNamed ? "" : "changed; the plan names none", alignColumns(rows));
}

function renderDropped(dropped: readonly PlanDraft[], whole: boolean): Line[] {
  if (whole) return dropped.flatMap((draft) => renderSection("Dropped draft", draft.outcome, renderPlanText(draft)));
  const getTitle = ({ text }: PlanDraft) =>
    shorten(sanitizeLine(text.split("\n", 1)[0]?.replace(/^#+ /, "") ?? ""), 80);
  const rows = dropped.map((draft) => [[toDim(draft.outcome)], [toSpan(getTitle(draft))]]);
  return renderSection("Dropped drafts", "--drafts prints them", alignColumns(rows));
}

export async function runPlan(values: PlanValues, run: CommandContext): Promise<Result> {
  const history = await run.history();
  const { session } = await resolveSessionOrNewest(values, history, run.now);
  const planning: Step[] = [];
  for (const step of Transcript.get(history, session).streamSteps({ textKinds: WITHOUT_OUTPUT }))
    if (concernsPlan(step)) planning.push(step);
  const carried = history.catalog.threads.findCarriedPlans(session);
  const { final, dropped } = collectPlans(planning, carried);
  const checklist = buildChecklist(planning);
  const kept = checklist.filter(({ status }) => status !== "dropped");
  const intended = [final?.text ?? "", ...kept.map(({ text }) => text)].join("\n");
  // A fork continues its parent's plan, so the parent's changes count too.
  const workers = [session, (final && carried.get(final.number)) ?? []].flat();
  const changed =
    intended === "" ? [] : workers.flatMap((each) => readChangesWithShell(history, each, { inherited: true }).files);
  const paths = changed.map(({ path }) => path);
  const files = comparePlannedFiles(intended, paths);

  const toDraftRow = ({ text, outcome, at, number }: PlanDraft) => ({
    text,
    outcome,
    written_at: toDate(at),
    ...locateEntry(history, session, number),
  });
  const data = {
    ...toIdentityRow(session),
    plan: final && toDraftRow(final),
    dropped: dropped.map(toDraftRow),
    checklist: checklist.map(({ text, status }) => ({ text, status })),
    files: files.map(({ path, planned, changed }) => ({ file: path, named: planned, changed })),
  };
  const nothing =
    dropped.length > 0 ? "Every plan of this session was dropped." : "This session has no plan and no checklist.";
  const lines = [
    formatSessionHeading(session),
    ...(intended === "" && checklist.length === 0 ? [[toSpan(nothing)]] : []),
    ...(final ? renderSection("Plan", final.outcome, renderPlanText(final)) : []),
    ...renderChecklist(checklist),
    ...renderFiles(files, changed, (path) => shortenPath(path, run.context.host.home, session.cwd)),
    ...renderDropped(dropped, values.drafts === true),
  ];
  return { type: "document", data, lines };
}
