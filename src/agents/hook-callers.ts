/** What a hook must know of the agent that calls it. It stands apart from the readers, which `ah hook` does not load. */
import type { Json } from "../model/json.ts";

/** Codex cannot ask for permission: it takes "ask" for a fault of the hook, and runs the call. */
export function canAsk(event: Json, transcriptPath = ""): boolean {
  return !("turn_id" in event || /[/\\]rollout-[^/\\]*$/.test(transcriptPath));
}
