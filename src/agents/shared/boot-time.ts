import { uptime } from "node:os";
import { readStartTicks } from "./processes.ts";

const TICK_MS = 10;

/** When the first process started. In a container that is later than the kernel's start. */
export function getBootTime(now: number): number {
  return Math.round(now - uptime() * 1000 + Number(readStartTicks(1) ?? 0) * TICK_MS);
}
