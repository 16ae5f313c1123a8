/** The wasted calls of one session and its subagents, as a row of the result. */
import { getSessionTitle } from "../../history/fields.ts";
import { getProjectName } from "../../history/scope.ts";
import type { SessionTask } from "../../history/session-tasks.ts";
import type { Session } from "../../model/session.ts";
import type { History } from "../../search/history.ts";
import { createCallGetters } from "../calls/fields.ts";
import { type CallAttempt, readCallAttempts } from "./attempts.ts";
import { extractErrorText, findWaste, type Waste } from "./waste.ts";

const OUTPUT_LENGTH = 300;
const FIELD = createCallGetters(OUTPUT_LENGTH);

function toFindingRow({ kind, attempts }: Waste<CallAttempt>) {
  const [{ call, tool, failed }] = attempts;
  return {
    kind,
    count: attempts.length,
    tool,
    subject: String(FIELD.subject({ call })),
    output: failed ? extractErrorText(String(FIELD.output({ call }) ?? "")) : null,
    subagent_id: call.session.subagent ? call.session.id : null,
    path: call.session.path,
    position: call.position,
    calls: attempts.map((each) => ({ called_at: FIELD.called_at(each), position: each.call.position })),
  };
}

function reviewSession(history: History, session: Session) {
  const { members } = history.catalog.getSubtree(session);
  const found = members.flatMap((member) => findWaste(readCallAttempts(history, member)));
  return {
    agent: session.agent,
    id: session.id,
    title: getSessionTitle(history, session),
    project: history.maskName(getProjectName(session)),
    modified_at: new Date(session.modifiedAt),
    path: session.path,
    tool_calls: members.reduce((sum, { toolCalls }) => sum + toolCalls, 0),
    wasted_calls: found.reduce((sum, { attempts }) => sum + attempts.length - 1, 0),
    findings: found.sort((a, b) => b.attempts.length - a.attempts.length).map(toFindingRow),
  };
}

export type SessionReview = ReturnType<typeof reviewSession>;

export const SESSION_REVIEW: SessionTask<null, SessionReview> = {
  name: "review",
  prepare: (history) => (session) => reviewSession(history, session),
};
