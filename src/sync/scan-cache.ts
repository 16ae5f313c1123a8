/**
 * An inventory is a file beside the index with what the last survey of a large root saw, and what it came to. Statting
 * those paths again shows that nothing has changed in a fraction of a survey's time.
 */
import { existsSync, readFileSync, rmSync, statSync } from "node:fs";
import { agentOf, type Root } from "../agents/roots.ts";
import { areUnchanged, type Sighted } from "../agents/shared/stat-snapshot.ts";
import { hashOf } from "../model/hash.ts";
import { finish } from "../model/resumable.ts";
import { writeAtomically } from "../runtime/atomic-write.ts";
import { checked, withChecksum } from "../store/checksum.ts";
import type { Index } from "../store/database.ts";
import { inventoryPath } from "../store/location.ts";
import { type Census, holdsExactly, listParts } from "../store/sources.ts";
import type { Forgotten } from "../vault/forgotten.ts";
import type { Survey } from "./scan.ts";

/** A survey that looks at fewer paths is over about as soon. */
const MANY_PATHS = 200;

/** A root that is as the index has it. */
export type Unchanged = Readonly<{ root: Root; shelved: number; census: Census }>;
type Head = Readonly<{ terms: number; paths: number; shelved: number; census: Census }>;

const pathOf = (index: Index, { agent, path }: Root) => inventoryPath(index.path, hashOf(`${agent}\n${path}`));

/** All that a survey depends on besides the disk. The host differs from shell to shell, and few agents ask for it. */
function termsOf(index: Index, { host, ...root }: Root, forgotten: readonly Forgotten[]): number {
  const asksForHost = root.patterns !== undefined || agentOf(root).listsByHost === true;
  return hashOf(JSON.stringify([root, asksForHost && host, forgotten, listParts(index, root)]));
}

/** A line of JSON, the stamps, and the paths. Null for a file that is missing or damaged. */
function read(path: string): Readonly<{ head: Head; sighted: Sighted }> | null {
  try {
    const bytes = checked(readFileSync(path));
    const start = bytes.indexOf("\n") + 1;
    const head: Head = JSON.parse(bytes.toString("utf8", 0, start));
    const end = start + head.paths * Int32Array.BYTES_PER_ELEMENT;
    const stamps = new Int32Array(new Uint8Array(bytes.subarray(start, end)).buffer);
    return { head, sighted: { stamps, paths: bytes.toString("utf8", end) } };
  } catch {
    return null;
  }
}

/** Null unless the root's inventory shows that the index is current for it. */
export function byInventory(index: Index, root: Root, forgotten: readonly Forgotten[]): Unchanged | null {
  const path = pathOf(index, root);
  const saved = existsSync(path) && read(path);
  if (!saved) return null;
  const { terms, census, shelved } = saved.head;
  if (terms !== termsOf(index, root, forgotten) || !holdsExactly(index, root, census)) return null;
  if (finish(areUnchanged(saved.sighted))) return { root, shelved, census };
  if (!index.inMemory) rmSync(path, { force: true });
  return null;
}

export function saveInventory(index: Index, survey: Survey, forgotten: readonly Forgotten[]): void {
  const { root, disk, shelved, census, seenAt } = survey;
  if (disk.sightings.count < MANY_PATHS || disk.failures.length > 0) return;
  const path = pathOf(index, root);
  try {
    if (!disk.sightings.areTelling(seenAt, statSync(index.path).dev)) return;
    const head: Head = { terms: termsOf(index, root, forgotten), paths: disk.sightings.count, shelved, census };
    if (JSON.stringify(head) === JSON.stringify(read(path)?.head)) return;
    const { paths, stamps } = disk.sightings.sighted;
    const parts = [
      Buffer.from(`${JSON.stringify(head)}\n`),
      Buffer.from(Int32Array.from(stamps).buffer),
      Buffer.from(paths),
    ];
    writeAtomically(path, withChecksum(Buffer.concat(parts)), { durable: false, locked: false });
  } catch {
    // Without it, the next check is only slower.
  }
}
