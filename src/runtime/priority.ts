/** Errors are ignored: the process began at a lower priority still, or the system has no such setting. */
import { readdirSync, writeFileSync } from "node:fs";
import { setPriority } from "node:os";
import { attempt } from "../model/attempt.ts";

/** On a busy machine, a process at the first level gets about half the weight of another, and at the second a thirtieth. */
export const NICENESS = { awaited: 3, background: 15 } as const;

/** Only on Linux does a thread have a priority of its own. */
export function lowerThreadPriority(): void {
  if (process.platform === "linux") attempt(() => setPriority(8));
}

/** Also lowers the process's autogroup, because Linux may schedule a detached process as a group of its own. */
export function lowerProcessPriority(niceness: number = NICENESS.background): void {
  attempt(() => setPriority(niceness));
  if (process.platform !== "linux") return;
  attempt(() => writeFileSync("/proc/self/autogroup", String(niceness)));
  attempt(() => {
    for (const thread of readdirSync("/proc/self/task")) setPriority(Number(thread), niceness);
  });
}
