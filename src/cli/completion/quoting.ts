/** Shell quoting, for a line that is still being typed and may end inside a quote. */

type Quote = "" | "'" | '"';
/** `word` is the one that the line ends in, and is empty after a space. */
export type TypedLine = Readonly<{ earlier: readonly string[]; word: string; quote: Quote }>;

export function splitTyped(line: string): TypedLine {
  const earlier: string[] = [];
  let word: string | null = null;
  let quote: Quote = "";
  for (let at = 0; at < line.length; at++) {
    const sign = line.charAt(at);
    if (quote === "" && /[ \t\n]/.test(sign)) {
      if (word !== null) earlier.push(word);
      word = null;
    } else if (sign === "\\" && quote !== "'") {
      const next = line.charAt(++at);
      const kept = quote === '"' && /[^$`"\\]/.test(next) ? sign : "";
      if (next !== "\n") word = (word ?? "") + kept + next;
    } else {
      word ??= "";
      if (sign === quote) quote = "";
      else if (quote === "" && (sign === "'" || sign === '"')) quote = sign;
      else word += sign;
    }
  }
  return { earlier, word: word ?? "", quote };
}

/** Bash puts a completion on the line as it is, so it must be quoted for the place where it lands. */
export function quoteCompletion(quote: Quote, text: string): string {
  if (quote === "") return text.replace(/[^\w,./+%\u0080-\uffff-]/g, "\\$&");
  // Between double quotes, a backslash before ! would stay in the word.
  const inside =
    quote === "'" ? text.replaceAll("'", "'\\''") : text.replace(/[$`"\\]/g, "\\$&").replaceAll("!", '"\\!"');
  // Readline closes the quote, unless the text ends in that sign.
  return inside.endsWith(quote) ? inside + quote : inside;
}
