import type { Run } from "../../command/declare.ts";
import type { Document, Row } from "../../command/result.ts";
import { namedOrNewest } from "../../history/named.ts";
import { periodOf, sessionsIn, timeTest } from "../../history/scope.ts";
import { matching } from "../../history/select.ts";
import type { Session } from "../../model/session.ts";
import { dayKey } from "../../model/time-spec.ts";
import type { History } from "../../search/history.ts";
import { sessionDigest } from "../../search/session-digest.ts";
import { DIGEST_BUDGET, fitDigest } from "./digest-markdown.ts";
import { budgetOf, excerptData, markdownDocument, sessionData } from "./documents.ts";
import type { DigestValues } from "./options.ts";
import { fitPeriod, type Group, PERIOD_BUDGET, totalsOf } from "./period.ts";
import { workOf } from "./work.ts";

async function ofSession(values: DigestValues, history: History, { now }: Run): Promise<Document> {
  const { session } = await namedOrNewest(values, history, now);
  const subject = { session, home: history.context.host.home, state: history.stateOf(session, now) };
  const { shown, text } = fitDigest(sessionDigest(history, session), subject, budgetOf(values.budget, DIGEST_BUDGET));
  return markdownDocument(text, { ...sessionData(session, subject.state), ...excerptData(history, session, shown) });
}

function groupData({ project, sessions, prompts, shown }: Group): Row {
  const listed = shown.map(({ session, state, prompts, asked, outcome, files, fileCount }) => ({
    ...sessionData(session, state),
    ...{ prompts, asked, last_reply: outcome, files, file_count: fileCount },
  }));
  return { project, session_count: sessions, prompts, sessions: listed };
}

async function ofPeriod(values: DigestValues, history: History, { now, note }: Run): Promise<Document> {
  const end = values.until === undefined ? Number.POSITIVE_INFINITY : periodOf(values.until, now).end;
  // A session that continued after the period may still have days within it.
  const scope = { ...values, all: values.all || !values.here, until: undefined, limit: undefined };
  const inPeriod = timeTest(values, now);
  const daysOf = (session: Session) => (session.createdAt < end ? workOf(history, session, inPeriod, now) : []);
  const sessions: Session[] = [];
  for (const session of sessionsIn(scope, history, now))
    if ((!values.limit || daysOf(session).length > 0) && sessions.push(session) === values.limit) break;
  const works = (await matching(sessions, values, history)).flatMap(({ session }) => daysOf(session));
  if (works.length === 0) {
    note("No sessions found in this period.");
    return { type: "document", data: { ...totalsOf(works), days: [], markdown: "" }, lines: [] };
  }
  const { shown, text } = fitPeriod(works, history.context.host.home, budgetOf(values.budget, PERIOD_BUDGET));
  const days = [...new Set(shown.map(({ day }) => day))].map((day) => ({
    day: dayKey(day),
    projects: shown.filter((group) => group.day === day).map(groupData),
  }));
  return markdownDocument(text, { ...totalsOf(works), days });
}

export async function runDigest(values: DigestValues, run: Run): Promise<Document> {
  const history = await run.history({ masked: true });
  const isPeriod = values.session === undefined && (values.since ?? values.until) !== undefined;
  return (isPeriod ? ofPeriod : ofSession)(values, history, run);
}
