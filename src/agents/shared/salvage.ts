/** Recovers the complete records from a line that a crash left mixed with garbage or with another record. */
import { isRecord, type Json, parseJson } from "../../model/json.ts";

const MAX_LENGTH = 16 * 1024 * 1024;
const MAX_RECORDS = 1000;
const FIRST_KEY = /^\{\s*"[^"]{1,40}"/;

function isEscaped(line: string, at: number): boolean {
  let start = at;
  while (line[start - 1] === "\\") start--;
  return (at - start) % 2 === 1;
}

/** Returns the index of the brace that matches the one at `from`, searching forwards or backwards, or -1. */
function matchBrace(line: string, from: number, step: 1 | -1): number {
  let depth = 0;
  let isInString = false;
  for (let at = from; at >= 0 && at < line.length; at += step) {
    const sign = line[at];
    if (sign === '"' && !isEscaped(line, at)) isInString = !isInString;
    else if (!isInString && (sign === "{" || sign === "}")) depth += sign === "{" ? step : -step;
    if (depth === 0) return at;
  }
  return -1;
}

const looksNested = (before: string) => /[:,[]$/.test(before.trimEnd().slice(-1));

/** `end` is the index after the last record found from the start. `hasGarbage` means the line holds other text too. */
type SalvagedRecords = Readonly<{ records: readonly Json[]; end: number; hasGarbage: boolean }>;

/** A line that may still grow is only searched from its start, since its last object could be part of a larger one. */
export function salvageRecords(line: string, isWhole: boolean, maxValues: number): SalvagedRecords {
  if (line.length > MAX_LENGTH) return { records: [], end: 0, hasGarbage: true };
  const parse = (text: string) => {
    const value = FIRST_KEY.test(text) ? parseJson(text, maxValues) : undefined;
    return isRecord(value) ? value : undefined;
  };
  const records: Json[] = [];
  let end = 0;
  let hasGarbage = false;
  while (records.length < MAX_RECORDS) {
    const open = line.indexOf("{", end);
    const before = line.slice(end, open);
    if (open < 0 || looksNested(before) || (!isWhole && before.trim())) break;
    const close = matchBrace(line, open, 1);
    const record = parse(line.slice(open, close + 1));
    if (!record) break;
    records.push(record);
    hasGarbage ||= before.trim() !== "";
    end = close + 1;
  }

  const last: Json[] = [];
  let rest = line.slice(end).trim();
  while (isWhole && last.length < MAX_RECORDS && rest.endsWith("}")) {
    const open = matchBrace(rest, rest.length - 1, -1);
    const [before, text] = [rest.slice(0, open), rest.slice(open)];
    // A record can be cut off exactly where a value would start. The next record then begins with the same key as the
    // truncated one.
    const isNested = looksNested(before) && FIRST_KEY.exec(before)?.[0] !== FIRST_KEY.exec(text)?.[0];
    const record = open < 0 || isNested ? undefined : parse(text);
    if (!record) break;
    last.unshift(record);
    rest = before.trimEnd();
  }
  return { records: [...records, ...last], end, hasGarbage: hasGarbage || rest !== "" };
}
