import type { Handler } from "./event.ts";

const archive = async () => (await import("./background.ts")).archive;

/**
 * The agent waits for these handlers, and a timer cannot interrupt a call that blocks. So whatever reads the agents'
 * files or waits for a lock belongs in `work/`, which runs in the sync worker.
 */
export const HANDLERS: ReadonlyMap<string, () => Promise<Handler>> = new Map([
  ["SessionStart", async () => (await import("./start.ts")).sessionStart],
  ["SubagentStart", async () => (await import("./start.ts")).subagentStart],
  ["PreToolUse", async () => (await import("./guard.ts")).guard],
  ["Stop", archive],
  ["SessionEnd", archive],
]);
