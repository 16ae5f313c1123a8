import type { CommandContext } from "../../command/command-context.ts";
import type { Result } from "../../command/result.ts";
import { resolveSession } from "../../history/find-session.ts";
import { explainEmptySelection, selectSessions } from "../../history/select.ts";
import { mapSessions } from "../../history/session-tasks.ts";
import { formatNumber, pluralize } from "../../model/amounts.ts";
import { type Line, toBold, toDim, toSpan } from "../../model/line.ts";
import { collapseWhitespace, sanitizeLine, shorten } from "../../model/safe-text.ts";
import { formatLocalTime } from "../../model/time-spec.ts";
import { DEFAULT_REVIEW_LIMIT, type ReviewValues } from "./options.ts";
import { SESSION_REVIEW, type SessionReview } from "./session-review.ts";
import type { WasteKind } from "./waste.ts";

const FINDINGS_IN_A_LIST = 3;

const WORDS: Readonly<Record<WasteKind, readonly [label: string, what: (times: string) => string]>> = {
  retry_loop: ["Retry loop", (times) => `failed ${times} times with nothing changed in between`],
  repeated_failure: ["Repeated failure", (times) => `failed ${times} times in the same way`],
  reread: ["Reread", (times) => `read ${times} times, unchanged`],
};

function renderSession(row: SessionReview, most: number): Line[] {
  const formatId = (id: string) => sanitizeLine(`${row.agent}:${id}`);
  const findings = row.findings.slice(0, most).flatMap(({ kind, count, tool, subject, output, ...place }): Line[] => {
    const [label, what] = WORDS[kind];
    const who = place.subagent_id === null ? "" : ", in a subagent";
    const at = place.position === null ? "" : ` --at ${place.position}`;
    const color = kind === "reread" ? "yellow" : "red";
    return [
      [toSpan(`  ${label}`, { color }), toSpan(`: ${what(formatNumber(count))}${who}`)],
      [toDim(`    ${sanitizeLine(tool)}  `), toSpan(sanitizeLine(subject))],
      ...(output ? [[toSpan(`    ${sanitizeLine(collapseWhitespace(output))}`)]] : []),
      [toDim(`    ah show ${formatId(place.subagent_id ?? row.id)}${at}`)],
    ];
  });
  const more = row.findings.length - most;
  const wastedCount = row.wasted_calls > 0 ? `${formatNumber(row.wasted_calls)} of` : "None of";
  const about = `  ${sanitizeLine(row.project)}  ${formatLocalTime(row.modified_at)}`;
  return [
    [toBold(shorten(sanitizeLine(row.title), 80)), toDim(about)],
    [toSpan(`  ${wastedCount} ${pluralize(row.tool_calls, "call")} wasted`), toDim(`  ${formatId(row.id)}`)],
    ...findings,
    ...(more > 0 ? [[toDim(`  ${formatNumber(more)} more: ah review ${formatId(row.id)}`)]] : []),
  ];
}

export async function runReview(values: ReviewValues, run: CommandContext): Promise<Result> {
  const history = await run.history({ masked: true });
  const named = values.session === undefined ? undefined : resolveSession(values.session, history, values.agent);
  const sessions = named ? [named] : (await selectSessions(values, history, run.now)).map(({ session }) => session);
  if (sessions.length === 0) run.note(await explainEmptySelection(values, history, run.now));
  const reviews = Array.from(mapSessions(history, sessions, SESSION_REVIEW, null), ([, review]) => review);
  const wasteful = reviews
    .filter(({ wasted_calls }) => wasted_calls > 0)
    .sort((a, b) => b.wasted_calls - a.wasted_calls || a.tool_calls - b.tool_calls);
  const shown = named ? reviews : wasteful.slice(0, (values.max_results ?? DEFAULT_REVIEW_LIMIT) || undefined);
  const data = {
    reviewed_sessions: reviews.length,
    wasteful_sessions: wasteful.length,
    wasted_calls: wasteful.reduce((sum, { wasted_calls }) => sum + wasted_calls, 0),
    sessions: shown,
  };
  if (named || sessions.length === 0)
    return { type: "document", data, lines: data.sessions.flatMap((row) => renderSession(row, row.findings.length)) };
  const reviewed = pluralize(reviews.length, "session");
  const summary =
    wasteful.length === 0
      ? `No retry loops, repeated failures or rereading in ${reviewed}.`
      : `${pluralize(data.wasted_calls, "wasted call")} in ${formatNumber(wasteful.length)} of ${reviewed}.`;
  const rest =
    shown.length < wasteful.length
      ? ` Showing the worst ${formatNumber(shown.length)}. --max-results 0 gives all.`
      : "";
  const lines = data.sessions.flatMap((row) => [...renderSession(row, FINDINGS_IN_A_LIST), []]);
  return { type: "document", data, lines: [...lines, [toSpan(summary), toDim(rest)]] };
}
