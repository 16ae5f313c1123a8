/** The handlers that leave their work to a process which may outlive the hook. */
import { Child } from "../runtime/child-process.ts";
import type { HookEvent, HookHandler } from "./event.ts";
import type { HookReport, HookTask } from "./work/hook-mode.ts";

const startWorker = (task: HookTask, onMessage?: (report: HookReport) => void) =>
  new Child<never, HookReport>(["sync-worker", "hook", JSON.stringify(task)], { onMessage });

export const requestPrimer = ({ cwd, sessionId, transcriptPath }: HookEvent): Promise<string | undefined> =>
  new Promise((resolve, reject) => {
    const onReport = (report: HookReport) => ("trouble" in report ? reject(report.trouble) : resolve(report.text));
    const child = startWorker({ type: "primer", cwd, sessionId, transcriptPath }, onReport);
    void child.ended.then((reason) => reject(`the background process ended without an answer (${reason})`));
  });

export const startHookSync: HookHandler = async ({ sessionId }) => {
  await startWorker({ type: "archive", sessionId }).waitForStart();
};
