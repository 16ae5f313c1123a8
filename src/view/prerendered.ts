/**
 * Ink takes every line apart into characters and puts it together again, which is most of a frame's cost. A finished
 * line is sealed, with its width, and our parts for Ink then pass it through as one wide character.
 */
const SEAL = "\0";

export function seal(painted: string, width: number): string {
  return width === 0 ? "" : SEAL + String.fromCharCode(0x100 + width) + painted;
}

/** Undefined for text that is not sealed. */
export function sealedWidth(text: string): number | undefined {
  return text.startsWith(SEAL) ? text.charCodeAt(1) - 0x100 : undefined;
}

export function unseal(text: string): string {
  return text.startsWith(SEAL) ? text.slice(2) : text;
}
