/**
 * Splits typed text into arguments. Quotes group words, and an unclosed quote ends with the text. A backslash escapes
 * only a quote or a space, so Windows paths stay intact. Nothing is expanded.
 */
export function splitArguments(typed: string): string[] {
  const words: string[] = [];
  let word: string | null = null;
  let quote = "";
  for (let at = 0; at < typed.length; at++) {
    const character = typed.charAt(at);
    const escapable = { "": /["'\s]/, '"': /"/ }[quote];
    if (character === "\\" && escapable?.test(typed.charAt(at + 1))) word = (word ?? "") + typed.charAt(++at);
    else if (character === quote) quote = "";
    else if (quote === "" && /["']/.test(character)) [quote, word] = [character, word ?? ""];
    else if (quote !== "" || /\S/.test(character)) word = (word ?? "") + character;
    else if (word !== null) {
      words.push(word);
      word = null;
    }
  }
  return word === null ? words : [...words, word];
}
