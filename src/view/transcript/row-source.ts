/**
 * Records what a drawn row was made from, so that it can be copied as it was before wrapping and framing. The record is
 * in the style of an empty span, which margins and restyling leave in place.
 */
import { getLineText, type Line, type Span, type Style, toSpan } from "../../model/line.ts";

/** One line of a text, and the rows that it was wrapped into. With no rows, it is only copied whole. */
type Source = Readonly<{ text: string | null; rows: readonly Line[] }>;
/** All rows of a code block share one of these. */
export type DrawnBlock = Readonly<{ code: string }>;

type TaggedStyle = Style & Readonly<{ source?: Source; row?: number; block?: DrawnBlock; copyAs?: string }>;

const getTags = ({ style }: Span): TaggedStyle => style ?? {};
const createTag = (style: TaggedStyle) => toSpan("", style);

export function tagWrapped(rows: readonly Line[], text: string): Line[] {
  const source = { text, rows };
  return rows.map((line, row) => [createTag({ source, row }), ...line]);
}

/** Any of these rows is copied as the whole `text`, or as nothing if that is null. */
export function tagWhole(rows: readonly Line[], text: string | null): Line[] {
  const tag = createTag({ source: { text, rows: [] } });
  return rows.map((line) => [tag, ...line]);
}

export function tagBlock(rows: readonly Line[], block: DrawnBlock): Line[] {
  const tag = createTag({ block });
  return rows.map((line) => [tag, ...line]);
}

/** Margins are not copied, except for those made here, such as a list's markers. */
export function createCopiedSpan(text: string, style?: Style, copyAs = text): Span {
  const tagged: TaggedStyle = { ...style, copyAs };
  return toSpan(text, tagged);
}

/** Blank space as wide as `label`, which is copied if the label is. */
export function createMargin(label: Line, cells: number): Span {
  const blank = " ".repeat(cells);
  return label.some((span) => getTags(span).copyAs !== undefined) ? createCopiedSpan(blank) : toSpan(blank);
}

export const isBlockTag = (span: Span): boolean => getTags(span).block !== undefined;

export function getRowBlock(line: Line): DrawnBlock | undefined {
  const tag = line.find(isBlockTag);
  return tag && getTags(tag).block;
}

/** Wrapping changes only white space, so the other characters tell where in the text a row begins. */
function findRowStart({ text, rows }: Source, row: number): number {
  if (row <= 0 || text === null) return 0;
  let before = rows.slice(0, row).reduce((sum, line) => sum + getLineText(line).replace(/\s/g, "").length, 0);
  for (const { index } of text.matchAll(/\S/g)) if (before-- === 0) return index;
  return text.length;
}

type CopiedLine = { source: Source; margin: string; first: number; last: number };

function readRow(line: Line): CopiedLine {
  const at = line.findIndex((span) => getTags(span).source !== undefined);
  const tag = line[at];
  const { source, row = 0 } = tag ? getTags(tag) : {};
  const margin = line.slice(0, Math.max(0, at)).map((span) => getTags(span).copyAs ?? "");
  // A heading or a rule has no source, and is copied as its words.
  const words = () => getLineText(line).replace(/[│─\s]+/g, " ");
  return { source: source ?? { text: words().trim(), rows: [] }, margin: margin.join(""), first: row, last: row };
}

function formatCopied({ source, margin, first, last }: CopiedLine, indent: number): string {
  const text = source.text ?? "";
  const isCut = last < source.rows.length - 1;
  const part = text.slice(findRowStart(source, first), isCut ? findRowStart(source, last + 1) : undefined);
  return part === "" ? margin.slice(indent).trimEnd() : margin.slice(indent) + (isCut ? part.trimEnd() : part);
}

/** The text of some rows: wrapped lines joined, without margins and bars, and without the list indentation that all share. */
export function getRowsText(rows: readonly Line[]): string {
  const lines: CopiedLine[] = [];
  for (const line of rows.map(readRow)) {
    const previous = lines.at(-1);
    if (previous?.source === line.source) previous.last = line.last;
    else if (line.source.text !== null) lines.push(line);
  }
  const indent = lines.reduce(
    (least, { source, margin }) => (source.text ? Math.min(least, margin.search(/\S|$/)) : least),
    Number.POSITIVE_INFINITY,
  );
  const texts = lines.map((line) => formatCopied(line, indent));
  return texts.slice(Math.max(0, texts.findIndex(Boolean)), texts.findLastIndex(Boolean) + 1).join("\n");
}
