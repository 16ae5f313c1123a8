/** The handlers that leave their work to a process which may outlive the hook. */
import { Child } from "../runtime/child-process.ts";
import type { Handler, HookEvent } from "./event.ts";
import type { Report, Task } from "./work/main.ts";

const startWorker = (task: Task, onMessage?: (report: Report) => void) =>
  new Child<never, Report>(["sync-worker", "hook", JSON.stringify(task)], { onMessage });

export const primer = ({ cwd, sessionId, transcriptPath }: HookEvent): Promise<string | undefined> =>
  new Promise((resolve, reject) => {
    const onReport = (report: Report) => ("trouble" in report ? reject(report.trouble) : resolve(report.text));
    const child = startWorker({ type: "primer", cwd, sessionId, transcriptPath }, onReport);
    void child.ended.then((reason) => reject(`the background process ended without an answer (${reason})`));
  });

export const archive: Handler = async ({ sessionId }) => {
  await startWorker({ type: "archive", sessionId }).waitForStart();
};
