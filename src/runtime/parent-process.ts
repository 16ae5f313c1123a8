/** A worker process's end of `child-process.ts`. */
import { on } from "node:events";
import { Worker } from "node:worker_threads";
import { sanitizeText } from "../model/safe-text.ts";
import { describeError } from "../model/user-error.ts";

/** The message is lost unless the parent shares its standard error, as the MCP server does. */
export const logToParent = (text: string) => console.error(sanitizeText(text));

/** `process.exit` would wait for the indexing threads. */
export const killSelf = () => process.kill(process.pid, "SIGKILL");

/** Runs the mode that the first argument names, and then exits. */
export function runWorker<Mode extends string>(modes: Record<Mode, (argument: string) => Promise<void>>): void {
  const [, , mode, argument = ""] = process.argv;
  const run = new Map<unknown, (argument: string) => Promise<void>>(Object.entries(modes)).get(mode);
  void run?.(argument)
    .catch((error) => logToParent(describeError(error)))
    .finally(() => process.exit());
}

export class Parent<ToChild, ToParent> {
  /** Resolves once the message is sent, or cannot be because the parent has gone. */
  readonly send = (message: ToParent): Promise<unknown> =>
    new Promise((resolve) => process.send?.(message, undefined, undefined, resolve) ?? resolve(null));

  /** Resolves with the first message, and passes every later one to `onLater`. */
  receive<First = ToChild>(onLater?: (message: ToChild) => void): Promise<First> {
    return new Promise((resolve) => {
      process.once("message", (first: First) => {
        if (onLater) process.on("message", onLater);
        resolve(first);
      });
    });
  }

  receiveAll(): AsyncIterator<ToChild[]> {
    return on(process, "message");
  }
}

const WATCHDOG = `
  const { existsSync } = process.getBuiltinModule("node:fs");
  const { limitMs, needed, watched } = process.getBuiltinModule("node:worker_threads").workerData;
  const kill = () => process.kill(process.pid, "SIGKILL");
  const seen = new Set(needed);
  const check = (path) => (existsSync(path) ? seen.add(path) : seen.has(path) && kill());
  setTimeout(kill, limitMs);
  if (watched.length > 0) setInterval(() => watched.forEach(check), 10);
`;

/**
 * Kills a worker that outlives its parent when its time is up, or when a `watched` path that existed is removed.
 * `needed` lists those known to exist. The timers run on a thread, so they fire even while the main one is stuck in a read.
 */
export function startWatchdog(limitMs: number, watched: readonly string[] = [], needed = watched): void {
  new Worker(WATCHDOG, { eval: true, workerData: { limitMs, needed, watched } }).unref();
}
