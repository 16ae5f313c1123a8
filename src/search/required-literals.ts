/** Works out which text every match of a regular expression must hold, so that most text need not be searched. */
import type { AST } from "@eslint-community/regexpp";
import { MASK } from "../insights/masking/heuristics.ts";
import { normalizeToBytes } from "../model/normalize.ts";
import { type RequiredNgrams, requireAll, requireAny, requireText } from "../store/bloom-filter.ts";

/** A match holds one of these sequences: all of its literals, and what its nested choices ask for. */
type Choice = readonly (readonly Piece[])[];
type Piece = string | Choice;

/** Ends a run of literals, and asks for nothing. */
const ANYTHING: Choice = [[]];

function toPieces(element: AST.Element): Piece[] {
  switch (element.type) {
    case "Character":
      return [String.fromCodePoint(element.value)];
    case "Assertion":
      return [];
    case "CharacterClass": {
      const [only, ...others] = element.elements;
      return !element.negate && only?.type === "Character" && others.length === 0 ? toPieces(only) : [ANYTHING];
    }
    case "Group":
    case "CapturingGroup": {
      const [only, ...others] = element.alternatives;
      return only && others.length === 0 ? only.elements.flatMap(toPieces) : [toChoice(element.alternatives)];
    }
    case "Quantifier": {
      if (element.min === 0) return [ANYTHING];
      // The first repetition adjoins the preceding text, and the last adjoins the following text.
      const round = toPieces(element.element);
      return round.every((piece) => typeof piece === "string") ? [...round, ANYTHING, ...round] : [[joinRuns(round)]];
    }
    default:
      return [ANYTHING];
  }
}

function joinRuns(pieces: readonly Piece[]): Piece[] {
  const joined: Piece[] = [];
  for (const piece of pieces) {
    const last = joined.at(-1);
    if (typeof piece === "string" && typeof last === "string") joined[joined.length - 1] = last + piece;
    else joined.push(piece);
  }
  return joined;
}

function toChoice(alternatives: readonly AST.Alternative[]): Choice {
  return alternatives.map(({ elements }) => joinRuns(elements.flatMap(toPieces)));
}

function parsePattern(pattern: RegExp): Piece {
  if (/^[\w -]+$/.test(pattern.source)) return pattern.source;
  // The parser is loaded lazily, since most runs search for no pattern or for a plain word.
  const { parseRegExpLiteral }: typeof import("@eslint-community/regexpp") = require("@eslint-community/regexpp");
  return toChoice(parseRegExpLiteral(pattern).pattern.alternatives);
}

function toNgrams(piece: Piece): RequiredNgrams {
  if (typeof piece === "string") return requireText(normalizeToBytes(piece));
  return requireAny(piece.map((sequence) => requireAll(sequence.map(toNgrams))));
}

export const findRequiredNgrams = (pattern: RegExp) => toNgrams(parsePattern(pattern));

/** A character outside ASCII whose bytes may differ in a match: one that has another case, or stands for bad bytes. */
const VARIABLE = /[^\0-\x7f](?<=[\p{Changes_When_Casemapped}\p{Cased}\p{Cs}\ufffd])/u;

const measureShortest = (literals: readonly string[]) => Math.min(...literals.map(({ length }) => length));

function pickLongest(options: readonly string[][]): string[] {
  return options.reduce((best, each) => (measureShortest(each) > measureShortest(best) ? each : best), [""]);
}

function toLiterals(piece: Piece): string[] {
  if (typeof piece === "string") return pickLongest(piece.split(VARIABLE).map((part) => [part]));
  return piece.flatMap((sequence) => pickLongest(sequence.map(toLiterals)));
}

/** Every match holds one of these, but for the case of ASCII letters. Null if there is no such list. */
export function findRequiredLiterals(pattern: RegExp): string[] | null {
  const literals = toLiterals(parsePattern(pattern));
  return literals.includes("") ? null : literals;
}

function overlapsMask(piece: Piece): boolean {
  if (typeof piece !== "string") return piece.some((sequence) => sequence.some(overlapsMask));
  const text = piece.toLowerCase();
  const sharesEnd = (_: string, at: number) => text.startsWith(MASK.slice(at)) || text.endsWith(MASK.slice(0, at + 1));
  return text.includes(MASK) || MASK.includes(text) || [...MASK].some(sharesEnd);
}

/**
 * Whether a match may take required text from a mask, which the stored text lacks. Masked text must then be searched in
 * full: a filter would lose matches, and `redacted|GUESS` would tell whether a secret holds the guess.
 */
export const mayRequireMask = (pattern: RegExp) => overlapsMask(parsePattern(pattern));
