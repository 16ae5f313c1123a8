import { SECRET_PATTERNS } from "./secret-patterns.ts";

export { MASK } from "./masking/heuristics.ts";

/** Every text that goes to a model or into a file made to be shared passes through here, before it is searched or cut. */
export function maskSecrets(text: string): string {
  if (text.length < 10) return text;
  let masked = text;
  for (const { mask } of SECRET_PATTERNS) masked = mask(masked);
  return masked;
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
