/** Plain data that describes what setup adds to one file, and how to remove it again. */
import * as v from "valibot";

const entry = v.object({
  /** The keys that lead to the value or, with `alike`, to the list that holds it. */
  path: v.array(v.string()),
  value: v.unknown(),
  /** A regular expression for the JSON of an item that already does this one's job. */
  alike: v.optional(v.string()),
  /** How many of the keys were there before. */
  had: v.optional(v.number()),
});

const entries = v.object({
  kind: v.literal("entries"),
  syntax: v.picklist(["json", "toml", "yaml"]),
  entries: v.array(entry),
});

/** A `paragraph` goes at the end of a file, and a `file` is all of one. */
const prose = v.object({ kind: v.picklist(["paragraph", "file"]), text: v.string() });

export const additionSchema = v.union([entries, prose]);
export const spliceSchema = v.object({ at: v.number(), removed: v.string(), inserted: v.string() });

export type ConfigEntry = v.InferOutput<typeof entry>;
export type ConfigEntries = v.InferOutput<typeof entries>;
export type Prose = v.InferOutput<typeof prose>;
export type SetupAddition = ConfigEntries | Prose;
export type Splice = v.InferOutput<typeof spliceSchema>;

/** `foreign` means that the location holds something that setup did not write. */
export type AdditionState = "absent" | "present" | "foreign";

/** Returns the single range in which two texts differ. */
export function computeSplice(before: string, after: string): Splice {
  const most = Math.min(before.length, after.length);
  let [at, tail] = [0, 0];
  while (at < most && before[at] === after[at]) at += 1;
  while (tail < most - at && before.at(-1 - tail) === after.at(-1 - tail)) tail += 1;
  return { at, removed: before.slice(at, before.length - tail), inserted: after.slice(at, after.length - tail) };
}

/** The text with a splice reversed, if what it inserted is still there. */
export function revertSplice(text: string, { at, removed, inserted }: Splice): string | undefined {
  const from = text.startsWith(inserted, at) ? at : text.indexOf(inserted);
  if (from < 0) return undefined;
  const rest = text.slice(from + inserted.length);
  // A line break that setup added to the last line stays if more lines now follow.
  const joins = rest !== "" && from > 0 && text[from - 1] !== "\n" && /^\r?\n[\s\S]*\n$/.test(inserted);
  const lineEnd = joins && !/^\s*[\]}]/.test(rest) ? /^\r?\n/.exec(inserted)?.[0] : "";
  return text.slice(0, from) + removed + lineEnd + rest;
}
