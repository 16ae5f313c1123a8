import { getOutcome, type Plan, type PlanStep } from "../../model/event.ts";
import { type Line, lineText, type Span, type Style, span } from "../../model/line.ts";
import type { CallStep } from "../../model/step.ts";
import { changesOf, changeText, type Folders, fileNames, planStepText } from "./call-head.ts";
import { diffCounts, diffRows } from "./diff.ts";
import { type Fold, ONLY_MATCHES, styled, textRows, tidy } from "./folding.ts";
import { highlightCode } from "./highlight.ts";
import { type Area, barred, DIM, faded, flow, hanging } from "./layout.ts";
import { markdownLines } from "./markdown.ts";
import { hasMatch, hidesMatch } from "./matches.ts";

export type CallView = Readonly<{ call: CallStep; summary: Line; folders: Folders; open: boolean }>;

const FAILURE: Fold = { head: 0, tail: 3, rows: 1 };

const CHECKS: Readonly<Record<NonNullable<PlanStep["status"]>, readonly [Span, Style]>> = {
  pending: [span("[ ] ", DIM), {}],
  active: [span("[>] ", { color: "cyan", bold: true }), { bold: true }],
  done: [span("[x] ", { color: "green" }), DIM],
  dropped: [span("[-] ", DIM), { dim: true, strike: true }],
};

function commandLines({ call, summary, open }: CallView, area: Area): Line[] {
  if (!call.command || (!open && area.needles.length === 0)) return [];
  const command = tidy(call.command);
  if (lineText(summary).includes(command)) return [];
  return hanging(area, [span("$ ", DIM)], (inner) => {
    if (open) return flow(inner.highlight ? highlightCode(command, "bash") : [span(command)], inner);
    return hidesMatch([summary], command, inner.needles) ? textRows(command, ONLY_MATCHES, inner) : [];
  });
}

function diffLines({ call, folders, open }: CallView, area: Area): Line[] {
  const changes = changesOf(call);
  const named = changes.length > 1 || call.command !== undefined;
  return changes.flatMap((change) => {
    const rows = diffRows(change.diff, open ? null : ONLY_MATCHES, area);
    if (!named || (rows.length === 0 && !open)) return rows;
    return [...flow([span(changeText(change, folders), { bold: true }), ...diffCounts([change])], area), ...rows];
  });
}

function fileLines({ call, summary, folders, open }: CallView, area: Area): Line[] {
  if (open ? changesOf(call).length > 1 : area.needles.length === 0) return [];
  const shown = lineText(summary);
  const names = fileNames(call, folders).filter(
    (name) => !shown.includes(name) && (open || hasMatch([name], area.needles)),
  );
  return names.flatMap((name) => flow([span(name)], area));
}

export function checkLines(step: PlanStep, area: Area): Line[] {
  const [check, style] = CHECKS[step.status ?? "pending"];
  return hanging(area, [check], (inner) => textRows(planStepText(step), null, inner, styled(style)));
}

function planLines(plan: Plan, open: boolean, area: Area): Line[] {
  const text = plan.text ?? "";
  const steps = (plan.steps ?? []).filter((step) => open || hasMatch([step.text ?? ""], area.needles));
  return [
    ...barred(area, (inner) =>
      open ? markdownLines(text, inner, { open, spaced: true }) : textRows(text, ONLY_MATCHES, inner),
    ),
    ...steps.flatMap((step) => checkLines(step, area)),
  ];
}

/** The arguments that nothing else shows. A diff or a plan stands for the arguments that it was made from. */
function argumentLines({ call, summary, open }: CallView, area: Area): Line[] {
  if (!open && area.needles.length === 0) return [];
  if (!call.command && (call.plan || changesOf(call).some((change) => change.diff !== ""))) return [];
  const shown = lineText(summary);
  const elsewhere = new Set([call.command, ...(call.files ?? [])]);
  return call.input
    .filter((text) => !elsewhere.has(text) && !shown.includes(text))
    .flatMap((text) => hanging(area, [span("› ", DIM)], (inner) => textRows(text, open ? null : ONLY_MATCHES, inner)));
}

function outputLines({ call: { result }, open }: CallView, area: Area): Line[] {
  if (!result) return [];
  const fold = result.failed ? FAILURE : ONLY_MATCHES;
  return barred(
    area,
    (inner) => textRows(result.text, open ? null : fold, inner),
    getOutcome(result) === "failed" ? { color: "red" } : DIM,
  );
}

/**
 * Renders the lines under a call's summary: everything if it is open, otherwise its matches and the end of a failure.
 */
export function callBody(view: CallView, area: Area): Line[] {
  return [
    commandLines(view, area),
    fileLines(view, area),
    argumentLines(view, area),
    view.call.plan ? planLines(view.call.plan, view.open, area) : [],
    // A failed edit changed nothing.
    view.call.result?.failed ? diffLines(view, area).map(faded) : diffLines(view, area),
    outputLines(view, area),
  ].flat();
}
