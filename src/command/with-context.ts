/** Runs a command with an up-to-date index, and rebuilds the index if it turns out to be damaged. */

import { listRoots } from "../agents/roots.ts";
import { type Context, getVaultFolder } from "../config/context.ts";
import { maskSecrets } from "../insights/secrets.ts";
import type { ReadProblem } from "../model/session.ts";
import { shouldMask } from "../search/audience.ts";
import { History } from "../search/history.ts";
import type { Index } from "../store/database.ts";
import { locateIndex } from "../store/location.ts";
import { listUnreadSources } from "../store/sources.ts";
import { backUpExpiring } from "../sync/backup.ts";
import { scheduleBackup } from "../sync/backup-schedule.ts";
import { recordDeletions } from "../sync/deletions.ts";
import { withIndex } from "../sync/open-index.ts";
import { type RefreshResult, refreshIndex } from "../sync/refresh.ts";
import { formatFirstRunNotice } from "../vault/folder.ts";
import type { Caller, CommandContext } from "./command-context.ts";
import { openLiveHistory } from "./live-history.ts";

export function describeProblems([first, ...others]: readonly ReadProblem[]): string | null {
  if (!first) return null;
  const more = others.length > 0 ? ` Nor could ${others.length} more: ah doctor lists them.` : "";
  return `${first.path} could not be read: ${first.reason}.${more}`;
}

/** `work` may be run a second time, from its start. */
export function withCommandContext<T>(context: Context, caller: Caller, work: (run: CommandContext) => Promise<T>) {
  const { path, notice, fault } = locateIndex(context.host);
  for (const warning of [...context.settings.warnings, ...(notice ? [`${notice}.`] : [])]) caller.note(warning);
  let begun = false;
  let startBackup: (() => void) | undefined;
  const runOn = async (index: Index) => {
    let seen: Pick<RefreshResult, "scans" | "unchanged"> | undefined;
    const open = async (promptLogs: boolean) => {
      const roots = listRoots(context.host, context.settings);
      const refreshing = refreshIndex(index, roots, { onProgress: caller.onProgress, brief: true, promptLogs });
      const { failures, scans, unchanged, read, removed } = await refreshing.finally(() => caller.onProgress(null));
      seen = { scans, unchanged };
      begun = true;
      index.beginRead();
      if (!fault && !index.inMemory)
        startBackup ??= scheduleBackup(context, index, [...scans, ...unchanged], caller.note);
      for (const { root, sourceChecksum } of [...scans, ...unchanged])
        caller.debug(`${root.agent}: ${sourceChecksum[0]} sources in ${root.path}`);
      caller.debug(`read ${read} and dropped ${removed}, in ${path}`);
      const note = describeProblems([...failures, ...roots.flatMap((root) => listUnreadSources(index, root))]);
      if (note) caller.note(note);
    };
    let opened: Promise<void> | undefined;
    const histories = new Map<boolean, History>();
    let isLiveOnly = false;
    const history = async ({ masked = false, promptsOnly = false, liveOnly = false } = {}) => {
      isLiveOnly = liveOnly;
      if (liveOnly) return openLiveHistory(context, index);
      opened ??= open(promptsOnly && !context.audience?.model);
      await opened;
      const made = histories.get(masked) ?? new History(context, index, { masked });
      histories.set(masked, made);
      return made;
    };
    const mask = shouldMask(context) ? maskSecrets : undefined;
    const result = await work({ ...caller, context, now: Date.now(), index, history, mask });
    // A sandbox blocks the vault as it does the cache.
    const mayWrite = !isLiveOnly && !fault?.isSandbox && index.isOpen && !index.replaced;
    if (mayWrite) await recordDeletions(context, index);
    if (seen && mayWrite) {
      index.endRead();
      const kept = await backUpExpiring(index, seen, context.settings.vault);
      if (kept.first) caller.note(`${formatFirstRunNotice(getVaultFolder(context))}.`);
      for (const { path, reason } of kept.failures.slice(0, 1)) caller.note(`${path}: ${reason}.`);
    }
    startBackup?.();
    return result;
  };
  // Once a command has had its history, it may have changed something, so it is not run again in memory.
  return withIndex(path, runOn, { fallback: { note: caller.note, isAllowed: () => !begun } });
}
