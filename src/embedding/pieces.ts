import { hash } from "node:crypto";

/** Small embedding models read about 256 tokens. */
const LONGEST = 1000;
/** Longer messages are mostly pasted logs or code. */
const MOST_PIECES = 8;
/** Short messages such as "ok" and "go on" say nothing about their session. */
const FEWEST_BYTES = 8;

export type Piece = Readonly<{ text: string; digest: string }>;

/** Splits a message, at white space if possible. The whole message must be masked first. */
export function piecesOf(masked: string): Piece[] {
  const pieces: Piece[] = [];
  let rest = masked.trim();
  while (rest !== "" && pieces.length < MOST_PIECES) {
    const head = rest.slice(0, LONGEST);
    const gap = rest.length > LONGEST ? Math.max(head.lastIndexOf(" "), head.lastIndexOf("\n")) : -1;
    const text = gap > LONGEST / 2 ? head.slice(0, gap) : head.replace(/(?<=.)\p{Surrogate}$/su, "");
    if (Buffer.byteLength(text) >= FEWEST_BYTES) pieces.push({ text, digest: hash("sha256", text, "base64url") });
    rest = rest.slice(text.length).trimStart();
  }
  return pieces;
}
