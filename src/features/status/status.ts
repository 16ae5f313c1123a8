import type { CommandContext } from "../../command/command-context.ts";
import { declare } from "../../command/declaration.ts";
import { refuseTogether, type Values } from "../../command/options.ts";
import { createTable, type Document, type Result } from "../../command/result.ts";
import { NAMED_SESSION, REDACTION, SCOPE, TABLE_FORMATS } from "../../command/shared-options.ts";
import { createCountArgument } from "../../command/tool.ts";
import { BRIEF_CHARS } from "../../command/tool-bounds.ts";
import { getDocumentData, type ListLimit } from "../../command/tool-call.ts";
import { findCallingSession } from "../../history/current.ts";
import { resolveSession } from "../../history/find-session.ts";
import { listSessionsInScope } from "../../history/scope.ts";
import { toSpan } from "../../model/line.ts";
import { SESSION_STATES, type Session } from "../../model/session.ts";
import { UserError } from "../../model/user-error.ts";
import type { History } from "../../search/history.ts";
import { buildStatusReport, renderStatusFact, summarizeStatus } from "./report.ts";

const OPTIONS = {
  session: NAMED_SESSION.session,
  current: { type: "flag", help: "The agent and session that this command was called from" },
  ...REDACTION,
  ...SCOPE,
  all: { ...SCOPE.all, help: "Look in every folder (the default)" },
} as const;

const FIELDS = {
  state: SESSION_STATES.join(", "),
  evidence: "The evidence for the state, as a list",
  agent: "The agent that wrote it",
  project: "The name of its repository or folder",
  modified_at: "The time of its last message",
  title: "Its given name, else the start of its first prompt",
  id: "The agent's id for it",
  path: "Its file, or FILE/ID inside a file of many",
  cwd: "The folder that it resumes in",
  pid: "The process that has it open",
  last_prompt: "For one session: the start of the last thing you typed",
  last_reply: "For one session: the end of the reply to that",
  error: "For one session: the error that ended its last turn",
  pending_calls: "For one session: the calls with no result that its last turn ends on",
  open_steps: "For one session: the open steps of its checklist",
  found_by: "With --current: variable, process or activity",
} as const;

/** States that need the user's attention come first. */
const URGENCY = ["approval", "input", "working", "stopped", "idle", "unknown", "done"];

function listStatuses(values: Values<typeof OPTIONS>, history: History, { now, note }: CommandContext): Result {
  const isLive = (session: Session) => history.isOpen(session) !== false || history.isActive(session, now);
  const rows = listSessionsInScope({ ...values, all: values.all ?? !values.here, limit: 0 }, history, now)
    .filter((session) => values.state || isLive(session))
    .slice(0, values.limit || undefined)
    .map((session) => summarizeStatus(history, session, now))
    .sort((a, b) => URGENCY.indexOf(a.state) - URGENCY.indexOf(b.state));
  if (rows.length === 0)
    note(values.state ? "No session is in that state." : "Nothing is live. --state stopped lists unfinished work.");
  const columns = ["state", "agent", "project", "modified_at", "title", "id"];
  return createTable(columns, rows, { named: ["evidence", "pid", "cwd", "path"] });
}

function reportCallingSession(history: History, now: number): Document {
  const current = findCallingSession(history, now);
  if (!current) throw new UserError("This command was not called from an agent. ah status lists what is live.");
  const { agent, id, session, by, how } = current;
  const found = renderStatusFact("Found", [how]);
  if (session) {
    const { data, lines } = buildStatusReport(history, session, now);
    return { type: "document", data: { ...data, found_by: by }, lines: [...lines, ...found] };
  }
  const name = toSpan(id ? `${agent}:${id}` : agent, { color: "yellow" });
  const lines = [[name, toSpan(id ? "  no transcript yet" : "  session unknown")], ...found];
  return { type: "document", data: { agent, id, state: null, path: null, found_by: by }, lines };
}

async function runStatus(values: Values<typeof OPTIONS>, run: CommandContext): Promise<Result> {
  if (values.current && values.session !== undefined)
    throw new UserError("--current cannot be combined with a session's name. Leave one out.");
  refuseTogether(values, "current", Object.keys(SCOPE));
  const history = await run.history({ masked: true });
  if (values.current) return reportCallingSession(history, run.now);
  if (values.session === undefined) return listStatuses(values, history, run);
  const session = resolveSession(values.session, history, values.agent);
  return { type: "document", ...buildStatusReport(history, session, run.now) };
}

const TOOL_LIMIT: ListLimit = ["max_results", 50];

export const status = declare(
  {
    name: "status",
    summary: "Say what a session is doing, or list the live sessions",
    shortSummary: "what is running",
    details: [
      "A session is working, waiting for input or approval, idle in its agent, done, or stopped with work left.",
      "Without a session it lists the live ones of every folder, those that wait for you first. With --state it lists all in those states.",
    ],
    examples: [
      ["ah status", "what is live now"],
      ["ah status 3f2a", "one session's state, and why"],
      ["ah status --state stopped --since 1w", "the week's unfinished work"],
    ],
    options: OPTIONS,
    fields: FIELDS,
    formats: TABLE_FORMATS,
    tools: [
      {
        description: "What one session is doing, or without one, the live sessions of every folder.",
        takes: ["session", "dir", "agent", "project", "since", "state"],
        own: { max_results: createCountArgument(TOOL_LIMIT[1]) },
        async answer(call) {
          const result = await call.runCommand({ all: undefined });
          if (result.type === "rows")
            return call.draftList("sessions", result, { scope: call.getScope(true) }, TOOL_LIMIT);
          return call.draftDocument(getDocumentData(result), BRIEF_CHARS, "show gives the whole transcript.");
        },
      },
    ],
  },
  runStatus,
);
