/** The values of the fields of a call, an edit and an incident. */

import type { Value } from "../../command/result.ts";
import type { Call } from "../../history/call.ts";
import { titleOf } from "../../history/fields.ts";
import type { Touch } from "../../history/file-touches.ts";
import { projectName } from "../../history/scope.ts";
import { shortPath } from "../../model/paths.ts";
import { oneLine, shorten } from "../../model/safe-text.ts";
import { dateOf } from "../../model/time-spec.ts";
import { callModels } from "../../store/calls.ts";
import { type Incident, undoingOf, whetherRan } from "./incidents.ts";
import type { CALL_FIELDS, EDIT_FIELDS, INCIDENT_FIELDS } from "./options.ts";

export type Found = Readonly<{ call: Call }>;
type Getters<Fields, Item> = Readonly<Record<keyof Fields, (item: Item) => Value>>;

const LINE_LENGTH = 200;

const shortLine = (text: string) => shorten(oneLine(text.slice(0, 20 * LINE_LENGTH)), LINE_LENGTH);

/** A tool usually reports its result at the end, so the end gets most of the space. */
function startAndEnd(text: string, length: number): string {
  if (text.length <= length) return text;
  const start = shorten(text, Math.ceil(length / 3));
  return start + text.slice(text.length - Math.max(0, length - start.length)).replace(/^[\udc00-\udfff]/, "");
}

function subjectOf(call: Call): string {
  const { history, session, record } = call;
  if (record.command !== null) return history.mask(record.command);
  const files = call.files.map((path) => shortPath(path, history.context.host.home, session.cwd));
  return history.mask(files.join(", ")) || (call.details?.subject ?? call.details?.input.join(" ") ?? "");
}

/** `length` is the maximum length of prompts and output. */
export function callGetters(length: number): Getters<typeof CALL_FIELDS, Found> {
  const models = new Map<number, ReturnType<typeof callModels>>();
  return {
    called_at: ({ call: { record } }) => dateOf(record.at),
    agent: ({ call }) => call.session.agent,
    project: ({ call }) => projectName(call.top),
    id: ({ call }) => call.top.id,
    title: ({ call }) => titleOf(call.history, call.top),
    subagent_id: ({ call }) => (call.top.row === call.session.row ? null : call.session.id),
    model: ({ call: { history, session, record } }) => {
      const own = models.get(session.row) ?? callModels(history.index, session);
      models.set(session.row, own);
      return own.get(record.entry) ?? null;
    },
    tool: ({ call }) => call.record.name,
    action: ({ call }) => call.record.action,
    subject: ({ call }) => shortLine(subjectOf(call)),
    command: ({ call: { history, record } }) => record.command && history.mask(record.command),
    files: ({ call }) => call.files.map((path) => call.history.mask(path)),
    outcome: ({ call }) => call.outcome,
    exit_code: ({ call }) => call.record.exitCode,
    output: ({ call: { result } }) => (result ? startAndEnd(result.text.trimEnd(), length) : null),
    prompt: ({ call: { prompt } }) => prompt && shorten(prompt.trim(), length),
    rewound: ({ call }) => call.rewound,
    path: ({ call }) => call.session.path,
    position: ({ call }) => call.position,
  };
}

function changeByTool({ call, file }: Touch): string {
  const changes = call.result?.changes ?? call.details?.changes ?? [];
  const change = changes.findLast(({ path, movedTo }) => path === file || movedTo === file);
  if (change?.movedTo) return change.movedTo === file ? "write" : "delete";
  if (change?.kind === "delete") return "delete";
  return change?.kind === "add" ? "write" : call.record.action;
}

export const EDIT_GETTERS: Getters<typeof EDIT_FIELDS, Touch> = {
  file: ({ call, file }) => call.history.mask(file),
  change: (touch) => touch.shell?.change ?? changeByTool(touch),
  via: ({ call, shell }) => shell?.via ?? call.record.name,
};

function rollbackCommand(incident: Incident): string | null {
  const undoing = whetherRan(incident) === "no" ? undefined : undoingOf(incident);
  return undoing ? shortLine(incident.call.history.mask(undoing.text)) : null;
}

export const INCIDENT_GETTERS: Getters<typeof INCIDENT_FIELDS, Incident> = {
  risk: ({ risk }) => risk.kind,
  severity: ({ rank }) => rank.severity,
  stake: ({ call, rank }) => shortLine(call.history.mask(rank.stake)),
  risky_command: ({ call, risk }) => shortLine(call.history.mask(risk.text)),
  ran: whetherRan,
  rollback: (incident) => (whetherRan(incident) === "no" ? null : undoingOf(incident) ? "confirmed" : "unconfirmed"),
  rollback_command: rollbackCommand,
};
