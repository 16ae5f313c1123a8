import type { CommandContext } from "../../command/command-context.ts";
import type { Document, Row } from "../../command/result.ts";
import { resolveSessionOrNewest } from "../../history/find-session.ts";
import { listSessionsInScope, parseTimeRange } from "../../history/scope.ts";
import { filterByQuery } from "../../history/select.ts";
import { groupBy } from "../../model/group-by.ts";
import type { Session } from "../../model/session.ts";
import { toDayKey } from "../../model/time-spec.ts";
import type { History } from "../../search/history.ts";
import { buildSessionDigest } from "../../search/session-digest.ts";
import { DIGEST_BUDGET, fitDigest } from "./digest-markdown.ts";
import { createMarkdownDocument, resolveBudget, toDigestSessionRow, toExcerptRow } from "./documents.ts";
import type { DigestValues } from "./options.ts";
import { isPeriod } from "./options.ts";
import { groupByThread, isMinor, type ThreadWork } from "./stand-up.ts";
import { fitStandUp, PERIOD_BUDGET } from "./stand-up-markdown.ts";
import { type DayWork, readDailyWork } from "./work.ts";

async function digestSession(values: DigestValues, history: History, { now }: CommandContext): Promise<Document> {
  const { session } = await resolveSessionOrNewest(values, history, now);
  const subject = { session, home: history.context.host.home, state: history.getState(session, now) };
  const budget = resolveBudget(values.budget, DIGEST_BUDGET);
  const { shown, text } = fitDigest(buildSessionDigest(history, session), subject, budget);
  const data = { ...toDigestSessionRow(session, subject.state), ...toExcerptRow(history, session, shown) };
  return createMarkdownDocument(text, data);
}

function toWorkRow({ session, state, prompts, asked, outcome, files }: DayWork): Row {
  return {
    ...toDigestSessionRow(session, state),
    prompts,
    asked,
    last_reply: outcome,
    files,
    file_count: files.length,
  };
}

const countPrompts = (works: readonly DayWork[]) => works.reduce((sum, { prompts }) => sum + prompts, 0);

/** Every project of a day is counted, but only the `shown` sessions are listed. */
function listDayRows(works: readonly DayWork[], shown: ReadonlySet<Session>): Row[] {
  const ordered = works.toSorted(
    (a, b) => a.day - b.day || a.project.localeCompare(b.project, "en") || a.session.createdAt - b.session.createdAt,
  );
  return Array.from(
    groupBy(ordered, ({ day }) => day),
    ([day, ofDay]) => ({
      day: toDayKey(day),
      projects: Array.from(
        groupBy(ofDay, ({ project }) => project),
        ([project, own]) => ({
          project,
          session_count: own.length,
          prompts: countPrompts(own),
          sessions: own.filter(({ session }) => shown.has(session)).map(toWorkRow),
        }),
      ),
    }),
  );
}

function toThreadRow({ id, status, reason, project, branch, title, commits, pullRequests, sessions }: ThreadWork): Row {
  const named = sessions.map(({ agent, id, path }) => ({ agent, id, path }));
  return {
    thread_id: id,
    status,
    reason,
    project,
    branch,
    title,
    commits,
    pull_requests: pullRequests,
    sessions: named,
  };
}

async function digestPeriod(values: DigestValues, history: History, { now, note }: CommandContext): Promise<Document> {
  const period = parseTimeRange(values, now);
  // A session that continued after the period may still have days within it.
  const scope = { ...values, all: values.all || !values.here, until: undefined, limit: undefined };
  const sessions: Session[] = [];
  const inScope = listSessionsInScope(scope, history, now);
  // -n counts the sessions that were active, before -q is applied.
  for (const [first] of values.limit ? readDailyWork(history, inScope, period, now) : [])
    if (first && sessions.push(first.session) === values.limit) break;
  const matching = await filterByQuery(values.limit ? sessions : inScope, values, history);
  const works = [
    ...readDailyWork(
      history,
      matching.map(({ session }) => session),
      period,
      now,
    ),
  ].flat();
  const totals = {
    sessions: new Set(works.map(({ session }) => session.key)).size,
    projects: new Set(works.map(({ project }) => project)).size,
    prompts: countPrompts(works),
  };
  if (works.length === 0) {
    note("No sessions found in this period.");
    return { type: "document", data: { ...totals, threads: [], days: [], markdown: "" }, lines: [] };
  }
  const days = [...new Set(works.map(({ day }) => day))].sort((a, b) => a - b).map(toDayKey);
  const threads = groupByThread(history, works, period, now);
  const minor = threads.filter(isMinor);
  const standUp = {
    dates: days.length > 1 ? `${days[0]} to ${days.at(-1)}` : days.join(),
    threads: threads.filter((thread) => !isMinor(thread)),
    minor: minor.flatMap((thread) => thread.sessions).length,
    ids: history.context.audience?.model !== undefined,
  };
  const { shown, text } = fitStandUp(standUp, resolveBudget(values.budget, PERIOD_BUDGET));
  const listed = new Set([...shown.threads, ...minor].flatMap((thread) => thread.sessions));
  return createMarkdownDocument(text, {
    ...totals,
    threads: shown.threads.map(toThreadRow),
    days: listDayRows(works, listed),
  });
}

export async function runDigest(values: DigestValues, run: CommandContext): Promise<Document> {
  const history = await run.history({ masked: true });
  return (isPeriod(values) ? digestPeriod : digestSession)(values, history, run);
}
