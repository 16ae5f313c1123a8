/** The sync worker's `hook` mode, which does a hook's slow work and may outlive the hook. */
import { currentHost } from "../../config/host.ts";
import { loadSettings } from "../../config/load-settings.ts";
import { reasonOf } from "../../model/user-error.ts";
import { Parent, startWatchdog } from "../../runtime/parent-process.ts";
import { lowerProcessPriority } from "../../runtime/priority.ts";
import { findWriteFault, usualIndexPath } from "../../store/location.ts";
import { archive } from "./archive.ts";
import { type Starting, withPrimer } from "./primer.ts";

export type Task = Readonly<{ type: "archive"; sessionId?: string }> | (Starting & Readonly<{ type: "primer" }>);
export type Report = Readonly<{ text?: string }> | Readonly<{ trouble: string }>;

/** The worker is killed after this long. That is safe, because the next run resumes the work. */
const LONGEST_MS = 10 * 60_000;

const parent = new Parent<never, Report>();

async function work(task: Task): Promise<void> {
  const host = currentHost();
  const context = { host, settings: await loadSettings(host) };
  const path = usualIndexPath(host);
  const fault = findWriteFault(path);
  // Every event would copy the whole index, or build it anew.
  if (fault) throw new Error(fault.message);
  if (task.type === "archive") return archive(context, path, task.sessionId);
  // Once the hook has exited, the only remaining work is what the holder of the lock is already doing.
  const onWait = () => process.connected || process.exit();
  return withPrimer(context, task, onWait, (text) => parent.send({ text }));
}

export async function runHookMode(task: Task): Promise<void> {
  startWatchdog(LONGEST_MS);
  if (task.type === "archive") lowerProcessPriority();
  else process.once("disconnect", lowerProcessPriority);
  await work(task).catch((error) => parent.send({ trouble: reasonOf(error) }));
}
