/**
 * A scan cache is a file beside the index that holds what the last scan of a large root saw, and its result. Statting
 * those paths again shows that nothing has changed in a fraction of a scan's time.
 */
import { existsSync, readFileSync, rmSync, statSync } from "node:fs";
import { getAgent, type Root } from "../agents/roots.ts";
import { isSnapshotCurrent, type SavedStatSnapshot } from "../agents/shared/stat-snapshot.ts";
import { attempt } from "../model/attempt.ts";
import { hashText } from "../model/hash.ts";
import { runToCompletion } from "../model/resumable.ts";
import { writeAtomically } from "../runtime/atomic-write.ts";
import { addChecksum, verifyChecksum } from "../store/checksum.ts";
import type { Index } from "../store/database.ts";
import { getScanCachePath } from "../store/location.ts";
import { listParts, matchesSourceSet, type SourceSetChecksum } from "../store/sources.ts";
import type { ForgottenSession } from "../vault/forgotten.ts";
import type { RootScan } from "./scan.ts";

/** A scan that looks at fewer paths is over about as soon. */
const MANY_PATHS = 200;

/** A root that is as the index has it. */
export type UnchangedRoot = Readonly<{ root: Root; backedUp: number; sourceChecksum: SourceSetChecksum }>;
type CacheHeader = Readonly<{ terms: number; paths: number; backedUp: number; sourceChecksum: SourceSetChecksum }>;

const locateScanCache = (index: Index, { agent, path }: Root) =>
  getScanCachePath(index.path, hashText(`${agent}\n${path}`));

/** All that a scan depends on besides the disk. The host differs from shell to shell, and few agents ask for it. */
function hashScanInputs(index: Index, { host, ...root }: Root, forgotten: readonly ForgottenSession[]): number {
  const asksForHost = root.patterns !== undefined || getAgent(root).listsByHost === true;
  return hashText(JSON.stringify([root, asksForHost && host, forgotten, listParts(index, root)]));
}

/** A line of JSON, the stamps, and the paths. Throws if the file is missing or damaged. */
function readScanCache(path: string): Readonly<{ head: CacheHeader; snapshots: SavedStatSnapshot }> {
  const bytes = verifyChecksum(readFileSync(path));
  const start = bytes.indexOf("\n") + 1;
  const head: CacheHeader = JSON.parse(bytes.toString("utf8", 0, start));
  const end = start + head.paths * Int32Array.BYTES_PER_ELEMENT;
  const stamps = new Int32Array(new Uint8Array(bytes.subarray(start, end)).buffer);
  return { head, snapshots: { stamps, paths: bytes.toString("utf8", end) } };
}

/** Null unless the root's scan cache shows that the index is current for it. */
export function checkScanCache(index: Index, root: Root, forgotten: readonly ForgottenSession[]): UnchangedRoot | null {
  const path = locateScanCache(index, root);
  const saved = existsSync(path) && attempt(() => readScanCache(path));
  if (!saved) return null;
  const { terms, sourceChecksum, backedUp } = saved.head;
  if (terms !== hashScanInputs(index, root, forgotten) || !matchesSourceSet(index, root, sourceChecksum)) return null;
  if (runToCompletion(isSnapshotCurrent(saved.snapshots))) return { root, backedUp, sourceChecksum };
  if (!index.inMemory) rmSync(path, { force: true });
  return null;
}

export function saveScanCache(index: Index, scan: RootScan, forgotten: readonly ForgottenSession[]): void {
  const { root, disk, backedUp, sourceChecksum, seenAt } = scan;
  if (disk.snapshot.count < MANY_PATHS || disk.failures.length > 0) return;
  const path = locateScanCache(index, root);
  try {
    if (!disk.snapshot.isReliable(seenAt, statSync(index.path).dev)) return;
    const terms = hashScanInputs(index, root, forgotten);
    const head: CacheHeader = { terms, paths: disk.snapshot.count, backedUp, sourceChecksum };
    if (JSON.stringify(head) === JSON.stringify(attempt(() => readScanCache(path).head))) return;
    const { paths, stamps } = disk.snapshot.saved;
    const line = Buffer.from(`${JSON.stringify(head)}\n`);
    const parts = [line, Buffer.from(Int32Array.from(stamps).buffer), Buffer.from(paths)];
    writeAtomically(path, addChecksum(Buffer.concat(parts)), { durable: false, locked: false });
  } catch {
    // Without it, the next check is only slower.
  }
}
