/** Works out which text every match of a regular expression must hold, so that most chunks need not be unpacked. */
import type { AST } from "@eslint-community/regexpp";
import { foldToBytes } from "../model/normalize.ts";
import { ANYTHING, type Need, needAll, needAny, needText } from "../store/bloom-filter.ts";

/** Text that stands here in every match, or something that breaks a run of such text. */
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
      // The first round follows what comes before, and the last leads to what comes after.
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
  // Most runs search for no pattern, or for a plain word.
  const { parseRegExpLiteral }: typeof import("@eslint-community/regexpp") = require("@eslint-community/regexpp");
  return needOfChoice(parseRegExpLiteral(pattern).pattern.alternatives);
}
