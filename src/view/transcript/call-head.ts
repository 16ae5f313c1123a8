import { formatDuration, pluralize } from "../../model/amounts.ts";
import { type Folders, formatPlan, getRecordedChanges, listFileNames } from "../../model/call-text.ts";
import { type Action, getOutcome } from "../../model/event.ts";
import { justifyLine, type Line, measureLine, type Style, toSpan, truncate } from "../../model/line.ts";
import { getBaseName } from "../../model/paths.ts";
import { sanitizeLine, shorten } from "../../model/safe-text.ts";
import { type CallStep, formatCommand } from "../../model/step.ts";
import { measureText } from "../../model/width.ts";
import { DIM, THEME } from "../widgets/theme.ts";
import { renderDiffCounts } from "./diff.ts";
import type { TextArea } from "./layout.ts";
import { markMatches } from "./matches.ts";

/** A live session's call that has no result yet. `labels` replace its outcome, and are longest first. */
export type PendingCall = Readonly<{ labels: readonly Line[]; needsUser?: boolean }>;
export type CallOptions = Folders & Readonly<{ pending?: PendingCall }>;

const VERBS: Readonly<Record<Action, readonly [string, Style]>> = {
  run: ["run", THEME.run],
  read: ["read", THEME.read],
  search: ["find", THEME.read],
  fetch: ["fetch", THEME.read],
  edit: ["edit", THEME.edit],
  write: ["write", THEME.edit],
  delegate: ["agent", THEME.delegate],
  plan: ["plan", THEME.delegate],
  other: ["tool", THEME.run],
};

/** The outcome is cut short before the subject gets fewer cells than this. */
const LEAST_SUBJECT = 12;

export function renderVerb(call: CallStep, cells: number): Line {
  const [verb, style] = VERBS[call.action];
  return [toSpan(verb.padEnd(cells), getOutcome(call.result) === "failed" ? THEME.error : style)];
}

/** A path that is too long loses its start, since its end says more. */
export function formatFileNames(names: readonly string[], width: number): string {
  const all = names.join(", ");
  if (measureText(all) <= width) return all;
  if (names.length > 1) return pluralize(names.length, "file");
  const tail = all.slice(-width);
  const ends = Array.from(tail.matchAll(/[/\\][^/\\]/g), ({ index }) => `…${tail.slice(index)}`);
  return ends.find((end) => measureText(end) <= width) ?? getBaseName(all);
}

function renderSubject(call: CallStep, folders: Folders, width: number): Line {
  const abbreviate = (text: string) => sanitizeLine(shorten(text.trimStart(), 2 * width + 80));
  if (call.command) {
    const start = formatCommand(call.command, folders.cwd).slice(0, 4 * width + 200);
    return [toSpan(abbreviate(start.replace(/\n+/g, " ↵ ")))];
  }
  const names = listFileNames(call, folders);
  if (names.length > 0 && !(call.subject && call.action === "search")) return [toSpan(formatFileNames(names, width))];
  const subject = abbreviate(formatPlan(call) || call.subject || call.input[0] || "");
  if (call.action !== "other" && subject !== "") return [toSpan(subject)];
  return [toSpan(abbreviate(call.name)), toSpan(subject && `  ${subject}`, DIM)];
}

/** Lists the possible labels, longest first. */
function listOutcomeLabels({ result, child, action }: CallStep): Line[] {
  if (result?.cause) return [[toSpan(result.cause, THEME.warning)]];
  if (result?.failed) {
    const failed = toSpan("FAILED", { ...THEME.error, bold: true });
    return [[failed, toSpan(result.exitCode ? `, exit ${result.exitCode}` : "", THEME.error)], [failed]];
  }
  if (child) return [[toSpan(pluralize(child.steps, "step"), DIM)]];
  if (!result) return [[toSpan("no result", DIM)]];
  if (action !== "run") return [];
  if (result.running) return [[toSpan("in the background", DIM)], []];
  const took = result.durationMs ?? 0;
  return [[toSpan(took >= 1000 ? `ok, ${formatDuration(took)}` : "ok", DIM)], [toSpan("ok", DIM)]];
}

/** What follows the verb: the subject, the size of a change, and at the right how it ended. */
export function renderCallSummary(call: CallStep, options: CallOptions, area: TextArea): Line {
  const outcomes = (!call.child && options.pending?.labels) || listOutcomeLabels(call);
  const outcome =
    outcomes.find((line) => measureLine(line) + LEAST_SUBJECT < area.width) ??
    (call.result?.failed ? outcomes.at(-1) : undefined) ??
    [];
  // A failed edit changed nothing.
  const counts = call.result?.failed ? [] : renderDiffCounts(getRecordedChanges(call));
  const room = Math.max(1, area.width - measureLine(counts) - (outcome.length > 0 ? measureLine(outcome) + 2 : 0));
  const left = [...truncate(markMatches(renderSubject(call, options, room), area.needles), room), ...counts];
  return outcome.length > 0 ? justifyLine(left, outcome, area.width) : truncate(left, area.width);
}
