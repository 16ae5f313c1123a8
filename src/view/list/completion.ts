import { sanitizeLine } from "../../model/safe-text.ts";
import { parseQuery, quotePhrase, STATES, WHERES } from "../../search/query.ts";
import type { EngineStatus } from "../protocol.ts";
import type { BrowserState } from "../state.ts";

export type Completion = Readonly<{
  /** The values that fit, best first. */
  values: readonly string[];
  /** What the first of them adds to the typed text. */
  rest: string;
  /** The whole query with it. */
  query: string;
  /** A partial value of this filter would match nothing, so the list shows the results for the completed value. */
  needsWhole: boolean;
}>;

const DAYS = ["today", "yesterday"];
const FIXED: EngineStatus["values"] = { in: WHERES, is: STATES, on: DAYS, since: DAYS, until: DAYS };

/** Completes a filter's value at the end of the query, until the value is complete. */
export function getCompletion({ editor: { text, caret }, status }: BrowserState): Completion | null {
  const token = parseQuery(text).tokens.at(-1);
  if (!token?.key || token.end !== text.length || caret !== text.length) return null;
  const valuesStart = text.indexOf(":", token.start) + 1;
  const start = Math.max(valuesStart, text.lastIndexOf(",") + 1);
  const typed = text.slice(start).toLowerCase();
  const given = text.slice(valuesStart, start).split(",");
  const values = (status?.values[token.key] ?? FIXED[token.key] ?? [])
    .filter((value) => value.toLowerCase().startsWith(typed) && !given.includes(value))
    .map(sanitizeLine);
  const [best] = values;
  if (!best || values.some((value) => value.length === typed.length)) return null;
  const needsQuotes = /[\s,]/.test(best);
  // Only a lone value can be quoted.
  if (needsQuotes && start > valuesStart) return null;
  // A line number may follow the file of `why:`.
  const end = token.key === "why" ? "" : " ";
  return {
    needsWhole: typed !== "" && token.key !== "project" && token.key !== "model",
    values,
    rest: best.slice(typed.length),
    query: `${text.slice(0, start)}${needsQuotes ? quotePhrase(best) : best}${end}`,
  };
}
