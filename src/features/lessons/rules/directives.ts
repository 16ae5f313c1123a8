/** Distinguishes corrections and standing instructions from ordinary requests, by their English wording. */
import { LIST_MARK, splitProseLines, splitSentences } from "./sentences.ts";

/** `firm` means that it is worded as a correction or a lasting rule, not just as a limit on one task. */
export type Directive = Readonly<{ rule: string; said: string; firm: boolean }>;

const LONGEST_SENTENCE = 240;
/** A longer prompt is mostly pasted, so only its first and last lines are read. */
const LONGEST_PROMPT = 4000;

const joinAlternatives = (...choices: string[]) => `(?:${choices.join("|")})`;
const compilePrefix = (...choices: string[]) => new RegExp(`^${joinAlternatives(...choices)}`, "i");
const PAUSE = "[\\s,:;!.—–-]+";

const FILLER = compilePrefix(
  `(?:please|pls|also|and|but|ok|okay|oh|hey|btw|actually|wait|just|note|important)${PAUSE}`,
);
const REBUKE = compilePrefix(
  "(?:no+|nope|wrong|stop|again|ugh|that's (?:wrong|not right))\\s*[,:;!.—–-]+\\s*",
  "no (?=don't|dont|do not|never|always|use |we )",
  `(?:(?:as|like) )?i(?:'ve| have)? (?:already |just )?(?:told you|said|asked you|keep telling you)(?: before| already)?${PAUSE}(?:to |that )?`,
  `how many times (?:do|must) i (?:have to )?(?:tell you|say (?:it|this))${PAUSE}(?:to )?`,
);
const PERMANENT = compilePrefix(
  `(?:from now on|going forward|in (?:the )?future|as a rule|in this (?:repo|repository|project|codebase))${PAUSE}`,
  "(?:remember|reminder)\\s*[,:]\\s*",
);
const LEAD = compilePrefix("(?:remember|make sure|be sure) (?:to|you|that) (?=always |never )");
const WHO = "(?:(?:you|we) (?:should |must )|we )?";
const STANDING = compilePrefix(
  `${WHO}(?:always|never) (?!mind|seen|heard|been|had|got|get |gets |see |saw |thought|knew|did|was|the |a |on |\\w{3,}ing |\\w*[^e\\W]ed\\b|\\w*[^su\\W]s\\b)`,
  "(?:don't|do not) ever ",
  "(?:stop|quit) (?:using|adding|putting|writing|creating|making|asking|committing|pushing|editing|changing|touching|apologi[sz]ing|guessing|mocking|leaving|skipping|reformatting) ",
  "i (?:always )?prefer ",
  "we (?:only )?use .*\\b(?:not|never|here|instead|in this)\\b",
  "we (?:don't|do not) (?:use|allow|commit|write) ",
  "(?:whenever|every time|each time) you .*, (?!i |it |the )",
  "(?:before|after|when) [^,]+, (?:always|never) ",
);
const LIMIT = compilePrefix(
  "(?:you (?:should|must)(?: not|n't)|don't|dont|do not|avoid) (?!worry|bother|know|think|see|understand|get |care|mind|forget|stop|wait|like|have|need|remember)",
  "(?:only )?(?:use|prefer) (?!.* in \\S+\\.\\w).*(?:,? not |, never | instead of | rather than )",
  "prefer .* (?:over|to) ",
);
/** A rebuke yields a rule only if one of these follows it. */
const TAUGHT = compilePrefix("(?:only )?(?:use|prefer) ", "we (?:only )?use ", ".*, not \\S");
/** Wording that refers only to the current task. */
const ONE_OFF =
  /\b(?:for now|right now|yet|this time|today|for the moment|anything else|(?:this|these|those)(?! (?:repo|repository|project|codebase|machine))|that one|line \d+|the (?:first|second|other|last) one)\b|^(?:\S+ ){1,3}(?:it\b|them\b|that(?: again)?\W*$)|#\d/i;
/** Where a rule may follow a request or a complaint in the same sentence. */
const TAIL = /(?:[,;:—]| -) (?:and |but )?(?=(?:please |we )?(?:always|never) |from now on|remember[,:])/i;
const STATEMENT = /^(?:the|it|it's|its|that|that's|i|there|my)\b/i;

function stripPrefixes(sentence: string): { rest: string; rebuked: boolean; forGood: boolean } {
  let [rest, rebuked, forGood] = [sentence, false, false];
  for (let before = ""; before !== rest; ) {
    before = rest;
    rebuked ||= REBUKE.test(rest);
    rest = rest.replace(REBUKE, "");
    forGood ||= PERMANENT.test(rest) && !/^in this/i.test(rest);
    rest = rest.replace(PERMANENT, "").replace(FILLER, "").replace(LEAD, "");
  }
  return { rest: rest.replace(/^not to /i, "don't "), rebuked, forGood };
}

function parseDirective(said: string, afterRebuke: boolean): Directive | undefined {
  if (said.length > LONGEST_SENTENCE || said.endsWith("?")) return undefined;
  const { rest, rebuked, forGood } = stripPrefixes(said.replaceAll("’", "'"));
  const corrects = rebuked || afterRebuke;
  if (!rest.includes(" ") || ONE_OFF.test(rest)) return undefined;
  const lasting = forGood || / (?:from now on|going forward)\W*$/i.test(rest);
  const firm = STANDING.test(rest) || ((lasting || (corrects && TAUGHT.test(rest))) && !STATEMENT.test(rest));
  if (!firm && !LIMIT.test(rest)) return undefined;
  const bare = rest.replace(/[\s.!,;:]+$/, "").replace(/,? (?:please|again|from now on|going forward)$/i, "");
  return { rule: `${bare.charAt(0).toUpperCase()}${bare.slice(1)}.`, said, firm: firm || corrects };
}

function parseTrailingDirective(sentence: string): Directive | undefined {
  const cut = /["“]/.test(sentence) ? null : TAIL.exec(sentence);
  return cut ? parseDirective(sentence.slice(cut.index + cut[0].length), false) : undefined;
}

/** Code blocks, quotations and indented lines are somebody else's words. */
export function findDirectives(prompt: string): Directive[] {
  const lines = splitProseLines(prompt);
  const own = prompt.length > LONGEST_PROMPT && lines.length > 4 ? [...lines.slice(0, 2), ...lines.slice(-2)] : lines;
  const sentences = own
    .filter((line) => !/^(?: {4}|\t|\s*>)/.test(line))
    .flatMap((line) => splitSentences(line.replace(LIST_MARK, "")));
  const isRebuke = (sentence = "") => sentence.replace(REBUKE, "") === "" && sentence !== "";
  return sentences.flatMap(
    (sentence, at) => parseDirective(sentence, isRebuke(sentences[at - 1])) ?? parseTrailingDirective(sentence) ?? [],
  );
}
