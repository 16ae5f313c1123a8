/** How each field of a session is worked out. */

import type { CommandContext } from "../command/command-context.ts";
import type { Values } from "../command/options.ts";
import type { Row, Value } from "../command/result.ts";
import { describePrompt } from "../insights/title.ts";
import { PARTIAL_TOKENS_NOTE } from "../insights/usage/format.ts";
import { isTurnPrompt } from "../model/event.ts";
import { shorten } from "../model/safe-text.ts";
import { type Session, TITLE_LENGTH } from "../model/session.ts";
import { STORED_FIELDS, toSnakeCase } from "../model/session-fields.ts";
import { toDate } from "../model/time-spec.ts";
import type { History } from "../search/history.ts";
import { listCommits, listPullRequests } from "../search/published.ts";
import { countUnsuccessfulCalls, listEditedFiles } from "../store/calls.ts";
import { TEXT_KIND } from "../store/text-kinds.ts";
import { hasPartialUsage } from "../store/usage.ts";
import type { FIELD_LIMITS, SessionField } from "./field-names.ts";
import { buildLaunch, formatLaunchCommand } from "./launch.ts";
import { formatPlainMessage, readMessages } from "./messages.ts";
import { getProjectName, type Scope } from "./scope.ts";
import type { SelectedSession } from "./select.ts";

type Getters = Readonly<Record<SessionField, (selected: SelectedSession) => Value>>;

const limitLength = (text: string, limit: number) => (limit === 0 ? text : shorten(text, limit));

function* readTexts({ texts }: History, session: Session, textKind: number): Generator<string, undefined> {
  for (const { entry } of texts.streamEntries(session.row, [textKind]))
    if ((isTurnPrompt(entry) || entry.type === "reply") && entry.text) yield entry.text;
}

/** The index holds only the start of a long title. */
function completeTitle({ texts }: History, { row, title }: Session): string {
  for (const { entry } of texts.streamEntries(row, [TEXT_KIND.user])) {
    const whole = entry.type === "prompt" ? describePrompt(entry) : undefined;
    if (whole?.startsWith(title.slice(0, -1))) return whole;
  }
  return title;
}

export function getSessionTitle(history: History, session: Session, limit = 50): string {
  if (session.named) return session.title;
  const wantsMore = (limit === 0 || limit > TITLE_LENGTH) && session.title.endsWith("…");
  return limitLength(wantsMore ? completeTitle(history, session) : session.title, limit);
}

function formatTranscriptStart(history: History, session: Session, limit: number): string {
  let text = "";
  for (const message of readMessages(history, session)) {
    text += (text && "\n") + formatPlainMessage(message);
    if (limit > 0 && text.length > 2 * limit) break;
  }
  return limitLength(text, limit);
}

export function formatResumeCommand({ context }: History, session: Session): string | null {
  const launch = buildLaunch(context, session, { mode: "resume" });
  return "refused" in launch ? null : formatLaunchCommand(context, session, launch);
}

type SnakeCase<Name> = Name extends `${infer First}${infer Rest}`
  ? `${First extends Lowercase<First> ? "" : "_"}${Lowercase<First>}${SnakeCase<Rest>}`
  : "";

/** A field that is named after a stored one has that value, unless it is given a getter of its own. */
function createStoredGetters(): Pick<Getters, SessionField & SnakeCase<keyof typeof STORED_FIELDS>>;
function createStoredGetters(): Partial<Getters> {
  const read =
    (name: string) =>
    ({ session }: Readonly<{ session: Row }>) =>
      session[name] ?? null;
  return Object.fromEntries(Object.keys(STORED_FIELDS).map((name) => [toSnakeCase(name), read(name)]));
}

const COST_FIELDS = new Set(["cost_usd", "unpriced_models", "estimated_models", "cost_is_lower_bound"]);

/** Prices are loaded only if a field that is `wanted` needs them. */
export async function createFieldGetters(
  history: History,
  limits: Values<typeof FIELD_LIMITS> & Pick<Scope, "subagents">,
  wanted: readonly string[],
  note: CommandContext["note"],
): Promise<Getters> {
  const told = new Set<string>();
  const noteOnce = (text: string) => {
    if (!told.has(text)) note(text);
    told.add(text);
  };
  const isPartial = ({ session }: SelectedSession) => hasPartialUsage(history.index, [session.row]);
  const readTokens = (name: "inputTokens" | "outputTokens") => (selected: SelectedSession) => {
    if (!told.has(PARTIAL_TOKENS_NOTE) && isPartial(selected)) noteOnce(PARTIAL_TOKENS_NOTE);
    return selected.session[name];
  };
  const pricing = wanted.some((name) => COST_FIELDS.has(name)) ? await import("./session-costs.ts") : undefined;
  const costs = pricing?.createCostLookup(history, !limits.subagents, noteOnce);
  const listPrompts = ({ session }: SelectedSession) => [...readTexts(history, session, TEXT_KIND.user)];
  const { catalog } = history;
  const listCountedSessions = (session: Session) =>
    limits.subagents ? [session] : catalog.getSubtree(session).members;
  return {
    ...createStoredGetters(),
    agent: ({ session }) => session.agent,
    project: ({ session }) => getProjectName(session),
    project_raw: ({ session }) => session.projectRaw ?? session.cwd,
    modified_at: ({ session }) => new Date(session.modifiedAt),
    created_at: ({ session }) => new Date(session.createdAt),
    title: ({ session }) => getSessionTitle(history, session, limits.title_limit),
    first_prompt: ({ session }) => readTexts(history, session, TEXT_KIND.user).next().value ?? null,
    last_prompt: (selected) => listPrompts(selected).at(-1) ?? null,
    prompts: listPrompts,
    responses: ({ session }) => [...readTexts(history, session, TEXT_KIND.assistant)],
    messages: ({ session }) => Array.from(readMessages(history, session), ({ role, text }) => ({ role, text })),
    transcript: ({ session }) => formatTranscriptStart(history, session, limits.transcript_limit ?? 500),
    matched: ({ matched }) => matched,
    path: ({ session }) => session.path,
    resume_cmd: ({ session }) => formatResumeCommand(history, session),
    turns: ({ session }) => session.promptCount,
    state: ({ session }) => history.getState(session).state,
    running: ({ session }) => history.isOpen(session),
    pid: ({ session }) => history.getLiveSession(session)?.pid ?? null,
    quota_resets_at: ({ session }) => toDate(session.quotaResetsAt),
    pinned: ({ session }) => session.pinned ?? false,
    hidden: ({ session }) => session.hidden ?? false,
    tags: ({ session }) => session.tags ?? [],
    thread_id: ({ session }) => catalog.threads.getThreadId(catalog.getTree(session).session),
    continues: ({ session }) => catalog.threads.getOrigin(session)?.id ?? session.forkedFrom,
    commits: ({ session }) => listCommits(history.index, listCountedSessions(session)),
    pull_requests: ({ session }) => listPullRequests(history.index, listCountedSessions(session)),
    tool_errors: ({ session }) => countUnsuccessfulCalls(history.index, session),
    files_edited: ({ session }) => listEditedFiles(history.index, session),
    input_tokens: readTokens("inputTokens"),
    output_tokens: readTokens("outputTokens"),
    cost_usd: ({ session }) => costs?.(session).usd ?? null,
    unpriced_models: ({ session }) => costs?.(session).unpriced_models ?? null,
    estimated_models: ({ session }) => costs?.(session).estimated_models ?? null,
    cost_is_lower_bound: ({ session }) => costs?.(session).cost_is_lower_bound ?? null,
    tokens_are_lower_bound: isPartial,
    remote: () => null,
  };
}
