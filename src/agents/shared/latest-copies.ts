import type { Source } from "../agent.ts";

/** Of two copies of a session, the later one stands. */
export function latestCopies(sources: readonly Source[]): Source[] {
  const oldestFirst = sources.toSorted((a, b) => a.modifiedAt - b.modifiedAt);
  return [...new Map(oldestFirst.map((source) => [source.key, source])).values()];
}
