/** Pins, names, tags and hiding, by a session's key. */
import { asRecord, asText, asTexts } from "../model/json.ts";
import { replaceFolder } from "../model/paths.ts";
import { toSessionKey } from "../model/session.ts";
import { normalizeTag } from "../model/tags.ts";
import { changeVaultFile, readVaultFile } from "./folder.ts";

const FILE = "marks.json";

/** `ah` sets `deleted` when it sees that the user deleted the source. */
export type Marks = Readonly<{
  pinned?: boolean;
  hidden?: boolean;
  name?: string;
  tags?: readonly string[];
  deleted?: boolean;
}>;

/** What it leaves out stays as it is. An empty name removes the name. `tag` and `untag` add and remove tags. */
export type MarksChange = Marks & Readonly<{ tag?: readonly string[]; untag?: readonly string[] }>;

function parseMarks(value: unknown): Marks {
  const { pinned, hidden, name, tags, deleted } = asRecord(value);
  const unique = [...new Set(asTexts(tags).map(normalizeTag))].filter(Boolean).sort();
  return {
    pinned: pinned === true || undefined,
    hidden: hidden === true || undefined,
    name: asText(name) || undefined,
    tags: unique.length > 0 ? unique : undefined,
    deleted: deleted === true || undefined,
  };
}

export function applyMarksChange(old: Marks, { tag = [], untag = [], ...change }: MarksChange): Marks {
  const given = Object.fromEntries(Object.entries(change).filter(([, value]) => value !== undefined));
  const tags = [...(change.tags ?? old.tags ?? []), ...tag].filter((each) => !untag.includes(each));
  return parseMarks({ ...old, ...given, tags });
}

/** The change that leads from `now` back to `old`, and leaves alone whatever else has changed by then. */
function invertChange(old: Marks, now: Marks): MarksChange {
  return {
    pinned: old.pinned === now.pinned ? undefined : old.pinned === true,
    hidden: old.hidden === now.hidden ? undefined : old.hidden === true,
    name: old.name === now.name ? undefined : (old.name ?? ""),
    tag: old.tags?.filter((tag) => !now.tags?.includes(tag)),
    untag: now.tags?.filter((tag) => !old.tags?.includes(tag)),
  };
}

export function readSessionMarks(vault: string): Map<string, Marks> {
  return new Map(Object.entries(asRecord(readVaultFile(vault, FILE))).map(([key, value]) => [key, parseMarks(value)]));
}

type MovedRoot = Readonly<{ agent: string; path: string; successor?: string | null }>;

/** The new key of a session whose root folder has moved. */
function findSuccessorKey(key: string, roots: readonly MovedRoot[]): string | undefined {
  const root = roots.find(({ agent, path, successor }) => successor && key.startsWith(toSessionKey(agent, path, "")));
  if (!root?.successor) return undefined;
  const own = key.slice(toSessionKey(root.agent, root.path, "").length);
  return toSessionKey(root.agent, root.successor, replaceFolder(own, root.path, root.successor));
}

/** Marks also apply at a session's new location, since a read-only vault cannot move them there. */
export function readEffectiveMarks(vault: string, roots: readonly MovedRoot[]): Map<string, Marks> {
  const all = readSessionMarks(vault);
  for (const [key, marks] of [...all]) {
    const next = findSuccessorKey(key, roots);
    if (next !== undefined && !all.has(next)) all.set(next, { ...marks, deleted: undefined });
  }
  return all;
}

/** By the keys of sessions. */
export type MarksChanges = ReadonlyMap<string, MarksChange>;

/** As `setMarks`, but also changes the marks left at a session's old location, which would otherwise apply again. */
export async function changeEffectiveMarks(
  vault: string,
  roots: readonly MovedRoot[],
  changes: MarksChanges,
): Promise<MarksChanges> {
  const [successors, all] = [new Map<string, string>(), new Map(changes)];
  for (const former of readSessionMarks(vault).keys()) {
    const key = findSuccessorKey(former, roots) ?? "";
    const change = changes.get(key);
    if (!change) continue;
    successors.set(former, key);
    all.set(former, change);
  }
  await copyMarks(vault, successors, new Set());
  return setMarks(vault, all);
}

/** Makes all the changes in one write, and returns the changes that undo them. */
export async function setMarks(vault: string, changes: MarksChanges): Promise<MarksChanges> {
  const inverse = new Map<string, MarksChange>();
  await changeVaultFile(vault, FILE, (value) => {
    const all = new Map(Object.entries(asRecord(value)));
    for (const [key, change] of changes) {
      const old = parseMarks(all.get(key));
      const marks = applyMarksChange(old, change);
      inverse.set(key, invertChange(old, marks));
      if (Object.values(marks).some(Boolean)) all.set(key, marks);
      else all.delete(key);
    }
    return Object.fromEntries(all);
  });
  return inverse;
}

/** Merges each old key's marks into those of its new key. The keys in `moved` then lose their marks. */
export async function copyMarks(
  vault: string,
  keys: ReadonlyMap<string, string>,
  moved: ReadonlySet<string>,
): Promise<void> {
  if (![...readSessionMarks(vault).keys()].some((key) => keys.has(key))) return;
  await changeVaultFile(vault, FILE, (value) => {
    const all = new Map(Object.entries(asRecord(value)));
    for (const [from, to] of keys) {
      if (!all.has(from)) continue;
      const { tags, ...own } = parseMarks(all.get(to));
      // The session exists at its new location, so it is not deleted there.
      all.set(to, applyMarksChange({ ...parseMarks(all.get(from)), deleted: false }, { ...own, tag: tags }));
      if (moved.has(from)) all.delete(from);
    }
    return Object.fromEntries(all);
  });
}
