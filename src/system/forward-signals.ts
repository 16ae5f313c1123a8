import type { ChildProcess } from "node:child_process";
import { readFileSync } from "node:fs";
import { attempt } from "../model/attempt.ts";

type Child = Pick<ChildProcess, "pid"> & { kill(signal: NodeJS.Signals): boolean };

/** Only Linux reports this without starting another program. */
function isStopped(child: Child): boolean {
  return /\) T [^)]*$/.test(attempt(() => readFileSync(`/proc/${child.pid}/stat`, "utf8")) ?? "");
}

/**
 * Forwards signals to a child that owns the terminal, until the returned function is called. `child` is called only
 * when a signal arrives, so the listeners can be installed before the child starts.
 */
export function forwardSignals(child: () => Child): () => void {
  const listeners = Object.entries({
    // The terminal also sends these two to the child, which may keep running.
    SIGINT: () => {},
    SIGQUIT: () => {},
    SIGTERM: () => child().kill("SIGTERM"),
    SIGHUP: () => child().kill("SIGHUP"),
    // A child that suspends only itself would leave the shell waiting for us.
    SIGCHLD: () => isStopped(child()) && process.kill(0, "SIGTSTP"),
  });
  for (const [signal, listener] of listeners) process.on(signal, listener);
  return () => {
    for (const [signal, listener] of listeners) process.off(signal, listener);
  };
}
