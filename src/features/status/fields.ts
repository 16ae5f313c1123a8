/** The fields of `ah status`: those of every session, and its own. */
import type { CommandContext } from "../../command/command-context.ts";
import { chooseColumns, generateFieldRows, resolveField, sortByValue } from "../../command/listing.ts";
import type { Values } from "../../command/options.ts";
import { createTable, type Rows, type Value } from "../../command/result.ts";
import type { LISTING } from "../../command/shared-options.ts";
import { SESSION_FIELDS } from "../../history/field-names.ts";
import { createFieldGetters } from "../../history/fields.ts";
import { buildLiveBoard } from "../../history/live-activity.ts";
import type { Scope } from "../../history/scope.ts";
import type { SelectedSession } from "../../history/select.ts";
import { memoize } from "../../model/memoize.ts";
import { SESSION_STATES, type Session } from "../../model/session.ts";
import type { History } from "../../search/history.ts";
import { suggestHandoff } from "./limits.ts";
import { readQuotes, toActivityFields } from "./report.ts";

export const OWN_FIELDS = {
  state: SESSION_STATES.join(", "),
  evidence: "The evidence for the state, as a list",
  project: "The name of its repository or folder",
  title: "Its given name, else the start of its first prompt",
  activity: "While it is live: the question or call that waits, or what it is running",
  since_at: "While it is live: when it entered its state",
  overlaps: "While it is live: the files that another live session edits too, as {path, other, same_file}",
  last_prompt: "The start of the last thing you typed",
  last_reply: "The end of the reply to that",
  error: "The error that ended its last turn",
  pending_calls: "The calls with no result that its last turn ends on",
  open_steps: "The open steps of its checklist",
  handoff_cmd: "While it is out of quota: the command that continues it in another agent",
} as const;

export const STATUS_FIELDS = { ...OWN_FIELDS, ...SESSION_FIELDS, ...OWN_FIELDS } as const;
type StatusField = keyof typeof STATUS_FIELDS;

export const USUAL_FIELDS: readonly StatusField[] = [
  "state",
  "agent",
  "project",
  "modified_at",
  "title",
  "id",
  "activity",
];
const NAMED_FIELDS: readonly StatusField[] = [
  "evidence",
  "pid",
  "cwd",
  "path",
  "since_at",
  "overlaps",
  "out_of_quota",
  "quota_resets_at",
];

/** The sessions stay in their order, unless `--sort` is given. */
export async function createStatusTable(
  sessions: readonly Session[],
  values: Values<typeof LISTING> & Scope,
  history: History,
  { now, note }: Pick<CommandContext, "now" | "note">,
): Promise<Rows> {
  const columns = chooseColumns(STATUS_FIELDS, USUAL_FIELDS, values);
  const named = values.fields ? [] : NAMED_FIELDS.filter((name) => !columns.includes(name));
  const isSorted = values.sort !== undefined || values.asc || values.desc;
  const sortField = resolveField(STATUS_FIELDS, values.sort ?? "modified_at");
  const getQuotes = memoize((session: Session) => readQuotes(history, session));
  const board = buildLiveBoard(history, now);
  const getActivity = ({ key }: Session) => toActivityFields(board.get(key)?.activity);
  const getters: Record<StatusField, (selected: SelectedSession) => Value> = {
    ...(await createFieldGetters(history, values, [...columns, sortField], note)),
    state: ({ session }) => history.getState(session, now).state,
    evidence: ({ session }) => history.getState(session, now).evidence,
    project: ({ session }) => history.getProjectName(session),
    title: ({ session }) => session.title,
    activity: ({ session }) => getActivity(session).activity,
    since_at: ({ session }) => getActivity(session).since_at,
    overlaps: ({ session }) => getActivity(session).overlaps,
    last_prompt: ({ session }) => getQuotes(session).last_prompt,
    last_reply: ({ session }) => getQuotes(session).last_reply,
    error: ({ session }) => getQuotes(session).error,
    pending_calls: ({ session }) => getQuotes(session).pending_calls,
    open_steps: ({ session }) => getQuotes(session).open_steps,
    handoff_cmd: ({ session }) => suggestHandoff(history, session, now),
  };
  const selected = sessions.map((session) => ({ session, matched: null }));
  const ordered = isSorted ? sortByValue(selected, getters[sortField], values) : selected;
  return createTable(columns, [...generateFieldRows(ordered, [...columns, ...named], getters)], { named });
}
