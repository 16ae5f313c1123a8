import type { Range } from "./normalize.ts";
import { measureText, takeWidth } from "./width.ts";

/** The terminal's own colours in the order of their numbers. The user's terminal decides how they look. */
export const COLOR_NAMES = [
  ...(["black", "red", "green", "yellow", "blue", "magenta", "cyan", "white", "gray", "bright-red"] as const),
  ...(["bright-green", "bright-yellow", "bright-blue", "bright-magenta", "bright-cyan", "bright-white"] as const),
];
/** A name, a number of the 256-colour palette, or `#rrggbb`. */
export type Color = (typeof COLOR_NAMES)[number] | number | `#${string}`;

export type Style = Readonly<{
  color?: Color;
  background?: Color;
  bold?: boolean;
  dim?: boolean;
  italic?: boolean;
  underline?: boolean;
  inverse?: boolean;
  strike?: boolean;
  /** Its name in the theme. */
  role?: string;
  /** For selected text, its style when it is not selected. */
  unselected?: Style;
}>;

/** The user's styles, by role. */
export type Theme = Readonly<Record<string, Style>>;

/** The text is sanitized and has no tabs or line feeds. */
export type Span = Readonly<{ text: string; style?: Style }>;
export type Line = readonly Span[];

/** The style of matched text everywhere. It is also visible without colour. */
export const MATCH: Style = { color: "yellow", bold: true, underline: true, dim: false, role: "match" };

export function toSpan(text: string, style?: Style): Span {
  return style ? { text, style } : { text };
}

export const toDim = (text: string) => toSpan(text, { dim: true });
export const toBold = (text: string) => toSpan(text, { bold: true });

export function getLineText(line: Line): string {
  return line.map((part) => part.text).join("");
}

export function measureLine(line: Line): number {
  return line.reduce((sum, part) => sum + measureText(part.text), 0);
}

/** Cuts a line that is wider than `width`, ending it with an ellipsis. */
export function truncate(line: Line, width: number): Line {
  if (measureLine(line) <= width) return line;
  const kept: Span[] = [];
  let room = width - 1;
  for (const part of room < 0 ? [] : line) {
    const text = takeWidth(part.text, room);
    if (text.length < part.text.length) return [...kept, toSpan(`${text}…`, part.style)];
    kept.push(part);
    room -= measureText(text);
  }
  return kept;
}

/** Pads or truncates a line to exactly `width` cells. */
export function fit(line: Line, width: number): Line {
  const cut = truncate(line, width);
  const room = width - measureLine(cut);
  return room > 0 ? [...cut, toSpan(" ".repeat(room))] : cut;
}

/** Puts `left` and `right` at the two ends of `width` cells. The left side is truncated first. */
export function justifyLine(left: Line, right: Line, width: number): Line {
  const end = truncate(right, width);
  const room = width - measureLine(end);
  return end.length === 0 ? fit(left, width) : [...fit(truncate(left, room - 1), room), ...end];
}

export function alignColumns(rows: readonly (readonly Line[])[]): Line[] {
  const widths: number[] = [];
  for (const row of rows)
    for (const [i, cell] of row.entries()) widths[i] = Math.max(widths[i] ?? 0, measureLine(cell));
  return rows.map((row) => row.flatMap((cell, i) => (i < row.length - 1 ? fit(cell, (widths[i] ?? 0) + 2) : cell)));
}

export function restyle(line: Line, style: Style): Line {
  return line.map((part) => toSpan(part.text, { ...part.style, ...style }));
}

/** Applies `style` to ranges of the line's text, which must be sorted and must not overlap. */
export function mark(line: Line, ranges: readonly Range[], style: Style = MATCH): Line {
  if (ranges.length === 0) return line;
  const marked: Span[] = [];
  let offset = 0;
  let next = 0;
  for (const part of line) {
    const end = offset + part.text.length;
    for (let at = offset; at < end; ) {
      while ((ranges[next]?.[1] ?? end) <= at) next += 1;
      const [from, to] = ranges[next] ?? [end, end];
      const inside = at >= from;
      const stop = Math.min(inside ? to : from, end);
      const shown = inside ? { ...part.style, ...style } : part.style;
      marked.push(toSpan(part.text.slice(at - offset, stop - offset), shown));
      at = stop;
    }
    offset = end;
  }
  return marked;
}

/** `styled` leaves out colours and keeps bold, underline and the like, as `NO_COLOR` asks. */
export type Palette = "color" | "styled" | "plain";

/** These matter more than the selection, so they keep their colour in it. */
const LOUD_ROLES = ["waiting", "match"];

/** A selection that has no colour of its own, only a background for example, lets all text keep its colour. */
function applyTheme(style: Style, theme: Theme): Style {
  const own = style.role === undefined ? undefined : theme[style.role];
  const themed = own ? { ...style, color: undefined, ...own } : style;
  if (!style.unselected) return themed;
  const isLoud = LOUD_ROLES.includes(style.unselected.role ?? "");
  if (!isLoud && (themed.color !== undefined || themed.inverse)) return themed;
  const usual = applyTheme(style.unselected, theme);
  if (usual.background !== undefined) return usual;
  const added = Object.entries(themed).filter(([, value]) => value !== undefined && value !== false);
  return { ...usual, ...Object.fromEntries(added), color: usual.color };
}

const COLOR_INDEXES = new Map<Color, number>(COLOR_NAMES.map((name, index) => [name, index]));

/** `base` is 30 for text and 40 for the background. */
function toColorCode(color: Color | undefined, base: number): string {
  if (color === undefined) return "";
  if (typeof color === "number") return `${base + 8};5;${color}`;
  const index = COLOR_INDEXES.get(color);
  if (index !== undefined) return String(base + (index < 8 ? index : index + 52));
  return `${base + 8};2;${[1, 3, 5].map((at) => Number.parseInt(color.slice(at, at + 2), 16)).join(";")}`;
}

function toSgrCodes(style: Style, palette: Palette): string {
  const { bold, dim, italic, underline, inverse, strike, color, background } = style;
  const hues = palette === "color" ? [toColorCode(color, 30), toColorCode(background, 40)] : [];
  return [bold && 1, dim && !bold && 2, italic && 3, underline && 4, inverse && 7, strike && 9, ...hues]
    .filter(Boolean)
    .join(";");
}

/** Renders a line with ANSI escape codes. */
export function paint(line: Line, palette: Palette, theme: Theme = {}): string {
  if (palette === "plain") return getLineText(line);
  let text = "";
  let current = "";
  for (const part of line) {
    if (part.text === "") continue;
    const codes = part.style ? toSgrCodes(applyTheme(part.style, theme), palette) : "";
    if (codes !== current) text += (current && "\x1b[0m") + (codes && `\x1b[${codes}m`);
    text += part.text;
    current = codes;
  }
  return current ? `${text}\x1b[0m` : text;
}
