/** An agent's own records with their secrets masked. */
import { maskRecords } from "../insights/raw-secrets.ts";

/** An opening line with no end within this many characters is not the start of a private key. */
const KEY_LENGTH = 20_000;

/** Only whole lines are masked, and a private key of several lines only when it is whole. */
function findCut(text: string): number {
  const key = text.lastIndexOf("-----BEGIN ");
  const isOpen = key >= 0 && text.length - key < KEY_LENGTH && !text.includes("-----END ", key);
  return text.lastIndexOf("\n", isOpen ? key : undefined) + 1;
}

export async function* maskRawBlocks(blocks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  let pending = "";
  for await (const block of blocks) {
    const text = decoder.decode(block, { stream: true });
    pending += text;
    const cut = text.includes("\n") ? findCut(pending) : 0;
    if (cut > 0) yield Buffer.from(maskRecords(pending.slice(0, cut)));
    pending = pending.slice(cut);
  }
  yield Buffer.from(maskRecords(pending + decoder.decode()));
}
