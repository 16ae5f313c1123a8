import { describeError, UserError } from "../model/user-error.ts";

const SYNTAX = new Set("^$\\.*+?()[]{}|/");
const POSIX_CLASSES: Readonly<Record<string, string>> = {
  alnum: "a-zA-Z0-9",
  alpha: "a-zA-Z",
  ascii: "\\x00-\\x7f",
  blank: " \\t",
  cntrl: "\\x00-\\x1f\\x7f",
  digit: "0-9",
  graph: "!-~",
  lower: "a-z",
  print: " -~",
  punct: "!-\\/:-@\\[-`\\{-~",
  space: "\\s",
  upper: "A-Z",
  word: "\\w",
  xdigit: "0-9a-fA-F",
};
const PIECE =
  /\\[pP]\{[^}]*\}|\\[pP][A-Z]|\\[xu]\{[0-9a-fA-F]+\}|\\.|\[:[a-z]+:\]|\(\?P<|\(\?[iu]+:|&&|\{\d+(?:,\d*)?\}|./gsu;

function isValidRegex(source: string): boolean {
  try {
    return Boolean(new RegExp(source, "u"));
  } catch {
    return false;
  }
}

/** `\pL` and `\p{Han}` as JavaScript spells them. */
function translateProperty(piece: string): string {
  const sign = piece.slice(0, 2);
  const name = piece.slice(2).replace(/[{}]/g, "");
  const capital = name.charAt(0).toUpperCase() + name.slice(1);
  return [name, `Script=${capital}`, capital].map((known) => `${sign}{${known}}`).find(isValidRegex) ?? piece;
}

function translateEscape(piece: string, inClass: boolean): string {
  if (/^\\[pP]./.test(piece)) return translateProperty(piece);
  if (piece.startsWith("\\x{")) return `\\u${piece.slice(2)}`;
  if (piece === "\\A" && !inClass) return "(?<![^])";
  if (piece === "\\z" && !inClass) return "(?![^])";
  if (piece === "\\<" && !inClass) return "\\b(?=\\w)";
  if (piece === "\\>" && !inClass) return "\\b(?<=\\w)";
  const character = piece.slice(1);
  if (/^[a-zA-Z0-9]/.test(character) || SYNTAX.has(character)) return piece;
  return `\\u{${character.codePointAt(0)?.toString(16)}}`;
}

/** Accepts what grep-like tools accept and JavaScript's Unicode mode does not: `\-`, `\"`, `\p{Han}`, `[[:digit:]]`. */
function translate(source: string, ignoresCase: boolean): string {
  let inClass = false;
  return source.replace(PIECE, (piece) => {
    if (piece.length > 1 && piece.startsWith("\\")) return translateEscape(piece, inClass);
    if (piece.startsWith("[:")) return inClass ? (POSIX_CLASSES[piece.slice(2, -2)] ?? piece) : piece;
    if (inClass) {
      if (piece === "&&") throw new SyntaxError(": && in a class is not supported; a lookahead does the same");
      inClass = piece !== "]";
      return piece;
    }
    inClass = piece === "[";
    if (piece === "(?P<") return "(?<";
    if (piece.endsWith(":") && piece.length > 1 && ignoresCase) return "(?:";
    return piece === "]" || piece === "{" || piece === "}" ? `\\${piece}` : piece;
  });
}

/** Compiles a user's regular expression as global, Unicode and, unless it starts with `(?-i)`, case-insensitive. */
export function compilePattern(source: string): RegExp {
  const [prefix = "", on = "", off = ""] = /^\(\?([imsux]*)(?:-([imsu]+))?\)/.exec(source) ?? [];
  const flags = ["g", "u", off.includes("i") ? "" : "i", ...["m", "s"].filter((flag) => on.includes(flag))].join("");
  try {
    const body = source.slice(prefix.length);
    const packed = on.includes("x") ? body.replace(/(\\.)|\s+|#[^\n]*/gs, "$1") : body;
    return new RegExp(translate(packed, flags.includes("i")), flags);
  } catch (error) {
    const cause = error instanceof Error ? error.message.slice(error.message.lastIndexOf(": ") + 2) : "";
    throw new UserError(
      `Invalid regex '${source}': ${cause.toLowerCase()}. Put \\ before a special character to match it literally.`,
    );
  }
}

/** Why a pattern cannot be used, or null. */
export function findPatternError(source: string): string | null {
  try {
    compilePattern(source);
    return null;
  } catch (error) {
    return describeError(error);
  }
}
