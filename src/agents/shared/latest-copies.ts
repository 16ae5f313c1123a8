import type { Source } from "../agent.ts";

/** Keeps the most recently modified copy of each session. */
export function pickLatestCopies(sources: readonly Source[]): Source[] {
  const oldestFirst = sources.toSorted((a, b) => a.modifiedAt - b.modifiedAt);
  return [...new Map(oldestFirst.map((source) => [source.key, source])).values()];
}
