import { foldNeedle, locateNeedles, type Needle } from "../model/needles.ts";
import type { Steps } from "../model/resumable.ts";
import type { Chunk } from "../store/chunk.ts";
import type { Family } from "./catalog.ts";
import type { ResolvedQuery } from "./compiled-query.ts";
import type { Call } from "./filters.ts";
import type { Highlights, WordHighlight } from "./highlights.ts";
import { Transcript } from "./transcript.ts";

function listFragmentsWith(chunk: Chunk, needle: Needle): number[] {
  const fragments = chunk.findFragments(foldNeedle(needle));
  if (typeof needle === "string" || fragments.length === 0) return fragments;
  const texts = chunk.fragments();
  return fragments.filter((fragment) => locateNeedles(texts[fragment] ?? "", [needle], 1).length > 0);
}

function listFragments(chunk: Chunk, { needles, probes }: WordHighlight): number[] {
  const patterns = probes.filter(({ needle }) => !needle);
  return [
    ...needles.flatMap((needle) => listFragmentsWith(chunk, needle)),
    ...patterns.flatMap((pattern) => pattern.fragmentsIn(chunk)),
  ];
}

/** A tree's steps that contain every word, in order. If none does, those with at least half as many as the best. */
export function* findMatchingSteps(
  { context: { history, scanner }, closeness }: ResolvedQuery,
  { words }: Highlights,
  family: Family,
): Steps<Call[]> {
  const spots = [
    ...words.flatMap(({ probes }) => probes.flatMap((probe) => scanner.listChunks(probe, family))),
    ...closeness.listChunks(family),
  ];
  const steps = new Map<string, Call & { words: Set<WordHighlight> }>();
  for (const { session, ref } of new Map(spots.map((spot) => [spot.ref.id, spot])).values()) {
    const chunk = history.texts.chunk(ref);
    let entries: number[] | undefined;
    for (const word of words) {
      for (const fragment of chunk ? listFragments(chunk, word) : []) {
        entries ??= chunk?.fragmentEntries();
        const number = Transcript.of(history, session).stepOf(entries?.[fragment] ?? 0);
        const step = steps.get(`${session.row} ${number}`) ?? { session, number, words: new Set() };
        steps.set(`${session.row} ${number}`, step);
        step.words.add(word);
      }
    }
    yield;
  }
  const most = [...steps.values()].reduce((best, step) => Math.max(best, step.words.size), 0);
  const order = ({ session }: Call) => family.members.indexOf(session);
  return [...steps.values()]
    .filter((step) => step.words.size >= (most === words.length ? most : most / 2))
    .sort((a, b) => order(a) - order(b) || a.number - b.number)
    .map(({ session, number }) => ({ session, number }));
}
