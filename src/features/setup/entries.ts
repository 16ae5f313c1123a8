/** Adds entries to a settings file and removes them. An edit fails unless every other setting is unchanged. */
import { isDeepStrictEqual } from "node:util";
import { type Entries, type Entry, reversed, type Splice, type Standing } from "./addition.ts";
import { json } from "./syntax/json.ts";
import { deleteAt, type Path, valueAt } from "./syntax/syntax.ts";
import { toml } from "./syntax/toml.ts";
import { yaml } from "./syntax/yaml.ts";

export const SYNTAXES = { json, toml, yaml };
const UNSAFE = "it is laid out in a way that ah cannot edit safely";

const isTable = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Date);
const isEmpty = (value: unknown) =>
  value === null || ((isTable(value) || Array.isArray(value)) && Object.keys(value).length === 0);

/** An entry is still ours after an agent has added its own keys to it, such as approvals. */
function holds(found: unknown, value: unknown): boolean {
  if (Array.isArray(value))
    return Array.isArray(found) && found.length === value.length && value.every((item, at) => holds(found[at], item));
  if (!isTable(value)) return found === value;
  return isTable(found) && Object.entries(value).every(([key, inner]) => holds(found[key], inner));
}

/** `value`, with the keys that others added since `old` was written. */
function withAdded(value: unknown, found: unknown, old: unknown): unknown {
  if (!isTable(found) || !isTable(old) || !(value === undefined || isTable(value))) return value;
  const merged = { ...value };
  for (const key of Object.keys(found)) {
    const inner = key in old ? withAdded(merged[key], found[key], old[key]) : withAdded(merged[key], found[key], {});
    const kept = inner ?? (key in old ? undefined : found[key]);
    if (kept !== undefined) merged[key] = kept;
  }
  return value === undefined && isEmpty(merged) ? undefined : merged;
}

const indexIn = (list: unknown, value: unknown) =>
  Array.isArray(list) ? list.findIndex((item) => holds(item, value)) : -1;

function placeOf(data: unknown, { path, value, alike }: Entry): Path | undefined {
  const found = valueAt(data, path);
  if (alike === undefined) return holds(found, value) ? path : undefined;
  const at = indexIn(found, value);
  if (at >= 0) return [...path, at];
  // Other hooks can be added to our group, and then only our own hook in it belongs to us.
  const hook = valueAt(value, ["hooks", 0]);
  if (hook === undefined || !Array.isArray(found)) return undefined;
  const places = found.map((group, index) => [...path, index, "hooks", indexIn(valueAt(group, ["hooks"]), hook)]);
  return places.find((place) => place.at(-1) !== -1);
}

function standingOf(data: unknown, entry: Entry): Standing {
  if (placeOf(data, entry)) return "present";
  const { path, alike } = entry;
  const found = valueAt(data, path);
  if (alike === undefined) return found === undefined ? "absent" : "foreign";
  return Array.isArray(found) && found.some((item) => RegExp(alike).test(JSON.stringify(item))) ? "foreign" : "absent";
}

/** All the other settings. A parent that is empty counts as missing. */
function others(text: string, { syntax, entries }: Entries): unknown {
  const data = structuredClone(SYNTAXES[syntax].parse(text));
  for (const entry of entries) {
    const place = placeOf(data, entry);
    if (place) deleteAt(data, place);
    for (let path = entry.path; path.length > 0; path = path.slice(0, -1))
      if (isEmpty(valueAt(data, path))) deleteAt(data, path);
  }
  return data;
}

export function entryStandings(text: string, { syntax, entries }: Entries): Standing[] {
  const data = SYNTAXES[syntax].parse(text);
  return entries.map((entry) => standingOf(data, entry));
}

function isSound(before: string, after: string, addition: Entries, present: boolean): boolean {
  try {
    const done = entryStandings(after, addition).every((standing) => (standing === "present") === present);
    return done && isDeepStrictEqual(others(before, addition), others(after, addition));
  } catch {
    return false;
  }
}

/** How many keys of the entry's parent exist. */
function depthIn(data: unknown, { path, alike }: Entry): number {
  const parent = alike === undefined ? path.slice(0, -1) : path;
  for (let depth = 0; depth <= parent.length; depth += 1) {
    const value = valueAt(data, parent.slice(0, depth));
    if (value === undefined) return depth - 1;
    if (value === null && depth > 0) return depth;
    const isList = alike !== undefined && depth === parent.length;
    if (!(isList ? Array.isArray(value) : isTable(value)))
      throw new Error(`${parent.slice(0, depth).join(".") || "its content"} is not a ${isList ? "list" : "table"}`);
  }
  return parent.length;
}

/** Adds the absent entries. They inherit the keys that others added to the `earlier` entries that they replace. */
export function addEntries(
  before: string,
  wanted: Entries,
  earlier?: Readonly<{ text: string; entries: readonly Entry[] }>,
): { text: string; added: Entries } {
  const { parse, insert } = SYNTAXES[wanted.syntax];
  const [data, oldData] = [parse(before), earlier && parse(earlier.text)];
  const entries = wanted.entries
    .filter((entry) => standingOf(data, entry) === "absent")
    .map((entry) => ({ ...entry, had: depthIn(data, entry) }));
  const text = entries.reduce((text, entry) => {
    const old = earlier?.entries.find(({ path }) => isDeepStrictEqual(path, entry.path));
    const place = old && placeOf(oldData, old);
    const isWhole = place && place.length <= entry.path.length + 1;
    const value = isWhole ? withAdded(entry.value, valueAt(oldData, place), old.value) : entry.value;
    const depth = depthIn(parse(text), entry);
    const [key, ...inner] = entry.path.slice(depth);
    const leaf = entry.alike !== undefined && key !== undefined ? [value] : value;
    const member = inner.reduceRight((nested, name) => ({ [name]: nested }), leaf);
    return insert(text, entry.path.slice(0, depth), key, member);
  }, before);
  const added = { ...wanted, entries };
  if (!isSound(before, text, added, true)) throw new Error(UNSAFE);
  return { text, added };
}

/** Removes the entries that are unchanged, and any parent that was created for them and is now empty. */
export function removeEntries(before: string, added: Entries, splice?: Splice): string {
  const { parse, remove } = SYNTAXES[added.syntax];
  if (!entryStandings(before, added).includes("present")) return before;
  const exact = splice && reversed(before, splice);
  if (exact !== undefined && isSound(before, exact, added, false)) return exact;
  let text = before;
  for (const entry of added.entries) {
    const place = placeOf(parse(text), entry);
    if (place) text = remove(text, place);
    for (let path = entry.path; path.length > (entry.had ?? 0); path = path.slice(0, -1))
      if (isEmpty(valueAt(parse(text), path))) text = remove(text, path);
  }
  if (!isSound(before, text, added, false)) throw new Error(UNSAFE);
  return text;
}
