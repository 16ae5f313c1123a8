/** A 52-bit hash. File names in the vault are derived from it, so it must never change. */
export function hashText(text: string): number {
  let low = 0x811c9dc5;
  let high = 0x27d4eb2f;
  for (let i = 0; i < text.length; i++) {
    low = Math.imul(low ^ text.charCodeAt(i), 0x01000193);
    high = Math.imul(high ^ text.charCodeAt(i), 0x85ebca6b);
    high ^= high >>> 13;
  }
  return (high >>> 12) * 2 ** 32 + (low >>> 0);
}
