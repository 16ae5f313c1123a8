/** The few styles and ornaments that every pane shares. */
import { fit, type Line, measureLine, type Span, type Style, toSpan, truncate } from "../../model/line.ts";
import { sanitizeLine } from "../../model/safe-text.ts";
import { THEME } from "../../model/theme.ts";

export { THEME };
export const { muted: DIM, title: BOLD, accent: ACCENT, key: HEADING, warning: WARNING, error: ERROR } = THEME;

export const SPACE: Span = toSpan(" ");

/** A span of text that came from outside. */
export function toSafeSpan(text: string, style?: Style): Span {
  return toSpan(sanitizeLine(text), style);
}

/** The parts that have any text, with a dot between them. */
export function joinWithDots(parts: readonly (Span | null)[]): Line {
  return parts.flatMap((part) => (part?.text ? [toSpan(" · ", DIM), part] : [])).slice(1);
}

/** `── left ───── right ──` */
export function renderRule(width: number, left: Line = [], right: Line = [], style: Style = THEME.border): Line {
  const end = right.length > 0 && measureLine(right) + 12 <= width ? [SPACE, ...right, toSpan(" ──", style)] : [];
  const room = width - measureLine(end);
  const start = left.length > 0 ? [toSpan("── ", style), ...truncate(left, room - 5), SPACE] : [];
  return fit([...start, toSpan("─".repeat(Math.max(0, room - measureLine(start))), style), ...end], width);
}

/** The upright line between two panes, joined to the rules that run into it. */
export function renderDivider(left: readonly Line[], right: readonly Line[], height: number): Line[] {
  const isRule = (line: Line | undefined) => line?.[0]?.text.startsWith("─") === true;
  return Array.from({ length: height }, (_, y) => {
    const joints = isRule(left[y]) ? "┤┼" : "│├";
    return [toSpan(joints.charAt(isRule(right[y]) ? 1 : 0), THEME.border)];
  });
}

/** An item of a list, `width` cells wide. The selected one is a bar, in which matches stay underlined. */
export function renderItem(line: Line, selected: boolean, width: number): Line {
  if (!selected) return fit([SPACE, ...line], width);
  return fit([toSpan("❯"), ...line], width).map(({ text, style }) =>
    toSpan(text, { ...THEME.selection, bold: style?.bold, underline: style?.underline, unselected: style }),
  );
}

export function indent(lines: readonly Line[]): Line[] {
  return lines.map((line) => [SPACE, ...line]);
}

/** Exactly `height` lines of at most `width` cells. */
export function fitBlock(lines: readonly Line[], width: number, height: number): Line[] {
  return Array.from({ length: Math.max(0, height) }, (_, index) => truncate(lines[index] ?? [], width));
}
