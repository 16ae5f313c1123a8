/** Strips Markdown syntax from an excerpt. A parser would fail, because an excerpt can start and end anywhere. */

const SIGNS: readonly (readonly [RegExp, string])[] = [
  [/^[ \t]*(?:```.*|[-=*_|: ]{3,})$/gm, ""],
  [/^[ \t]*(?:(?:#{1,6}|>|[-*+](?: \[[ x]\])?)[ \t]+)+/gm, ""],
  [/(?<=^|\s)#{2,6} /g, ""],
  [/^[ \t]*\|(.*)$/gm, "$1"],
  [/ \|[ \t]*$/gm, " "],
  [/!?\[([^\]\n]{1,200})\]\([^)\s]*\)/g, "$1"],
  [/(?<![\w/*])\*\*+(?![\s/*])|(?<![\s/*])\*\*+(?![\w/*])|~~|`+/g, ""],
  [/(?<![\w*])\*(\p{L}[^*\n]{0,80}\p{L})\*(?![\w*])/gu, "$1"],
];

export function stripMarkdown(text: string): string {
  return SIGNS.reduce((stripped, [sign, kept]) => stripped.replace(sign, kept), text);
}
