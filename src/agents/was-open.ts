/**
 * Works out which sessions were open and did not end normally. A killed agent leaves its record of the session behind.
 * At a shutdown it cleans up as if the user had quit, so the evidence is that several programs ended at the same moment.
 */
import { statSync } from "node:fs";
import type { Host } from "../config/host.ts";
import { attempt } from "../model/attempt.ts";
import type { LiveSession, Session } from "../model/session.ts";
import type { Exits } from "./agent.ts";
import { filterLiveByRoot, type LiveSessions, toLiveKey } from "./live.ts";
import { type OpenEntry, readOpenRecord, writeOpenRecord } from "./open-record.ts";
import { getAgent, type Root } from "./roots.ts";
import { areProcessesHidden } from "./sandbox.ts";
import { getBootTime } from "./shared/boot-time.ts";
import { TrackedFs } from "./shared/tracked-fs.ts";

const SHOWN_FOR_MS = 7 * 24 * 3600_000;
/** No person quits two sessions within this time. */
const TOGETHER_MS = 1000;
/** An agent may take this long to exit after the signal that ended the browser. */
const SIGNAL_MS = 10_000;

/** `reboot`: the machine has started again since. `crash`: only the agent's process was killed. */
export type StopCause = "reboot" | "crash";

export type Observation = Readonly<{
  live: LiveSessions;
  now: number;
  bootAt?: number;
  /** The transcript of a session that a person drives. */
  findPath(root: Root, id: string): string | undefined;
}>;

type Entries = ReadonlyMap<string, OpenEntry>;

/** Of the sessions that were last seen open before the boot, finds those that the shutdown ended, and when. */
function findShutDown(
  root: Root,
  exits: Exits,
  entries: Entries,
  bootAt: number,
  signalledAt = 0,
): Map<string, number> {
  const ended = [...entries].flatMap(([id, { seenAt, path }]) => {
    const exit = seenAt && seenAt < bootAt && path && exits.readExit(root.path, path);
    return exit && exit.at >= seenAt && exit.at < bootAt ? { id, ...exit } : [];
  });
  const own = ended.filter(({ isOwn }) => isOwn).sort((a, b) => b.at - a.at);
  const gap = own.findIndex(({ at }, index) => at - (own[index + 1]?.at ?? 0) > TOGETHER_MS);
  const together = gap > 0 ? own.slice(0, gap + 1) : [];
  const signalled = ended.filter(({ at }) => Math.abs(at - signalledAt) < SIGNAL_MS);
  return new Map([...together, ...signalled].map(({ id, at }) => [id, at]));
}

function describeOpen(live: LiveSession, old: OpenEntry, leftAt: number, bootAt: number, now: number): OpenEntry {
  // The user has quit it, so the record that its server still holds says nothing, even if it is left behind.
  if (live.detached) return { recordAt: old.seenAt || old.endedBy ? now : (old.recordAt ?? now) };
  const seenAt = old.seenAt && old.seenAt >= bootAt ? old.seenAt : now;
  // An earlier process's record can lie beside the running one's.
  return { seenAt, path: old.path, recordAt: leftAt > 0 && leftAt < (live.since ?? 0) ? leftAt : undefined };
}

function updateRoot(root: Root, exits: Exits, entries: Entries, seen: Required<Observation>, signalledAt?: number) {
  const { now, bootAt } = seen;
  const open = new Map(filterLiveByRoot(seen.live, root).map((live) => [live.id, live]));
  const records = exits.listLeftRecords(root.path, new TrackedFs(), bootAt).sort((a, b) => a.at - b.at);
  const left = new Map(records.map(({ id, at }) => [id, at]));
  const shutDown = findShutDown(root, exits, entries, bootAt, signalledAt);

  const update = (id: string): OpenEntry | undefined => {
    const [old, live, leftAt] = [entries.get(id) ?? {}, open.get(id), left.get(id) ?? 0];
    if (live) {
      const entry = describeOpen(live, old, leftAt, bootAt, now);
      return entry.seenAt && !entry.path ? { ...entry, path: seen.findPath(root, id) } : entry;
    }
    if (leftAt > (old.recordAt ?? 0) && (old.seenAt || now - leftAt < SHOWN_FOR_MS))
      return { endedBy: leftAt < bootAt ? bootAt : now, recordAt: leftAt };
    if (shutDown.has(id)) return { endedBy: bootAt, recordAt: shutDown.get(id) };
    if (old.endedBy && now - old.endedBy < SHOWN_FOR_MS) return old;
    return leftAt && old.recordAt ? { recordAt: old.recordAt } : undefined;
  };
  return [...new Set([...entries.keys(), ...open.keys(), ...left.keys()])].map((id) => [id, update(id)] as const);
}

const getKey = ({ agent, root, id }: Session) => toLiveKey(agent, root, id);

/** Whether its agent has used the session since it was cut off. */
function wasUsedSince(session: Session, endedBy: number, recordAt: number): boolean {
  const { exits } = getAgent(session);
  const exit = exits?.readExit(session.root, session.path);
  const openedAt = exits?.readOpenTime?.(session.root, session.id) ?? 0;
  const changedAt = attempt(() => statSync(session.path).mtimeMs) ?? Number.POSITIVE_INFINITY;
  return Math.max(changedAt, openedAt) > endedBy || (exit?.isOwn === true && exit.at > recordAt);
}

/** Brings the record of open sessions up to date. Returns a function that says why a session was cut off, if it was. */
export function observeSessions(host: Host, roots: readonly Root[], observation: Observation) {
  const { bootAt = getBootTime(observation.now) } = observation;
  const record = readOpenRecord(host);
  const sessions = new Map(Object.entries(record.sessions));
  for (const root of roots) {
    const { exits } = getAgent(root);
    if (!exits || root.patterns || areProcessesHidden(root.path, host)) continue;
    const start = toLiveKey(root.agent, root.path, "");
    const own = [...sessions].flatMap(([key, entry]) =>
      key.startsWith(start) ? [[key.slice(start.length), entry] as const] : [],
    );
    for (const [id, entry] of updateRoot(root, exits, new Map(own), { ...observation, bootAt }, record.signalledAt)) {
      if (entry) sessions.set(start + id, entry);
      else sessions.delete(start + id);
    }
  }
  const updated = { ...record, sessions: Object.fromEntries(sessions) };
  // Without the file, the agents' own records still show a crash.
  if (JSON.stringify(updated) !== JSON.stringify(record)) attempt(() => writeOpenRecord(host, updated));

  const isAnyEnded = [...sessions.values()].some(({ endedBy }) => endedBy);
  return (session: Session): StopCause | null => {
    const { endedBy, recordAt = 0 } = (isAnyEnded && sessions.get(getKey(session))) || {};
    if (!endedBy || wasUsedSince(session, endedBy, recordAt)) return null;
    return recordAt < bootAt ? "reboot" : "crash";
  };
}

/** Stops counting these sessions as cut off. */
export function dismissWasOpen(host: Host, dismissed: readonly Session[]): void {
  const record = readOpenRecord(host);
  const entries = dismissed.map(getKey).map((key) => [key, { recordAt: record.sessions[key]?.recordAt }]);
  if (entries.length > 0)
    writeOpenRecord(host, { ...record, sessions: { ...record.sessions, ...Object.fromEntries(entries) } });
}
