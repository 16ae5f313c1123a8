import { readFileSync } from "node:fs";
import { getErrorCode } from "../../model/user-error.ts";

const STATE_FIELD = 0;
const START_FIELD = 19;

/** The fields of `/proc/PID/stat` after the program's name, which can itself hold spaces and brackets. */
export function readStatFields(pid: number): string[] | undefined {
  try {
    const status = readFileSync(`/proc/${pid}/stat`, "utf8");
    return status.slice(status.lastIndexOf(")") + 2).split(" ");
  } catch {
    return undefined;
  }
}

/** When a process started, in hundredths of a second since the kernel did. Only Linux says. */
export const readStartTicks = (pid: number) => readStatFields(pid)?.[START_FIELD];

function exists(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return getErrorCode(error) === "EPERM";
  }
}

/**
 * Whether a process is alive. On Linux, `startTicks` (its start time from `/proc`) distinguishes it from a later
 * process that reused its id.
 */
export function isRunning(pid: number, startTicks?: string): boolean {
  // Zero and negative ids refer to process groups.
  if (!Number.isInteger(pid) || pid <= 0 || !exists(pid)) return false;
  const fields = readStatFields(pid);
  if (!fields) return true;
  if (fields[STATE_FIELD] === "Z") return false;
  return !startTicks || !/^\d+$/.test(startTicks) || fields[START_FIELD] === startTicks;
}
