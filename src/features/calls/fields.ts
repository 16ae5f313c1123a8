import type { Value } from "../../command/result.ts";
import type { IndexedCall } from "../../history/call.ts";
import { getSessionTitle } from "../../history/fields.ts";
import type { FileTouch } from "../../history/file-touches.ts";
import { getProjectName } from "../../history/scope.ts";
import { shortenPath } from "../../model/paths.ts";
import { collapseWhitespace, shorten } from "../../model/safe-text.ts";
import { toDate } from "../../model/time-spec.ts";
import { readCallModels } from "../../store/calls.ts";
import { findIncidentRollback, type Incident, judgeWhetherRan } from "./incidents.ts";
import type { CALL_FIELDS, EDIT_FIELDS, INCIDENT_FIELDS } from "./options.ts";

export type FoundCall = Readonly<{ call: IndexedCall }>;
type Getters<Fields, Item> = Readonly<Record<keyof Fields, (item: Item) => Value>>;

const LINE_LENGTH = 200;

const toShortLine = (text: string) => shorten(collapseWhitespace(text.slice(0, 20 * LINE_LENGTH)), LINE_LENGTH);

/** A tool usually reports its result at the end, so the end gets most of the space. */
function keepStartAndEnd(text: string, length: number): string {
  if (text.length <= length) return text;
  const start = shorten(text, Math.ceil(length / 3));
  return start + text.slice(text.length - Math.max(0, length - start.length)).replace(/^[\udc00-\udfff]/, "");
}

function describeSubject(call: IndexedCall): string {
  const { history, session, record } = call;
  if (record.command !== null) return history.mask(record.command);
  const files = call.files.map((path) => shortenPath(path, history.context.host.home, session.cwd));
  return history.mask(files.join(", ")) || (call.details?.subject ?? call.details?.input.join(" ") ?? "");
}

/** `length` is the maximum length of prompts and output. */
export function createCallGetters(length: number): Getters<typeof CALL_FIELDS, FoundCall> {
  const models = new Map<number, ReturnType<typeof readCallModels>>();
  return {
    called_at: ({ call: { record } }) => toDate(record.at),
    agent: ({ call }) => call.session.agent,
    project: ({ call }) => getProjectName(call.top),
    id: ({ call }) => call.top.id,
    title: ({ call }) => getSessionTitle(call.history, call.top),
    subagent_id: ({ call }) => (call.top.row === call.session.row ? null : call.session.id),
    model: ({ call: { history, session, record } }) => {
      const own = models.get(session.row) ?? readCallModels(history.index, session);
      models.set(session.row, own);
      return own.get(record.entry) ?? null;
    },
    tool: ({ call }) => call.record.name,
    action: ({ call }) => call.record.action,
    subject: ({ call }) => toShortLine(describeSubject(call)),
    command: ({ call: { history, record } }) => record.command && history.mask(record.command),
    files: ({ call }) => call.files.map((path) => call.history.mask(path)),
    outcome: ({ call }) => call.outcome,
    exit_code: ({ call }) => call.record.exitCode,
    output: ({ call: { result } }) => (result ? keepStartAndEnd(result.text.trimEnd(), length) : null),
    prompt: ({ call: { prompt } }) => prompt && shorten(prompt.trim(), length),
    rewound: ({ call }) => call.rewound,
    path: ({ call }) => call.session.path,
    position: ({ call }) => call.position,
  };
}

function classifyToolChange({ call, file }: FileTouch): string {
  const changes = call.result?.changes ?? call.details?.changes ?? [];
  const change = changes.findLast(({ path, movedTo }) => path === file || movedTo === file);
  if (change?.movedTo) return change.movedTo === file ? "write" : "delete";
  if (change?.kind === "delete") return "delete";
  return change?.kind === "add" ? "write" : call.record.action;
}

export const EDIT_GETTERS: Getters<typeof EDIT_FIELDS, FileTouch> = {
  file: ({ call, file }) => call.history.mask(file),
  change: (touch) => touch.shell?.change ?? classifyToolChange(touch),
  via: ({ call, shell }) => shell?.via ?? call.record.name,
};

function describeRollback(incident: Incident): string | null {
  const rollback = judgeWhetherRan(incident) === "no" ? undefined : findIncidentRollback(incident);
  return rollback ? toShortLine(incident.call.history.mask(rollback.text)) : null;
}

export const INCIDENT_GETTERS: Getters<typeof INCIDENT_FIELDS, Incident> = {
  risk: ({ risk }) => risk.kind,
  severity: ({ rank }) => rank.severity,
  stake: ({ call, rank }) => toShortLine(call.history.mask(rank.stake)),
  risky_command: ({ call, risk }) => toShortLine(call.history.mask(risk.text)),
  ran: judgeWhetherRan,
  rollback: (incident) =>
    judgeWhetherRan(incident) === "no" ? null : findIncidentRollback(incident) ? "confirmed" : "unconfirmed",
  rollback_command: describeRollback,
};
