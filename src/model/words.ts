/** The tokeniser of the word index. Documents and queries both pass through it, so they agree on what a word is. */
import { normalize } from "./normalize.ts";

/**
 * Receives a word as a range of bytes, normalized except for the case of ASCII letters. `isPart` is true for a part of
 * an identifier, which is visited after the whole identifier.
 */
export type WordVisitor = (bytes: Buffer, start: number, end: number, isPart: boolean) => void;

const LOWER = 1;
const UPPER = 2;
const DIGIT = 4;
const NON_ASCII = 8;

const CLASSES = Uint8Array.from({ length: 256 }, (_, byte) => {
  if (byte >= 0x80) return byte < 0xf8 ? NON_ASCII : 0;
  const character = String.fromCharCode(byte);
  return /[a-z]/.test(character) ? LOWER : /[A-Z]/.test(character) ? UPPER : /\d/.test(character) ? DIGIT : 0;
});

/** Longer runs of letters are encoded data. The exact search still finds them. */
const MAX_WORD_LENGTH = 48;
/** A run with more groups of digits is a hash or an id, whose parts mean nothing. */
const MAX_DIGIT_GROUPS = 2;

const UNSPACED_SCRIPTS = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}ーｰﾞﾟ`;
/** Scripts that are indexed by pairs of characters, because spaces do not mark where their words end. */
export const UNSPACED = new RegExp(`[${UNSPACED_SCRIPTS}]`, "u");
const SCRIPT_RUN = new RegExp(
  String.raw`([${UNSPACED_SCRIPTS}][${UNSPACED_SCRIPTS}\p{M}]*)|(?:(?![${UNSPACED_SCRIPTS}])[\p{L}\p{N}\p{M}])+`,
  "gu",
);

const normalizedWords = new Map<string, Buffer>();

const getByteClass = (text: Uint8Array, at: number) => CLASSES[text[at] ?? 0] ?? 0;

function visitAsciiWord(text: Buffer, start: number, end: number, isPart: boolean, visit: WordVisitor): void {
  if (end - start > (isPart ? 1 : 0) && end - start <= MAX_WORD_LENGTH) visit(text, start, end, isPart);
}

/** Whether a part of an identifier starts here: `read|CSV|File|2`. */
function startsPart(text: Uint8Array, at: number): boolean {
  const before = getByteClass(text, at - 1);
  const here = getByteClass(text, at);
  if (before === here)
    return here === UPPER && getByteClass(text, at + 1) === LOWER && getByteClass(text, at + 2) === LOWER;
  return before !== UPPER || here === DIGIT;
}

function visitIdentifier(text: Buffer, start: number, end: number, visit: WordVisitor): void {
  visitAsciiWord(text, start, end, false, visit);
  let digitGroups = 0;
  for (let i = start; i < end; i++)
    if (getByteClass(text, i) === DIGIT && getByteClass(text, i + 1) !== DIGIT) digitGroups += 1;
  if (digitGroups > MAX_DIGIT_GROUPS || end - start > 2 * MAX_WORD_LENGTH) return;
  let from = start;
  for (let i = start + 1; i < end; i++) {
    if (!startsPart(text, i)) continue;
    visitAsciiWord(text, from, i, true, visit);
    from = i;
  }
  if (from > start) visitAsciiWord(text, from, end, true, visit);
}

function visitNormalized(word: string, visit: WordVisitor): void {
  let normalized = normalizedWords.get(word);
  if (!normalized) {
    if (normalizedWords.size > 20_000) normalizedWords.clear();
    // Normalizing can produce punctuation, as in "½", at which SQLite would split the word.
    normalized = Buffer.from(normalize(word).replace(/[^a-z\d\x80-\u{10ffff}]/gu, ""));
    normalizedWords.set(word, normalized);
  }
  if (normalized.length > 0) visit(normalized, 0, normalized.length, false);
}

function visitNonAscii(text: string, visit: WordVisitor): void {
  for (const [run, unspaced] of text.matchAll(SCRIPT_RUN)) {
    if (unspaced) {
      const characters = [...run.normalize("NFKC")];
      for (let i = 1; i < characters.length; i++) visitNormalized(`${characters[i - 1]}${characters[i]}`, visit);
    } else if (Buffer.byteLength(run) === run.length) {
      scanWords(Buffer.from(run), visit);
    } else if (run.length <= MAX_WORD_LENGTH) {
      visitNormalized(run, visit);
    }
  }
}

/** Visits the words of UTF-8 text in order. */
export function scanWords(text: Buffer, visit: WordVisitor): void {
  for (let start = 0, length = text.length; start < length; start++) {
    const first = getByteClass(text, start);
    if (first === 0) continue;
    let classes = first === UPPER ? LOWER : first;
    let end = start + 1;
    for (; end < length && getByteClass(text, end) !== 0; end++) classes |= getByteClass(text, end);
    if (classes === LOWER || classes === DIGIT) visitAsciiWord(text, start, end, false, visit);
    else if (classes & NON_ASCII) visitNonAscii(text.toString("utf8", start, end), visit);
    else visitIdentifier(text, start, end, visit);
    start = end;
  }
}

/** The words of a text, normalized. */
export function splitWords(text: string | Buffer): { word: string; isPart: boolean }[] {
  const words: { word: string; isPart: boolean }[] = [];
  scanWords(typeof text === "string" ? Buffer.from(text) : text, (bytes, start, end, isPart) =>
    words.push({ word: bytes.toString("utf8", start, end).toLowerCase(), isPart }),
  );
  return words;
}
