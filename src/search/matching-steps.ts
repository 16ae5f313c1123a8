import { getOrCreate } from "../model/memoize.ts";
import { locateNeedles, type Needle, normalizeNeedle } from "../model/needles.ts";
import type { Resumable } from "../model/resumable.ts";
import type { Chunk } from "../store/chunk.ts";
import type { SessionTree } from "./catalog.ts";
import type { ResolvedQuery } from "./compiled-query.ts";
import type { CallRef } from "./filters.ts";
import type { Highlights, WordHighlight } from "./highlights.ts";
import { Transcript } from "./transcript.ts";

function listFragmentsWith(chunk: Chunk, needle: Needle): number[] {
  const fragments = chunk.findFragments(normalizeNeedle(needle));
  if (typeof needle === "string" || fragments.length === 0) return fragments;
  const texts = chunk.getFragments();
  return fragments.filter((fragment) => locateNeedles(texts[fragment] ?? "", [needle], 1).length > 0);
}

function listMatchingFragments(chunk: Chunk, { needles, matchers }: WordHighlight): number[] {
  const patterns = matchers.filter(({ needle }) => !needle);
  return [
    ...needles.flatMap((needle) => listFragmentsWith(chunk, needle)),
    ...patterns.flatMap((pattern) => pattern.findFragments(chunk)),
  ];
}

function listChunksWith({ context, proximity }: ResolvedQuery, { words }: Highlights, tree: SessionTree) {
  const locations = [
    ...words.flatMap(({ matchers }) => matchers.flatMap((matcher) => context.scanner.listChunks(matcher, tree))),
    ...proximity.listChunks(tree),
  ];
  return new Map(locations.map((location) => [location.ref.id, location])).values();
}

/** Whether any word is in a tree's subagents, or in its session from an entry on. */
export function* hasMatchFrom(
  resolved: ResolvedQuery,
  highlights: Highlights,
  tree: SessionTree,
  from: number,
): Resumable<boolean> {
  const { texts } = resolved.context.history;
  const later = new Set(texts.listChunks(tree.session.row, from).map(({ id }) => id));
  for (const { session, ref } of listChunksWith(resolved, highlights, tree)) {
    const isSubagent = session !== tree.session;
    const chunk = isSubagent || later.has(ref.id) ? texts.readChunk(ref) : null;
    const fragments = chunk ? highlights.words.flatMap((word) => listMatchingFragments(chunk, word)) : [];
    const entries = chunk?.listFragmentEntries();
    if (fragments.some((fragment) => isSubagent || (entries?.[fragment] ?? 0) >= from)) return true;
    yield;
  }
  return false;
}

/** A tree's steps that contain every word. If none does, those with at least half as many as the best. */
export function* findMatchingSteps(
  resolved: ResolvedQuery,
  highlights: Highlights,
  tree: SessionTree,
): Resumable<CallRef[]> {
  const { history } = resolved.context;
  const { words } = highlights;
  const steps = new Map<string, CallRef & { words: Set<WordHighlight> }>();
  for (const { session, ref } of listChunksWith(resolved, highlights, tree)) {
    const chunk = history.texts.readChunk(ref);
    let entries: number[] | undefined;
    for (const word of words) {
      for (const fragment of chunk ? listMatchingFragments(chunk, word) : []) {
        entries ??= chunk?.listFragmentEntries();
        const number = Transcript.get(history, session).getStepNumber(entries?.[fragment] ?? 0);
        const step = getOrCreate(steps, `${session.row} ${number}`, () => ({
          session,
          number,
          words: new Set<WordHighlight>(),
        }));
        step.words.add(word);
      }
    }
    yield;
  }
  const most = [...steps.values()].reduce((best, step) => Math.max(best, step.words.size), 0);
  return [...steps.values()]
    .filter((step) => step.words.size >= (most === words.length ? most : most / 2))
    .map(({ session, number }) => ({ session, number }));
}
