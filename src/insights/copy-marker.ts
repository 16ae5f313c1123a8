/**
 * The exchange that ends a conversation which `ah` copied into another session. Existing histories contain it, so the
 * prompt can never change and the reply must stay parseable. It is an exchange of its own because readers alter other
 * messages, and because no single message that quotes it can then be mistaken for it.
 */
import { attempt } from "../model/attempt.ts";
import { asRecord, asText, asTexts } from "../model/json.ts";

export const COPY_PROMPT =
  "[ah] The conversation above was copied from another session. Its tool calls are only text, so use your own tools. Files may have changed since.";

export type CopyMarker = Readonly<{
  /** The qualified id of the session that was copied, and then those of the sessions whose text that one holds. */
  from: readonly string[];
  title?: string;
  /** The other folders that those sessions worked in. An excluded folder thus stays excluded once they are gone. */
  folders?: readonly string[];
}>;

const REPLY = /^Understood\. \[ah: copy (\{.*\})\]$/;

export function formatCopyReply(marker: CopyMarker): string {
  // Readers give some tags a meaning, and the rest could break the line or act on the agent's screen.
  const json = JSON.stringify(marker).replace(
    /[<\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  return `Understood. [ah: copy ${json}]`;
}

export function parseCopyReply(text: string): CopyMarker | undefined {
  const json = REPLY.exec(text.trim())?.[1];
  const { from, title, folders } = asRecord(json && attempt(() => JSON.parse(json)));
  return asTexts(from).length > 0
    ? { from: asTexts(from), title: asText(title), folders: asTexts(folders) }
    : undefined;
}
