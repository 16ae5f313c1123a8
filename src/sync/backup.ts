/** Backs up sessions to the vault, starting with those that their agent will delete soonest. */

import { existsSync } from "node:fs";
import { setImmediate as turn } from "node:timers/promises";
import type { Source } from "../agents/agent.ts";
import { findRetention } from "../agents/retention.ts";
import { clearFolderCache, isInFolder } from "../config/same-folder.ts";
import type { VaultSettings } from "../config/settings.ts";
import type { ReadProblem, Session } from "../model/session.ts";
import { describeError, getErrorCode } from "../model/user-error.ts";
import { tryLock, withLock } from "../runtime/lock.ts";
import { type CopyState, countCopies, hasSource, markCopied, readCopyStates } from "../store/copies.ts";
import { type Index, isDamageError } from "../store/database.ts";
import { readSessions } from "../store/sessions.ts";
import { TextStore } from "../store/texts.ts";
import { backUpSession, needsBackupWork } from "../vault/back-up.ts";
import { prepareVault } from "../vault/folder.ts";
import { readForgottenSessions } from "../vault/forgotten.ts";
import { expandExcluded } from "../vault/moves.ts";
import { getManifestPath, getSessionsFolder, hasBackup } from "../vault/paths.ts";
import { withBackupInput } from "./backup-input.ts";
import { hasNewFileBackups } from "./file-backups.ts";
import type { RefreshResult } from "./refresh.ts";
import { type RootScan, scanRoots } from "./scan.ts";
import type { UnchangedRoot } from "./scan-cache.ts";
import { isVaultOnly } from "./vault-sources.ts";

const DAY = 86_400_000;
/** A session counts as expiring this long before its deletion. People skip days, and agents clean up when they start. */
const SOON = 7 * DAY;
const BATCH_MS = 250;
/** How long a command spends, after its own work, on backing up expiring sessions. */
const URGENT_MS = 800;

export type BackupOptions = Readonly<{
  settings: VaultSettings;
  /** Backs up only expiring sessions, for at most this long, and does nothing if another process holds the lock. */
  urgentForMs?: number;
  /** Also checks the copies that the index records as current, and replaces those that lost a pack or missed an edit. */
  check?: boolean;
  /** Unpacks the copies of the sessions that were read again, and replaces those that are damaged. */
  verify?: boolean;
  /** Called between batches. */
  shouldPause?(): boolean;
  onProgress?(done: number, total: number): void;
  /** Called once the vault has its first copies, since the rest may take long. */
  onFirst?(): void;
}>;

/** `first` is true if the vault held no sessions before. */
export type BackupSummary = Readonly<{
  copied: number;
  left: number;
  first: boolean;
  failures: readonly ReadProblem[];
}>;

/** `session` is set only once its copy has begun, because loading it for the whole queue would double the memory. */
type PendingBackup = Readonly<{
  scan: RootScan;
  source: Source;
  state: CopyState;
  deletedAt: number;
  session?: Session;
}>;

function loadSession(index: Index, { scan, state, session }: PendingBackup): Session | undefined {
  return session ?? readSessions(index, scan.root, [state[1]])[0];
}

/** Returns false if the index shows that every session which expires by `before` has a current copy. */
export function mayNeedBackup(index: Index, unchanged: UnchangedRoot, before: number): boolean {
  const { root, backedUp, sourceChecksum } = unchanged;
  if (sourceChecksum[0] === 0) return false;
  const lifetime = findRetention(root);
  if (lifetime === Infinity && before < Infinity) return false;
  const [oldest, copied] = countCopies(index, root);
  return copied > backedUp || (oldest !== null && oldest + lifetime <= before);
}

function listPendingBackups(index: Index, scan: RootScan, before: number, check = false): PendingBackup[] {
  if (!check && !mayNeedBackup(index, scan, before)) return [];
  const { root, sources } = scan;
  const lifetime = findRetention(root);
  const states = readCopyStates(index, root);
  return sources.flatMap((source) => {
    const state = states.get(source.key);
    const deletedAt = source.modifiedAt + lifetime;
    if (state?.[2] !== source.fingerprint || isVaultOnly(source) || deletedAt > before) return [];
    const isIntact = () =>
      check
        ? !needsBackupWork(getManifestPath(root, source.key)) && !hasNewFileBackups(root, source)
        : hasBackup(root, source.key);
    return state[3] === source.fingerprint && isIntact() ? [] : { scan, source, state, deletedAt };
  });
}

export function isExcludedFromBackup(exclude: readonly string[], { cwd, otherFolders }: Session): boolean {
  return exclude.some((excluded) => [cwd, ...otherFolders].some((folder) => folder && isInFolder(folder, excluded)));
}

function buildBackupQueue(index: Index, scans: readonly RootScan[], options: BackupOptions): PendingBackup[] {
  const { settings, urgentForMs, check } = options;
  clearFolderCache();
  const before = urgentForMs === undefined ? Infinity : Date.now() + SOON;
  const { vault, host } = scans[0]?.root ?? {};
  const excluded = vault && host ? expandExcluded(settings.exclude, vault, host.home) : [];
  const isWanted = (each: PendingBackup) => {
    const session = loadSession(index, each);
    return session !== undefined && !isExcludedFromBackup(excluded, session);
  };
  const all = scans.flatMap((scan) => listPendingBackups(index, scan, before, check));
  const queue = settings.exclude.length === 0 ? all : all.filter(isWanted);
  return queue.sort((a, b) => a.deletedAt - b.deletedAt || b.source.modifiedAt - a.source.modifiedAt).reverse();
}

/** Works from the end of the queue until the deadline. The lock is held, so nothing is forgotten meanwhile. */
function backUpBatch(
  index: Index,
  vault: string,
  queue: PendingBackup[],
  deadline: number,
  failures: ReadProblem[],
  options: BackupOptions,
): number {
  const forgottenPaths = new Set(readForgottenSessions(vault).flatMap(({ paths }) => paths));
  // A command does not wait for deltas. The next sync or backup makes them.
  const share = options.urgentForMs === undefined;
  const texts = new TextStore(index);
  const done: [row: number, fingerprint: string][] = [];
  for (let next = queue.pop(); next; next = performance.now() < deadline ? queue.pop() : undefined) {
    const { scan, source, state } = next;
    const session = loadSession(index, next);
    if (!session || forgottenPaths.has(source.path)) continue;
    const { root, disk } = scan;
    // A file system's clock can lag behind ours or belong to another machine, so its own timestamp is preferred.
    const seenAt = (path: string) => disk.snapshot.getChangeTime(path) ?? scan.seenAt;
    const needs = Object.entries(state[4] ?? {}).flatMap(([path, existed]) => (existed ? path : []));
    const candidate = { root, source, session, needs, exclude: options.settings.exclude, seenAt };
    try {
      const outcome = withBackupInput(candidate, texts, forgottenPaths, (original) =>
        // Another process may have indexed the source again, which would invalidate what was counted from its rows.
        hasSource(index, session.row, source.fingerprint)
          ? backUpSession(original, Date.now(), deadline, { ...(next.session ? {} : options), share })
          : "changed",
      );
      if (outcome === "kept") done.push([session.row, source.fingerprint]);
      if (outcome === "begun") queue.push({ ...next, session });
    } catch (error) {
      if (isDamageError(error)) throw error;
      if (getErrorCode(error) !== "ENOENT")
        failures.push({ agent: root.agent, path: source.path, reason: `not kept: ${describeError(error)}` });
      if (["ENOSPC", "EDQUOT"].includes(getErrorCode(error) ?? "")) queue.length = 0;
    }
  }
  index.writeEach(done, ([row, fingerprint]) => markCopied(index, row, fingerprint));
  return done.length;
}

/** The scans must be those of the latest refresh. */
export async function backUpSessions(
  index: Index,
  scans: readonly RootScan[],
  options: BackupOptions,
): Promise<BackupSummary> {
  const { settings, urgentForMs, shouldPause, onProgress } = options;
  const queue = settings.enabled ? buildBackupQueue(index, scans, options) : [];
  const [total, vault] = [queue.length, queue[0]?.scan.root.vault];
  if (vault === undefined) return { copied: 0, left: 0, first: false, failures: [] };
  const failures: ReadProblem[] = [];
  const first = !existsSync(getSessionsFolder(vault));
  let copied = 0;
  const work = (ms: number) => {
    copied += backUpBatch(index, vault, queue, performance.now() + ms, failures, options);
  };
  try {
    prepareVault(vault);
    // The vault has lost these copies. An interrupted backup must not be mistaken for the lost one.
    const lost = queue.filter(({ state, source }) => state[3] === source.fingerprint);
    if (lost.length > 0) index.writeEach(lost, ({ state }) => markCopied(index, state[1], null));
    if (urgentForMs !== undefined) tryLock(getSessionsFolder(vault), () => work(urgentForMs));
    while (urgentForMs === undefined && queue.length > 0) {
      await withLock(getSessionsFolder(vault), () => work(BATCH_MS));
      if (first && copied > 0) options.onFirst?.();
      onProgress?.(total - queue.length, total);
      await turn();
      if (shouldPause?.()) break;
    }
  } catch (error) {
    if (isDamageError(error)) throw error;
    const reason = `nothing can be kept: ${describeError(error)}`;
    return { copied, left: 0, first: false, failures: [{ agent: "ah", path: vault, reason }] };
  }
  return { copied, left: queue.length, first: first && existsSync(getSessionsFolder(vault)), failures };
}

type ScannedRoots = Pick<RefreshResult, "scans" | "unchanged">;

/** Backs up expiring sessions for a limited time. */
export function backUpExpiring(index: Index, seen: ScannedRoots, settings: VaultSettings) {
  const due = seen.unchanged.filter((each) => settings.enabled && mayNeedBackup(index, each, Date.now() + SOON));
  const roots = due.map(({ root }) => root);
  const scans = [...seen.scans, ...scanRoots(index, roots)];
  return backUpSessions(index, scans, { settings, urgentForMs: URGENT_MS });
}
