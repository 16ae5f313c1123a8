import type { CommandContext } from "../../command/command-context.ts";
import type { Document, Row } from "../../command/result.ts";
import { resolveSessionOrNewest } from "../../history/find-session.ts";
import { createTimeFilter, listSessionsInScope, parsePeriod } from "../../history/scope.ts";
import { filterByQuery } from "../../history/select.ts";
import type { Session } from "../../model/session.ts";
import { toDayKey } from "../../model/time-spec.ts";
import type { History } from "../../search/history.ts";
import { buildSessionDigest } from "../../search/session-digest.ts";
import { DIGEST_BUDGET, fitDigest } from "./digest-markdown.ts";
import { createMarkdownDocument, resolveBudget, toDigestSessionRow, toExcerptRow } from "./documents.ts";
import type { DigestValues } from "./options.ts";
import { isPeriod } from "./options.ts";
import { fitPeriod, PERIOD_BUDGET, sumWork, type WorkGroup } from "./period.ts";
import { readDailyWork } from "./work.ts";

async function digestSession(values: DigestValues, history: History, { now }: CommandContext): Promise<Document> {
  const { session } = await resolveSessionOrNewest(values, history, now);
  const subject = { session, home: history.context.host.home, state: history.getState(session, now) };
  const budget = resolveBudget(values.budget, DIGEST_BUDGET);
  const { shown, text } = fitDigest(buildSessionDigest(history, session), subject, budget);
  const data = { ...toDigestSessionRow(session, subject.state), ...toExcerptRow(history, session, shown) };
  return createMarkdownDocument(text, data);
}

function toGroupRow({ project, sessions, prompts, shown }: WorkGroup): Row {
  const listed = shown.map(({ session, state, prompts, asked, outcome, files, fileCount }) => ({
    ...toDigestSessionRow(session, state),
    ...{ prompts, asked, last_reply: outcome, files, file_count: fileCount },
  }));
  return { project, session_count: sessions, prompts, sessions: listed };
}

async function digestPeriod(values: DigestValues, history: History, { now, note }: CommandContext): Promise<Document> {
  const end = values.until === undefined ? Number.POSITIVE_INFINITY : parsePeriod(values.until, now).end;
  // A session that continued after the period may still have days within it.
  const scope = { ...values, all: values.all || !values.here, until: undefined, limit: undefined };
  const inPeriod = createTimeFilter(values, now);
  const readDays = (session: Session) =>
    session.createdAt < end ? readDailyWork(history, session, inPeriod, now) : [];
  const sessions: Session[] = [];
  for (const session of listSessionsInScope(scope, history, now))
    if ((!values.limit || readDays(session).length > 0) && sessions.push(session) === values.limit) break;
  const works = (await filterByQuery(sessions, values, history)).flatMap(({ session }) => readDays(session));
  if (works.length === 0) {
    note("No sessions found in this period.");
    return { type: "document", data: { ...sumWork(works), days: [], markdown: "" }, lines: [] };
  }
  const { shown, text } = fitPeriod(works, history.context.host.home, resolveBudget(values.budget, PERIOD_BUDGET));
  const days = [...new Set(shown.map(({ day }) => day))].map((day) => ({
    day: toDayKey(day),
    projects: shown.filter((group) => group.day === day).map(toGroupRow),
  }));
  return createMarkdownDocument(text, { ...sumWork(works), days });
}

export async function runDigest(values: DigestValues, run: CommandContext): Promise<Document> {
  const history = await run.history({ masked: true });
  return (isPeriod(values) ? digestPeriod : digestSession)(values, history, run);
}
