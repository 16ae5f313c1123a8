/** Rejects JSON before parsing if it would overflow the stack or take many times its size in memory. */

export const MAX_DEPTH = 1000;

/** Stops counting past `MAX_DEPTH`. */
function countCharacter(source: string, character: string): number {
  let count = 0;
  for (let at = source.indexOf(character); at >= 0 && count <= MAX_DEPTH; at = source.indexOf(character, at + 1))
    count++;
  return count;
}

function findStringEnd(source: string, start: number): number {
  for (let end = source.indexOf('"', start + 1); end >= 0; end = source.indexOf('"', end + 1)) {
    let before = end - 1;
    while (source[before] === "\\") before--;
    if ((end - before) % 2 === 1) return end;
  }
  return source.length;
}

/** Values are counted by the commas and opening brackets before them. */
export function isWithinLimits(source: string, maxValues: number): boolean {
  if (source.length <= MAX_DEPTH) return true;
  if (source.length <= maxValues && countCharacter(source, "[") + countCharacter(source, "{") <= MAX_DEPTH) return true;
  for (let at = 0, depth = 0, values = 0; at < source.length; at++) {
    const character = source[at];
    if (character === '"') at = findStringEnd(source, at);
    else if (character === "]" || character === "}") depth--;
    else if (character === "[" || character === "{" || character === ",") {
      if (character !== ",") depth++;
      if (depth > MAX_DEPTH || ++values > maxValues) return false;
    }
  }
  return true;
}
