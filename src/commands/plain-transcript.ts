import type { Context } from "../config/context.ts";
import { safeText } from "../model/safe-text.ts";
import { UserError } from "../model/user-error.ts";
import { History } from "../search/history.ts";
import { locateIndex } from "../store/location.ts";
import { withIndex } from "../sync/recovery.ts";
import { messagesOf, plainMessage } from "./sessions/messages.ts";

/** A whole session with its tool calls, as it stands in the index, as safe text for a pager. */
export function plainTranscript(context: Context, key: string): Promise<string> {
  return withIndex(locateIndex(context.host).path, async (index) => {
    index.freeze();
    const history = new History(context, index);
    const session = history.catalog.withKey(key);
    if (!session) throw new UserError("This session is no longer there.");
    const messages = Array.from(messagesOf(history, session, { tools: true }), plainMessage);
    return safeText(`${[session.title, ...messages].join("\n\n")}\n`);
  });
}
