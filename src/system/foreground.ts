import type { ChildProcess } from "node:child_process";
import { readFileSync } from "node:fs";

type Child = Pick<ChildProcess, "pid"> & { kill(signal: NodeJS.Signals): boolean };

/** Only Linux says so without starting another program. */
function isStopped(child: Child): boolean {
  try {
    return /\) T [^)]*$/.test(readFileSync(`/proc/${child.pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

/**
 * Makes this process a silent stand-in for a child that has the terminal, until the returned function is called.
 * `child` is asked for only when a signal comes, so the listeners can be in place before it starts.
 */
export function standBehind(child: () => Child): () => void {
  const listeners = Object.entries({
    // The terminal sends these two to the child as well, which may well carry on.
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
