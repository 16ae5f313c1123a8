import type { Run } from "../../command/declare.ts";
import type { Result } from "../../command/result.ts";
import { branchOf } from "../../history/branch.ts";
import { titleOf } from "../../history/fields.ts";
import { sessionNamed } from "../../history/named.ts";
import { projectName } from "../../history/scope.ts";
import { nothingSelected, select } from "../../history/select.ts";
import { counted, grouped } from "../../model/amounts.ts";
import { bold, dim, type Line, span } from "../../model/line.ts";
import { oneLine, safeLine, shorten } from "../../model/safe-text.ts";
import type { Session } from "../../model/session.ts";
import { localTime } from "../../model/time-spec.ts";
import type { History } from "../../search/history.ts";
import { callGetters } from "../calls/fields.ts";
import { attemptsOf, type CallAttempt } from "./attempts.ts";
import { type ReviewValues, USUAL_SESSIONS } from "./options.ts";
import { complaintOf, type Waste, type WasteKind, wasteIn } from "./waste.ts";

const FINDINGS_IN_A_LIST = 3;
const OUTPUT_LENGTH = 300;
const FIELD = callGetters(OUTPUT_LENGTH);

const WORDS: Readonly<Record<WasteKind, readonly [label: string, what: (times: string) => string]>> = {
  retry_loop: ["Retry loop", (times) => `failed ${times} times with nothing changed in between`],
  repeated_failure: ["Repeated failure", (times) => `failed ${times} times in the same way`],
  reread: ["Reread", (times) => `read ${times} times, unchanged`],
};

function reviewOf(history: History, session: Session) {
  const { members } = branchOf(history, session);
  const found = members.flatMap((member) => wasteIn(attemptsOf(history, member)));
  return {
    session,
    found: found.sort((a, b) => b.attempts.length - a.attempts.length),
    calls: members.reduce((sum, { toolCalls }) => sum + toolCalls, 0),
    wasted: found.reduce((sum, { attempts }) => sum + attempts.length - 1, 0),
  };
}

function findingRow({ kind, attempts }: Waste<CallAttempt>) {
  const [{ call, tool, failed }] = attempts;
  return {
    kind,
    count: attempts.length,
    tool,
    subject: String(FIELD.subject({ call })),
    output: failed ? complaintOf(String(FIELD.output({ call }) ?? "")) : null,
    subagent_id: call.session.subagent ? call.session.id : null,
    path: call.session.path,
    position: call.position,
    calls: attempts.map((each) => ({ called_at: FIELD.called_at(each), position: each.call.position })),
  };
}

function sessionRow(history: History, { session, found, calls, wasted }: ReturnType<typeof reviewOf>) {
  return {
    agent: session.agent,
    id: session.id,
    title: titleOf(history, session),
    project: history.mask(projectName(session)),
    modified_at: new Date(session.modifiedAt),
    path: session.path,
    tool_calls: calls,
    wasted_calls: wasted,
    findings: found.map(findingRow),
  };
}

function sessionLines(row: ReturnType<typeof sessionRow>, most: number): Line[] {
  const name = (id: string) => safeLine(`${row.agent}:${id}`);
  const findings = row.findings.slice(0, most).flatMap(({ kind, count, tool, subject, output, ...place }): Line[] => {
    const [label, what] = WORDS[kind];
    const who = place.subagent_id === null ? "" : ", in a subagent";
    const at = place.position === null ? "" : ` --at ${place.position}`;
    return [
      [span(`  ${label}`, { color: kind === "reread" ? "yellow" : "red" }), span(`: ${what(grouped(count))}${who}`)],
      [dim(`    ${safeLine(tool)}  `), span(safeLine(subject))],
      ...(output ? [[span(`    ${safeLine(oneLine(output))}`)]] : []),
      [dim(`    ah show ${name(place.subagent_id ?? row.id)}${at}`)],
    ];
  });
  const more = row.findings.length - most;
  const tally = row.wasted_calls > 0 ? `${grouped(row.wasted_calls)} of` : "None of";
  return [
    [bold(shorten(safeLine(row.title), 80)), dim(`  ${safeLine(row.project)}  ${localTime(row.modified_at)}`)],
    [span(`  ${tally} ${counted(row.tool_calls, "call")} wasted`), dim(`  ${name(row.id)}`)],
    ...findings,
    ...(more > 0 ? [[dim(`  ${grouped(more)} more: ah review ${name(row.id)}`)]] : []),
  ];
}

export async function runReview(values: ReviewValues, run: Run): Promise<Result> {
  const history = await run.history({ masked: true });
  const named = values.session === undefined ? undefined : sessionNamed(values.session, history, values.agent);
  const sessions = named ? [named] : (await select(values, history, run.now)).map(({ session }) => session);
  if (sessions.length === 0) run.note(await nothingSelected(values, history, run.now));
  const reviews = history.index.snapshot(() => sessions.map((session) => reviewOf(history, session)));
  const wasteful = reviews.filter(({ wasted }) => wasted > 0).sort((a, b) => b.wasted - a.wasted || a.calls - b.calls);
  const shown = named ? reviews : wasteful.slice(0, (values.max_results ?? USUAL_SESSIONS) || undefined);
  const data = {
    reviewed_sessions: reviews.length,
    wasteful_sessions: wasteful.length,
    wasted_calls: wasteful.reduce((sum, { wasted }) => sum + wasted, 0),
    sessions: shown.map((review) => sessionRow(history, review)),
  };
  if (named || sessions.length === 0)
    return { type: "document", data, lines: data.sessions.flatMap((row) => sessionLines(row, row.findings.length)) };
  const reviewed = counted(reviews.length, "session");
  const summary =
    wasteful.length === 0
      ? `No retry loops, repeated failures or rereading in ${reviewed}.`
      : `${counted(data.wasted_calls, "wasted call")} in ${grouped(wasteful.length)} of ${reviewed}.`;
  const rest =
    shown.length < wasteful.length ? ` Showing the worst ${grouped(shown.length)}. --max-results 0 gives all.` : "";
  const lines = data.sessions.flatMap((row) => [...sessionLines(row, FINDINGS_IN_A_LIST), []]);
  return { type: "document", data, lines: [...lines, [span(summary), dim(rest)]] };
}
