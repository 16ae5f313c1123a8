/** What a hook must know of the agent that calls it. It imports no reader, since `ah hook` must start fast. */
import type { Json } from "../model/json.ts";

/** Codex cannot ask for permission: it treats "ask" as a hook error and runs the call. */
export function canAsk(event: Json, transcriptPath = ""): boolean {
  return !("turn_id" in event || /[/\\]rollout-[^/\\]*$/.test(transcriptPath));
}
