import { eastAsianWidth } from "get-east-asian-width";

const PLAIN = /^[\x20-\x7e]*$/;
/** Code points that can join their neighbours into one character. Without any, no segmenter is needed. */
const JOINS = /\u200d|[\p{M}\u1100-\u11ff\uff9e\uff9f\u{1f1e6}-\u{1f1ff}\u{1f3fb}-\u{1f3ff}\u{e0020}-\u{e007f}]/u;
/** Zero-width code points: accents, format characters, and Hangul vowels and finals. */
const INVISIBLE = /[\p{Mn}\p{Me}\p{Cf}\p{Cc}\u1160-\u11ff]/u;
/** Several code points that form one emoji: with a style selector, a skin tone or a joiner, or a flag. */
const EMOJI_SEQUENCE =
  /^(?:\p{Emoji}\ufe0f|\p{Extended_Pictographic}(?:\p{Emoji_Modifier}|\u200d\p{Emoji})|\p{Regional_Indicator}{2})/u;

let segmenter: Intl.Segmenter | undefined;
/** The segmenter's time grows with the square of its input, so long text goes through it in pieces. */
const PIECE = 512;

/** Printable ASCII, where each code unit is one cell. */
export function isPrintableAscii(text: string): boolean {
  return PLAIN.test(text);
}

/** The characters that a person sees: a letter with its accents, a whole emoji. */
export function splitGraphemes(text: string): string[] {
  if (!JOINS.test(text)) return [...text];
  segmenter ??= new Intl.Segmenter();
  const found: string[] = [];
  for (let at = 0; at < text.length; ) {
    const piece = Array.from(segmenter.segment(text.slice(at, at + PIECE)), (part) => part.segment);
    // The piece may end inside a grapheme, so its last two are segmented again with the next piece.
    if (at + PIECE < text.length && piece.length > 2) piece.length -= 2;
    for (const grapheme of piece) at += grapheme.length;
    found.push(...piece);
  }
  return found;
}

export function measureGrapheme(grapheme: string): number {
  const point = grapheme.codePointAt(0) ?? 0;
  if (grapheme.length === 1 && point >= 0x20 && point < 0x7f) return 1;
  if (grapheme.length > 1 && EMOJI_SEQUENCE.test(grapheme)) return 2;
  // Terminals give cells of their own to the vowel signs and joined consonants of Indic scripts and Thai.
  let width = 0;
  for (const part of grapheme) if (!INVISIBLE.test(part)) width += eastAsianWidth(part.codePointAt(0) ?? 0);
  return width;
}

const UNKNOWN = 0;
const JOINING = 4;
/** Caches the width plus one of each code unit that is a grapheme by itself. */
const unitWidths = new Uint8Array(0x10000).fill(2, 0x20, 0x7f).fill(JOINING, 0xd800, 0xe000);

/** The width of a line of sanitized text, in terminal cells. */
export function measureText(text: string): number {
  if (PLAIN.test(text)) return text.length;
  let width = 0;
  for (let i = 0; i < text.length; i++) {
    const unit = text.charCodeAt(i);
    if (unitWidths[unit] === UNKNOWN)
      unitWidths[unit] = JOINS.test(text.charAt(i)) ? JOINING : measureGrapheme(text.charAt(i)) + 1;
    const known = unitWidths[unit] ?? JOINING;
    if (known === JOINING) return splitGraphemes(text).reduce((sum, grapheme) => sum + measureGrapheme(grapheme), 0);
    width += known - 1;
  }
  return width;
}

/** The longest start of `text` that fits in `width` cells. No character is cut in half. */
export function takeWidth(text: string, width: number): string {
  if (width <= 0) return "";
  const start = text.slice(0, width + 1);
  if (PLAIN.test(start)) return start.slice(0, width);
  let used = 0;
  let length = 0;
  for (const grapheme of splitGraphemes(text.slice(0, 16 * width + 64))) {
    used += measureGrapheme(grapheme);
    if (used > width) break;
    length += grapheme.length;
  }
  return text.slice(0, length);
}
