import type { CommandContext } from "../../command/command-context.ts";
import type { Result } from "../../command/result.ts";
import { getVaultFolder } from "../../config/context.ts";
import { parsePeriod } from "../../history/scope.ts";
import { explainEmptySelection, selectSessions } from "../../history/select.ts";
import { type Impact, isOwnTool, MIN_SAMPLE, measureImpact, type SessionEffort } from "../../insights/impact.ts";
import { appliesTo } from "../../insights/lessons/serving.ts";
import { formatCompactCount, PARTIAL_TOKENS_NOTE } from "../../insights/usage/format.ts";
import { formatNumber, pluralize } from "../../model/amounts.ts";
import type { Lesson } from "../../model/lesson.ts";
import { alignColumns, type Line, toBold, toDim, toSpan } from "../../model/line.ts";
import { sanitizeLine } from "../../model/safe-text.ts";
import type { Session } from "../../model/session.ts";
import { formatLocalTime } from "../../model/time-spec.ts";
import type { History } from "../../search/history.ts";
import { listFirstUses } from "../../store/calls.ts";
import { hasPartialUsage } from "../../store/usage.ts";
import { readLessons } from "../../vault/lessons.ts";
import { resolveScopePlace } from "../lessons/scope.ts";
import type { ImpactValues } from "./options.ts";

const CAVEAT = "This is a correlation, not proof of cause: tasks, models and agents change too.";
const NO_CUTOVER =
  "Nothing to compare yet: no lesson is approved for these sessions, and no agent has used ah's MCP tools. --cutover DATE names a date.";

const REASONS = {
  given: "as given",
  lesson: "the first approved lesson",
  mcp: "the first use of ah's MCP tools",
};

type Cutover = Readonly<{ at: number; source: keyof typeof REASONS }>;

/** Finds when `ah` first influenced these sessions. The MCP server covers every folder, so its use in any counts. */
function findAdoptionCutover(history: History, sessions: readonly Session[]): Cutover | undefined {
  const folders = new Set(sessions.flatMap(({ cwd }) => cwd ?? []));
  const places = [...folders].map((folder) => resolveScopePlace(history.context, folder));
  const reaches = ({ scope }: Lesson) => scope.kind === "everywhere" || places.some((place) => appliesTo(scope, place));
  const approvals = readLessons(getVaultFolder(history.context))
    .filter((lesson) => lesson.state === "approved" && reaches(lesson))
    .map((lesson): Cutover => ({ at: lesson.approvedAt ?? lesson.createdAt, source: "lesson" }));
  const uses = listFirstUses(history.index, "ah")
    .filter(([name]) => isOwnTool(name))
    .map(([, at]): Cutover => ({ at, source: "mcp" }));
  return [...approvals, ...uses].sort((a, b) => a.at - b.at)[0];
}

function measureEffort(history: History, session: Session): SessionEffort {
  const { members } = history.catalog.getSubtree(session);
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

const formatDecimal = (value: number) => value.toFixed(1);
const formatAmount = (value: number) => formatCompactCount(Math.round(value));
const formatRate = (value: number) => `${formatDecimal(100 * value)}%`;

function renderTable({ before, after, change }: Impact): Line[] {
  const renderCell = (text: string, style = toSpan) => [style(text.padStart(8))];
  const renderRow = (label: string, name: keyof typeof change, format: (value: number) => string) => [
    [toSpan(label)],
    ...[before[name], after[name]].map((value) => renderCell(value === null ? "-" : format(value))),
    renderCell(change[name] === null ? "-" : `${change[name] > 0 ? "+" : ""}${formatRate(change[name])}`),
  ];
  return alignColumns([
    [[], ...["Before", "After", "Change"].map((title) => renderCell(title, toBold))],
    [[toSpan("Sessions")], renderCell(formatNumber(before.sessions)), renderCell(formatNumber(after.sessions))],
    [[toSpan("Tool calls")], renderCell(formatNumber(before.tool_calls)), renderCell(formatNumber(after.tool_calls))],
    renderRow("Calls per session", "calls_per_session", formatDecimal),
    renderRow("  median", "median_calls_per_session", formatDecimal),
    renderRow("Calls per prompt", "calls_per_prompt", formatDecimal),
    renderRow("Tokens per session", "tokens_per_session", formatAmount),
    renderRow("  median", "median_tokens_per_session", formatAmount),
    renderRow("Errors per session", "errors_per_session", formatDecimal),
    renderRow("Error rate", "error_rate", formatRate),
  ]);
}

function listRemarks({ before, after, enough_data, spanning_sessions }: Impact): string[] {
  const tokenless = before.sessions + after.sessions - before.sessions_with_tokens - after.sessions_with_tokens;
  const [earlier, later] = [before, after].map(({ agents }) => agents.join(", "));
  const differ = earlier && later && earlier !== later;
  return [
    !enough_data &&
      `Too little data to give a change: each side needs ${MIN_SAMPLE.sessions} sessions and ${MIN_SAMPLE.calls} tool calls.`,
    spanning_sessions > 0 && `Left out: ${pluralize(spanning_sessions, "session")} going on at the cutover.`,
    tokenless > 0 && `Tokens leave out ${pluralize(tokenless, "session")} with none recorded.`,
    differ && `The agents differ (before: ${earlier}; after: ${later}). --agent picks one.`,
  ].filter((remark): remark is string => Boolean(remark));
}

export async function runImpact(values: ImpactValues, run: CommandContext): Promise<Result> {
  const given = values.cutover === undefined ? undefined : parsePeriod(values.cutover, run.now).start;
  const history = await run.history();
  const sessions = (await selectSessions(values, history, run.now)).map(({ session }) => session);
  if (sessions.length === 0) run.note(await explainEmptySelection(values, history, run.now));
  const cutover: Cutover | undefined =
    given === undefined ? findAdoptionCutover(history, sessions) : { at: given, source: "given" };
  if (!cutover) {
    const nothing = { enough_data: false, spanning_sessions: 0, before: null, after: null, change: null };
    const data = { cutover_at: null, cutover_source: null, ...nothing, notes: [NO_CUTOVER] };
    return { type: "document", data, lines: sessions.length > 0 ? [[toSpan(NO_CUTOVER)]] : [] };
  }
  const efforts = sessions.map((session) => measureEffort(history, session));
  const impact = measureImpact(efforts, cutover.at);
  const sources = sessions.flatMap((session) => history.catalog.getSubtree(session).members.map(({ row }) => row));
  const partial = hasPartialUsage(history.index, sources) ? [PARTIAL_TOKENS_NOTE] : [];
  const notes = [...listRemarks(impact), ...partial, CAVEAT];
  const data = { cutover_at: new Date(cutover.at), cutover_source: cutover.source, ...impact, notes };
  const lines = [
    [toBold(`Cutover: ${formatLocalTime(data.cutover_at)}`), toDim(`, ${REASONS[cutover.source]}`)],
    [],
    ...renderTable(impact),
    [],
    ...notes.map((note) => [toSpan(sanitizeLine(note))]),
  ];
  return { type: "document", data, lines: sessions.length > 0 ? lines : [] };
}
