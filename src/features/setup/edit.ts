/** Applies additions to one file's text, and removes them. These functions throw if the text cannot be edited. */
import { isDeepStrictEqual } from "node:util";
import { type AdditionState, computeSplice, type SetupAddition, type Splice } from "./addition.ts";
import { addEntries, getEntryStates, removeEntries } from "./entries.ts";
import { addProse, getProseState, removeProse } from "./prose.ts";

export type AppliedAddition = Readonly<{ added: SetupAddition; splice?: Splice }>;

/** `foreign` means that the user's own content is where ours would go, and is left alone. */
export type ConfigEdit = Readonly<{ text: string; foreign: boolean; done?: AppliedAddition }>;

function getStates(text: string, addition: SetupAddition): AdditionState[] {
  return addition.kind === "entries" ? getEntryStates(text, addition) : [getProseState(text, addition)];
}

export function removeAddition(text: string, { added, splice }: AppliedAddition): ConfigEdit {
  const foreign = getStates(text, added).includes("foreign");
  const rest = added.kind === "entries" ? removeEntries(text, added, splice) : removeProse(text, added, splice);
  return { text: rest, foreign };
}

/** Whether all that an earlier run added is still wanted in that form. */
function isCurrent(added: SetupAddition, wanted: SetupAddition): boolean {
  if (added.kind !== "entries" || wanted.kind !== "entries") return isDeepStrictEqual(added, wanted);
  return added.entries.every(({ path, value }) =>
    wanted.entries.some((entry) => isDeepStrictEqual([entry.path, entry.value], [path, value])),
  );
}

/** What an `earlier` run added is replaced if it is out of date. */
export function applyAddition(text: string, wanted: SetupAddition, earlier?: AppliedAddition): ConfigEdit {
  const now = getStates(text, wanted);
  const isStale = earlier && !isCurrent(earlier.added, wanted) && getStates(text, earlier.added).includes("present");
  if (!isStale && !now.includes("absent")) return { text, foreign: now.includes("foreign") };
  const base = earlier ? removeAddition(text, earlier).text : text;
  const old = earlier?.added.kind === "entries" ? { text, entries: earlier.added.entries } : undefined;
  const { text: after, added } =
    wanted.kind === "entries" ? addEntries(base, wanted, old) : { text: addProse(base, wanted), added: wanted };
  const done = { added, splice: computeSplice(base, after) };
  return { text: after, foreign: getStates(after, wanted).includes("foreign"), done };
}
