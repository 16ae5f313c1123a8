/** Runs a command with an up-to-date index, and rebuilds the index if it turns out to be damaged. */

import { rootsOf } from "../agents/roots.ts";
import type { Context } from "../config/context.ts";
import { vaultFolder } from "../config/context.ts";
import { maskSecrets } from "../insights/secrets.ts";
import type { Problem } from "../model/session.ts";
import { shouldMask } from "../search/audience.ts";
import { History } from "../search/history.ts";
import type { Index } from "../store/database.ts";
import { locateIndex } from "../store/location.ts";
import { unreadSources } from "../store/sources.ts";
import { keepUrgent } from "../sync/backup.ts";
import { scheduleBackup } from "../sync/backup-schedule.ts";
import { recordDeletions } from "../sync/deletions.ts";
import { withIndex } from "../sync/recovery.ts";
import { type Refreshed, refresh } from "../sync/refresh.ts";
import { firstRunNotice } from "../vault/folder.ts";
import type { Caller, Run } from "./declare.ts";

export function problemNote([first, ...others]: readonly Problem[]): string | null {
  if (!first) return null;
  const more = others.length > 0 ? ` Nor could ${others.length} more: ah doctor lists them.` : "";
  return `${first.path} could not be read: ${first.reason}.${more}`;
}

/** `work` may be run a second time, from its start. */
export function withRun<T>(context: Context, caller: Caller, work: (run: Run) => Promise<T>): Promise<T> {
  const { path, notice, fault } = locateIndex(context.host);
  for (const warning of [...context.settings.warnings, ...(notice ? [`${notice}.`] : [])]) caller.note(warning);
  let begun = false;
  let startBackup: (() => void) | undefined;
  const runOn = async (index: Index) => {
    let seen: Pick<Refreshed, "surveys" | "unchanged"> | undefined;
    const open = async (promptLogs: boolean) => {
      const roots = rootsOf(context.host, context.settings);
      const { failures, surveys, unchanged, read, removed } = await refresh(index, roots, {
        onProgress: caller.onProgress,
        brief: true,
        promptLogs,
      }).finally(() => caller.onProgress(null));
      seen = { surveys, unchanged };
      begun = true;
      index.freeze();
      if (!fault && !index.inMemory)
        startBackup ??= scheduleBackup(context, index, [...surveys, ...unchanged], caller.note);
      for (const { root, census } of [...surveys, ...unchanged])
        caller.debug(`${root.agent}: ${census[0]} sources in ${root.path}`);
      caller.debug(`read ${read} and dropped ${removed}, in ${path}`);
      const note = problemNote([...failures, ...roots.flatMap((root) => unreadSources(index, root))]);
      if (note) caller.note(note);
    };
    let opened: Promise<void> | undefined;
    const histories = new Map<boolean, History>();
    const history = async ({ masked = false, promptsOnly = false } = {}) => {
      opened ??= open(promptsOnly && !context.audience?.model);
      await opened;
      const made = histories.get(masked) ?? new History(context, index, { masked });
      histories.set(masked, made);
      return made;
    };
    const mask = shouldMask(context) ? maskSecrets : undefined;
    const result = await work({ ...caller, context, now: Date.now(), index, history, mask });
    // A sandbox blocks the vault as it does the cache.
    const mayWrite = !fault?.isSandbox && index.isOpen && !index.replaced;
    if (mayWrite) await recordDeletions(context, index);
    if (seen && mayWrite) {
      index.thaw();
      const kept = await keepUrgent(index, seen, context.settings.vault);
      if (kept.first) caller.note(`${firstRunNotice(vaultFolder(context))}.`);
      for (const { path, reason } of kept.failures.slice(0, 1)) caller.note(`${path}: ${reason}.`);
    }
    startBackup?.();
    return result;
  };
  // Once a command has had its history, it may have changed something, so it is not run again in memory.
  return withIndex(path, runOn, { fallback: { note: caller.note, isAllowed: () => !begun } });
}
