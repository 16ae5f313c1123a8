/** Finds the calls that the filter `why:` matches. */

import { groupBy } from "../../model/group-by.ts";
import { setLruEntry } from "../../model/lru.ts";
import { sanitizeLine, shorten } from "../../model/safe-text.ts";
import { toDayKey } from "../../model/time-spec.ts";
import { UserError } from "../../model/user-error.ts";
import type { History, TracedCall } from "../../search/history.ts";
import { Checkouts } from "./checkouts.ts";
import { type Clue, findClues } from "./evidence.ts";
import { resolveFileTarget } from "./file-target.ts";
import { compareStrength } from "./findings.ts";
import type { ChangeOrigin } from "./origins.ts";

/** Of a whole file, this many newest commits and as many older ones are traced. Each takes several runs of git. */
const MAX_COMMITS = 20;
/** A shorter line, such as `}`, would be highlighted all over the transcript. */
const SHORTEST_LINE = 8;
const KEPT_TRACES = 100;

function toTracedCall({ entry, diff = "", written }: Clue, strength: number): TracedCall {
  const rows = diff.split("\n");
  const lines = Array.from(written?.values() ?? [], (row) => rows[row]?.slice(1).trim());
  return { number: entry, strength, line: lines.find((line) => line && line.length >= SHORTEST_LINE) };
}

function describeLastChange({ commit, isCommitUnknown }: ChangeOrigin, history: History): string {
  if (!commit)
    return isCommitUnknown ? "This partial clone cannot name its commit" : "Its last change is not committed yet";
  const subject = shorten(history.mask(commit.subject), 60);
  return `${commit.author} last changed it on ${toDayKey(commit.authoredAt)}, in ${commit.hash.slice(0, 7)} (${subject})`;
}

/** Stores the calls in `history.traces`. If there are none, it returns an explanation. */
export async function traceFilter(typed: string, history: History, signal?: AbortSignal): Promise<string | null> {
  const { repository, origins = [], findMainOrigins } = (await resolveFileTarget(typed, history, MAX_COMMITS)) ?? {};
  const [newest] = origins;
  if (!repository || !newest)
    throw new UserError(`There is no file ${typed} here. why: takes a path; edited: takes a name in any folder.`);
  const checkouts = new Checkouts(history, await repository.listWorktrees());
  const clues: Clue[] = [];
  // The commits that wrote most of a file are often older than its latest ones.
  const isOlder = ({ commit }: ChangeOrigin) => origins.every((origin) => origin.commit?.hash !== commit?.hash);
  const older = origins.length >= MAX_COMMITS ? ((await findMainOrigins?.(MAX_COMMITS)) ?? []).filter(isOlder) : [];
  for (const origin of [...origins, ...older]) {
    signal?.throwIfAborted();
    // A session that was merely active at the time must not pass a filter that commands act on.
    clues.push(...(await findClues(history, checkouts, origin)).filter(({ grade }) => grade !== "time").reverse());
  }
  const calls = clues
    .sort(compareStrength)
    .map((clue, place) => ({ clue, call: toTracedCall(clue, clues.length - place) }));
  const bySession = [...groupBy(calls, ({ clue }) => clue.session.key)];
  const trace = new Map(bySession.map(([key, own]) => [key, own.map(({ call }) => call)]));
  setLruEntry(history.traces, typed, trace, KEPT_TRACES);
  return clues.length > 0
    ? null
    : sanitizeLine(`No session is behind ${typed}. ${describeLastChange(newest, history)}.`);
}
