/** Backs up sessions to the vault, starting with those that their agent will delete soonest. */

import { existsSync } from "node:fs";
import { setImmediate as turn } from "node:timers/promises";
import type { Source } from "../agents/agent.ts";
import { findRetention } from "../agents/retention.ts";
import { clearFolderCache, isInFolder } from "../config/same-folder.ts";
import type { VaultSettings } from "../config/settings.ts";
import type { Problem, Session } from "../model/session.ts";
import { errorCode, reasonOf } from "../model/user-error.ts";
import { tryLock, withLock } from "../runtime/lock.ts";
import { type CopyState, copyCounts, copyStates, holdsSource, noteCopied } from "../store/copies.ts";
import { type Index, isDamage } from "../store/database.ts";
import { readSessions } from "../store/sessions.ts";
import { Texts } from "../store/texts.ts";
import { keep, needsKeeping } from "../vault/back-up.ts";
import { prepareVault } from "../vault/folder.ts";
import { forgottenSessions } from "../vault/forgotten.ts";
import { expandExcluded } from "../vault/moves.ts";
import { isShelved, manifestPath, sessionsFolder } from "../vault/paths.ts";
import { withOriginal } from "./backup-input.ts";
import { hasNewFileBackups } from "./file-backups.ts";
import { isKept } from "./kept-sources.ts";
import type { Refreshed } from "./refresh.ts";
import { type Survey, surveysOf } from "./scan.ts";
import type { Unchanged } from "./scan-cache.ts";

const DAY = 86_400_000;
/** A session counts as expiring this long before its deletion. People skip days, and agents clean up when they start. */
const SOON = 7 * DAY;
const BATCH_MS = 250;
/** How long a command spends, after its own work, on backing up expiring sessions. */
const URGENT_MS = 800;

export type KeepOptions = Readonly<{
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
export type Kept = Readonly<{ copied: number; left: number; first: boolean; failures: readonly Problem[] }>;

/** `session` is set only once its copy has begun, because loading it for the whole queue would double the memory. */
type Waiting = Readonly<{ survey: Survey; source: Source; state: CopyState; deletedAt: number; session?: Session }>;

function sessionOf(index: Index, { survey, state, session }: Waiting): Session | undefined {
  return session ?? readSessions(index, survey.root, [state[1]])[0];
}

/** Returns false if the index shows that every session which expires by `before` has a current copy. */
export function mayWait(index: Index, { root, shelved, census }: Unchanged, before: number): boolean {
  if (census[0] === 0) return false;
  const lifetime = findRetention(root);
  if (lifetime === Infinity && before < Infinity) return false;
  const [oldest, copied] = copyCounts(index, root);
  return copied > shelved || (oldest !== null && oldest + lifetime <= before);
}

function waitingIn(index: Index, survey: Survey, before: number, check = false): Waiting[] {
  if (!check && !mayWait(index, survey, before)) return [];
  const { root, sources } = survey;
  const lifetime = findRetention(root);
  const states = copyStates(index, root);
  return sources.flatMap((source) => {
    const state = states.get(source.key);
    const deletedAt = source.modifiedAt + lifetime;
    if (state?.[2] !== source.fingerprint || isKept(source) || deletedAt > before) return [];
    const isIntact = () =>
      check
        ? !needsKeeping(manifestPath(root, source.key)) && !hasNewFileBackups(root, source)
        : isShelved(root, source.key);
    return state[3] === source.fingerprint && isIntact() ? [] : { survey, source, state, deletedAt };
  });
}

export function isLeftOut(exclude: readonly string[], { cwd, otherFolders }: Session): boolean {
  return exclude.some((excluded) => [cwd, ...otherFolders].some((folder) => folder && isInFolder(folder, excluded)));
}

function queueOf(index: Index, surveys: readonly Survey[], { settings, urgentForMs, check }: KeepOptions): Waiting[] {
  clearFolderCache();
  const before = urgentForMs === undefined ? Infinity : Date.now() + SOON;
  const { vault, host } = surveys[0]?.root ?? {};
  const excluded = vault && host ? expandExcluded(settings.exclude, vault, host.home) : [];
  const isWanted = (each: Waiting) => {
    const session = sessionOf(index, each);
    return session !== undefined && !isLeftOut(excluded, session);
  };
  const all = surveys.flatMap((survey) => waitingIn(index, survey, before, check));
  const queue = settings.exclude.length === 0 ? all : all.filter(isWanted);
  return queue.sort((a, b) => a.deletedAt - b.deletedAt || b.source.modifiedAt - a.source.modifiedAt).reverse();
}

/** Works from the end of the queue until the deadline. The lock is held, so nothing is forgotten meanwhile. */
function batch(
  index: Index,
  vault: string,
  queue: Waiting[],
  deadline: number,
  failures: Problem[],
  options: KeepOptions,
): number {
  const barred = new Set(forgottenSessions(vault).flatMap(({ paths }) => paths));
  // A command does not wait for deltas. The next sync or backup makes them.
  const share = options.urgentForMs === undefined;
  const texts = new Texts(index);
  const done: [row: number, fingerprint: string][] = [];
  for (let next = queue.pop(); next; next = performance.now() < deadline ? queue.pop() : undefined) {
    const { survey, source, state } = next;
    const session = sessionOf(index, next);
    if (!session || barred.has(source.path)) continue;
    const { root, disk } = survey;
    // A file system's clock can lag behind ours or belong to another machine, so its own timestamp is preferred.
    const seenAt = (path: string) => disk.sightings.changeTimeOf(path) ?? survey.seenAt;
    const needs = Object.entries(state[4] ?? {}).flatMap(([path, existed]) => (existed ? path : []));
    const keepable = { root, source, session, needs, exclude: options.settings.exclude, seenAt };
    try {
      const outcome = withOriginal(keepable, texts, barred, (original) =>
        // Another process may have indexed the source again, which would invalidate what was counted from its rows.
        holdsSource(index, session.row, source.fingerprint)
          ? keep(original, Date.now(), deadline, { ...(next.session ? {} : options), share })
          : "changed",
      );
      if (outcome === "kept") done.push([session.row, source.fingerprint]);
      if (outcome === "begun") queue.push({ ...next, session });
    } catch (error) {
      if (isDamage(error)) throw error;
      if (errorCode(error) !== "ENOENT")
        failures.push({ agent: root.agent, path: source.path, reason: `not kept: ${reasonOf(error)}` });
      if (["ENOSPC", "EDQUOT"].includes(errorCode(error) ?? "")) queue.length = 0;
    }
  }
  index.write(() => {
    for (const [row, fingerprint] of done) noteCopied(index, row, fingerprint);
  });
  return done.length;
}

/** The scans must be those of the latest refresh. */
export async function keepSessions(index: Index, surveys: readonly Survey[], options: KeepOptions): Promise<Kept> {
  const { settings, urgentForMs, shouldPause, onProgress } = options;
  const queue = settings.enabled ? queueOf(index, surveys, options) : [];
  const [total, vault] = [queue.length, queue[0]?.survey.root.vault];
  if (vault === undefined) return { copied: 0, left: 0, first: false, failures: [] };
  const failures: Problem[] = [];
  const first = !existsSync(sessionsFolder(vault));
  let copied = 0;
  const work = (ms: number) => {
    copied += batch(index, vault, queue, performance.now() + ms, failures, options);
  };
  try {
    prepareVault(vault);
    // The vault has lost these copies. An interrupted backup must not be mistaken for the lost one.
    const lost = queue.filter(({ state, source }) => state[3] === source.fingerprint);
    if (lost.length > 0) {
      index.write(() => {
        for (const { state } of lost) noteCopied(index, state[1], null);
      });
    }
    if (urgentForMs !== undefined) tryLock(sessionsFolder(vault), () => work(urgentForMs));
    while (urgentForMs === undefined && queue.length > 0) {
      await withLock(sessionsFolder(vault), () => work(BATCH_MS));
      if (first && copied > 0) options.onFirst?.();
      onProgress?.(total - queue.length, total);
      await turn();
      if (shouldPause?.()) break;
    }
  } catch (error) {
    if (isDamage(error)) throw error;
    return {
      copied,
      left: 0,
      first: false,
      failures: [{ agent: "ah", path: vault, reason: `nothing can be kept: ${reasonOf(error)}` }],
    };
  }
  return { copied, left: queue.length, first: first && existsSync(sessionsFolder(vault)), failures };
}

/** Backs up expiring sessions for a limited time. */
export function keepUrgent(index: Index, seen: Pick<Refreshed, "surveys" | "unchanged">, settings: VaultSettings) {
  const due = seen.unchanged.filter((each) => settings.enabled && mayWait(index, each, Date.now() + SOON));
  const surveys = [
    ...seen.surveys,
    ...surveysOf(
      index,
      due.map(({ root }) => root),
    ),
  ];
  return keepSessions(index, surveys, { settings, urgentForMs: URGENT_MS });
}
