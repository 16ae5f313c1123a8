import { type ChildProcess, fork } from "node:child_process";
import { fileURLToPath } from "node:url";
import type { Role } from "./messages.ts";

/** It has no hold on the protocol's streams. In a process group of its own, Ctrl-Z does not stop it with a lock in hand. */
export function startChild(role: Role): ChildProcess {
  const child = fork(fileURLToPath(new URL("./mcp-worker.js", import.meta.url)), {
    detached: true,
    stdio: ["ignore", "ignore", "inherit", "ipc"],
    execArgv: ["--max-semi-space-size=8"],
  });
  child.send(role, () => {});
  return child;
}

/** Calls `then` once the child has ended or has failed to start. */
export function onEnd(child: ChildProcess, then: (how: string) => void): void {
  child.on("error", (error) => then(error.message));
  child.on("exit", (status, signal) => then(signal ?? `status ${status}`));
}
