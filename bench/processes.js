// Reads Linux's /proc. The indexer is a process of its own, so figures cover a whole tree.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as pause } from "node:timers/promises";

/** The unit of CPU times in /proc. */
export const TICK_MS = 10;

/** Empty once the process has gone. */
function readProcFile(pid, name) {
  try {
    return readFileSync(`/proc/${pid}/${name}`, "utf8");
  } catch {
    return "";
  }
}

function readProcStat(pid) {
  const text = readProcFile(pid, "stat");
  // The program's name, in brackets, may hold spaces.
  const fields = text.slice(text.lastIndexOf(")") + 2).split(" ");
  // Its own time and that of the children it has waited for.
  const ticks = fields.slice(11, 15).reduce((sum, field) => sum + Number(field), 0);
  return { pid, parent: Number(fields[1]), running: text !== "" && fields[0] !== "Z", ticks };
}

/** A process and all its descendants. */
export function listProcessTree(root) {
  const all = readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .map((name) => readProcStat(Number(name)));
  const listDescendants = (pid) => [
    pid,
    ...all.filter((stat) => stat.parent === pid).flatMap((stat) => listDescendants(stat.pid)),
  ];
  return listDescendants(root);
}

export const readCpuMs = (root) =>
  listProcessTree(root).reduce((sum, pid) => sum + readProcStat(pid).ticks * TICK_MS, 0);

/** The resident size of a tree now, in bytes. */
export const readMemory = (root) =>
  listProcessTree(root).reduce(
    (sum, pid) => sum + 1024 * (/^VmRSS:\s*(\d+)/m.exec(readProcFile(pid, "status"))?.[1] ?? 0),
    0,
  );

/** Watches a tree until its root ends, and returns the sum of each process's highest resident size, in bytes. */
export async function watchPeakMemory(root) {
  const peaks = new Map();
  while (readProcStat(root).running) {
    for (const pid of listProcessTree(root)) {
      const kibibytes = /^VmHWM:\s*(\d+)/m.exec(readProcFile(pid, "status"))?.[1];
      if (kibibytes) peaks.set(pid, kibibytes * 1024);
    }
    await pause(20);
  }
  return [...peaks.values()].reduce((sum, peak) => sum + peak, 0);
}

/** Runs Node with these arguments. This is never a timed run, since watching memory takes CPU. */
export async function measurePeakMemory(args, options) {
  const child = spawn(process.execPath, args, { ...options, stdio: "ignore" });
  const [peak, [status]] = await Promise.all([watchPeakMemory(child.pid), once(child, "exit")]);
  // A search that finds nothing exits with 1.
  if (status !== 0 && status !== 1) throw new Error(`node ${args.join(" ")} exited ${status}.`);
  return peak;
}

export async function waitUntilEnded(pids, timeoutMs = 120_000) {
  const deadline = performance.now() + timeoutMs;
  const listRunning = () => pids.filter((pid) => readProcStat(pid).running);
  while (listRunning().length > 0) {
    if (performance.now() > deadline)
      throw new Error(`Still running after ah ended: process ${listRunning().join(", ")}.`);
    await pause(20);
  }
}
