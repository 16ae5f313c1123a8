import { Decompress } from "fzstd";
import { MAX_DOCUMENT_BYTES } from "./documents.ts";

/** Decompresses a zstd column to text. Returns undefined if it is damaged or exceeds the size limit for documents. */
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
