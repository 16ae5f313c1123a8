import { isRecord } from "../../model/json.ts";

/** Collects the searchable values of a tool's arguments: every string and number, in order, without the keys. */
export function collectArgumentValues(input: unknown): string[] {
  const values: string[] = [];
  const waiting = [input];
  while (waiting.length > 0) {
    const value = waiting.pop();
    if (typeof value === "string" || typeof value === "number") values.push(String(value));
    const inner = Array.isArray(value) ? value : isRecord(value) ? Object.values(value) : [];
    for (let i = inner.length - 1; i >= 0; i--) waiting.push(inner[i]);
  }
  return values;
}
