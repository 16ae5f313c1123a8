/** Errors are ignored: the process began at a lower priority still, or the system has no such setting. */
import { readdirSync, writeFileSync } from "node:fs";
import { setPriority } from "node:os";
import { attempt } from "../model/attempt.ts";

/** Only on Linux does a thread have a priority of its own. */
export function lowerThreadPriority(): void {
  if (process.platform === "linux") attempt(() => setPriority(8));
}

/** Also lowers the process's autogroup, because Linux may schedule a detached process as a group of its own. */
export function lowerProcessPriority(): void {
  const LOW = 15;
  attempt(() => setPriority(LOW));
  if (process.platform !== "linux") return;
  attempt(() => writeFileSync("/proc/self/autogroup", String(LOW)));
  attempt(() => {
    for (const thread of readdirSync("/proc/self/task")) setPriority(Number(thread), LOW);
  });
}
