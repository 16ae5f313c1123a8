/** Masks an agent's own records, in which text is usually inside JSON strings, and sometimes twice over. */

import { asText, parseJson } from "../model/json.ts";
import { maskSecrets } from "./secrets.ts";

const STRING = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"?/g;
const DEEPEST = 4;

/** A string without a secret keeps its original escaping. */
export function maskRecords(text: string, depth = 0): string {
  if (depth === DEEPEST) return maskSecrets(text);
  const maskLiteral = (literal: string) => {
    // A string without escapes needs separate masking only for the patterns that depend on a line end.
    const plain = literal.length < 12 || !/[\\=]/.test(literal) ? undefined : asText(parseJson(literal));
    const masked = plain && maskRecords(plain, depth + 1);
    return masked === plain ? literal : JSON.stringify(masked);
  };
  return maskSecrets(text.replace(STRING, maskLiteral));
}
