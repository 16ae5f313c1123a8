import { list } from "../../model/json.ts";

/** Restores a map from the list of pairs in a bookmark. */
export function restoreMap<T>(pairs: unknown, narrow: (value: unknown) => T | undefined): Map<string, T> {
  const map = new Map<string, T>();
  for (const [key, saved] of list(pairs).map(list)) {
    const value = narrow(saved);
    if (typeof key === "string" && value !== undefined) map.set(key, value);
  }
  return map;
}

/** Sets a key, and evicts the oldest one if the map exceeds the limit. */
export function remember<T>(map: Map<string, T>, key: string, value: T, limit: number): void {
  map.set(key, value);
  if (map.size > limit) map.delete(map.keys().next().value ?? key);
}
