/** Heuristics that distinguish a secret from code, placeholders and prose in the same position. */

export const MASK = "[redacted]";

const PIECE = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g;
const ABBREVIATION =
  /^(?:db|id|my|is|to|of|in|os|ed|js|pw|pwd|jwt|cfg|ctx|str|src|tmp|ssh|tls|ssl|pkcs|https?|html|xml|csrf|smtp|npm|sql)$/i;
const UNPRONOUNCEABLE = /^[^aeiouy]*$|[^aeiouy]{5}|[aeiou]{4}|q[^ul]|[jvx][bdfgjkmqvwxz]|[cfgkpw][jqxz]/i;

function isWord(piece: string): boolean {
  return ABBREVIATION.test(piece) || (piece.length >= 3 && piece.length <= 15 && !UNPRONOUNCEABLE.test(piece));
}

/** Password generators combine symbols that seldom occur together in names, paths and templates. */
function isSignMix(value: string): boolean {
  return value.length >= 16 && !/[\s"'`]/.test(value) && new Set(value.match(/[!@#$%^&*+=~]/g)).size >= 4;
}

/**
 * Whether at least `least` letters and digits, and over a quarter of all, belong to no word, or letters and digits
 * alternate. Entropy does not work at such lengths: a long identifier repeats as few letters as a key does.
 */
export function isRandom(value: string, least = 8): boolean {
  if (isSignMix(value)) return true;
  const pieces = value.match(PIECE) ?? [];
  // Names often hold one number, as in `ed25519Seed`, but seldom several between letters.
  const hasOneNumber = pieces.filter((piece) => /^\d/.test(piece)).length === 1;
  const hasManyNumbers = (value.match(/[a-z]\d+(?=[a-z])/gi)?.length ?? 0) >= 3;
  // Random letters form short syllables by chance, so those count as words only where pieces are long on average.
  const total = pieces.join("").length;
  const shortest = total < pieces.length * 3 ? 5 : 0;
  // Names change case at the start of a word, and hardly ever after a run of capitals more than once.
  if (total >= 20 && (value.match(/[A-Z]{3}[a-z]|[a-z][A-Z]{3}/g)?.length ?? 0) >= 3) return true;
  let noise = 0;
  for (const piece of pieces) {
    const isPlain = piece.length >= shortest && (isWord(piece) || (hasOneNumber && /^\d{1,5}$/.test(piece)));
    if (!isPlain) noise += piece.length;
  }
  return hasManyNumbers ? total >= least : noise >= least && noise * 4 > total;
}

/** A long value that reads as words by chance still lacks their separators, or has signs that no name or path has. */
export function isGeneratedSecret(value: string): boolean {
  if (value.length < 24 || /\s|:\/\//.test(value)) return false;
  return /^[a-z\d]+$/i.test(value) ? isMixed(value) : /[@#%^&!]/.test(value) && /[$(*+=[{]/.test(value);
}

export function isMixed(value: string): boolean {
  return /\d/.test(value) && /[a-z]/i.test(value);
}

/** These forms are placeholders however random they look. */
const TEMPLATE =
  /^(?:\[redacted\]|\\?\$\{[A-Z_]+[:}]|\\?\$[A-Z_]+\d?$|(?:0x|[\w-]{0,12}[_-])?(?:\.{3}|…|\*{3,}|x{4,})$|(?:0x)?0+$)/;
const PLACEHOLDER = [
  /^(?:<[\w -]+(?:>|$)|…|\*{3}|\.{3}|\[?redacted|x{3}|changeme)/i,
  /^(?:\\?[$%#]?\{\{?(?:$| ?[.$]?[a-z_][\w.]*(?:$|[} :[(|]))|\\?[$%]?\([a-z_][\w-]*(?:$|[ ),])|\$?\{\{)/i,
  /^(?:\[[\w"'\], ]*$|%\w+%$|%[sd](?:$|[:@ ])|\\?\$(?:[a-z_]+\d?|\d)(?:$|[\s"'/:.$)}\]-]))/i,
  /^(?:[.~]{0,2}\/[\w./-]*$|(?:process|import\.meta|os|env|self|this|config|settings|secrets|var)\.)/,
  /^(?:your|my|example|placeholder|dummy)[a-z_ -]*$/i,
  /^(?:true|false|null|nil|none|undefined|string|required|optional|invalid|password|secret|token|bearer|basic)$/i,
];

/** Whether it stands for a secret that is elsewhere, or shows where one would go. */
export function isPlaceholder(value: string): boolean {
  return TEMPLATE.test(value) || (PLACEHOLDER.some((form) => form.test(value)) && !isRandom(value, 10));
}

const EXPRESSION =
  /^[&*!([{]{0,2}[a-z_$][\w$]*(?:(?:(?:[?!]?\.|::|->)[a-z_$][\w$]*)+[!?]?(?:$|[,;)}\]])|(?:(?:[?!]?\.|::|->)[a-z_$][\w$]*)*!?[([<](?:$|[\w$"'`&*/.()[\]{-]))/i;

/** Whether it is a call, an index, a generic type or a member of something. */
export function isExpression(value: string): boolean {
  if (!EXPRESSION.test(value) || /^[^"'`]*[@#%^~]/.test(value)) return false;
  // The arguments of a plainly named function may look random, as a regular expression does.
  const callee = /^[\w.:]{8,}(?=\(["'`/])/.exec(value)?.[0];
  return !isRandom(callee ?? value, callee ? 5 : 12);
}

/** What follows `password:` in a type, in code, on a form or in a message. */
const NOT_A_PASSWORD = [
  /^(?:str|text|(?:n?var)?char|any|unknown|never|number|int|integer|bool|boolean|bytes|buffer|object|yes|off|await|new)\W*$/i,
  /^(?:hash|hashed|plain|plaintext|raw|value|input|pwd|pass|passwd|passphrase|files|compat|empty|blank|hidden|masked)$/i,
  /^(?:the|this|that|what|why|how|when|where|which|not|please|can|does|should|string)\W*$/i,
  /^(?:set|unset|missing|invalid|incorrect|wrong|correct|valid|expired|changed|unchanged|updated|encrypted|n\/a|todo|tbd)\W*$/i,
  /^(?:[A-Z][a-z]+)*(?:Str|String|Bytes|Field|Type|Input|Control|Schema|Hash)\W*$|^(?:Password|Secret)[A-Z][a-z]+$/,
  /^[a-z]+(?:[A-Z][a-z]+)*(?:Pass(?:word|phrase)?|Pwd|Hash|Secret)$|^(?:[a-z]+_)+(?:pass(?:word)?|pwd|hash|secret)$/,
  /^(?:[!&*|>:@]['a-z_+-]*|[a-z_]+[,;:{(]|\W+|Uint8Array|&?\[u8\]|(?:password|pass|pwd)[12])$/i,
];

export function isTypeOrMessage(value: string): boolean {
  return NOT_A_PASSWORD.some((form) => form.test(value));
}

/** Whether it is a name of several words, or a constant's. */
export function isVariable(value: string): boolean {
  return /^_?[a-z]+\d?(?:_[a-z]+|[A-Z][a-z]+)+$|^[A-Z_]+$/.test(value) && !isRandom(value);
}

/** A sentence about a password has such words, and a passphrase seldom does. */
export function isProse(value: string): boolean {
  return /\b(?:the|an?|is|are|was|to|of|for|or|if|in|not|no|must|be|you|your|use[rd]?|required|optional|pass(?:word|phrase)s?)\b/i.test(
    value,
  );
}
