import { removeColours } from "../model/safe-text.ts";
import { SECRET_PATTERNS } from "./secret-patterns.ts";

export { MASK } from "./masking/heuristics.ts";

const applyPatterns = (text: string) => SECRET_PATTERNS.reduce((masked, { mask }) => mask(masked), text);

/** Every text that goes to a model or into a file made to be shared passes through here, before it is searched or cut. */
export function maskSecrets(text: string): string {
  if (text.length < 10) return text;
  const masked = applyPatterns(text);
  if (!text.includes("\x1b")) return masked;
  // A colour code, such as grep puts around a match, can hide a secret that shows once the code is removed.
  const plain = applyPatterns(removeColours(text));
  return plain === removeColours(masked) ? masked : plain;
}

export function containsSecret(text: string): boolean {
  return maskSecrets(text) !== text;
}

/** A setting that may have had a line of its own. */
const SETTING = /(?<!\S)[\w.-]{0,60}pass(?:word|wd|phrase)(?::| =) \S+/gi;

/** For a text that was cut and put on one line before it could be masked: its last word may be the start of a secret. */
export function maskTruncated(text: string): string {
  const whole = text.endsWith("…") ? text.replace(/(?<=^|\s)[!-~]*[\d=:_-][!-~]*…$/, "…") : text;
  return maskSecrets(whole).replace(SETTING, maskSecrets);
}
