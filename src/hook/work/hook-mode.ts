/** The sync worker's `hook` mode, which does a hook's slow work and may outlive the hook. */
import { getCurrentHost } from "../../config/host.ts";
import { loadSettings } from "../../config/load-settings.ts";
import { describeError } from "../../model/user-error.ts";
import { Parent, startWatchdog } from "../../runtime/parent-process.ts";
import { lowerProcessPriority } from "../../runtime/priority.ts";
import { findWriteFailure, getDefaultIndexPath } from "../../store/location.ts";
import { type StartingSession, withPrimer } from "./primer.ts";
import { syncAfterTurn } from "./sync-after-turn.ts";

export type HookTask =
  Readonly<{ type: "archive"; sessionId?: string }> | (StartingSession & Readonly<{ type: "primer" }>);
export type HookReport = Readonly<{ text?: string }> | Readonly<{ trouble: string }>;

/** The worker is killed after this long. That is safe, because the next run resumes the work. */
const LONGEST_MS = 10 * 60_000;

const parent = new Parent<never, HookReport>();

async function runTask(task: HookTask): Promise<void> {
  const host = getCurrentHost();
  const context = { host, settings: await loadSettings(host) };
  const path = getDefaultIndexPath(host);
  const fault = findWriteFailure(path);
  // Every event would copy the whole index, or build it anew.
  if (fault) throw new Error(fault.message);
  if (task.type === "archive") return syncAfterTurn(context, path, task.sessionId);
  // Once the hook has exited, the only remaining work is what the holder of the lock is already doing.
  const onWait = () => process.connected || process.exit();
  return withPrimer(context, task, onWait, (text) => parent.send({ text }));
}

export async function runHookMode(task: HookTask): Promise<void> {
  startWatchdog(LONGEST_MS);
  if (task.type === "archive") lowerProcessPriority();
  else process.once("disconnect", lowerProcessPriority);
  await runTask(task).catch((error) => parent.send({ trouble: describeError(error) }));
}
