/** The handlers that leave their work to a process which may outlive the hook. */
import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import type { Handler, HookEvent } from "./event.ts";
import type { Report, Task } from "./work/main.ts";

/** It shares no stream with the hook, since an agent waits until all of those are closed. */
function start(task: Task): ChildProcess {
  return fork(fileURLToPath(new URL("./hook-worker.js", import.meta.url)), [JSON.stringify(task)], {
    detached: true,
    stdio: "ignore",
    execArgv: ["--max-semi-space-size=8"],
  });
}

export const primer = ({ cwd, sessionId, transcriptPath }: HookEvent): Promise<string | undefined> =>
  new Promise((resolve, reject) => {
    start({ type: "primer", cwd, sessionId, transcriptPath })
      .on("message", (report: Report) => ("trouble" in report ? reject(report.trouble) : resolve(report.text)))
      .on("disconnect", () => reject("the background process ended without an answer"))
      .on("error", reject);
  });

export const archive: Handler = async ({ sessionId }) => {
  await once(start({ type: "archive", sessionId }), "spawn");
};
