import type { Family } from "./catalog.ts";
import type { Call } from "./filters.ts";
import type { History } from "./history.ts";
import type { Steps } from "./scanner.ts";
import type { Search } from "./search.ts";
import { Transcript } from "./transcript.ts";

/** Every step of a family that holds one of the words; with no words, the calls that pass the filters. In order. */
export function* matchingSteps(history: History, search: Search, family: Family): Steps<Call[]> {
  const numbers = new Map(family.members.map((member) => [member, new Set<number>()]));
  if (search.words.length === 0) for (const call of search.calls(family)) numbers.get(call.session)?.add(call.number);
  for (const probe of search.words) {
    for (const { session, ref } of search.scanner.chunks(probe, family)) {
      const chunk = history.texts.chunk(ref);
      const fragments = chunk ? probe.fragmentsIn(chunk) : [];
      const entries = fragments.length > 0 ? (chunk?.fragmentEntries() ?? []) : [];
      for (const fragment of fragments)
        numbers.get(session)?.add(Transcript.of(history, session).stepOf(entries[fragment] ?? 0));
      yield;
    }
  }
  return [...numbers].flatMap(([session, found]) =>
    [...found].sort((a, b) => a - b).map((number) => ({ session, number })),
  );
}
