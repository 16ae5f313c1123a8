import { MONTHS, type Period } from "../model/time-spec.ts";
import type { CompiledQuery, ResolvedQuery } from "./compiled-query.ts";

function formatPeriod({ start, end }: Period, now: number): string {
  const [first, last] = [new Date(start), new Date(end - 1)];
  const format = (date: Date) => `${date.getDate()} ${MONTHS[date.getMonth()]}`;
  const year = last.getFullYear() === new Date(now).getFullYear() ? "" : ` ${last.getFullYear()}`;
  return (format(first) === format(last) ? format(last) : `${format(first)} to ${format(last)}`) + year;
}

/** How the query was read, where that is not as typed: "freezing → freeze", "last week → 2 Mar to 8 Mar". */
export function listInterpretations(
  { plain }: CompiledQuery,
  resolved: ResolvedQuery | undefined,
  now: number,
): string[] {
  const words = (resolved?.words ?? []).flatMap(({ text, readAs }) => (readAs ? `${text} → ${readAs}` : []));
  return plain.time ? [...words, `${plain.time.text} → ${formatPeriod(plain.time, now)}`] : words;
}

/** "lacks: redis, timeout". Of a long paste, most missing words are only counted. */
export function formatMissing(missing: readonly string[]): string {
  const shown = missing.length > 5 ? missing.slice(0, 4) : missing;
  return `lacks: ${shown.join(", ")}${shown.length < missing.length ? ` and ${missing.length - shown.length} more` : ""}`;
}
