import type { Run } from "../../command/declare.ts";
import type { Result } from "../../command/result.ts";
import { namedOrNewest } from "../../history/named.ts";
import type { ChangedFile } from "../../insights/changes.ts";
import { type Checklist, checklistOf, type ItemStatus } from "../../insights/checklist.ts";
import { type Draft, type PlannedFile, plannedFiles, plansIn } from "../../insights/plan.ts";
import { aligned, dim, type Line, type Span, span } from "../../model/line.ts";
import { shortPath } from "../../model/paths.ts";
import { safeLine, safeText, shorten } from "../../model/safe-text.ts";
import { dateOf } from "../../model/time-spec.ts";
import { Transcript } from "../../search/transcript.ts";
import { changeLine, sessionLine } from "./layout.ts";
import type { PlanValues } from "./options.ts";
import { changesWithShell, placeOf, sessionRow } from "./reading.ts";

const BOXES: Readonly<Record<ItemStatus, Span>> = {
  done: span("[x] ", { color: "green" }),
  active: span("[>] ", { color: "yellow" }),
  pending: span("[ ] "),
  dropped: dim("[-] "),
};

function section(heading: string, remark: string, body: readonly Line[]): Line[] {
  const head = [span(heading, { color: "cyan", bold: true }), ...(remark ? [dim(`  ${remark}`)] : [])];
  return body.length === 0 ? [] : [[], head, ...body.map((line) => (line.length > 0 ? [span("  "), ...line] : line))];
}

const textLines = ({ text }: Draft): Line[] =>
  safeText(text)
    .split("\n")
    .map((line) => (line ? [span(line)] : []));

function checklistLines(items: Checklist): Line[] {
  const count = (...statuses: ItemStatus[]) => items.filter(({ status }) => statuses.includes(status)).length;
  const lines = items.map(({ status, text }) => [BOXES[status], span(safeLine(text))]);
  return section("Checklist", `${count("done")} of ${count("done", "active", "pending")} done`, lines);
}

function fileLines(
  files: readonly PlannedFile[],
  changed: readonly ChangedFile[],
  shown: (path: string) => string,
): Line[] {
  const changes = new Map(changed.map((file) => [file.path, changeLine(file)]));
  const anyNamed = files.some(({ planned }) => planned);
  const rows = files.map(({ path, planned }) => [
    [span(safeLine(shown(path)))],
    ...(anyNamed ? [[planned ? span("named") : span("not named", { color: "yellow" })]] : []),
    changes.get(path) ?? [span("not changed", { color: "yellow" })],
  ]);
  return section("Files", anyNamed ? "" : "changed; the plan names none", aligned(rows));
}

function droppedLines(dropped: readonly Draft[], whole: boolean): Line[] {
  if (whole) return dropped.flatMap((draft) => section("Dropped draft", draft.outcome, textLines(draft)));
  const title = ({ text }: Draft) => shorten(safeLine(text.split("\n", 1)[0]?.replace(/^#+ /, "") ?? ""), 80);
  const rows = dropped.map((draft) => [[dim(draft.outcome)], [span(title(draft))]]);
  return section("Dropped drafts", "--drafts prints them", aligned(rows));
}

export async function runPlan(values: PlanValues, run: Run): Promise<Result> {
  const history = await run.history();
  const { session } = await namedOrNewest(values, history, run.now);
  const transcript = Transcript.of(history, session);
  const carried = history.catalog.threads.findCarriedPlans(session);
  const { final, dropped } = plansIn(transcript.all(), carried);
  const checklist = checklistOf(transcript.all());
  const intended = [
    final?.text ?? "",
    ...checklist.flatMap(({ text, status }) => (status === "dropped" ? [] : text)),
  ].join("\n");
  // A fork continues its parent's plan, so the parent's changes count too.
  const workers = [session, (final && carried.get(final.number)) ?? []].flat();
  const changed =
    intended === "" ? [] : workers.flatMap((each) => changesWithShell(history, each, { inherited: true }).files);
  const files = plannedFiles(
    intended,
    changed.map(({ path }) => path),
  );

  const draftRow = ({ text, outcome, at, number }: Draft) => ({
    text,
    outcome,
    written_at: dateOf(at),
    ...placeOf(history, session, number),
  });
  const data = {
    ...sessionRow(session),
    plan: final && draftRow(final),
    dropped: dropped.map(draftRow),
    checklist: checklist.map(({ text, status }) => ({ text, status })),
    files: files.map(({ path, planned, changed }) => ({ file: path, named: planned, changed })),
  };
  const nothing =
    dropped.length > 0 ? "Every plan of this session was dropped." : "This session has no plan and no checklist.";
  const lines = [
    sessionLine(session),
    ...(intended === "" && checklist.length === 0 ? [[span(nothing)]] : []),
    ...(final ? section("Plan", final.outcome, textLines(final)) : []),
    ...checklistLines(checklist),
    ...fileLines(files, changed, (path) => shortPath(path, run.context.host.home, session.cwd)),
    ...droppedLines(dropped, values.drafts === true),
  ];
  return { type: "document", data, lines };
}
