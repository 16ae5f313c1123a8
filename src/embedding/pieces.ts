import { hash } from "node:crypto";

/** Small embedding models read about 256 tokens. */
const LONGEST = 1000;
/** What goes on for longer is mostly pasted logs or code. */
const MOST_PIECES = 8;
/** "ok" and "go on" say nothing of their session. */
const FEWEST_BYTES = 8;

export type Piece = Readonly<{ text: string; digest: string }>;

/** Cuts a message that has been masked whole, at white space where there is some. */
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
