/** Reports what setup or uninstall did to each file. */
import { diffLines } from "diff";
import { getAgent } from "../../agents/roots.ts";
import type { Document } from "../../command/result.ts";
import type { Host } from "../../config/host.ts";
import { pluralize } from "../../model/amounts.ts";
import { type Line, type Style, toBold, toSpan } from "../../model/line.ts";
import { shortenPath } from "../../model/paths.ts";
import { sanitizeLine, sanitizeText } from "../../model/safe-text.ts";
import { computeSplice } from "./addition.ts";
import type { SetupPart } from "./ledger.ts";
import { getSkillFolder } from "./skill-folders.ts";
import type { SetupStep } from "./steps.ts";

export type SetupSubject = Readonly<{
  agent: string;
  sharedWith?: readonly string[];
  part: SetupPart;
  path: string;
  notes?: readonly string[];
}>;
export type SetupOutcome = SetupSubject & Readonly<{ step?: SetupStep; declined?: boolean; problem?: string }>;
type ReportWording = Readonly<{ dryRun: boolean; foreign: string; ifNone: string; ifChanged: string }>;

const NAMES = { server: "MCP server", skills: "skill", instructions: "paragraph", hooks: "hooks" };
const PAST = { add: "added", update: "updated", remove: "removed" };
const COLORS: Readonly<Record<string, Style>> = {
  failed: { color: "red" },
  kept: { color: "yellow" },
  unchanged: { dim: true },
  declined: { dim: true },
};

const listNames = (agents: readonly string[]) => agents.map((agent) => getAgent({ agent }).name).join(", ");

export function formatSetupQuestion({ agent, part, path }: SetupSubject, { action }: SetupStep, host: Host): string {
  const [what, where] = part === "skills" ? ["skills", getSkillFolder(path)] : [NAMES[part], path];
  return sanitizeLine(`${getAgent({ agent }).name}: ${action} the ${what} in ${shortenPath(where, host.home)}?`);
}

function getResultLabel({ step, declined }: SetupOutcome): string {
  if (!step) return declined ? "declined" : "failed";
  if (step.action !== "none") return PAST[step.action];
  return step.foreign || step.keptFor ? "kept" : "unchanged";
}

/** Only the range that differs is compared and shown, since a whole file can be one line. */
function renderChangedLines({ before, after }: SetupStep): Line[] {
  const { removed, inserted } = computeSplice(before, after);
  return diffLines(removed, inserted)
    .filter((change) => change.added || change.removed)
    .flatMap(({ added, value }) =>
      value
        .split(/\r?\n/)
        .filter((line) => /[^\s,]/.test(line))
        .map((line) => {
          const text = `      ${added ? "+" : "-"} ${sanitizeText(line.replaceAll("\t", "  "))}`;
          return [toSpan(text, { color: added ? "green" : "red" })];
        }),
    );
}

export function buildSetupReport(outcomes: readonly SetupOutcome[], host: Host, wording: ReportWording): Document {
  const { dryRun } = wording;
  const getReason = ({ step, problem }: SetupOutcome) => {
    if (step?.keptFor) return `still used by ${listNames(step.keptFor)}`;
    return problem ?? (step?.foreign ? (step.reason ?? wording.foreign) : null);
  };
  const changed = outcomes.filter(({ step }) => step && step.action !== "none");
  const failed = outcomes.filter(({ problem }) => problem !== undefined);
  const describeSharing = ({ agent, sharedWith = [], path, step }: SetupOutcome) => {
    if (sharedWith.length === 0 || step?.action === "remove" || step?.keptFor) return [];
    const users = listNames([...new Set([agent, ...sharedWith])]);
    return [sanitizeLine(`The skills in ${shortenPath(getSkillFolder(path), host.home)} are for ${users}.`)];
  };
  const done = outcomes.filter(({ step }) => step);
  const notes = [...new Set(done.flatMap((outcome) => [...(outcome.notes ?? []), ...describeSharing(outcome)]))];

  const renderOutcome = (outcome: SetupOutcome): Line[] => {
    const { part, path, step } = outcome;
    const [result, reason] = [getResultLabel(outcome), getReason(outcome)];
    const planned = dryRun && step && step.action !== "none";
    const word = planned ? `to ${step.action}` : result;
    const label = toSpan(`  ${word.padEnd(11)}`, COLORS[result] ?? { color: "green" });
    const left = step && step.action !== "none" ? "one entry left as it is" : "left as it is";
    const place = sanitizeLine(`${shortenPath(path, host.home)}${reason ? ` (${left}: ${reason})` : ""}`);
    const changes = planned && part !== "skills" ? renderChangedLines(step) : [];
    return [[label, toSpan(NAMES[part].padEnd(12) + place)], ...changes];
  };
  const sections = [...new Set(outcomes.map(({ agent }) => agent))].flatMap((agent): Line[] => [
    [toBold(getAgent({ agent }).name)],
    ...outcomes.filter((outcome) => outcome.agent === agent).flatMap(renderOutcome),
    [],
  ]);
  const files = pluralize(changed.length, "file");
  const summary = dryRun ? `${files} would change. Nothing was written.` : `${files} changed. ${wording.ifChanged}`;
  const closing = [
    ...(changed.length > 0 ? [summary] : failed.length > 0 ? [] : [wording.ifNone]),
    ...(failed.length > 0
      ? [`${pluralize(failed.length, "file")} could not be edited. Fix the problem and run this again.`]
      : []),
    ...notes,
  ];
  const changes = outcomes.map((outcome) => {
    const { agent, part, path } = outcome;
    return { agent, part, path, result: getResultLabel(outcome), reason: getReason(outcome) };
  });
  const lines = [...sections, ...closing.map((text) => [toSpan(text)])];
  return { type: "document", data: { dry_run: dryRun, changes, notes }, lines, status: failed.length > 0 ? 1 : 0 };
}
