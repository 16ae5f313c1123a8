/**
 * Ink splits every line into characters and joins them again, which is most of a frame's cost. A finished line is
 * marked as prerendered, with its width, and our replacements for Ink's modules pass it through as one wide character.
 */
const MARKER = "\0";

export function markPrerendered(painted: string, width: number): string {
  return width === 0 ? "" : MARKER + String.fromCharCode(0x100 + width) + painted;
}

/** Returns undefined for text that is not marked as prerendered. */
export function getPrerenderedWidth(text: string): number | undefined {
  return text.startsWith(MARKER) ? text.charCodeAt(1) - 0x100 : undefined;
}

export function unmarkPrerendered(text: string): string {
  return text.startsWith(MARKER) ? text.slice(2) : text;
}
