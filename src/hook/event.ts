/** What an agent tells a hook, and what a hook may answer. */
import { isAbsolute } from "node:path";
import type { Readable } from "node:stream";
import type { Host } from "../config/host.ts";
import { asRecord, asText, type Json } from "../model/json.ts";

const MOST_BYTES = 16e6;

export type HookEvent = Readonly<{
  name: string;
  cwd: string;
  sessionId: string | undefined;
  transcriptPath: string | undefined;
  /** All that the agent sent. */
  fields: Json;
}>;

/** `context` is added to the agent's context. A hook never allows a call, since that would bypass the user's own rules. */
export type HookReply = Readonly<{
  context?: string;
  permission?: Readonly<{ decision: "ask" | "deny"; reason: string }>;
}>;

/** Passes each partial reply to `settle`. The last one is sent, even if the handler fails or runs out of time. */
export type HookHandler = (event: HookEvent, host: Host, settle: (answer: HookReply) => void) => Promise<void>;

export async function readHookEvent(input: Readable, host: Host): Promise<HookEvent> {
  const blocks: Buffer[] = [];
  let size = 0;
  for await (const block of input) {
    size += block.length;
    if (size > MOST_BYTES) throw new Error("the event is larger than 16 MB");
    blocks.push(block);
  }
  // Trimming also removes a byte order mark.
  const fields = asRecord(JSON.parse(Buffer.concat(blocks).toString().trim()));
  const name = asText(fields.hook_event_name);
  if (!name) throw new Error("the event has no hook_event_name");
  const cwd = fields.cwd ?? host.cwd;
  if (typeof cwd !== "string" || !isAbsolute(cwd)) throw new Error("the event's cwd is not an absolute path");
  return { name, cwd, sessionId: asText(fields.session_id), transcriptPath: asText(fields.transcript_path), fields };
}

export function formatHookReply({ name }: HookEvent, { context, permission }: HookReply): string {
  const hookSpecificOutput = {
    hookEventName: name,
    additionalContext: context,
    permissionDecision: permission?.decision,
    permissionDecisionReason: permission?.reason,
  };
  return `${JSON.stringify({ hookSpecificOutput })}\n`;
}
