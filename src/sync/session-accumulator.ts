import type { Source } from "../agents/agent.ts";
import { createRecordCounts, type RecordCounts } from "../agents/shared/unknown-records.ts";
import type { Publishing } from "../insights/links.ts";
import type { ProbeCertainty } from "../insights/outcome.ts";
import { addTitleCandidates, chooseTitle, cleanGivenTitle, type TitleCandidates } from "../insights/title.ts";
import { type Entry, isTurnPrompt } from "../model/event.ts";
import { mergeRanges, type Range } from "../model/normalize.ts";
import type { SessionFacts } from "../model/session.ts";
import type { Ending } from "../model/session-fields.ts";
import { QUARTER_HOUR } from "../store/calls.ts";
import type { SessionRow } from "../store/writes.ts";
import { countStepsLeft, createPendingState, findAwaited, type PendingState, trackEntry } from "./pending-state.ts";

/** `interim` is the entry of a result which said that the command goes on in the background. */
export type OpenCall = Readonly<{ entry: number; probe?: ProbeCertainty; publishes?: Publishing; interim?: number }>;

/** A session's data apart from its rows. It is stored as JSON, so that indexing can resume after an append. */
export type SessionAccumulator = {
  facts: SessionFacts;
  folders: string[];
  needs: Record<string, boolean>;
  entries: number;
  usages: number;
  fragments: number;
  digest: number;
  markedEntries: number;
  markedUsage: number;
  rewound: Range[];
  /** The calls that await a result, by id. */
  open: [string, OpenCall][];
  titles: TitleCandidates;
  /** Whether the session has more than slash commands. */
  used: boolean;
  firstAt: number | null;
  lastAt: number | null;
  activity: number[];
  ending: Ending;
  /** Set if the last error was about the quota. */
  quota: Readonly<{ resetsAt: number | null }> | null;
  /** By the length of each window: when it resets, if its last reading was full. */
  fullUntil: Record<number, number>;
  pending: PendingState;
  skipped: number;
  records: RecordCounts;
};

export function createAccumulator(): SessionAccumulator {
  return {
    facts: {},
    folders: [],
    needs: {},
    entries: 0,
    usages: 0,
    fragments: 0,
    digest: 0,
    markedEntries: 0,
    markedUsage: 0,
    rewound: [],
    open: [],
    titles: {},
    used: false,
    firstAt: null,
    lastAt: null,
    activity: [],
    ending: "finished",
    quota: null,
    fullUntil: {},
    pending: createPendingState(),
    skipped: 0,
    records: createRecordCounts(),
  };
}

export function mergeFacts(known: SessionFacts, facts: SessionFacts): SessionFacts {
  // A reader may repeat the same facts for every record.
  let isNews = false;
  for (const name in facts) isNews ||= Reflect.get(facts, name) !== Reflect.get(known, name);
  if (!isNews) return known;
  return { ...known, ...Object.fromEntries(Object.entries(facts).filter(([, value]) => value !== undefined)) };
}

export function countEntry(accumulator: SessionAccumulator, entry: Entry): void {
  trackEntry(accumulator.pending, entry, accumulator.entries);
  addTitleCandidates(accumulator.titles, entry);
  accumulator.entries += 1;
  if (entry.type === "notice") {
    if (entry.notice === "interrupted" || entry.notice === "error") accumulator.ending = entry.notice;
    accumulator.used ||= entry.notice !== "command";
    accumulator.firstAt ??= entry.at;
    return;
  }
  accumulator.used = true;
  if (entry.type === "reply" || entry.type === "unknown") accumulator.ending = "finished";
  else if (entry.type !== "prompt" || isTurnPrompt(entry)) accumulator.ending = "open";
  if (entry.at === null) return;
  accumulator.firstAt ??= entry.at;
  accumulator.lastAt = Math.max(accumulator.lastAt ?? 0, entry.at);
  const quarter = Math.floor(entry.at / QUARTER_HOUR);
  if (accumulator.activity.at(-1) !== quarter) accumulator.activity.push(quarter);
}

/** A reply can come in the middle of a turn, and a turn can end without one. */
function resolveEnding(byEntries: Ending, { midTurn }: SessionFacts): Ending {
  if (midTurn === undefined || byEntries === "interrupted" || byEntries === "error") return byEntries;
  return midTurn ? "open" : "finished";
}

/** Correctly set clocks can still differ by this much. */
const CLOCK_SKEW_MS = 60_000;
const DAY_MS = 86_400_000;

/**
 * Dates a session that a wrong clock put in the future, which would keep it the newest until then: by its last activity
 * that is not in the future, else by its file. If the file is far ahead too, nothing dates it, and it sorts last.
 */
function estimateLastActivity({ activity, firstAt }: SessionAccumulator, source: Source, now: number): number {
  // A quarter of an hour that has only begun may hold nothing but future times.
  const quarters = activity.filter((quarter) => (quarter + 1) * QUARTER_HOUR <= now);
  const past = [firstAt ?? 0, ...quarters.map((quarter) => quarter * QUARTER_HOUR)].filter((at) => at <= now);
  const byEntries = past.reduce((latest, at) => Math.max(latest, at), 0);
  return byEntries || (source.modifiedAt < now + DAY_MS ? Math.min(source.modifiedAt, now) : 0);
}

export function buildSessionRow(accumulator: SessionAccumulator, source: Source, kept: boolean): SessionRow | null {
  const now = Date.now();
  const facts = mergeFacts(accumulator.facts, source.facts ?? {});
  if (!facts.id || !accumulator.used) return null;
  const name = cleanGivenTitle(facts.title) ?? cleanGivenTitle(facts.summary);
  const begun = facts.createdAt ?? accumulator.firstAt;
  const last = facts.modifiedAt ?? accumulator.lastAt ?? accumulator.firstAt ?? source.modifiedAt;
  const recorded = Math.max(last, facts.createdAt ?? 0);
  const isFuture = recorded > now + CLOCK_SKEW_MS;
  const modifiedAt = Math.round(isFuture ? estimateLastActivity(accumulator, source, now) : recorded);
  const ending = resolveEnding(accumulator.ending, facts);
  const quota = ending === "error" ? accumulator.quota : null;
  return {
    ...facts,
    id: facts.id,
    subagent: facts.subagent ?? facts.parentId !== undefined,
    otherFolders: accumulator.folders.filter((folder) => folder !== facts.cwd),
    title: name ?? chooseTitle(accumulator.titles),
    named: name !== undefined,
    createdAt: Math.round(Math.min(begun ?? modifiedAt, modifiedAt)),
    modifiedAt,
    resumable: facts.resumable ?? true,
    ending,
    awaits: findAwaited(accumulator.pending, ending),
    outOfQuota: quota !== null,
    quotaResetsAt: quota?.resetsAt ?? null,
    stepsLeft: countStepsLeft(accumulator.pending, ending),
    size: source.size,
    kept,
    entryCount: accumulator.entries,
    skippedLines: accumulator.skipped,
    markedEntries: accumulator.markedEntries,
    markedUsage: accumulator.markedUsage,
    rewound: mergeRanges(accumulator.rewound),
    activity: accumulator.activity,
  };
}
