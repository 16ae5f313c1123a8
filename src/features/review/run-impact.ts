import type { Run } from "../../command/declare.ts";
import type { Result } from "../../command/result.ts";
import { vaultFolder } from "../../config/context.ts";
import { branchOf } from "../../history/branch.ts";
import { periodOf } from "../../history/scope.ts";
import { nothingSelected, select } from "../../history/select.ts";
import { type Effort, ENOUGH, type Impact, impactOf, isOwnTool } from "../../insights/impact.ts";
import { appliesTo } from "../../insights/lessons/serving.ts";
import { compact, PARTIAL_TOKENS_NOTE } from "../../insights/usage/words.ts";
import { counted, grouped } from "../../model/amounts.ts";
import type { Lesson } from "../../model/lesson.ts";
import { aligned, bold, dim, type Line, span } from "../../model/line.ts";
import { safeLine } from "../../model/safe-text.ts";
import type { Session } from "../../model/session.ts";
import { localTime } from "../../model/time-spec.ts";
import type { History } from "../../search/history.ts";
import { firstUses } from "../../store/calls.ts";
import { hasPartialUsage } from "../../store/usage.ts";
import { readLessons } from "../../vault/lessons.ts";
import { placeOf } from "../lessons/scope.ts";
import type { ImpactValues } from "./options.ts";

const CAVEAT = "This is a correlation, not proof of cause: tasks, models and agents change too.";
const NO_CUTOVER =
  "Nothing to compare yet: no lesson is approved for these sessions, and no agent has used ah's MCP tools. --cutover DATE names a date.";

const REASONS: Readonly<Record<Cutover["source"], string>> = {
  given: "as given",
  lesson: "the first approved lesson",
  mcp: "the first use of ah's MCP tools",
};

type Cutover = Readonly<{ at: number; source: "given" | "lesson" | "mcp" }>;

/** Finds when `ah` first influenced these sessions. The MCP server covers every folder, so its use in any counts. */
function adoptionOf(history: History, sessions: readonly Session[]): Cutover | undefined {
  const folders = new Set(sessions.flatMap(({ cwd }) => cwd ?? []));
  const places = [...folders].map((folder) => placeOf(history.context, folder));
  const reaches = ({ scope }: Lesson) => scope.kind === "everywhere" || places.some((place) => appliesTo(scope, place));
  const approvals = readLessons(vaultFolder(history.context))
    .filter((lesson) => lesson.state === "approved" && reaches(lesson))
    .map((lesson): Cutover => ({ at: lesson.approvedAt ?? lesson.createdAt, source: "lesson" }));
  const uses = firstUses(history.index, "ah")
    .filter(([name]) => isOwnTool(name))
    .map(([, at]): Cutover => ({ at, source: "mcp" }));
  return [...approvals, ...uses].sort((a, b) => a.at - b.at)[0];
}

function effortOf(history: History, session: Session): Effort {
  const { members } = branchOf(history, session);
  const tokens = members
    .flatMap((each) => [each.inputTokens, each.outputTokens, each.cacheReadTokens, each.cacheWriteTokens])
    .filter((count) => count !== null);
  return {
    agent: session.agent,
    start: session.createdAt,
    end: members.reduce((last, { modifiedAt }) => Math.max(last, modifiedAt), 0),
    prompts: session.promptCount,
    calls: members.reduce((sum, { toolCalls }) => sum + toolCalls, 0),
    errors: members.reduce((sum, { toolErrors }) => sum + toolErrors, 0),
    tokens: tokens.length > 0 ? tokens.reduce((sum, count) => sum + count) : null,
  };
}

const decimal = (value: number) => value.toFixed(1);
const amount = (value: number) => compact(Math.round(value));
const percent = (value: number) => `${decimal(100 * value)}%`;

function tableOf({ before, after, change }: Impact): Line[] {
  const cell = (text: string, style = span) => [style(text.padStart(8))];
  const row = (label: string, name: keyof typeof change, spell: (value: number) => string) => [
    [span(label)],
    ...[before[name], after[name]].map((value) => cell(value === null ? "-" : spell(value))),
    cell(change[name] === null ? "-" : `${change[name] > 0 ? "+" : ""}${percent(change[name])}`),
  ];
  return aligned([
    [[], ...["Before", "After", "Change"].map((title) => cell(title, bold))],
    [[span("Sessions")], cell(grouped(before.sessions)), cell(grouped(after.sessions))],
    [[span("Tool calls")], cell(grouped(before.tool_calls)), cell(grouped(after.tool_calls))],
    row("Calls per session", "calls_per_session", decimal),
    row("  median", "median_calls_per_session", decimal),
    row("Calls per prompt", "calls_per_prompt", decimal),
    row("Tokens per session", "tokens_per_session", amount),
    row("  median", "median_tokens_per_session", amount),
    row("Errors per session", "errors_per_session", decimal),
    row("Error rate", "error_rate", percent),
  ]);
}

function remarksOn({ before, after, enough_data, spanning_sessions }: Impact): string[] {
  const tokenless = before.sessions + after.sessions - before.sessions_with_tokens - after.sessions_with_tokens;
  const [earlier, later] = [before, after].map(({ agents }) => agents.join(", "));
  return [
    !enough_data &&
      `Too little data to give a change: each side needs ${ENOUGH.sessions} sessions and ${ENOUGH.calls} tool calls.`,
    spanning_sessions > 0 && `Left out: ${counted(spanning_sessions, "session")} going on at the cutover.`,
    tokenless > 0 && `Tokens leave out ${counted(tokenless, "session")} with none recorded.`,
    earlier &&
      later &&
      earlier !== later &&
      `The agents differ (before: ${earlier}; after: ${later}). --agent picks one.`,
  ].filter((remark): remark is string => Boolean(remark));
}

export async function runImpact(values: ImpactValues, run: Run): Promise<Result> {
  const given = values.cutover === undefined ? undefined : periodOf(values.cutover, run.now).start;
  const history = await run.history();
  const sessions = (await select(values, history, run.now)).map(({ session }) => session);
  if (sessions.length === 0) run.note(await nothingSelected(values, history, run.now));
  const cutover: Cutover | undefined =
    given === undefined ? adoptionOf(history, sessions) : { at: given, source: "given" };
  if (!cutover) {
    const nothing = { enough_data: false, spanning_sessions: 0, before: null, after: null, change: null };
    const data = { cutover_at: null, cutover_source: null, ...nothing, notes: [NO_CUTOVER] };
    return { type: "document", data, lines: sessions.length > 0 ? [[span(NO_CUTOVER)]] : [] };
  }
  const impact = impactOf(
    sessions.map((session) => effortOf(history, session)),
    cutover.at,
  );
  const sources = sessions.flatMap((session) => branchOf(history, session).members.map(({ row }) => row));
  const notes = [
    ...remarksOn(impact),
    ...(hasPartialUsage(history.index, sources) ? [PARTIAL_TOKENS_NOTE] : []),
    CAVEAT,
  ];
  const data = { cutover_at: new Date(cutover.at), cutover_source: cutover.source, ...impact, notes };
  const lines = [
    [bold(`Cutover: ${localTime(data.cutover_at)}`), dim(`, ${REASONS[cutover.source]}`)],
    [],
    ...tableOf(impact),
    [],
    ...notes.map((note) => [span(safeLine(note))]),
  ];
  return { type: "document", data, lines: sessions.length > 0 ? lines : [] };
}
