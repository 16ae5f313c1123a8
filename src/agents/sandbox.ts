/** Detects whether this process runs in a sandbox that hides the agents' processes. */
import { accessSync, constants, readlinkSync } from "node:fs";
import type { Host } from "../config/host.ts";
import { isSandboxRefusal } from "../model/user-error.ts";
import { AGENTS } from "./registry.ts";

/** The kernel gives this fixed number to the namespace that holds every process. */
const INITIAL_PID_NAMESPACE = "pid:[4026531836]";

function canHideProcesses(platform: NodeJS.Platform): boolean {
  if (platform !== "linux") return platform === "darwin";
  try {
    return readlinkSync("/proc/self/ns/pid") !== INITIAL_PID_NAMESPACE;
  } catch {
    return true;
  }
}

function isWriteBlocked(folder: string): boolean {
  try {
    accessSync(folder, constants.W_OK);
    return false;
  } catch (error) {
    return isSandboxRefusal(error);
  }
}

/**
 * A container also has its own process ids, but its agents run inside it. An agent must be able to write to its root,
 * so if this process cannot, the agent runs outside the sandbox.
 */
export function areProcessesHidden(root: string, { env, platform }: Host): boolean {
  const isDeclared = AGENTS.some(({ childEnv }) => childEnv?.sandbox?.some((name) => env[name]));
  return (isDeclared || isWriteBlocked(root)) && canHideProcesses(platform);
}
