import { Decompress } from "fzstd";
import { MAX_DOCUMENT_BYTES } from "./documents.ts";

/** The text in a compressed column. Undefined if it is damaged, or larger than a document may be. */
export function decompressText(bytes: unknown): string | undefined {
  if (!(bytes instanceof Uint8Array)) return undefined;
  const parts: Uint8Array[] = [];
  let size = 0;
  const stream = new Decompress((part) => {
    size += part.length;
    if (size > MAX_DOCUMENT_BYTES) throw new Error("too large");
    parts.push(part);
  });
  try {
    stream.push(new Uint8Array(bytes), true);
    return Buffer.concat(parts).toString();
  } catch {
    return undefined;
  }
}
