import type { Steps } from "../model/pausing.ts";
import type { Session } from "../model/session.ts";
import type { Family } from "./catalog.ts";
import type { Call } from "./filters.ts";
import type { History } from "./history.ts";
import type { Probe } from "./probe.ts";
import type { Search } from "./search.ts";
import { Transcript } from "./transcript.ts";

function* stepsHolding(
  history: History,
  search: Search,
  session: Session,
  words: readonly Probe[],
): Steps<Set<number>> {
  const numbers = new Set<number>();
  for (const probe of words) {
    for (const { ref } of search.scanner.chunks(probe, { session, members: [session] })) {
      const chunk = history.texts.chunk(ref);
      const fragments = chunk ? probe.fragmentsIn(chunk) : [];
      const entries = fragments.length > 0 ? (chunk?.fragmentEntries() ?? []) : [];
      for (const fragment of fragments) numbers.add(Transcript.of(history, session).stepOf(entries[fragment] ?? 0));
      yield;
    }
  }
  return numbers;
}

/**
 * The steps of a family that hold every word or, if none does, those that hold any; in order.
 * With no words, the calls that pass the filters.
 */
export function* matchingSteps(history: History, search: Search, family: Family): Steps<Call[]> {
  const filtered = search.words.length === 0 ? search.calls(family) : [];
  const [all, any]: [Call[], Call[]] = [[], []];
  for (const session of family.members) {
    const held: Set<number>[] = [];
    for (const words of search.choices) held.push(yield* stepsHolding(history, search, session, words));
    const calls = filtered.flatMap((call) => (call.session === session ? call.number : []));
    for (const number of [...new Set([...calls, ...held.flatMap((numbers) => [...numbers])])].sort((a, b) => a - b)) {
      any.push({ session, number });
      if (held.every((numbers) => numbers.has(number))) all.push({ session, number });
    }
  }
  return all.length > 0 ? all : any;
}
