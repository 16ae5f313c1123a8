/**
 * Stores earlier versions as deltas against later ones. The newest version stays a plain pack, so appending to it is
 * cheap, and text that was removed lies only in the packs of the versions that had it.
 */
import { rmSync } from "node:fs";
import { isFinished } from "./completeness.ts";
import { checksumBackup, isIntact, openLayers } from "./content.ts";
import { encodeDelta } from "./delta.ts";
import { allowDeltas } from "./folder.ts";
import { type BackupCopy, type BackupFile, type Layer, listLayers, listPacks, type Manifest } from "./manifest.ts";
import { writePack } from "./packs.ts";
import { getPackPath } from "./paths.ts";
import { replaceCopies } from "./replace-copies.ts";

/** A smaller pack takes one block of the disk, as its delta would. */
const MIN_PACKED_BYTES = 4096;
/** Reading a version reads every delta between it and a plain pack. */
const MAX_LAYERS = 50;
/** A delta makes a version depend on another pack, which is not worth a smaller saving. */
const MAX_DELTA_SHARE = 0.9;

type Pair = readonly [earlier: BackupFile, base: BackupFile];

const findPlainLayer = (file: BackupFile): Layer => file.bases?.at(-1) ?? file;

/** Finds the latest earlier file that does not yet share bytes with the newest version of that file. */
export function findUnshared(copies: readonly BackupCopy[]): Pair | undefined {
  const newest = copies.at(-1);
  if (!newest || copies.length === 1 || !isFinished(newest)) return undefined;
  const current = new Set(listPacks([newest]));
  const bases = new Map(newest.files.map((file) => [file.path, file]));
  for (const copy of copies.slice(0, -1).reverse()) {
    for (const file of copy.files) {
      const { pack, packed } = findPlainLayer(file);
      const base = bases.get(file.path === copy.path ? newest.path : file.path);
      if (base && !base.bases && !file.unshared && !current.has(pack) && packed >= MIN_PACKED_BYTES)
        return [file, base];
    }
  }
  return undefined;
}

const mapFiles = (copies: readonly BackupCopy[], change: (file: BackupFile) => BackupFile) =>
  copies.map((copy) => ({ ...copy, files: copy.files.map(change) }));

/** Writes a file's delta to `pack` and returns the copies that use it, or `undefined` if that saves too little. */
function writeDelta(
  path: string,
  copies: readonly BackupCopy[],
  [file, base]: Pair,
  pack: number,
): BackupCopy[] | undefined {
  const findDepth = (each: BackupFile) => listLayers(each).findIndex((layer) => layer.pack === file.pack);
  const users = copies.flatMap(({ files }) => files).filter((each) => findDepth(each) >= 0);
  if (users.some((each) => findDepth(each) + 2 > MAX_LAYERS)) return undefined;
  // Copies can use different lengths of one pack, and the delta must serve them all.
  const layers = users
    .map((each) => listLayers(each).slice(findDepth(each)))
    .reduce((a, b) => ((b[0]?.size ?? 0) > (a[0]?.size ?? 0) ? b : a));
  const limit = MAX_DELTA_SHARE * layers.reduce((sum, { packed }) => sum + packed, 0);
  const delta = encodeDelta(openLayers(path, layers), openLayers(path, [base]));
  const { packed } = writePack(getPackPath(path, pack), delta, limit);
  if (packed > limit) return undefined;
  const plain = { pack: base.pack, packed: base.packed, size: base.size };
  return mapFiles(copies, (each) => {
    const depth = findDepth(each);
    if (depth < 0) return each;
    if (depth > 0) {
      const above = (each.bases ?? []).slice(0, depth);
      return {
        ...each,
        bases: [
          ...above.map((it) => (it.pack === file.pack ? { ...it, pack, packed, packedChecksum: undefined } : it)),
          plain,
        ],
      };
    }
    const shared = {
      ...each,
      pack,
      packed,
      packedChecksum: undefined,
      bases: [plain],
      checksum: each.checksum ?? checksumBackup(path, each),
    };
    if (!isIntact(path, shared)) throw new Error("the delta does not reproduce the file");
    return shared;
  });
}

/** Each step writes the manifest before it removes a pack, so a crash is safe. The caller holds the vault's lock. */
export function shareVersions(vault: string, path: string, start: Manifest): void {
  let manifest = start;
  for (let pair = findUnshared(manifest.copies); pair; pair = findUnshared(manifest.copies)) {
    const pack = Math.max(...listPacks(manifest.copies)) + 1;
    let copies: BackupCopy[] | undefined;
    try {
      copies = writeDelta(path, manifest.copies, pair, pack);
    } catch (error) {
      rmSync(getPackPath(path, pack), { force: true });
      // A damaged pack stays as it is, for ah doctor to report. After any other failure, the next sync tries again.
      if (pair.every((file) => isIntact(path, file))) throw error;
    }
    if (copies) allowDeltas(vault);
    else rmSync(getPackPath(path, pack), { force: true });
    const [{ pack: tried }] = pair;
    const markTried = (file: BackupFile) =>
      listLayers(file).some((layer) => layer.pack === tried) ? { ...file, unshared: true } : file;
    manifest = replaceCopies(path, manifest, copies ?? mapFiles(manifest.copies, markTried));
  }
}
