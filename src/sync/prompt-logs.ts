/**
 * Indexes the sessions that only an agent's prompt log still has. It runs after the transcripts are indexed, and only if
 * a log, the set of sources or the list of forgotten sessions has changed.
 */
import { join } from "node:path";
import type { PromptLog, Source } from "../agents/agent.ts";
import { getAgent, type Root } from "../agents/roots.ts";
import { TrackedFs } from "../agents/shared/tracked-fs.ts";
import { hashText } from "../model/hash.ts";
import type { ReadProblem } from "../model/session.ts";
import { describeError, getErrorCode } from "../model/user-error.ts";
import type { Index } from "../store/database.ts";
import { readListing, saveListing } from "../store/listings.ts";
import { addLoggedRows, compareWithLogs, retainLogs, stampSources, toPromptRoot } from "../store/prompt-logs.ts";
import { invalidateSource, readKnownSources, removeSource } from "../store/sources.ts";
import type { ForgottenSession } from "../vault/forgotten.ts";
import { type AppendCheckpoint, createCheckpoint, extendCheckpoint, isOnlyAppended } from "./append-check.ts";
import type { IndexJob } from "./indexer.ts";
import { scanLog } from "./prompt-log-rows.ts";
import type { RootScan } from "./scan.ts";

/** An agent logs a prompt before it writes the transcript, so a transcript counts as missing only after this long. */
const NEW_SESSION_MS = 10 * 60_000;

/** How far a log has been scanned. */
type LogPosition = Readonly<{ fingerprint: string; offset: number; checkpoint: AppendCheckpoint | null }>;
/** The prompt root is current while the `stamp` is the same, and at most until `dueAt`. */
type PromptLogState = Readonly<{ logs: Readonly<Record<string, LogPosition>>; stamp?: number; dueAt?: number }>;

/** A root's logs as they are on disk. `rivals` are the roots that may have a transcript of one of their sessions. */
export type RootLogs = Readonly<{ root: Root; format: PromptLog; files: readonly Source[]; rivals: readonly Root[] }>;

/** A scanned root's `TrackedFs` is reused, so that the logs are watched with its other files. */
export function listLogs(roots: readonly Root[], scans: readonly RootScan[]): RootLogs[] {
  return roots.flatMap((root) => {
    const format = !root.patterns && getAgent(root).promptLog;
    if (!format) return [];
    const disk = scans.find((scan) => scan.root === root)?.disk ?? new TrackedFs();
    const files = format.list(root.path, disk).flatMap((path) => {
      const file = disk.file(path);
      return file ? { key: path, path, ...file } : [];
    });
    const rivals = roots.filter((other) => (other.plugin ?? other.agent) === (root.plugin ?? root.agent));
    return { root: toPromptRoot(root), format, files, rivals };
  });
}

const readState = (index: Index, { root }: RootLogs): PromptLogState =>
  JSON.parse(readListing(index, root) ?? '{"logs":{}}');

function listForgottenIds({ rivals }: RootLogs, forgotten: readonly ForgottenSession[]): string[] {
  return forgotten.flatMap(({ agent, id }) => (rivals.some((rival) => rival.agent === agent) ? id : []));
}

function computeStamp(index: Index, logs: RootLogs, forgotten: readonly ForgottenSession[]): number {
  const files = logs.files.map(({ path, fingerprint }) => [path, fingerprint]);
  const ids = [...new Set(listForgottenIds(logs, forgotten))];
  return hashText(JSON.stringify([files, stampSources(index, logs.rivals), ids]));
}

export function isOutdated(index: Index, logs: RootLogs, forgotten: readonly ForgottenSession[], full = false) {
  const { stamp, dueAt = Infinity } = readState(index, logs);
  if (logs.files.length === 0) return readKnownSources(index, logs.root).size > 0;
  return full || stamp !== computeStamp(index, logs, forgotten) || dueAt <= Date.now();
}

/** Reads only what was appended to each log, unless it was rewritten. An unreadable log keeps its previous state. */
function scanLogs(index: Index, logs: RootLogs, failures: ReadProblem[], full: boolean): PromptLogState {
  const { root, format, files } = logs;
  const before = full ? {} : readState(index, logs).logs;
  const scans = files.flatMap((file) => {
    const { path, fingerprint } = file;
    const earlier = before[path];
    if (earlier?.fingerprint === fingerprint) return [];
    try {
      const grown = earlier?.checkpoint && isOnlyAppended(file, earlier.checkpoint) ? earlier : undefined;
      const checkpoint = createCheckpoint(file, grown?.checkpoint ?? undefined);
      const { found, offset } = scanLog(format, path, grown?.offset ?? 0);
      const scanned = { fingerprint, offset, checkpoint: checkpoint && extendCheckpoint(file, checkpoint) };
      return { path, found, scanned, isWhole: !grown };
    } catch (error) {
      if (getErrorCode(error) !== "ENOENT") failures.push({ agent: root.agent, path, reason: describeError(error) });
      return [];
    }
  });
  const known = Object.entries(before).filter(([log]) => files.some(({ path }) => path === log));
  const retained = known.flatMap(([log]) => (scans.some(({ path, isWhole }) => isWhole && path === log) ? [] : log));
  const state = { logs: Object.fromEntries([...known, ...scans.map(({ path, scanned }) => [path, scanned])]) };
  index.write(() => {
    if (retained.length === 0 || retained.length < Object.keys(before).length) retainLogs(index, root, retained);
    for (const { path, found } of scans) addLoggedRows(index, root, path, found);
    saveListing(index, root, JSON.stringify(state));
  });
  return state;
}

type UpdateOptions = Readonly<{
  forgotten: readonly ForgottenSession[];
  run(jobs: readonly IndexJob[]): Promise<ReadProblem[]>;
  /** Read every log and every session again. */
  full?: boolean;
}>;

/** The caller must hold the writer lock. Returns what could not be read. */
export async function updatePromptsOnly(index: Index, logs: RootLogs, options: UpdateOptions): Promise<ReadProblem[]> {
  const { forgotten, run, full = false } = options;
  const { root, rivals, files } = logs;
  const failures: ReadProblem[] = [];
  const state = scanLogs(index, logs, failures, full);
  if (full) index.writeEach(readKnownSources(index, root).values(), ({ id }) => invalidateSource(index, id));
  const { changed, gone } = compareWithLogs(index, root, rivals, listForgottenIds(logs, forgotten));
  const now = Date.now();
  const jobs: IndexJob[] = [];
  let dueAt: number | undefined;
  for (const logged of changed.sort((a, b) => b.lastAt - a.lastAt)) {
    const { id, log, size, checksum, lastAt } = logged;
    if (Math.abs(now - lastAt) < NEW_SESSION_MS) dueAt = lastAt + NEW_SESSION_MS;
    else {
      const modifiedAt = lastAt || (files.find(({ path }) => path === log)?.modifiedAt ?? 0);
      const path = join(log, encodeURIComponent(id));
      const source = { key: id, path, fingerprint: `${size} ${checksum}`, size, modifiedAt };
      jobs.push({ root, source, appendTo: null, backedUp: false, logged });
    }
  }
  index.writeEach(gone, (source) => removeSource(index, source));
  if (jobs.length > 0) failures.push(...(await run(jobs)));
  const stamp = failures.length === 0 ? computeStamp(index, logs, forgotten) : undefined;
  index.write(() => saveListing(index, root, JSON.stringify({ ...state, stamp, dueAt })));
  return failures;
}
