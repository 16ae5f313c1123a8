/**
 * Indexes the sessions that only an agent's prompt log still has. It runs after the transcripts are indexed, and only if
 * a log, the set of sources or the list of forgotten sessions has changed.
 */
import { join } from "node:path";
import type { PromptLog, Source } from "../agents/agent.ts";
import { agentOf, type Root } from "../agents/roots.ts";
import { Disk } from "../agents/shared/tracked-fs.ts";
import { hashOf } from "../model/hash.ts";
import type { Problem } from "../model/session.ts";
import { errorCode, reasonOf } from "../model/user-error.ts";
import type { Index } from "../store/database.ts";
import { savedListing, saveListing } from "../store/listings.ts";
import { addLoggedRows, compareWithLogs, retainLogs, stampSources, toPromptRoot } from "../store/prompt-logs.ts";
import { invalidateSource, knownSources, removeSource } from "../store/sources.ts";
import type { Forgotten } from "../vault/forgotten.ts";
import { onlyAppended, type Witness, witnessAfter, witnessOf } from "./append-check.ts";
import type { Job } from "./indexer.ts";
import { scanLog } from "./prompt-log-rows.ts";
import type { Survey } from "./scan.ts";

/** An agent logs a prompt before it writes the transcript, so a transcript counts as missing only after this long. */
const NEW_SESSION_MS = 10 * 60_000;

/** How far a log has been scanned. */
type Scanned = Readonly<{ fingerprint: string; offset: number; witness: Witness | null }>;
/** The prompt root is current while the `stamp` is the same, and at most until `dueAt`. */
type State = Readonly<{ logs: Readonly<Record<string, Scanned>>; stamp?: number; dueAt?: number }>;

/** A root's logs as they are on disk. `rivals` are the roots that may have a transcript of one of their sessions. */
export type Logs = Readonly<{ root: Root; format: PromptLog; files: readonly Source[]; rivals: readonly Root[] }>;

/** A scanned root's `Disk` is reused, so that the logs are watched with its other files. */
export function listLogs(roots: readonly Root[], surveys: readonly Survey[]): Logs[] {
  return roots.flatMap((root) => {
    const format = !root.patterns && agentOf(root).promptLog;
    if (!format) return [];
    const disk = surveys.find((survey) => survey.root === root)?.disk ?? new Disk();
    const files = format.list(root.path, disk).flatMap((path) => {
      const file = disk.file(path);
      return file ? { key: path, path, ...file } : [];
    });
    const rivals = roots.filter((other) => (other.plugin ?? other.agent) === (root.plugin ?? root.agent));
    return { root: toPromptRoot(root), format, files, rivals };
  });
}

const readState = (index: Index, { root }: Logs): State => JSON.parse(savedListing(index, root) ?? '{"logs":{}}');

function listBarred({ rivals }: Logs, forgotten: readonly Forgotten[]): string[] {
  return forgotten.flatMap(({ agent, id }) => (rivals.some((rival) => rival.agent === agent) ? id : []));
}

function computeStamp(index: Index, logs: Logs, forgotten: readonly Forgotten[]): number {
  const files = logs.files.map(({ path, fingerprint }) => [path, fingerprint]);
  return hashOf(JSON.stringify([files, stampSources(index, logs.rivals), [...new Set(listBarred(logs, forgotten))]]));
}

export function isOutdated(index: Index, logs: Logs, forgotten: readonly Forgotten[], full = false): boolean {
  const { stamp, dueAt = Infinity } = readState(index, logs);
  if (logs.files.length === 0) return knownSources(index, logs.root).size > 0;
  return full || stamp !== computeStamp(index, logs, forgotten) || dueAt <= Date.now();
}

/** Reads only what was appended to each log, unless it was rewritten. An unreadable log keeps its previous state. */
function scanLogs(index: Index, logs: Logs, failures: Problem[], full: boolean): State {
  const { root, format, files } = logs;
  const before = full ? {} : readState(index, logs).logs;
  const scans = files.flatMap((file) => {
    const { path, fingerprint } = file;
    const earlier = before[path];
    if (earlier?.fingerprint === fingerprint) return [];
    try {
      const grown = earlier?.witness && onlyAppended(file, earlier.witness) ? earlier : undefined;
      const witness = witnessOf(file, grown?.witness ?? undefined);
      const { found, offset } = scanLog(format, path, grown?.offset ?? 0);
      const scanned = { fingerprint, offset, witness: witness && witnessAfter(file, witness) };
      return { path, found, scanned, isWhole: !grown };
    } catch (error) {
      if (errorCode(error) !== "ENOENT") failures.push({ agent: root.agent, path, reason: reasonOf(error) });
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

type Update = Readonly<{
  forgotten: readonly Forgotten[];
  run(jobs: readonly Job[]): Promise<Problem[]>;
  /** Read every log and every session again. */
  full?: boolean;
}>;

/** The caller must hold the writer lock. Returns what could not be read. */
export async function updatePromptsOnly(
  index: Index,
  logs: Logs,
  { forgotten, run, full = false }: Update,
): Promise<Problem[]> {
  const { root, rivals, files } = logs;
  const failures: Problem[] = [];
  const state = scanLogs(index, logs, failures, full);
  if (full)
    index.write(() => {
      for (const { id } of knownSources(index, root).values()) invalidateSource(index, id);
    });
  const { changed, gone } = compareWithLogs(index, root, rivals, listBarred(logs, forgotten));
  const now = Date.now();
  const jobs: Job[] = [];
  let dueAt: number | undefined;
  for (const logged of changed.sort((a, b) => b.lastAt - a.lastAt)) {
    const { id, log, size, checksum, lastAt } = logged;
    if (Math.abs(now - lastAt) < NEW_SESSION_MS) dueAt = lastAt + NEW_SESSION_MS;
    else {
      const modifiedAt = lastAt || (files.find(({ path }) => path === log)?.modifiedAt ?? 0);
      const source = {
        key: id,
        path: join(log, encodeURIComponent(id)),
        fingerprint: `${size} ${checksum}`,
        size,
        modifiedAt,
      };
      jobs.push({ root, source, appendTo: null, shelved: false, logged });
    }
  }
  index.write(() => {
    for (const source of gone) removeSource(index, source);
  });
  if (jobs.length > 0) failures.push(...(await run(jobs)));
  const stamp = failures.length === 0 ? computeStamp(index, logs, forgotten) : undefined;
  index.write(() => saveListing(index, root, JSON.stringify({ ...state, stamp, dueAt })));
  return failures;
}
