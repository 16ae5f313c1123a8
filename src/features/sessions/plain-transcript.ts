import type { Context } from "../../config/context.ts";
import { withIndexed } from "../../history/indexed.ts";
import { messagesOf, plainMessage } from "../../history/messages.ts";
import { safeText } from "../../model/safe-text.ts";

/** Returns a whole indexed session, with its tool calls, as terminal-safe text for a pager. */
export function plainTranscript(context: Context, key: string): Promise<string> {
  return withIndexed(context, key, { masked: false }, async (history, session) => {
    const messages = Array.from(messagesOf(history, session, { tools: true }), plainMessage);
    return safeText(`${[session.title, ...messages].join("\n\n")}\n`);
  });
}
