/** Adds entries to a settings file and removes them. An edit fails unless every other setting is unchanged. */
import { isDeepStrictEqual } from "node:util";
import { type AdditionState, type ConfigEntries, type ConfigEntry, revertSplice, type Splice } from "./addition.ts";
import { json } from "./syntax/json.ts";
import { deleteAtPath, getAtPath, type KeyPath } from "./syntax/syntax.ts";
import { toml } from "./syntax/toml.ts";
import { yaml } from "./syntax/yaml.ts";

export const SYNTAXES = { json, toml, yaml };
const UNSAFE = "it is laid out in a way that ah cannot edit safely";

const isTable = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Date);
const isEmpty = (value: unknown) =>
  value === null || ((isTable(value) || Array.isArray(value)) && Object.keys(value).length === 0);

/** An entry is still ours after an agent has added its own keys to it, such as approvals. */
function containsValue(found: unknown, value: unknown): boolean {
  if (Array.isArray(value))
    return (
      Array.isArray(found) && found.length === value.length && value.every((item, at) => containsValue(found[at], item))
    );
  if (!isTable(value)) return found === value;
  return isTable(found) && Object.entries(value).every(([key, inner]) => containsValue(found[key], inner));
}

/** `value`, with the keys that others added since `old` was written. */
function mergeAddedKeys(value: unknown, found: unknown, old: unknown): unknown {
  if (!isTable(found) || !isTable(old) || !(value === undefined || isTable(value))) return value;
  const merged = { ...value };
  for (const key of Object.keys(found)) {
    const inner = mergeAddedKeys(merged[key], found[key], key in old ? old[key] : {});
    const kept = inner ?? (key in old ? undefined : found[key]);
    if (kept !== undefined) merged[key] = kept;
  }
  return value === undefined && isEmpty(merged) ? undefined : merged;
}

const findItemIndex = (list: unknown, value: unknown) =>
  Array.isArray(list) ? list.findIndex((item) => containsValue(item, value)) : -1;

function locateEntry(data: unknown, { path, value, alike }: ConfigEntry): KeyPath | undefined {
  const found = getAtPath(data, path);
  if (alike === undefined) return containsValue(found, value) ? path : undefined;
  const at = findItemIndex(found, value);
  if (at >= 0) return [...path, at];
  // Other hooks can be added to our group, and then only our own hook in it belongs to us.
  const hook = getAtPath(value, ["hooks", 0]);
  if (hook === undefined || !Array.isArray(found)) return undefined;
  const places = found.map((group) => findItemIndex(getAtPath(group, ["hooks"]), hook));
  const group = places.findIndex((place) => place >= 0);
  return group < 0 ? undefined : [...path, group, "hooks", places[group] ?? 0];
}

function getEntryState(data: unknown, entry: ConfigEntry): AdditionState {
  if (locateEntry(data, entry)) return "present";
  const { path, alike } = entry;
  const found = getAtPath(data, path);
  if (alike === undefined) return found === undefined ? "absent" : "foreign";
  return Array.isArray(found) && found.some((item) => RegExp(alike).test(JSON.stringify(item))) ? "foreign" : "absent";
}

/** All the other settings. A parent that is empty counts as missing. */
function getOtherSettings(text: string, { syntax, entries }: ConfigEntries): unknown {
  const data = structuredClone(SYNTAXES[syntax].parse(text));
  for (const entry of entries) {
    const place = locateEntry(data, entry);
    if (place) deleteAtPath(data, place);
    for (let path = entry.path; path.length > 0; path = path.slice(0, -1))
      if (isEmpty(getAtPath(data, path))) deleteAtPath(data, path);
  }
  return data;
}

export function getEntryStates(text: string, { syntax, entries }: ConfigEntries): AdditionState[] {
  const data = SYNTAXES[syntax].parse(text);
  return entries.map((entry) => getEntryState(data, entry));
}

function isSound(before: string, after: string, addition: ConfigEntries, present: boolean): boolean {
  try {
    const done = getEntryStates(after, addition).every((state) => (state === "present") === present);
    return done && isDeepStrictEqual(getOtherSettings(before, addition), getOtherSettings(after, addition));
  } catch {
    return false;
  }
}

/** How many keys of the entry's parent exist. */
function countExistingKeys(data: unknown, { path, alike }: ConfigEntry): number {
  const parent = alike === undefined ? path.slice(0, -1) : path;
  for (let depth = 0; depth <= parent.length; depth += 1) {
    const value = getAtPath(data, parent.slice(0, depth));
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
  wanted: ConfigEntries,
  earlier?: Readonly<{ text: string; entries: readonly ConfigEntry[] }>,
): { text: string; added: ConfigEntries } {
  const { parse, insert } = SYNTAXES[wanted.syntax];
  const [data, oldData] = [parse(before), earlier && parse(earlier.text)];
  const entries = wanted.entries
    .filter((entry) => getEntryState(data, entry) === "absent")
    .map((entry) => ({ ...entry, had: countExistingKeys(data, entry) }));
  const text = entries.reduce((text, entry) => {
    const old = earlier?.entries.find(({ path }) => isDeepStrictEqual(path, entry.path));
    const place = old && locateEntry(oldData, old);
    const isWhole = place && place.length <= entry.path.length + 1;
    const value = isWhole ? mergeAddedKeys(entry.value, getAtPath(oldData, place), old.value) : entry.value;
    const depth = countExistingKeys(parse(text), entry);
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
export function removeEntries(before: string, added: ConfigEntries, splice?: Splice): string {
  const { parse, remove } = SYNTAXES[added.syntax];
  if (!getEntryStates(before, added).includes("present")) return before;
  const exact = splice && revertSplice(before, splice);
  if (exact !== undefined && isSound(before, exact, added, false)) return exact;
  let text = before;
  for (const entry of added.entries) {
    const place = locateEntry(parse(text), entry);
    if (place) text = remove(text, place);
    for (let path = entry.path; path.length > (entry.had ?? 0); path = path.slice(0, -1))
      if (isEmpty(getAtPath(parse(text), path))) text = remove(text, path);
  }
  if (!isSound(before, text, added, false)) throw new Error(UNSAFE);
  return text;
}
