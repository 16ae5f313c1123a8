/** Pins, names and hiding, by a session's key. */
import { record, text } from "../model/json.ts";
import { changeVaultFile, readVaultFile } from "./folder.ts";

const FILE = "marks.json";

/** An empty name takes the given one away. `deleted` is set by `ah`, when it sees that the person deleted the source. */
export type Marks = Readonly<{ pinned?: boolean; hidden?: boolean; name?: string; deleted?: boolean }>;

function marksOf(value: unknown): Marks {
  const { pinned, hidden, name, deleted } = record(value);
  return {
    pinned: pinned === true || undefined,
    hidden: hidden === true || undefined,
    name: text(name) || undefined,
    deleted: deleted === true || undefined,
  };
}

export function sessionMarks(vault: string): Map<string, Marks> {
  return new Map(Object.entries(record(readVaultFile(vault, FILE))).map(([key, value]) => [key, marksOf(value)]));
}

/** Marks that `change` leaves out stay as they are. */
export function setMarks(vault: string, key: string, change: Marks): Promise<void> {
  const given = Object.fromEntries(Object.entries(change).filter(([, value]) => value !== undefined));
  return changeVaultFile(vault, FILE, (value) => {
    const { [key]: old, ...others } = record(value);
    const marks = marksOf({ ...record(old), ...given });
    return Object.values(marks).some(Boolean) ? { ...others, [key]: marks } : others;
  });
}

/** Gives each old key's marks to its new key, beside those that this has. The keys in `moved` then lose theirs. */
export async function copyMarks(
  vault: string,
  keys: ReadonlyMap<string, string>,
  moved: ReadonlySet<string>,
): Promise<void> {
  if (![...sessionMarks(vault).keys()].some((key) => keys.has(key))) return;
  await changeVaultFile(vault, FILE, (value) => {
    const all = new Map(Object.entries(record(value)));
    for (const [from, to] of keys) {
      if (!all.has(from)) continue;
      // The session is on the disk at its new place, so it is not deleted there.
      all.set(to, marksOf({ ...record(all.get(from)), deleted: false, ...record(all.get(to)) }));
      if (moved.has(from)) all.delete(from);
    }
    return Object.fromEntries(all);
  });
}
