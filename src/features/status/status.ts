import { parseAgentId } from "../../agents/roots.ts";
import type { CommandContext } from "../../command/command-context.ts";
import { declare, describeFields } from "../../command/declaration.ts";
import { listFields } from "../../command/listing.ts";
import { refuseTogether, type Values } from "../../command/options.ts";
import { createMessage, type Document, type Result } from "../../command/result.ts";
import { LISTING, NAMED_SESSION, REDACTION, SCOPE, TABLE_FORMATS } from "../../command/shared-options.ts";
import { createCountArgument } from "../../command/tool.ts";
import { BRIEF_CHARS } from "../../command/tool-bounds.ts";
import { getDocumentData, type ListLimit } from "../../command/tool-call.ts";
import { findCallingSession } from "../../history/current.ts";
import { resolveSession } from "../../history/find-session.ts";
import { listPlanLimits } from "../../history/limits.ts";
import { listSessionsInScope } from "../../history/scope.ts";
import type { PlanLimit } from "../../model/limits.ts";
import { toSpan } from "../../model/line.ts";
import { countLive } from "../../model/live-activity.ts";
import type { Session } from "../../model/session.ts";
import { UserError } from "../../model/user-error.ts";
import type { History } from "../../search/history.ts";
import { createStatusTable, OWN_FIELDS, STATUS_FIELDS, USUAL_FIELDS } from "./fields.ts";
import { createLimitsTable, describeLimits, describeQuotaStops, toLimitRow } from "./limits.ts";
import { formatStatusLine } from "./line.ts";
import { buildStatusReport, renderStatusFact } from "./report.ts";

const OPTIONS = {
  session: NAMED_SESSION.session,
  current: { type: "flag", help: "The agent and session that this command was called from" },
  line: { type: "flag", help: "Print one short line, for a status bar or a prompt" },
  limits: { type: "flag", help: "List the plan limits that agents have recorded" },
  ...LISTING,
  ...REDACTION,
  ...SCOPE,
  all: { ...SCOPE.all, help: "Look in every folder (the default)" },
} as const;

const FIELDS = {
  ...OWN_FIELDS,
  limits: "For one session: its agent's plan limits, as a list like that of --limits",
  found_by: "With --current: variable, process or activity",
  ...describeFields(["window", "used_percent"], "With --limits: the window, such as 5h or week, and how full it is"),
  ...describeFields(["resets_at", "recorded_at"], "With --limits: when it resets, and when the agent recorded this"),
  root: "With --limits: the agent's home folder",
  ...describeFields(["line", "waiting", "working"], "With --line: the line, and its two counts"),
} as const;

/** States that need the user's attention come first. */
const URGENCY = ["approval", "input", "working", "stopped", "idle", "unknown", "done"];

type StatusValues = Values<typeof OPTIONS>;

const listInScope = (values: StatusValues, history: History, now: number) =>
  listSessionsInScope({ ...values, all: values.all ?? !values.here, limit: 0 }, history, now);

function selectLive(sessions: readonly Session[], values: StatusValues, history: History, now: number): Session[] {
  const isLive = (session: Session) => history.isOpen(session) !== false || history.isActive(session, now);
  return sessions
    .filter((session) => values.state || isLive(session))
    .slice(0, values.limit || undefined)
    .map((session) => ({ session, urgency: URGENCY.indexOf(history.getState(session, now).state) }))
    .sort((a, b) => a.urgency - b.urgency)
    .map(({ session }) => session);
}

function listLimitsInScope({ agent }: StatusValues, history: History, now: number): PlanLimit[] {
  const agents = agent?.map((name) => parseAgentId(name, history.context.settings));
  return listPlanLimits(history, now).filter((limit) => agents?.includes(limit.agent) ?? true);
}

async function listStatuses(values: StatusValues, history: History, run: CommandContext): Promise<Result> {
  const { now, note } = run;
  const inScope = listInScope(values, history, now);
  const sessions = selectLive(inScope, values, history, now);
  const table = await createStatusTable(sessions, values, history, run);
  if (sessions.length === 0)
    note(values.state ? "No session is in that state." : "Nothing is live. --state stopped lists unfinished work.");
  if (values.state || values.fields) return table;
  for (const limits of describeLimits(listLimitsInScope(values, history, now), now)) note(limits);
  for (const stop of describeQuotaStops(history, inScope, now)) note(stop);
  return table;
}

async function reportInLine(values: StatusValues, { history: open, now }: CommandContext): Promise<Result> {
  const history = await open({ liveOnly: true });
  history.recordOpenSessions();
  const live = selectLive(listInScope(values, history, now), values, history, now);
  const limits = listLimitsInScope(values, history, now);
  const counts = countLive(live.map((session) => ({ session, state: history.getState(session, now).state })));
  const line = formatStatusLine(counts, limits);
  return createMessage({ line, ...counts, limits: limits.map(toLimitRow) }, line ? [line] : []);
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

async function runStatus(values: StatusValues, run: CommandContext): Promise<Result> {
  if (values.list_fields) return listFields(STATUS_FIELDS, USUAL_FIELDS);
  const mode = (["current", "line", "limits"] as const).find((name) => values[name]);
  if (mode && values.session !== undefined)
    throw new UserError(`--${mode} cannot be combined with a session's name. Leave one out.`);
  const filters = Object.keys(SCOPE);
  refuseTogether(values, "current", [...filters, "line", "limits"]);
  refuseTogether(values, "line", [...Object.keys(LISTING), "state", "limits"]);
  refuseTogether(values, "limits", [...Object.keys(LISTING), ...filters.filter((name) => name !== "agent")]);
  if (values.line) return reportInLine(values, run);
  const history = await run.history({ masked: true });
  history.recordOpenSessions();
  if (values.limits) {
    const limits = listLimitsInScope(values, history, run.now);
    if (limits.length === 0) run.note("No agent has recorded a limit that still holds.");
    return createLimitsTable(limits);
  }
  const isTable = values.fields !== undefined || values.extra_fields !== undefined;
  if (values.current && !isTable) return reportCallingSession(history, run.now);
  if (!values.current && values.session === undefined) return listStatuses(values, history, run);
  const session =
    values.session === undefined
      ? findCallingSession(history, run.now)?.session
      : resolveSession(values.session, history, values.agent);
  if (!session) throw new UserError("No calling session with a transcript was found. ah status lists what is live.");
  if (isTable) return createStatusTable([session], values, history, run);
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
      "-o and -O take the fields below and every field of ah log.",
    ],
    examples: [
      ["ah status", "what is live now"],
      ["ah status --watch", "the same, kept up to date"],
      ["ah status 3f2a", "one session's state, and why"],
      ["ah status --state stopped --since 1w", "the week's unfinished work"],
      ["ah status --line", "such as: 2 waiting, 1 working, codex 91%"],
    ],
    options: OPTIONS,
    choosesSessions: ["line", "limits"],
    displayOptions: { watch: { type: "flag", help: "Keep the live sessions on screen, in the browser" } },
    fields: FIELDS,
    formats: TABLE_FORMATS,
    tools: [
      {
        description: "What one session is doing, or without one, the live sessions of every folder.",
        takes: ["session", "dir", "agent", "project", "since", "state", "where"],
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
