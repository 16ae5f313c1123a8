/** Works out which text every match of a regular expression must hold, so that most chunks need not be unpacked. */
import type { AST } from "@eslint-community/regexpp";
import { normalizeToBytes } from "../model/normalize.ts";
import { NO_REQUIREMENT, type RequiredNgrams, requireAll, requireAny, requireText } from "../store/bloom-filter.ts";

/** A literal that every match has at this point, or a requirement that interrupts a run of literals. */
type Piece = string | RequiredNgrams;

function toPieces(element: AST.Element): Piece[] {
  switch (element.type) {
    case "Character":
      return [String.fromCodePoint(element.value)];
    case "Assertion":
      return [];
    case "CharacterClass": {
      const [only, ...others] = element.elements;
      return !element.negate && only?.type === "Character" && others.length === 0 ? toPieces(only) : [NO_REQUIREMENT];
    }
    case "Group":
    case "CapturingGroup": {
      const [only, ...others] = element.alternatives;
      return only && others.length === 0
        ? only.elements.flatMap(toPieces)
        : [requireAlternatives(element.alternatives)];
    }
    case "Quantifier": {
      if (element.min === 0) return [NO_REQUIREMENT];
      // The first repetition adjoins the preceding text, and the last adjoins the following text.
      const round = toPieces(element.element);
      return round.every((piece) => typeof piece === "string")
        ? [...round, NO_REQUIREMENT, ...round]
        : [requireSequence(round)];
    }
    default:
      return [NO_REQUIREMENT];
  }
}

function requireSequence(pieces: readonly Piece[]): RequiredNgrams {
  const needs: RequiredNgrams[] = [];
  let text = "";
  for (const piece of [...pieces, NO_REQUIREMENT]) {
    if (typeof piece === "string") {
      text += piece;
    } else {
      needs.push(requireText(normalizeToBytes(text)), piece);
      text = "";
    }
  }
  return requireAll(needs);
}

function requireAlternatives(alternatives: readonly AST.Alternative[]): RequiredNgrams {
  return requireAny(alternatives.map((alternative) => requireSequence(alternative.elements.flatMap(toPieces))));
}

export function findRequiredNgrams(pattern: RegExp): RequiredNgrams {
  if (/^[\w -]+$/.test(pattern.source)) return requireText(normalizeToBytes(pattern.source));
  // The parser is loaded lazily, since most runs search for no pattern or for a plain word.
  const { parseRegExpLiteral }: typeof import("@eslint-community/regexpp") = require("@eslint-community/regexpp");
  return requireAlternatives(parseRegExpLiteral(pattern).pattern.alternatives);
}
