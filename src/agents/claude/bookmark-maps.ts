import { asList } from "../../model/json.ts";

/** Restores a map from the list of pairs in a bookmark. */
export function restoreMap<T>(pairs: unknown, narrow: (value: unknown) => T | undefined): Map<string, T> {
  const map = new Map<string, T>();
  for (const [key, saved] of asList(pairs).map(asList)) {
    const value = narrow(saved);
    if (typeof key === "string" && value !== undefined) map.set(key, value);
  }
  return map;
}

/** Sets a key, and evicts the oldest one if the map exceeds the limit. */
export function setBounded<T>(map: Map<string, T>, key: string, value: T, limit: number): void {
  map.set(key, value);
  if (map.size > limit) map.delete(map.keys().next().value ?? key);
}
