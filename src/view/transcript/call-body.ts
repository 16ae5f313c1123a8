import { formatChange, formatPlanStep, getRecordedChanges, listFileNames } from "../../model/call-text.ts";
import { getOutcome, type Plan, type PlanStep } from "../../model/event.ts";
import { getLineText, type Line, type Span, type Style, toSpan } from "../../model/line.ts";
import { trimBlankLines } from "../../model/safe-text.ts";
import type { CallStep } from "../../model/step.ts";
import { BOLD, DIM, ERROR, THEME } from "../widgets/theme.ts";
import type { CallOptions } from "./call-head.ts";
import { renderDiff, renderDiffCounts } from "./diff.ts";
import { createStyler, END_OF_FAILURE, ONLY_MATCHES, renderText } from "./folding.ts";
import { highlightCode } from "./highlight.ts";
import { dimLine, drawWithBar, drawWithLabel, flowText, type TextArea } from "./layout.ts";
import { renderMarkdown } from "./markdown.ts";
import { hasMatch, hidesMatch } from "./matches.ts";
import { createCopiedSpan } from "./row-source.ts";

export type CallBodyOptions = Readonly<{ call: CallStep; summary: Line; folders: CallOptions; open: boolean }>;

const CHECKS: Readonly<Record<NonNullable<PlanStep["status"]>, readonly [Span, Style]>> = {
  pending: [createCopiedSpan("[ ] ", DIM), {}],
  active: [createCopiedSpan("[>] ", { ...THEME.accent, bold: true }), { bold: true }],
  done: [createCopiedSpan("[x] ", THEME.success), DIM],
  dropped: [createCopiedSpan("[-] ", DIM), { ...DIM, strike: true }],
};

/** A command that waits for approval is always shown whole. */
function renderCommand({ call, summary, folders, ...view }: CallBodyOptions, area: TextArea): Line[] {
  const open = view.open || folders.pending?.needsUser;
  if (!call.command || (!open && area.needles.length === 0)) return [];
  const command = trimBlankLines(call.command);
  if (getLineText(summary).includes(command)) return [];
  return drawWithLabel(area, [toSpan("$ ", DIM)], (inner) => {
    if (open) return flowText(inner.highlight ? highlightCode(command, "bash") : [toSpan(command)], inner);
    return hidesMatch([summary], command, inner.needles) ? renderText(command, ONLY_MATCHES, inner) : [];
  });
}

function renderDiffs({ call, folders, open }: CallBodyOptions, area: TextArea): Line[] {
  const changes = getRecordedChanges(call);
  const named = changes.length > 1 || call.command !== undefined;
  return changes.flatMap((change) => {
    const rows = renderDiff(change.diff, open ? null : ONLY_MATCHES, area);
    if (!named || (rows.length === 0 && !open)) return rows;
    const title = [toSpan(formatChange(change, folders), BOLD), ...renderDiffCounts([change])];
    return [...flowText(title, area), ...rows];
  });
}

function renderFiles({ call, summary, folders, open }: CallBodyOptions, area: TextArea): Line[] {
  if (open ? getRecordedChanges(call).length > 1 : area.needles.length === 0) return [];
  const shown = getLineText(summary);
  const names = listFileNames(call, folders).filter(
    (name) => !shown.includes(name) && (open || hasMatch([name], area.needles)),
  );
  return names.flatMap((name) => flowText([toSpan(name)], area));
}

export function renderChecklistItem(step: PlanStep, area: TextArea): Line[] {
  const [check, style] = CHECKS[step.status ?? "pending"];
  return drawWithLabel(area, [check], (inner) => renderText(formatPlanStep(step), null, inner, createStyler(style)));
}

function renderPlan(plan: Plan, open: boolean, area: TextArea): Line[] {
  const text = plan.text ?? "";
  const steps = (plan.steps ?? []).filter((step) => open || hasMatch([step.text ?? ""], area.needles));
  return [
    ...drawWithBar(area, (inner) =>
      open ? renderMarkdown(text, inner, { open, spaced: true }) : renderText(text, ONLY_MATCHES, inner),
    ),
    ...steps.flatMap((step) => renderChecklistItem(step, area)),
  ];
}

/** The arguments that nothing else shows. A diff or a plan stands for the arguments that it was made from. */
function renderArguments({ call, summary, open }: CallBodyOptions, area: TextArea): Line[] {
  if (!open && area.needles.length === 0) return [];
  if (!call.command && (call.plan || getRecordedChanges(call).some((change) => change.diff !== ""))) return [];
  const shown = getLineText(summary);
  const elsewhere = new Set([call.command, ...(call.files ?? [])]);
  return call.input
    .filter((text) => !elsewhere.has(text) && !shown.includes(text))
    .flatMap((text) =>
      drawWithLabel(area, [toSpan("› ", DIM)], (inner) => renderText(text, open ? null : ONLY_MATCHES, inner)),
    );
}

function renderOutput({ call: { result }, open }: CallBodyOptions, area: TextArea): Line[] {
  if (!result) return [];
  const fold = result.failed ? END_OF_FAILURE : ONLY_MATCHES;
  const style = getOutcome(result) === "failed" ? ERROR : DIM;
  return drawWithBar(area, (inner) => renderText(result.text, open ? null : fold, inner), style);
}

/** The lines under a call's summary: everything if it is open, otherwise its matches and the end of a failure. */
export function renderCallBody(view: CallBodyOptions, area: TextArea): Line[] {
  return [
    renderCommand(view, area),
    renderFiles(view, area),
    renderArguments(view, area),
    view.call.plan ? renderPlan(view.call.plan, view.open, area) : [],
    // A failed edit changed nothing.
    view.call.result?.failed ? renderDiffs(view, area).map(dimLine) : renderDiffs(view, area),
    renderOutput(view, area),
  ].flat();
}
