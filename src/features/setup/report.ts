/** Reports what setup or uninstall did to each file. */
import { diffLines } from "diff";
import { agentOf } from "../../agents/roots.ts";
import type { Document } from "../../command/result.ts";
import type { Host } from "../../config/host.ts";
import { counted } from "../../model/amounts.ts";
import { bold, type Line, type Style, span } from "../../model/line.ts";
import { shortPath } from "../../model/paths.ts";
import { safeLine, safeText } from "../../model/safe-text.ts";
import { spliceBetween } from "./addition.ts";
import type { Part } from "./ledger.ts";
import { getSkillFolder } from "./skill-folders.ts";
import type { Step } from "./steps.ts";

export type Subject = Readonly<{
  agent: string;
  sharedWith?: readonly string[];
  part: Part;
  path: string;
  notes?: readonly string[];
}>;
export type Outcome = Subject & Readonly<{ step?: Step; declined?: boolean; problem?: string }>;
type Wording = Readonly<{ dryRun: boolean; foreign: string; ifNone: string; ifChanged: string }>;

const NAMES = { server: "MCP server", skills: "skill", instructions: "paragraph", hooks: "hooks" };
const PAST = { add: "added", update: "updated", remove: "removed" };
const COLORS: Readonly<Record<string, Style>> = {
  failed: { color: "red" },
  kept: { color: "yellow" },
  unchanged: { dim: true },
  declined: { dim: true },
};

const listNames = (agents: readonly string[]) => agents.map((agent) => agentOf({ agent }).name).join(", ");

export function questionFor({ agent, part, path }: Subject, { action }: Step, host: Host): string {
  const [what, where] = part === "skills" ? ["skills", getSkillFolder(path)] : [NAMES[part], path];
  return safeLine(`${agentOf({ agent }).name}: ${action} the ${what} in ${shortPath(where, host.home)}?`);
}

function resultOf({ step, declined }: Outcome): string {
  if (!step) return declined ? "declined" : "failed";
  if (step.action !== "none") return PAST[step.action];
  return step.foreign || step.keptFor ? "kept" : "unchanged";
}

/** Only the range that differs is compared and shown, since a whole file can be one line. */
function changedLines({ before, after }: Step): Line[] {
  const { removed, inserted } = spliceBetween(before, after);
  return diffLines(removed, inserted)
    .filter((change) => change.added || change.removed)
    .flatMap(({ added, value }) =>
      value
        .split(/\r?\n/)
        .filter((line) => /[^\s,]/.test(line))
        .map((line) => {
          const text = `      ${added ? "+" : "-"} ${safeText(line.replaceAll("\t", "  "))}`;
          return [span(text, { color: added ? "green" : "red" })];
        }),
    );
}

export function reportOf(outcomes: readonly Outcome[], host: Host, wording: Wording): Document {
  const { dryRun } = wording;
  const reasonFor = ({ step, problem }: Outcome) => {
    if (step?.keptFor) return `still used by ${listNames(step.keptFor)}`;
    return problem ?? (step?.foreign ? (step.reason ?? wording.foreign) : null);
  };
  const changed = outcomes.filter(({ step }) => step && step.action !== "none");
  const failed = outcomes.filter(({ problem }) => problem !== undefined);
  const describeSharing = ({ agent, sharedWith = [], path, step }: Outcome) => {
    if (sharedWith.length === 0 || step?.action === "remove" || step?.keptFor) return [];
    const users = listNames([...new Set([agent, ...sharedWith])]);
    return [safeLine(`The skills in ${shortPath(getSkillFolder(path), host.home)} are for ${users}.`)];
  };
  const done = outcomes.filter(({ step }) => step);
  const notes = [...new Set(done.flatMap((outcome) => [...(outcome.notes ?? []), ...describeSharing(outcome)]))];

  const linesOf = (outcome: Outcome): Line[] => {
    const { part, path, step } = outcome;
    const [result, reason] = [resultOf(outcome), reasonFor(outcome)];
    const planned = dryRun && step && step.action !== "none";
    const label = span(
      `  ${(planned ? `to ${step.action}` : result).padEnd(11)}`,
      COLORS[result] ?? { color: "green" },
    );
    const left = step && step.action !== "none" ? "one entry left as it is" : "left as it is";
    const place = safeLine(`${shortPath(path, host.home)}${reason ? ` (${left}: ${reason})` : ""}`);
    return [[label, span(NAMES[part].padEnd(12) + place)], ...(planned && part !== "skills" ? changedLines(step) : [])];
  };
  const sections = [...new Set(outcomes.map(({ agent }) => agent))].flatMap((agent): Line[] => [
    [bold(agentOf({ agent }).name)],
    ...outcomes.filter((outcome) => outcome.agent === agent).flatMap(linesOf),
    [],
  ]);
  const files = counted(changed.length, "file");
  const summary = dryRun ? `${files} would change. Nothing was written.` : `${files} changed. ${wording.ifChanged}`;
  const closing = [
    ...(changed.length > 0 ? [summary] : failed.length > 0 ? [] : [wording.ifNone]),
    ...(failed.length > 0
      ? [`${counted(failed.length, "file")} could not be edited. Fix the problem and run this again.`]
      : []),
    ...notes,
  ];
  const changes = outcomes.map((outcome) => {
    const { agent, part, path } = outcome;
    return { agent, part, path, result: resultOf(outcome), reason: reasonFor(outcome) };
  });
  return {
    type: "document",
    data: { dry_run: dryRun, changes, notes },
    lines: [...sections, ...closing.map((text) => [span(text)])],
    status: failed.length > 0 ? 1 : 0,
  };
}
