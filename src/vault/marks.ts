/** Pins, names and hiding, by a session's key. */
import { asRecord, asText } from "../model/json.ts";
import { replaceFolder } from "../model/paths.ts";
import { toSessionKey } from "../model/session.ts";
import { changeVaultFile, readVaultFile } from "./folder.ts";

const FILE = "marks.json";

/** An empty name removes the custom name. `ah` sets `deleted` when it sees that the user deleted the source. */
export type Marks = Readonly<{ pinned?: boolean; hidden?: boolean; name?: string; deleted?: boolean }>;

function parseMarks(value: unknown): Marks {
  const { pinned, hidden, name, deleted } = asRecord(value);
  return {
    pinned: pinned === true || undefined,
    hidden: hidden === true || undefined,
    name: asText(name) || undefined,
    deleted: deleted === true || undefined,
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

/** Also changes the marks left at the session's old location, which would otherwise apply again. */
export async function changeEffectiveMarks(
  vault: string,
  roots: readonly MovedRoot[],
  key: string,
  change: Marks,
): Promise<void> {
  const former = [...readSessionMarks(vault).keys()].filter((each) => findSuccessorKey(each, roots) === key);
  await copyMarks(vault, new Map(former.map((each) => [each, key])), new Set());
  for (const each of [...former, key]) await setMarks(vault, each, change);
}

/** Marks that `change` leaves out stay as they are. */
export function setMarks(vault: string, key: string, change: Marks): Promise<void> {
  const given = Object.fromEntries(Object.entries(change).filter(([, value]) => value !== undefined));
  return changeVaultFile(vault, FILE, (value) => {
    const { [key]: old, ...others } = asRecord(value);
    const marks = parseMarks({ ...asRecord(old), ...given });
    return Object.values(marks).some(Boolean) ? { ...others, [key]: marks } : others;
  });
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
      // The session exists at its new location, so it is not deleted there.
      all.set(to, parseMarks({ ...asRecord(all.get(from)), deleted: false, ...asRecord(all.get(to)) }));
      if (moved.has(from)) all.delete(from);
    }
    return Object.fromEntries(all);
  });
}
