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

/** Turns blocks of bytes into pieces of text that can be masked one by one. */
export class WholeLineDecoder {
  readonly #decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  #pending = "";

  push(block: Uint8Array): string {
    const text = this.#decoder.decode(block, { stream: true });
    const all = this.#pending + text;
    const cut = text.includes("\n") ? findCut(all) : 0;
    this.#pending = all.slice(cut);
    return all.slice(0, cut);
  }

  end(): string {
    return this.#pending + this.#decoder.decode();
  }
}

export async function* maskRawBlocks(blocks: Iterable<Uint8Array> | AsyncIterable<Uint8Array>) {
  const decoder = new WholeLineDecoder();
  for await (const block of blocks) yield Buffer.from(maskRecords(decoder.push(block)));
  yield Buffer.from(maskRecords(decoder.end()));
}
