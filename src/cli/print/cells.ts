/** Values as text. */
import type { Value } from "../../command/result.ts";
import { sanitizeLine, sanitizeText } from "../../model/safe-text.ts";
import { formatLocalTime } from "../../model/time-spec.ts";

const ESCAPES: Readonly<Record<string, string>> = { "\t": "\\t", "\n": "\\n", "\r": "\\r", "\\": "\\\\" };

/** The result is not yet safe to print. */
export function toCellText(value: Value | undefined): string {
  if (typeof value === "string") return value;
  if (value === null || value === undefined) return "";
  if (value instanceof Date) return formatLocalTime(value);
  return typeof value === "object" ? JSON.stringify(value) : String(value);
}

export const toCellLine = (value: Value | undefined) => sanitizeLine(toCellText(value));

export function formatTsvCell(value: Value | undefined): string {
  const text = toCellText(value);
  return /^[ -[\]-~]*$/.test(text)
    ? text
    : sanitizeText(text.replace(/[\t\n\r\\\u2028\u2029]/g, (sign) => ESCAPES[sign] ?? "\\n"));
}

/**
 * The places where a spreadsheet would start a formula, also with the full-width signs of East Asian keyboards. Where the
 * list separator is a semicolon, a spreadsheet starts a new cell after each one.
 */
const FORMULA_START = /^(?=\s*[=+\-@＝＋－＠]|\t)|(?<=;)(?="?[=+\-@＝＋－＠])/g;

/** Quotes as RFC 4180 does. An apostrophe makes a spreadsheet take what follows as text. */
export function formatCsvCell(value: Value | undefined): string {
  if (typeof value === "number") return String(value);
  const text = sanitizeText(toCellText(value)).replace(FORMULA_START, "'");
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
