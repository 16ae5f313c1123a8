/** Narrows untrusted data. Each function returns `undefined` or an empty value if the type is wrong. */
import { isWithinLimits } from "./json-limits.ts";

export type Json = Readonly<Record<string, unknown>>;

export function isRecord(value: unknown): value is Json {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

const EMPTY: Json = {};

/** The value if it is an object, else an empty one, so that paths into a record need no checks. */
export function asRecord(value: unknown): Json {
  return isRecord(value) ? value : EMPTY;
}

export function asList(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : [];
}

export function asRecords(value: unknown): Json[] {
  return asList(value).filter(isRecord);
}

export function asText(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}

export function asTexts(value: unknown): string[] {
  return asList(value).filter((item) => typeof item === "string");
}

export function asNumber(value: unknown): number | undefined {
  return typeof value === "number" && Number.isFinite(value) ? value : undefined;
}

export function parseJson(source: string, maxValues = Number.POSITIVE_INFINITY): unknown {
  if (!isWithinLimits(source, maxValues)) return undefined;
  try {
    return JSON.parse(source);
  } catch {
    return undefined;
  }
}

const LATEST = Date.UTC(2200, 0);

/** Converts a date string, or seconds or milliseconds since the epoch, to milliseconds. */
export function asTime(value: unknown): number | null {
  const isIso = typeof value === "string" && value.length === 24 && value[10] === "T" && value[23] === "Z";
  const count = !isIso && typeof value === "string" && /^\d{9,}(?:\.\d+)?$/.test(value) ? Number(value) : value;
  let at = Number.NaN;
  if (typeof count === "number") at = count < 1e11 ? count * 1000 : count;
  // Date.parse makes a date of nearly any text that holds a digit, so a year and one more number are required.
  else if (isIso || (typeof value === "string" && /\d{4}/.test(value) && /\d\D+\d/.test(value))) at = Date.parse(value);
  return at > 0 && at < LATEST ? Math.round(at) : null;
}

/** Parses JSON that is embedded in a string. Anything else, such as truncated JSON, is returned unchanged. */
export function parseEmbeddedJson(value: unknown): unknown {
  return typeof value === "string" ? (parseJson(value) ?? value) : value;
}
