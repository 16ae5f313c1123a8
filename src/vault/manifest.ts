/** The manifest describes one session's backups. */
import { readFileSync } from "node:fs";
import { extname } from "node:path";
import { isRecord, parseJson } from "../model/json.ts";
import type { SessionFacts } from "../model/session.ts";
import type { Extent } from "./packs.ts";

/** A pack, with the length in use and the size of the content that it gives. */
export type Layer = Extent & Readonly<{ pack: number }>;

export type BackupFile = Layer &
  Readonly<{
    /** The file's original path. */
    path: string;
    /** If present, `pack` is a delta against the first of these, and so on. The last one is a plain pack. */
    bases?: readonly Layer[];
    /** The CRC-32 of the whole file, if it has bases. */
    checksum?: number;
    /** A delta against a later version was tried, and is not to be tried again. */
    unshared?: boolean;
    /** The checksum of the stored bytes. `stamp` is the file's size and time when they were copied. */
    digest: string;
    stamp: string;
    /** The stamp that the file had when all these bytes were last compared with it. */
    verified?: string;
  }>;

/** An entry's number, and a checksum of the text up to its end. */
export type TextCheckpoint = readonly [entry: number, digest: number];

/** A reply that ends the session and may still grow: its entry's number, and the length and checksum of its text. */
export type LastReply = readonly [entry: number, length: number, checksum: number];

/** How much of the conversation a copy holds. `digest` is a checksum of its text up to the last prompt. */
export type ContentExtent = Readonly<{
  entries: number;
  prompts: number;
  digest: number;
  settled?: TextCheckpoint;
  lastReply?: LastReply;
}>;

export type BackupCopy = Readonly<{
  keptAt: number;
  /** The session's path, and the further files that its reader is to be given. */
  path: string;
  others: readonly string[];
  /** The session came from a database, and the only file is a log of its events. */
  exported: boolean;
  modifiedAt: number;
  /** `known` fills in what the reader can no longer find out. `facts` overrides the reader. */
  known: SessionFacts;
  facts: SessionFacts;
  /** Null if the files changed while they were being copied, or there was no time to finish. */
  fullness: ContentExtent | null;
  files: readonly BackupFile[];
}>;

export type Manifest = Readonly<{
  agent: string;
  root: string;
  key: string;
  /** The source's fingerprint when the newest copy was last complete. */
  fingerprint: string | null;
  /** Oldest first. */
  copies: readonly [BackupCopy, ...BackupCopy[]];
  /** Packs that the previous manifest used, which a crash may have left on the disk. */
  dropped?: readonly number[];
}>;

function isManifest(value: unknown): value is Manifest {
  const isLayer = (layer: unknown) => isRecord(layer) && Number.isInteger(layer.pack);
  const areBases = (bases: unknown) => bases === undefined || (Array.isArray(bases) && bases.every(isLayer));
  const isFile = (file: unknown) =>
    isRecord(file) && typeof file.path === "string" && isLayer(file) && areBases(file.bases);
  const isCopy = (copy: unknown) =>
    isRecord(copy) &&
    typeof copy.path === "string" &&
    isRecord(copy.known) &&
    Array.isArray(copy.files) &&
    copy.files.every(isFile);
  const copies = isRecord(value) && typeof value.key === "string" ? value.copies : undefined;
  return Array.isArray(copies) && copies.length > 0 && copies.every(isCopy);
}

export function mapPaths(copy: BackupCopy, map: (path: string) => string): BackupCopy {
  const files = copy.files.map((file) => ({ ...file, path: map(file.path) }));
  return { ...copy, path: map(copy.path), others: copy.others.map(map), files };
}

export class DamagedManifestError extends Error {}

export function readManifest(path: string): Manifest {
  const value = parseJson(new TextDecoder().decode(readFileSync(path)));
  if (!isManifest(value)) throw new DamagedManifestError("the record of a kept copy is damaged");
  return value;
}

export const listLayers = (file: BackupFile): Layer[] => [file, ...(file.bases ?? [])];

/** The numbers of all packs that these copies need, each once. */
export function listPacks(copies: readonly BackupCopy[]): number[] {
  return [...new Set(copies.flatMap(({ files }) => files.flatMap(listLayers).map(({ pack }) => pack)))];
}

/** Renumbers every reference to a pack. A pack's bytes name no other pack, so its file only has to be renamed. */
export function mapPacks(copy: BackupCopy, renumber: (pack: number) => number): BackupCopy {
  const mapLayer = <T extends Layer>(layer: T): T => ({ ...layer, pack: renumber(layer.pack) });
  const mapFile = (file: BackupFile) => ({ ...mapLayer(file), ...(file.bases && { bases: file.bases.map(mapLayer) }) });
  return { ...copy, files: copy.files.map(mapFile) };
}

export const measureCopy = (copy: BackupCopy) => copy.files.reduce((sum, file) => sum + file.size, 0);

/** A change of title or status can shrink a file by this much. */
const SLACK_BYTES = 256;

/** Whether a copy has bytes that another lacks. Sizes say nothing once a file has been compressed or converted. */
export function hasMoreBytes(a: BackupCopy, b: BackupCopy): boolean {
  return (
    a.exported === b.exported && extname(a.path) === extname(b.path) && measureCopy(a) > measureCopy(b) + SLACK_BYTES
  );
}
