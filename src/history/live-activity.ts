/** Finds the live sessions and says what each is doing, for the browser and `ah status`. */

import { detectAwaited } from "../insights/awaited.ts";
import { isInProgress, QUIET_MS } from "../insights/state.ts";
import { isTurnPrompt } from "../model/event.ts";
import { getCallKey, isWaiting, type LiveActivity } from "../model/live-activity.ts";
import { getOrCreate } from "../model/memoize.ts";
import { shortenPath } from "../model/paths.ts";
import { sanitizeLine, shorten } from "../model/safe-text.ts";
import type { Session, StateName } from "../model/session.ts";
import { formatCommand, type Step } from "../model/step.ts";
import type { SessionTree } from "../search/catalog.ts";
import type { History } from "../search/history.ts";
import { Transcript } from "../search/transcript.ts";
import { getLastPromptTime } from "../store/calls.ts";
import { findOverlaps } from "./file-overlaps.ts";

export type LiveEntry = Readonly<{ session: Session; state: StateName; activity: LiveActivity }>;
/** The live sessions by key, the most urgent first. */
export type LiveBoard = ReadonlyMap<string, LiveEntry>;

type Call = Extract<Step, { type: "call" }>;
type Detail = LiveActivity["detail"];

const MAX_DETAIL_LENGTH = 200;
/** No agent has more calls than this under way at once. */
const RECENT_ENTRIES = 60;
/** Later than any time that a session records. */
const END_OF_TIME = 1e13;

const recentSteps = new WeakMap<Session, readonly Step[]>();

function readRecentSteps(history: History, session: Session): readonly Step[] {
  return getOrCreate(recentSteps, session, () =>
    Transcript.get(history, session)
      .readSteps(Math.max(0, session.entryCount - RECENT_ENTRIES), session.entryCount)
      .filter(({ rewound, type }) => !rewound && type !== "thinking"),
  );
}

/** The calls without a result since anyone last spoke. */
export function listPendingCalls(steps: readonly Step[]): Call[] {
  const spoke = steps.findLastIndex((step) => step.type === "reply" || isTurnPrompt(step));
  return steps.slice(spoke + 1).flatMap((step) => (step.type === "call" && !step.result ? step : []));
}

/** The step numbers of a session's calls that are still running, or that wait for approval. */
export function listUnfinishedSteps(history: History, session: Session): number[] {
  if (session.ending !== "open" || !isInProgress(history.getState(session).state)) return [];
  return listPendingCalls(readRecentSteps(history, session)).map(({ number }) => number);
}

/** Puts first the call that the session most likely waits on. It may be a subagent's. */
function findPendingCalls(history: History, { members }: SessionTree, state: StateName, since: number): Call[] {
  const busy = members.filter((member, i) => member.ending === "open" && (i === 0 || history.isActive(member, since)));
  const lists = busy.map((member) => listPendingCalls(readRecentSteps(history, member)));
  const all = lists.flat();
  // An agent asks about its calls in order. Of several subagents, the one that called as the wait began is asking.
  const measureGap = ({ at }: Call) => Math.abs((at ?? since) - since);
  const candidates = lists
    .flatMap((calls) => calls.find(({ action }) => action !== "delegate") ?? [])
    .sort((a, b) => (isWaiting(state) ? measureGap(a) - measureGap(b) : (b.at ?? 0) - (a.at ?? 0)));
  const first = all.find((call) => detectAwaited(call) !== "result") ?? candidates[0];
  return first ? [first, ...all.filter((call) => call !== first)] : all;
}

function createDetail(label: string, text: string): Detail {
  const line = sanitizeLine(
    text
      .trim()
      .slice(0, 20 * MAX_DETAIL_LENGTH)
      .replace(/\s*\n\s*/g, " ↵ "),
  );
  return { label, text: shorten(line, MAX_DETAIL_LENGTH) };
}

const getPlanTitle = (plan: string) => plan.trimStart().split("\n", 1).join("").replace(/^#+ /, "");

/** A reply's question is its last sentence. */
function getLastSentence(reply: string): string {
  const sentences = reply
    .trim()
    .slice(-20 * MAX_DETAIL_LENGTH)
    .replace(/\*\*|`/g, "")
    .split(/\n|(?<=[.!]) +(?=\p{Lu})|(?<=。)(?!$)/u);
  return sentences.at(-1) ?? "";
}

function describeCall(call: Call, { cwd }: Session, home: string): { label: string; text: string } {
  const { action, command, files, subject, plan, name, input } = call;
  if (command) return { label: "run", text: formatCommand(command, cwd) };
  if (plan?.text) return { label: "plan", text: getPlanTitle(plan.text) };
  const paths = files?.map((path) => shortenPath(path, home, cwd)).join(", ");
  return {
    label: action === "other" ? shorten(sanitizeLine(name), 40) : action,
    text: subject || paths || input[0] || name,
  };
}

function describeStep(step: Step, isPending: boolean, { state, session }: Omit<LiveEntry, "activity">, home: string) {
  if (step.type === "call") {
    if (isPending && detectAwaited(step) === "answer")
      return createDetail("asks", step.input.find((text) => /[?？؟]\s*$/.test(text)) ?? step.input[0] ?? step.name);
    const { label, text } = describeCall(step, session, home);
    if (isPending && state !== "approval") return createDetail(label, text);
    return createDetail(isPending ? "approve" : "last", step.command ? text : `${label} ${text}`);
  }
  const { text = "" } = step;
  if (step.type !== "reply") return createDetail(step.type === "prompt" ? "you" : "last", text);
  if (step.proposal && state === "approval") return createDetail("approve", `plan ${getPlanTitle(text)}`);
  return createDetail(isWaiting(state) && detectAwaited(step) ? "asks" : "says", getLastSentence(text));
}

/** With no call pending, the step that says most about the state. */
function findLastStep(steps: readonly Step[], state: StateName): Step | undefined {
  const turn = steps.slice(Math.max(0, steps.findLastIndex(isTurnPrompt)));
  const plan = state === "approval" && turn.findLast((step) => step.type === "reply" && step.proposal);
  return plan || turn.findLast(({ type }) => type !== "notice");
}

function readActivity(history: History, tree: SessionTree, state: StateName): Omit<LiveActivity, "overlaps"> {
  const { session } = tree;
  const recorded = state === "working" ? getLastPromptTime(history.index, session) : session.modifiedAt;
  const since = Math.max(recorded || session.createdAt, history.getLiveSession(session)?.since ?? 0);
  if (!isInProgress(state)) {
    const steps = session.ending === "error" ? readRecentSteps(history, session) : [];
    const error = steps.findLast((step) => step.type === "notice" && step.notice === "error");
    const detail = error?.type === "notice" && error.text ? createDetail("error", error.text) : null;
    return { since, detail, pendingCalls: [] };
  }
  const pending = findPendingCalls(history, tree, state, since);
  const step = pending[0] ?? findLastStep(readRecentSteps(history, session), state);
  const detail = step ? describeStep(step, pending.length > 0, { state, session }, history.context.host.home) : null;
  return { since, detail, pendingCalls: pending.map(getCallKey) };
}

/** The sessions that are open in their agent, or in the middle of a turn where the agent does not record that. */
function listLiveTrees(history: History, now: number): SessionTree[] {
  const agents = new Set(history.roots.map(({ plugin, agent }) => plugin ?? agent));
  const openIds = new Set([...agents].flatMap((agent) => history.listOpenSessions(agent).map(({ id }) => id)));
  const isRecent = ({ modifiedAt }: Session) => now - modifiedAt < QUIET_MS;
  return history.catalog.trees.filter(
    ({ session, members }) =>
      (openIds.has(session.id) && history.isOpen(session) !== false) ||
      (members.some(isRecent) && history.isActive(session, now)),
  );
}

/**
 * A positive number that is higher for the more urgent, and comparable between machines: the longest wait first, then
 * the working sessions, then the rest. It stays the same while a session writes, so rows do not trade places.
 */
export function measureUrgency({ state, activity: { since } }: LiveEntry): number {
  return isWaiting(state) ? 4 * END_OF_TIME - since : (state === "working" ? 2 : 1) * END_OF_TIME + since;
}

export function buildLiveBoard(history: History, now: number): LiveBoard {
  const trees = listLiveTrees(history, now);
  const overlaps = findOverlaps(history, trees);
  const entries = trees.map((tree): LiveEntry => {
    const { state } = history.getState(tree.session, now);
    const activity = { ...readActivity(history, tree, state), overlaps: overlaps.get(tree) ?? [] };
    return { session: tree.session, state, activity };
  });
  entries.sort((a, b) => measureUrgency(b) - measureUrgency(a));
  return new Map(entries.map((entry) => [entry.session.key, entry]));
}
