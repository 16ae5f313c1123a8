/** The file in which `ah` notes the sessions that it last saw open. It holds ids, paths and times, and no text. */
import { mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { getXdgFolder, type Host } from "../config/host.ts";
import { attempt } from "../model/attempt.ts";
import { asNumber, asRecord, asText, parseJson } from "../model/json.ts";
import { describeError, UserError } from "../model/user-error.ts";
import { writeAtomically } from "../runtime/atomic-write.ts";

export type OpenEntry = Readonly<{
  /** Set while the session is open: when it was first seen so since the boot, and its transcript. */
  seenAt?: number;
  path?: string;
  /** Set while it counts as cut off: a time by which its process had ended. */
  endedBy?: number;
  /** The agent's own records of the session up to this time are accounted for. */
  recordAt?: number;
}>;

export type OpenRecord = Readonly<{
  /** When a signal last ended a browser, as it does at shutdown. */
  signalledAt?: number;
  /** By agent, root and id. */
  sessions: Readonly<Record<string, OpenEntry>>;
}>;

const getPath = (host: Host) => join(getXdgFolder(host, "XDG_STATE_HOME", ".local/state"), "ah", "open-sessions.json");

function parseEntry(value: unknown): OpenEntry {
  const { seenAt, path, endedBy, recordAt } = asRecord(value);
  return { seenAt: asNumber(seenAt), path: asText(path), endedBy: asNumber(endedBy), recordAt: asNumber(recordAt) };
}

/** A file that is missing or damaged counts as empty. */
export function readOpenRecord(host: Host): OpenRecord {
  const { signalledAt, sessions } = asRecord(parseJson(attempt(() => readFileSync(getPath(host), "utf8")) ?? ""));
  const entries = Object.entries(asRecord(sessions)).map(([key, value]) => [key, parseEntry(value)]);
  return { signalledAt: asNumber(signalledAt), sessions: Object.fromEntries(entries) };
}

export function writeOpenRecord(host: Host, record: OpenRecord): void {
  const path = getPath(host);
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeAtomically(path, `${JSON.stringify(record)}\n`, { locked: false });
  } catch (error) {
    throw new UserError(`Cannot write ${path}: ${describeError(error)}.`);
  }
}

/** Notes that a signal is ending the browser, if any session is open. */
export function recordSignal(host: Host, now: number): void {
  const record = readOpenRecord(host);
  if (Object.values(record.sessions).some(({ seenAt }) => seenAt))
    attempt(() => writeOpenRecord(host, { ...record, signalledAt: now }));
}
