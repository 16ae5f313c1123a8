/** Works out which text every match of a regular expression must hold, so that most chunks need not be unpacked. */
import type { AST } from "@eslint-community/regexpp";
import { foldToBytes } from "../model/normalize.ts";
import { ANYTHING, type Need, needAll, needAny, needText } from "../store/bloom-filter.ts";

/** A literal that every match has at this point, or a requirement that interrupts a run of literals. */
type Piece = string | Need;

function piecesOf(element: AST.Element): Piece[] {
  switch (element.type) {
    case "Character":
      return [String.fromCodePoint(element.value)];
    case "Assertion":
      return [];
    case "CharacterClass": {
      const [only, ...others] = element.elements;
      return !element.negate && only?.type === "Character" && others.length === 0 ? piecesOf(only) : [ANYTHING];
    }
    case "Group":
    case "CapturingGroup": {
      const [only, ...others] = element.alternatives;
      return only && others.length === 0 ? only.elements.flatMap(piecesOf) : [needOfChoice(element.alternatives)];
    }
    case "Quantifier": {
      if (element.min === 0) return [ANYTHING];
      // The first repetition adjoins the preceding text, and the last adjoins the following text.
      const round = piecesOf(element.element);
      return round.every((piece) => typeof piece === "string") ? [...round, ANYTHING, ...round] : [needOfRun(round)];
    }
    default:
      return [ANYTHING];
  }
}

function needOfRun(pieces: readonly Piece[]): Need {
  const needs: Need[] = [];
  let text = "";
  for (const piece of [...pieces, ANYTHING]) {
    if (typeof piece === "string") {
      text += piece;
    } else {
      needs.push(needText(foldToBytes(text)), piece);
      text = "";
    }
  }
  return needAll(needs);
}

function needOfChoice(alternatives: readonly AST.Alternative[]): Need {
  return needAny(alternatives.map((alternative) => needOfRun(alternative.elements.flatMap(piecesOf))));
}

export function needOfPattern(pattern: RegExp): Need {
  if (/^[\w -]+$/.test(pattern.source)) return needText(foldToBytes(pattern.source));
  // The parser is loaded lazily, since most runs search for no pattern or for a plain word.
  const { parseRegExpLiteral }: typeof import("@eslint-community/regexpp") = require("@eslint-community/regexpp");
  return needOfChoice(parseRegExpLiteral(pattern).pattern.alternatives);
}
