import { containsSecret } from "../../insights/secrets.ts";
import { isRecord } from "../../model/json.ts";

const REVEALING_KEY = /pass|pwd|secret|token|key|auth|cred|cookie/i;

/** Keeps the key of a value that only its key shows to be a secret, so that it can be masked later. */
function labelSecret([key, value]: [string, unknown]): unknown {
  if (typeof value !== "string" || !REVEALING_KEY.test(key) || containsSecret(value)) return value;
  const labelled = `${JSON.stringify(key)}: ${JSON.stringify(value)}`;
  return containsSecret(labelled) ? labelled : value;
}

/** Collects the searchable values of a tool's arguments: every string and number, in order, without the keys. */
export function collectArgumentValues(input: unknown): string[] {
  const values: string[] = [];
  const waiting = [input];
  while (waiting.length > 0) {
    const value = waiting.pop();
    if (typeof value === "string" || typeof value === "number") values.push(String(value));
    const inner = Array.isArray(value) ? value : isRecord(value) ? Object.entries(value).map(labelSecret) : [];
    for (let i = inner.length - 1; i >= 0; i--) waiting.push(inner[i]);
  }
  return values;
}
