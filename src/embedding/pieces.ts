import { hash } from "node:crypto";

/** Small embedding models read about 256 tokens. */
const MAX_PIECE_LENGTH = 1000;
/** Longer messages are mostly pasted logs or code. */
const MAX_PIECES = 8;
/** Short messages such as "ok" and "go on" say nothing about their session. */
const MIN_BYTES = 8;

export type MessagePiece = Readonly<{ text: string; digest: string }>;

/** Splits a message, at white space if possible. The whole message must be masked first. */
export function splitMessage(masked: string): MessagePiece[] {
  const pieces: MessagePiece[] = [];
  let rest = masked.trim();
  while (rest !== "" && pieces.length < MAX_PIECES) {
    const head = rest.slice(0, MAX_PIECE_LENGTH);
    const gap = rest.length > MAX_PIECE_LENGTH ? Math.max(head.lastIndexOf(" "), head.lastIndexOf("\n")) : -1;
    const text = gap > MAX_PIECE_LENGTH / 2 ? head.slice(0, gap) : head.replace(/(?<=.)\p{Surrogate}$/su, "");
    if (Buffer.byteLength(text) >= MIN_BYTES) pieces.push({ text, digest: hash("sha256", text, "base64url") });
    rest = rest.slice(text.length).trimStart();
  }
  return pieces;
}
