import { counted, duration } from "../../model/amounts.ts";
import { type Action, type FileChange, getOutcome, type PlanStep } from "../../model/event.ts";
import { type Color, type Line, lineWidth, span, spread, truncate } from "../../model/line.ts";
import { isSamePath, lastName, shortPath } from "../../model/paths.ts";
import { safeLine, shorten } from "../../model/safe-text.ts";
import type { CallStep } from "../../model/step.ts";
import { textWidth } from "../../model/width.ts";
import { diffCounts } from "./diff.ts";
import { type Area, DIM } from "./layout.ts";
import { markMatches } from "./matches.ts";

export type Folders = Readonly<{ home: string; cwd: string | null }>;

const VERBS: Readonly<Record<Action, readonly [string, Color]>> = {
  run: ["run", "cyan"],
  read: ["read", "blue"],
  search: ["find", "blue"],
  fetch: ["fetch", "blue"],
  edit: ["edit", "green"],
  write: ["write", "green"],
  delegate: ["agent", "magenta"],
  plan: ["plan", "magenta"],
  other: ["tool", "cyan"],
};

/** The outcome is cut short before the subject gets fewer cells than this. */
const LEAST_SUBJECT = 12;

export function verbOf(call: CallStep, cells: number): Line {
  const [verb, color] = VERBS[call.action];
  return [span(verb.padEnd(cells), { color: getOutcome(call.result) === "failed" ? "red" : color })];
}

export function changesOf(call: CallStep): readonly FileChange[] {
  return call.result?.changes ?? call.changes ?? [];
}

function pathText(path: string, folders: Folders): string {
  return safeLine(shortPath(path, folders.home, folders.cwd));
}

export function changeText(change: FileChange, folders: Folders): string {
  const path = pathText(change.path, folders);
  if (change.movedTo) return `${path} → ${pathText(change.movedTo, folders)}`;
  return change.kind === "delete" ? `${path} (deleted)` : path;
}

/** The names of the files that it touched, as they are shown. */
export function fileNames(call: CallStep, folders: Folders): string[] {
  const changes = changesOf(call);
  const names =
    changes.length > 0
      ? changes.map((change) => changeText(change, folders))
      : call.files?.map((path) => pathText(path, folders));
  return [...new Set(names)];
}

/** A path that is too long loses its start, since its end says more. */
export function filesText(names: readonly string[], width: number): string {
  const all = names.join(", ");
  if (textWidth(all) <= width) return all;
  if (names.length > 1) return counted(names.length, "file");
  const ends = Array.from(
    all.slice(-width).matchAll(/[/\\][^/\\]/g),
    ({ index }) => `…${all.slice(-width).slice(index)}`,
  );
  return ends.find((end) => textWidth(end) <= width) ?? lastName(all);
}

/** Agents often begin by changing to the folder that they are in, which would crowd out what they ran. */
function commandText(command: string, { cwd }: Folders): string {
  const [start = "", folder] = /^\s*cd ["']?([^\n"']{1,1000}?)["']? && /.exec(command) ?? [];
  return (folder && cwd && isSamePath(folder, cwd) ? command.slice(start.length) : command).trim();
}

/** A revision may name its step by id alone, and only a number means anything to a person. */
export function planStepText({ text, id = "" }: PlanStep): string {
  return text ?? (/^\d+$/.test(id) ? `step ${id}` : "a step");
}

function planText({ plan }: CallStep): string | undefined {
  if (!plan?.steps?.length) return plan?.text?.trimStart().split("\n", 1)[0]?.replace(/^#+ /, "");
  const { steps } = plan;
  if (plan.amends) return steps.map((step) => [planStepText(step), step.status].filter(Boolean).join(": ")).join(", ");
  const progress = `${steps.filter((step) => step.status === "done").length} of ${steps.length} done`;
  const active = steps.find((step) => step.status === "active")?.text;
  return active ? `${progress}, now: ${active}` : progress;
}

function subjectOf(call: CallStep, folders: Folders, width: number): Line {
  const brief = (text: string) => safeLine(shorten(text.trimStart(), 2 * width + 80));
  if (call.command)
    return [
      span(
        brief(
          commandText(call.command, folders)
            .slice(0, 4 * width + 200)
            .replace(/\n+/g, " ↵ "),
        ),
      ),
    ];
  const names = fileNames(call, folders);
  if (names.length > 0 && !(call.subject && call.action === "search")) return [span(filesText(names, width))];
  const subject = brief(planText(call) || call.subject || call.input[0] || "");
  if (call.action !== "other" && subject !== "") return [span(subject)];
  return [span(brief(call.name)), span(subject && `  ${subject}`, DIM)];
}

/** Lists the possible labels, longest first. */
function outcomesOf({ result, child, action }: CallStep): Line[] {
  if (result?.cause) return [[span(result.cause, { color: "yellow" })]];
  if (result?.failed) {
    const failed = span("FAILED", { color: "red", bold: true });
    return [[failed, span(result.exitCode ? `, exit ${result.exitCode}` : "", { color: "red" })], [failed]];
  }
  if (child) return [[span(counted(child.steps, "step"), DIM)]];
  if (!result) return [[span("no result", DIM)]];
  if (action !== "run") return [];
  if (result.running) return [[span("in the background", DIM)], []];
  const took = result.durationMs ?? 0;
  return [[span(took >= 1000 ? `ok, ${duration(took)}` : "ok", DIM)], [span("ok", DIM)]];
}

/** What follows the verb: the subject, the size of a change, and at the right how it ended. */
export function callSummary(call: CallStep, folders: Folders, area: Area): Line {
  const outcomes = outcomesOf(call);
  const outcome =
    outcomes.find((line) => lineWidth(line) + LEAST_SUBJECT < area.width) ??
    (call.result?.failed ? outcomes.at(-1) : undefined) ??
    [];
  // A failed edit changed nothing.
  const counts = call.result?.failed ? [] : diffCounts(changesOf(call));
  const room = Math.max(1, area.width - lineWidth(counts) - (outcome.length > 0 ? lineWidth(outcome) + 2 : 0));
  const left = [...truncate(markMatches(subjectOf(call, folders, room), area.needles), room), ...counts];
  return outcome.length > 0 ? spread(left, outcome, area.width) : truncate(left, area.width);
}
