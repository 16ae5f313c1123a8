import { measureGrapheme, splitGraphemes } from "../../model/width.ts";

/** One character and its complete style, as the parameters of one SGR sequence. Plain text has no style. */
export type StyledCell = Readonly<{ value: string; styles: readonly [string?] }>;

/** Matches an SGR sequence, plain ASCII, or other text with the ASCII letter before it, which it may combine with. */
const PIECE = /\x1b\[([\d;]*)m|([ -~]+(?![^\0-\x7f]))|[ -~]?[^\0-\x7f]+/g;
const PARAMETER = /[34]8;5;\d+|[34]8;2;\d+;\d+;\d+|\d+/g;
const PLAIN: StyledCell["styles"] = [];

/** In each pair, a parameter that matches the first cancels those that match the second. A colour cancels the last. */
const ENDS: readonly [RegExp, RegExp][] = [
  [/^0+$/, /./],
  [/^22$/, /^[12]$/],
  [/^23$/, /^3$/],
  [/^24$/, /^4$/],
  [/^27$/, /^7$/],
  [/^28$/, /^8$/],
  [/^29$/, /^9$/],
  [/^55$/, /^53$/],
  [/^[39]\d/, /^[39]\d/],
  [/^(4|10)\d/, /^(4|10)\d/],
];
const ONLY_ENDS = /^(0+|2\d|[34]9|55)$/;

function applyStyleChange(style: string, change: string): string {
  let active: string[] = style.match(PARAMETER) ?? [];
  for (const parameter of change.match(PARAMETER) ?? ["0"]) {
    const ended = ENDS.find(([ending]) => ending.test(parameter))?.[1];
    active = active.filter((old) => old !== parameter && !ended?.test(old));
    if (!ONLY_ENDS.test(parameter)) active.push(parameter);
  }
  return active.join(";");
}

/** Caches a function's results, because frames repeat the same few styles and words. */
function memoize<T>(compute: (text: string) => T): (text: string) => T {
  const known = new Map<string, T>();
  return (text) => {
    let answer = known.get(text);
    if (answer === undefined) {
      if (known.size >= 2000) known.clear();
      answer = compute(text);
      known.set(text, answer);
    }
    return answer;
  };
}

const combineStyles = memoize((both): StyledCell["styles"] => {
  const [style = "", change = ""] = both.split("|");
  const next = applyStyleChange(style, change);
  return next === "" ? PLAIN : [next];
});

const splitGraphemesCached = memoize(splitGraphemes);
const measureGraphemeCached = memoize(measureGrapheme);

export function measureCell(value: string): number {
  return value.length === 1 && value >= " " && value <= "~" ? 1 : measureGraphemeCached(value);
}

/** Splits a styled line into characters. Zero-width ones are left out, because Ink would give each a column. */
export function parseCells(line: string): StyledCell[] {
  const cells: StyledCell[] = [];
  let styles = PLAIN;
  for (const [text, change, ascii] of line.matchAll(PIECE)) {
    if (change !== undefined) styles = combineStyles(`${styles[0] ?? ""}|${change}`);
    else if (ascii !== undefined)
      for (let at = 0; at < text.length; at++) cells.push({ value: text.charAt(at), styles });
    else for (const value of splitGraphemesCached(text)) if (measureCell(value) > 0) cells.push({ value, styles });
  }
  return cells;
}

export function joinCells(cells: readonly StyledCell[]): string {
  let line = "";
  let current: string | undefined;
  for (const { value, styles } of cells) {
    const style = styles[0];
    if (style !== current) line += (current ? "\x1b[0m" : "") + (style ? `\x1b[${style}m` : "");
    current = style;
    line += value;
  }
  return current ? `${line}\x1b[0m` : line;
}
