import type { HookHandler } from "./event.ts";

const loadSyncHandler = async () => (await import("./background.ts")).startHookSync;

/**
 * The agent waits for these handlers, and a timer cannot interrupt a call that blocks. So whatever reads the agents'
 * files or waits for a lock belongs in `work/`, which runs in the sync worker.
 */
export const HANDLERS: ReadonlyMap<string, () => Promise<HookHandler>> = new Map([
  ["SessionStart", async () => (await import("./start.ts")).onSessionStart],
  ["SubagentStart", async () => (await import("./start.ts")).onSubagentStart],
  ["PreToolUse", async () => (await import("./guard.ts")).onBeforeToolCall],
  ["Stop", loadSyncHandler],
  ["SessionEnd", loadSyncHandler],
]);
