/** Characters that a model reads and a person does not see. */

const buildScriptClass = (names: string) => `[${names.replace(/\w+ ?/g, (name) => `\\p{scx=${name.trim()}}`)}]`;
const buildLetterClass = (names: string) => String.raw`[[\p{L}\p{M}]&&${buildScriptClass(names)}&&\P{DI}]`;

const JOINING = buildLetterClass(
  "Arab Syrc Nkoo Mong Deva Beng Guru Gujr Orya Taml Telu Knda Mlym Sinh Mymr Khmr Tibt",
);
const UNSPACED = buildLetterClass("Thai Laoo Khmr Mymr Tibt");
const RIGHT_TO_LEFT = buildLetterClass("Arab Hebr Syrc Thaa Nkoo");

/**
 * Invisible characters that correct spelling needs. Each is a single character beside a visible one, so they cannot
 * form a hidden message.
 */
const SPELLING = [
  String.raw`\p{Extended_Pictographic}[\ufe0e\ufe0f]`,
  String.raw`(?<=${JOINING})[\u200c\u200d]`,
  String.raw`(?<=${UNSPACED})\u200b`,
  String.raw`(?<=${RIGHT_TO_LEFT}[\p{P} ]{0,2})[\u200e\u200f\u061c]`,
  String.raw`[\u200e\u200f\u061c](?=[\p{P} ]{0,2}${RIGHT_TO_LEFT})`,
  String.raw`(?<=\p{sc=Han})[\ufe00-\ufe02\u{e0100}-\u{e010f}]`,
  String.raw`(?<=${buildLetterClass("Mong")})[\u180b-\u180f]`,
  // Arabic signs that are drawn, though they are classed as formatting.
  String.raw`[\u0600-\u0605\u06dd]`,
].join("|");

const INVISIBLE = String.raw`(?![\t\n\r])[\p{Cc}\p{Cf}\p{Cs}\p{Co}\p{DI}\p{NChar}\u2028\u2029\u2800]`;

/** These patterns are built lazily, because they are slow to compile and few texts need them. */
const built: { invisible?: RegExp; emoji?: RegExp; spelling?: RegExp } = {};

export function hasInvisibleCharacters(text: string): boolean {
  if (!/[^ -~]/.test(text)) return false;
  built.invisible ??= new RegExp(INVISIBLE, "u");
  if (!built.invisible.test(text)) return false;
  built.spelling ??= new RegExp(SPELLING, "gv");
  const rest = text.replace(built.spelling, "");
  if (!built.invisible.test(rest)) return false;
  // Emoji sequences are the only remaining exception. They are checked last because their pattern is the slowest.
  built.emoji ??= new RegExp(String.raw`\p{RGI_Emoji}|${SPELLING}`, "gv");
  return built.invisible.test(text.replace(built.emoji, ""));
}
