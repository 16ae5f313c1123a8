import type { Range } from "../model/normalize.ts";

/** `range` is the part of the match that the snippet shows. */
export type Snippet = Readonly<{ text: string; range: Range }>;

/** Returns at most `limit` code points around a match, including the ellipses. */
export function createSnippet(text: string, [start, end]: Range, limit: number): Snippet {
  if (text.length <= limit) return { text, range: [start, end] };
  // Reading one code point more than fits shows whether the text continues.
  const reach = 2 * limit + 4;
  const before = [...text.slice(Math.max(0, start - reach), start)].slice(-limit - 1);
  const rest = [...text.slice(start, start + reach)].slice(0, limit + 1);
  const matched = Math.min(rest.length, [...text.slice(start, Math.min(end, start + reach))].length);
  const spare = Math.max(0, limit - matched);
  const lead = Math.min(before.length, Math.max(Math.floor(spare / 2), limit - rest.length));
  const left = before.slice(before.length - lead);
  if (lead < before.length) left[0] = "…";
  if (left.length === limit && matched > 0) left.pop();
  const right = rest.slice(0, limit - left.length);
  const cut = right.length < rest.length && right.length > 1;
  if (cut) right[right.length - 1] = "…";
  const shown = right.slice(0, Math.min(matched, right.length - Number(cut))).join("");
  const from = left.join("").length;
  return { text: left.join("") + right.join(""), range: [from, from + shown.length] };
}
