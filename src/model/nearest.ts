import levenshtein from "damerau-levenshtein";

/** The known name that a mistyped one most likely stands for. */
export function findNearestName(typed: string, names: readonly string[]): string | undefined {
  const word = typed.toLowerCase().slice(0, 100);
  const measureDistance = (name: string) =>
    word.length > 2 && name.includes(word) ? 1.5 : levenshtein(word, name).steps;
  const [best] = names.map((name) => ({ name, steps: measureDistance(name) })).sort((a, b) => a.steps - b.steps);
  return best && best.steps <= Math.max(2, word.replace(/^-+/, "").length / 2) ? best.name : undefined;
}

export function suggestName(typed: string, names: readonly string[]): string {
  const name = findNearestName(typed, names);
  return name === undefined ? "" : ` Did you mean ${name}?`;
}
