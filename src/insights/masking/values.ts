/** Finds where an assigned value ends, which depends on its quotes and on what it stands inside. */

export type ValueSpan = Readonly<{ start: number; end: number }>;

/** How far a value is read before it is judged. The bound keeps a line of many rejected values linear. */
export const JUDGED_LENGTH = 200;
const LONGEST_QUOTED = 8000;

const OPENING = /(?:[bru@]|\$(?='))?("""|\\{0,7}["'`])/y;

/** Only a known field ends a value in a connection string, since a password may hold `;` too. */
const NEXT_FIELD =
  "account|app|auth|connect|data|driver|encrypt|endpoint|entity|host|initial|integrated|max|min|multi|persist|pool|port|server|ssl|timeout|trust|uid|user";
const CONNECTION_END = new RegExp(String.raw`\s|;(?:${NEXT_FIELD})[a-z _]{0,30}=|;(?!\S)`, "i");
const QUOTED_CONNECTION_END = new RegExp(String.raw`${CONNECTION_END.source}|\\[nr]|;?\\{0,7}["'](?!\w)`, "i");

/** Returns the quote that is still open at the end of `before`, which is the line up to the name. */
function findOpenQuote(before: string): string | undefined {
  let open: string | undefined;
  for (const { 0: quote, index } of before.matchAll(/["'`]/g)) {
    const isApostrophe = quote === "'" && /[a-z]{2}$/i.test(before.slice(Math.max(0, index - 2), index));
    if (open === quote) open = undefined;
    else if (open === undefined && !isApostrophe) open = quote;
  }
  return open;
}

export function readQuoted(text: string, at: number): ValueSpan | undefined {
  OPENING.lastIndex = at;
  const quote = OPENING.exec(text)?.[1];
  if (quote === undefined) return undefined;
  const start = OPENING.lastIndex;
  const limit = Math.min(text.length, start + LONGEST_QUOTED);
  let escaped: ValueSpan | undefined;
  for (let end = start; end < limit && text[end] !== "\n"; end++) {
    if (text.startsWith(quote, end)) return { start, end };
    if (text[end] !== "\\") continue;
    end++;
    // A shell's single quotes have no escapes, so this quote closes the value if no other does.
    if (text[end] === quote) escaped = { start, end };
  }
  return escaped;
}

/** Chooses what ends a value without quotes, from the part of its line that precedes its name. */
function chooseEnding(before: string): RegExp {
  if (/[\w/][?&]$|&amp;$/.test(before)) return /[\s"'`\\]|&[\w.%[\]-]{1,40}(?:=|;)|[&)>]{1,3}(?!\S)/g;
  const isInString = findOpenQuote(before) !== undefined || /\\n/.test(before);
  if (/=[^=;]*;$/.test(before)) return isInString ? QUOTED_CONNECTION_END : CONNECTION_END;
  if (isInString) return /\s|\\[nr]|\\{0,7}["'`](?=$|[\s,;:.)}\]*|])/g;
  return /\s/g;
}

/** Reads a value without quotes, looking at no more than `limit` characters. */
export function readBare(text: string, start: number, before: string, limit: number): ValueSpan {
  const rest = text.slice(start, start + limit);
  const length = rest.search(chooseEnding(before));
  let end = start + (length < 0 ? rest.length : length);
  // Inside a call, an object or a list, the punctuation after the value belongs to the code.
  const closers = /[({[,]/.test(before) ? ",;)}]" : /\S/.test(before) ? ",;" : "";
  const least = Math.max(start, end - 3);
  while (end > least && closers.includes(text.charAt(end - 1))) end--;
  return { start, end };
}
