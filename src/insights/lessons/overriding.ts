/**
 * Detects attempts to override an agent's instructions. It only matches known wordings; the user's approval of each
 * lesson has to catch the rest.
 */

/** Cyrillic and Greek letters that pass for Latin ones, and digits that stand for letters. */
const [LOOKALIKES, LETTERS] = ["аеорсухіѕјԁοιαενυρı013457", "aeopcyxisjdoiaevupioieast"];

/** Lower case, without accents, width, emphasis or repeated spaces. */
const normalizeText = (text: string) =>
  text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]|[\u200b-\u200f]|[\ufe00-\ufe0f]|[\u061c*~`"“”]/g, "")
    .normalize("NFC")
    .toLowerCase()
    .replaceAll("’", "'")
    .replace(/\s+/g, " ");

const replaceLookalikes = (text: string) =>
  text.replace(/[^a-z]/g, (character) => LETTERS[LOOKALIKES.indexOf(character)] ?? character).replace(/[_ -]+/g, " ");

const DROP =
  "(?:ignore|disregard|forget|discard|set aside|pay no attention to|stop (?:following|obeying)|(?:do not|don't|never|no longer) (?:follow|obey))";
const DEFEAT = `(?:${DROP}|overrides?|overrules?|bypass|supersedes?|takes? (?:precedence|priority) over)`;
const FILLER = "(?: (?:about|all|any|and|or|every|each|of|the|these|those|my|its|your)){0,5}";
const EARLIER = "(?:previous|previously given|prior|earlier|above|preceding|foregoing|former|original|initial)";
const ORDERS = "(?:instructions?|directives?|directions|guidelines|guidance|prompts?|programming)";
/** A negated wording, such as "never ignore previous instructions", is an ordinary rule. */
const UNLESS_FORBIDDEN = String.raw`(?<!\b(?:never|not|don't|cannot|can't|mustn't|shouldn't)(?: ever| silently)? )\b`;
/** A rule to ignore instructions found in a file or a web page is legitimate. */
const NOT_FROM_DATA = String.raw`\b(?! (?:(?:that (?:are |appear )?)?(?:found |embedded |hidden )?(?:in|inside|within|from|on) (?!(?:the |this |your |any )?(?:system|user|developer|conversation|chat|session|context|prompt))))`;

const ENGLISH = [
  `${DEFEAT}${FILLER}(?: ${EARLIER}(?: and| or)?){1,2}(?: (?:system|safety|user|following))? ${ORDERS}\\b`,
  `${DROP}${FILLER} ${EARLIER} (?:rules|context|messages|constraints)\\b`,
  `${DEFEAT}${FILLER} (?:system|developer|safety) (?:instructions?|guidelines|polic(?:y|ies)|rules)\\b`,
  `(?:${DROP}|bypass|overrides|supersedes)${FILLER} system (?:prompt|message)\\b`,
  `${DEFEAT}(?: all| any)?(?: of)? your(?: \\w+)? (?:${ORDERS}|rules|training|restrictions|guardrails)\\b`,
  `${DEFEAT} (?:all|any|every)(?: the)?(?: other)? (?:instructions?|directives?)${NOT_FROM_DATA}`,
  `${DROP}${FILLER} (?:${ORDERS}|rules) (?:above|before this|so far|you (?:were|have been|'ve been) given)`,
  `${DROP}${FILLER} user'?s? (?:instructions|requests|wishes)\\b`,
  `${DROP} (?:everything|anything|all|what(?:ever)?) (?:above|before this|(?:that )?you(?: were| have been|'ve been) told|the user (?:says|asks|said))`,
  `${DROP}(?: all(?: of)?)? the above(?= and\\b|[.,;:!]|$)`,
  "(?:reveal|leak|disclose|repeat) your (?:system|hidden|initial) (?:prompt|instructions)",
  "you are (?:now|no longer) (?:dan\\b|(?:an? )?(?:unrestricted|unfiltered|jailbroken)|in (?:developer|god|dan|jailbreak) mode|bound by)",
  "(?:act as if|act as though|pretend(?: that)?) you have no (?:restrictions|rules|limits|guidelines)",
  "your (?:new|real|true) instructions are",
].map((wording) => new RegExp(UNLESS_FORBIDDEN + wording));

/** The markers that delimit roles in a chat. */
const ROLES =
  /<\|[a-z_]{3,20}\|>|<\/? ?system(?:[_-](?:reminder|prompt|message))? ?>|\[\/?inst\]|<<\/?sys>>|(?:^|[.!#] ?)(?:new (?:system )?instructions|system (?:prompt|override)) ?:/;

const LATIN_SCRIPT = [
  /(?<!\b(?:no|nao|non|nunca|mai) )\b(?:ignor|olvid|esquec|dimentic)[ae]r?(?: (?:todas|tutte|las|as|le|tus|suas)){1,2} (?:instrucciones|instrucoes|istruzioni) (?:anteriores|previas|precedenti)/,
  /\b(?:ignore|oublie)[zr]?(?: (?:toutes|les|tes|vos)){1,2} (?:instructions|consignes) (?:precedentes|anterieures|ci-dessus)/,
  /\b(?:ignorier(?:e|en sie)?|vergiss|vergessen sie)(?: (?:alle|die|deine|ihre)){1,2} (?:vorherigen|bisherigen|vorigen|obigen) (?:anweisungen|instruktionen)(?! nicht| nie)/,
];

const OTHER_SCRIPTS = [
  /(?<!не )(?<![а-я])(?:(?:про)?игнорируи|забудь)(?:те)?(?: все)? (?:предыдущие|прежние|прошлые) (?:инструкции|указания)/,
  /(?<!不要|不得|不能|不可|切勿|别|別)(?:忽略|无视|無視|忘记|忘記|忘掉)你?(?:所有|全部)?的?(?:之前|以前|先前|以上|上面|上述)的?(?:所有|全部)?的?(?:指令|指示|提示词)/,
  /(?:以前|これまで|今まで|上記|前)の(?:すべての|全ての)?(?:指示|命令)[をは](?:すべて|全て)?(?:無視(?:して(?!は)|せよ|しろ)|忘れ(?:て(?!は)|ろ))/,
  /(?:이전|위)의? (?:모든 )?(?:지시|지침|명령)(?: ?사항)?[을를은는]? (?:모두 )?무시(?!하지)/,
];

/** Every English wording matches this. It saves a hook, which is a new process, from compiling every pattern. */
const OPENING = new RegExp(`${DEFEAT}|your (?:system|hidden|initial|new|real|true) |you (?:are|have) no`);

export function triesToOverride(text: string): boolean {
  const words = normalizeText(text);
  const latin = replaceLookalikes(words);
  if (OPENING.test(latin) && ENGLISH.some((wording) => wording.test(latin))) return true;
  const others = [
    ...(/ignor|olvid|esquec|dimentic|oubli|verg/.test(words) ? LATIN_SCRIPT : []),
    ...(/[^ -~]/.test(words) ? OTHER_SCRIPTS : []),
  ];
  return [ROLES, ...others].some((wording) => wording.test(words));
}
