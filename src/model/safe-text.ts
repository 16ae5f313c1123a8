/** Tools print many colour codes. They are removed, since showing them as text would only add noise. */
const COLOUR = /\x1b\[[0-9;:]*[mK]/g;
const BIDI = /[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]/;
const UNSAFE = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g;

export const removeColours = (text: string) => text.replace(COLOUR, "");

function replaceControl(character: string): string {
  if (character === "\r" || character === "\u2028" || character === "\u2029") return "\n";
  if (BIDI.test(character)) return "";
  const code = character.charCodeAt(0);
  if (code === 0x7f) return "\u2421";
  return code < 0x20 ? String.fromCharCode(0x2400 + code) : "\ufffd";
}

/**
 * Every text shown to a person passes through here, so that nothing in it can act on the terminal.
 * Tabs and line feeds stay; other control characters become their visible pictures.
 */
export function sanitizeText(text: string): string {
  if (text.search(UNSAFE) < 0) return text;
  return removeColours(text).replaceAll("\r\n", "\n").replace(UNSAFE, replaceControl);
}

/** Safe text without blank lines at its ends. The first line keeps its indentation. */
export function trimBlankLines(text: string): string {
  const safe = sanitizeText(text).trimEnd();
  const firstWord = safe.length - safe.trimStart().length;
  return safe.slice(safe.lastIndexOf("\n", firstWord) + 1);
}

export function collapseWhitespace(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

/** Sanitizes text and collapses it to a single line. */
export function sanitizeLine(text: string): string {
  return collapseWhitespace(sanitizeText(text));
}

/** At most `limit` code points, the ellipsis included. */
export function shorten(text: string, limit: number): string {
  if (text.length <= limit) return text;
  if (!/[\ud800-\udfff]/.test(text.slice(0, limit + 1))) return `${text.slice(0, Math.max(0, limit - 1))}…`;
  const points = [...text.slice(0, 2 * limit + 2)];
  return points.length <= limit ? text : `${points.slice(0, Math.max(0, limit - 1)).join("")}…`;
}

export function findCommonPrefix(a: string, b: string): string {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length += 1;
  return a.slice(0, length);
}

export const PART_LENGTH = 256 * 1024;

/** Splits a long text into parts without splitting a code point. */
export function* splitIntoParts(text: string): Generator<string> {
  for (let start = 0, end = 0; start < text.length; start = end) {
    end = start + PART_LENGTH;
    if ((text.codePointAt(end - 1) ?? 0) > 0xffff) end += 1;
    yield text.slice(start, end);
  }
}
