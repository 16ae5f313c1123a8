import type { Context } from "../../config/context.ts";
import { withIndexedSession } from "../../history/indexed.ts";
import { formatPlainMessage, readMessages } from "../../history/messages.ts";
import { sanitizeText } from "../../model/safe-text.ts";

/** Returns a whole indexed session, with its tool calls, as terminal-safe text for a pager. */
export function readPlainTranscript(context: Context, key: string): Promise<string> {
  return withIndexedSession(context, key, { masked: false }, async (history, session) => {
    const messages = Array.from(readMessages(history, session, { tools: true }), formatPlainMessage);
    return sanitizeText(`${[session.title, ...messages].join("\n\n")}\n`);
  });
}
