import type { Source } from "../agents/agent.ts";
import { createRecordCounts, type RecordCounts } from "../agents/shared/unknown-records.ts";
import type { Publishing } from "../insights/links.ts";
import type { Probe } from "../insights/outcome.ts";
import { addTitleCandidates, chooseTitle, cleanGivenTitle, type TitleCandidates } from "../insights/title.ts";
import { type Entry, isTurnPrompt } from "../model/event.ts";
import { mergeRanges, type Range } from "../model/normalize.ts";
import type { Facts } from "../model/session.ts";
import type { Ending } from "../model/session-fields.ts";
import { QUARTER_HOUR } from "../store/calls.ts";
import type { SessionRow } from "../store/writes.ts";
import { awaitedAt, followEntry, type LooseEnds, noLooseEnds, rewindTo, stepsLeft } from "./pending-state.ts";

/** `interim` is the entry of a result which said that the command goes on in the background. */
export type OpenCall = Readonly<{ entry: number; probe?: Probe; publishes?: Publishing; interim?: number }>;

/** A session's data apart from its rows. It is stored as JSON, so that indexing can resume after an append. */
export type Tally = {
  facts: Facts;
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
  looseEnds: LooseEnds;
  skipped: number;
  records: RecordCounts;
};

export function emptyTally(): Tally {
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
    looseEnds: noLooseEnds(),
    skipped: 0,
    records: createRecordCounts(),
  };
}

export function withFacts(known: Facts, facts: Facts): Facts {
  // A reader may repeat the same facts for every record.
  let isNews = false;
  for (const name in facts) isNews ||= Reflect.get(facts, name) !== Reflect.get(known, name);
  if (!isNews) return known;
  return { ...known, ...Object.fromEntries(Object.entries(facts).filter(([, value]) => value !== undefined)) };
}

export function countEntry(tally: Tally, entry: Entry): void {
  followEntry(tally.looseEnds, entry, tally.entries);
  addTitleCandidates(tally.titles, entry);
  tally.entries += 1;
  if (entry.type === "notice") {
    if (entry.notice === "interrupted" || entry.notice === "error") tally.ending = entry.notice;
    tally.used ||= entry.notice !== "command";
    tally.firstAt ??= entry.at;
    return;
  }
  tally.used = true;
  if (entry.type === "reply" || entry.type === "unknown") tally.ending = "finished";
  else if (entry.type !== "prompt" || isTurnPrompt(entry)) tally.ending = "open";
  if (entry.at === null) return;
  tally.firstAt ??= entry.at;
  tally.lastAt = Math.max(tally.lastAt ?? 0, entry.at);
  const quarter = Math.floor(entry.at / QUARTER_HOUR);
  if (tally.activity.at(-1) !== quarter) tally.activity.push(quarter);
}

/** A fork's activity starts with its own first entry. */
export function markInherited(tally: Tally): void {
  tally.markedEntries = tally.entries;
  tally.markedUsage = tally.usages;
  tally.firstAt = null;
  tally.activity = [];
}

/** The way an abandoned turn ended says nothing about the session. */
export function markRewound(tally: Tally, from: number): void {
  tally.rewound.push([from, tally.entries]);
  tally.ending = "finished";
  tally.facts = { ...tally.facts, midTurn: undefined };
  rewindTo(tally.looseEnds, from);
}

/** A reply can come in the middle of a turn, and a turn can end without one. */
function endingOf(byEntries: Ending, { midTurn }: Facts): Ending {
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
function estimateLastActivity({ activity, firstAt }: Tally, source: Source, now: number): number {
  // A quarter of an hour that has only begun may hold nothing but future times.
  const quarters = activity.filter((quarter) => (quarter + 1) * QUARTER_HOUR <= now);
  const past = [firstAt ?? 0, ...quarters.map((quarter) => quarter * QUARTER_HOUR)].filter((at) => at <= now);
  const byEntries = past.reduce((latest, at) => Math.max(latest, at), 0);
  return byEntries || (source.modifiedAt < now + DAY_MS ? Math.min(source.modifiedAt, now) : 0);
}

export function sessionOf(tally: Tally, source: Source, kept: boolean, now = Date.now()): SessionRow | null {
  const facts = withFacts(tally.facts, source.facts ?? {});
  if (!facts.id || !tally.used) return null;
  const name = cleanGivenTitle(facts.title) ?? cleanGivenTitle(facts.summary);
  const begun = facts.createdAt ?? tally.firstAt;
  const last = facts.modifiedAt ?? tally.lastAt ?? tally.firstAt ?? source.modifiedAt;
  const recorded = Math.max(last, facts.createdAt ?? 0);
  const modifiedAt = Math.round(recorded > now + CLOCK_SKEW_MS ? estimateLastActivity(tally, source, now) : recorded);
  const ending = endingOf(tally.ending, facts);
  return {
    ...facts,
    id: facts.id,
    subagent: facts.subagent ?? facts.parentId !== undefined,
    otherFolders: tally.folders.filter((folder) => folder !== facts.cwd),
    title: name ?? chooseTitle(tally.titles),
    named: name !== undefined,
    createdAt: Math.round(Math.min(begun ?? modifiedAt, modifiedAt)),
    modifiedAt,
    resumable: facts.resumable ?? true,
    ending,
    awaits: awaitedAt(tally.looseEnds, ending),
    stepsLeft: stepsLeft(tally.looseEnds, ending),
    size: source.size,
    kept,
    entryCount: tally.entries,
    skippedLines: tally.skipped,
    markedEntries: tally.markedEntries,
    markedUsage: tally.markedUsage,
    rewound: mergeRanges(tally.rewound),
    activity: tally.activity,
  };
}
