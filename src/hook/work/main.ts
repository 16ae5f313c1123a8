/** The process that does a hook's long work. Nobody waits for it, so it sees to its own end. */
import { Worker } from "node:worker_threads";
import { currentHost } from "../../config/host.ts";
import { loadSettings } from "../../config/settings.ts";
import { reasonOf } from "../../model/user-error.ts";
import { lowerProcessPriority } from "../../runtime/priority.ts";
import { findWriteFault, usualIndexPath } from "../../store/location.ts";
import { archive } from "./archive.ts";
import { type Starting, withPrimer } from "./primer.ts";

export type Task = Readonly<{ type: "archive"; sessionId?: string }> | (Starting & Readonly<{ type: "primer" }>);
export type Report = Readonly<{ text?: string }> | Readonly<{ trouble: string }>;

/** Being killed is safe at any moment, and the next run goes on from there. */
const LONGEST_MS = 10 * 60_000;

const tell = (report: Report) => new Promise((sent) => process.send?.(report, sent) ?? sent(null));

async function work(task: Task): Promise<void> {
  const host = currentHost();
  const context = { host, settings: await loadSettings(host) };
  const path = usualIndexPath(host);
  const fault = findWriteFault(path);
  // Every event would copy the whole index, or build it anew.
  if (fault) throw new Error(fault.message);
  if (task.type === "archive") return archive(context, path, task.sessionId);
  // With the hook gone, all that is left to do is what the holder of the lock is doing.
  const onWait = () => process.connected || process.exit();
  return withPrimer(context, task, onWait, (text) => tell({ text }));
}

// On a thread, the timer fires even while this one is stuck in a read.
new Worker(`setTimeout(() => process.kill(process.pid, "SIGKILL"), ${LONGEST_MS})`, { eval: true }).unref();
const task: Task = JSON.parse(process.argv[2] ?? "");
if (task.type === "archive") lowerProcessPriority();
else process.once("disconnect", lowerProcessPriority);
void work(task)
  .catch((error) => tell({ trouble: reasonOf(error) }))
  .finally(() => process.exit());
