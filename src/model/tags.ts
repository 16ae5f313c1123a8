/** The tags that a user gives to sessions. A tag needs no quotes in a query, in a list with commas or in a shell. */
import { sanitizeLine, shorten } from "./safe-text.ts";

const LONGEST_TAG = 40;
const TAG = /^[\p{L}\p{N}][\p{L}\p{N}\p{M}_./-]*$/u;

/** Tags are shown after a `#`, so they may be typed with one. */
export function normalizeTag(typed: string): string {
  return typed.replace(/^#/, "").normalize("NFKC").toLowerCase();
}

/** Says why the typed text is not a tag, or returns null if it is one. */
export function findTagError(typed: string): string | null {
  const tag = normalizeTag(typed);
  const refusal = `'${shorten(sanitizeLine(typed), 20)}' is not a tag.`;
  if (!TAG.test(tag)) return `${refusal} Use letters and digits, and after the first also - _ . /`;
  return [...tag].length > LONGEST_TAG ? `${refusal} Use at most ${LONGEST_TAG} characters.` : null;
}

export function formatTags(tags: readonly string[] = []): string {
  return tags.map((tag) => `#${tag}`).join(" ");
}
