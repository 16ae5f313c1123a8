/** Applies additions to one file's text, and removes them. These functions throw if the text cannot be edited. */
import { isDeepStrictEqual } from "node:util";
import { type Addition, type Splice, type Standing, spliceBetween } from "./addition.ts";
import { addEntries, entryStandings, removeEntries } from "./entries.ts";
import { addProse, proseStanding, removeProse } from "./prose.ts";

export type Done = Readonly<{ added: Addition; splice?: Splice }>;

/** `foreign` means that the user's own content is where ours would go, and is left alone. */
export type Edit = Readonly<{ text: string; foreign: boolean; done?: Done }>;

function standings(text: string, addition: Addition): Standing[] {
  return addition.kind === "entries" ? entryStandings(text, addition) : [proseStanding(text, addition)];
}

export function withoutAddition(text: string, { added, splice }: Done): Edit {
  const foreign = standings(text, added).includes("foreign");
  return {
    text: added.kind === "entries" ? removeEntries(text, added, splice) : removeProse(text, added, splice),
    foreign,
  };
}

/** Whether all that an earlier run added is still wanted in that form. */
function isCurrent(added: Addition, wanted: Addition): boolean {
  if (added.kind !== "entries" || wanted.kind !== "entries") return isDeepStrictEqual(added, wanted);
  return added.entries.every(({ path, value }) =>
    wanted.entries.some((entry) => isDeepStrictEqual([entry.path, entry.value], [path, value])),
  );
}

/** What an `earlier` run added is replaced if it is out of date. */
export function withAddition(text: string, wanted: Addition, earlier?: Done): Edit {
  const now = standings(text, wanted);
  const isStale = earlier && !isCurrent(earlier.added, wanted) && standings(text, earlier.added).includes("present");
  if (!isStale && !now.includes("absent")) return { text, foreign: now.includes("foreign") };
  const base = earlier ? withoutAddition(text, earlier).text : text;
  const old = earlier?.added.kind === "entries" ? { text, entries: earlier.added.entries } : undefined;
  const { text: after, added } =
    wanted.kind === "entries" ? addEntries(base, wanted, old) : { text: addProse(base, wanted), added: wanted };
  const done = { added, splice: spliceBetween(base, after) };
  return { text: after, foreign: standings(after, wanted).includes("foreign"), done };
}
