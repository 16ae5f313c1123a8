/** The sync worker's `hook` mode, which does a hook's slow work and may outlive the hook. */
import { type Caller, SILENT_CALLER } from "../../command/command-context.ts";
import { withCommandContext } from "../../command/with-context.ts";
import type { Context } from "../../config/context.ts";
import { getCurrentHost } from "../../config/host.ts";
import { loadContext } from "../../config/load-settings.ts";
import { runContext } from "../../features/digest/run-context.ts";
import { asRecord } from "../../model/json.ts";
import type { Session } from "../../model/session.ts";
import { describeError } from "../../model/user-error.ts";
import { Parent, startWatchdog } from "../../runtime/parent-process.ts";
import { lowerProcessPriority } from "../../runtime/priority.ts";
import { findWriteFailure, getDefaultIndexPath } from "../../store/location.ts";
import type { HookEvent } from "../event.ts";
import { syncAfterTurn } from "./sync-after-turn.ts";

type StartingSession = Pick<HookEvent, "cwd" | "sessionId" | "transcriptPath">;

const BUDGET = 1800;
const ENDING = "(End of the record from `ah context`. For more on one session: `ah digest SESSION`.)";

export type HookTask =
  Readonly<{ type: "archive"; sessionId?: string }> | (StartingSession & Readonly<{ type: "primer" }>);
export type HookReport = Readonly<{ text?: string }> | Readonly<{ trouble: string }>;

/** The worker is killed after this long. That is safe, because the next run resumes the work. */
const LONGEST_MS = 10 * 60_000;

const parent = new Parent<never, HookReport>();

/** The text is sent before the backup that follows any command. It is `undefined` if there is no other session. */
async function sendPrimer(context: Context, { cwd, sessionId, transcriptPath }: StartingSession): Promise<void> {
  // Once the hook has exited, the only remaining work is what the holder of the lock is already doing.
  const onProgress: Caller["onProgress"] = (progress) => progress?.waiting && !process.connected && process.exit();
  const isWanted = ({ id, path }: Session) => id !== sessionId && path !== transcriptPath;
  const audience = { model: { folder: cwd } };
  await withCommandContext({ ...context, audience }, { ...SILENT_CALLER, onProgress }, async (run) => {
    const { sessions, markdown } = asRecord((await runContext({ dir: cwd, budget: BUDGET }, run, isWanted)).data);
    await parent.send({ text: sessions ? `${markdown}\n\n${ENDING}` : undefined });
  });
}

async function runTask(task: HookTask): Promise<void> {
  const host = getCurrentHost();
  const context = await loadContext(host);
  const path = getDefaultIndexPath(host);
  const fault = findWriteFailure(path);
  // Every event would copy the whole index, or build it anew.
  if (fault) throw new Error(fault.message);
  return task.type === "archive" ? syncAfterTurn(context, path, task.sessionId) : sendPrimer(context, task);
}

export async function runHookMode(task: HookTask): Promise<void> {
  startWatchdog(LONGEST_MS);
  if (task.type === "archive") lowerProcessPriority();
  else process.once("disconnect", lowerProcessPriority);
  await runTask(task).catch((error) => parent.send({ trouble: describeError(error) }));
}
