/**
 * A chunk is a compressed run of one session's entries of one text kind. It has the length of the text, then the text
 * with each fragment ended by a byte that UTF-8 never uses, then the rest of each entry as JSON.
 */
import { crc32 } from "node:zlib";
import type { Entry, Notice, ToolCall } from "../model/event.ts";
import { findNormalized, normalizeBytes } from "../model/normalize.ts";
import { decompress } from "./compression.ts";

export const FRAGMENT_END = 0xff;
export const HEADER_BYTES = 4;

type Textless<T> = T extends unknown ? Omit<T, "text"> : never;
export type EntryMetadata = Textless<Exclude<Entry, ToolCall | Notice>> | Omit<ToolCall, "input"> | Notice;
export type EntryHeader = readonly [
  number: number,
  textIndex: number,
  digest: number,
  fragments: number,
  rest: EntryMetadata,
];

export type StoredEntry = Readonly<{
  number: number;
  /** How many searchable fragments, thinking aside, come before it in the session. */
  textIndex: number;
  /** A checksum of those fragments and its own. It differs once the text up to here has been edited. */
  getDigest(): number;
  entry: Entry;
}>;

/** Most readers look at the text of few results, so an entry's text is decoded and masked on first use. */
function restoreEntry(rest: EntryMetadata, count: number, readFragments: () => string[]): Entry {
  if (rest.type === "notice") return count > 0 ? { ...rest, text: readFragments()[0] } : { ...rest };
  if (rest.type === "call")
    return {
      ...rest,
      get input() {
        return readFragments();
      },
    };
  return {
    ...rest,
    get text() {
      return readFragments()[0] ?? "";
    },
  };
}

export type Mask = (text: string) => string;

/** Replaces an entry's checksum in masked output, since the real one could be used to test guesses at a secret. */
export function checksumMaskedText(fragments: readonly string[]): number {
  return crc32(fragments.join("\0"));
}

function splitFragments(text: Buffer): string[] {
  const fragments: string[] = [];
  for (let start = 0, end = 0; start < text.length; start = end + 1) {
    end = text.indexOf(FRAGMENT_END, start);
    fragments.push(text.toString("utf8", start, end));
  }
  return fragments;
}

function maskFragments(text: Buffer, mask: Mask): Buffer {
  const fragments = splitFragments(text);
  const masked = fragments.map(mask);
  if (masked.every((fragment, i) => fragment === fragments[i])) return text;
  return Buffer.concat(masked.flatMap((fragment) => [Buffer.from(fragment), Buffer.of(FRAGMENT_END)]));
}

/** Copies a small buffer out of Node's pool, since it would keep the whole pool alive. */
const copyUnpooled = (bytes: Buffer) => Buffer.from(new Uint8Array(bytes).buffer);

/** The ids of calls are left alone, since agents make them up. */
function maskStrings<T>(value: T, mask: Mask): T;
function maskStrings(value: unknown, mask: Mask): unknown {
  if (typeof value === "string") return mask(value);
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => maskStrings(item, mask));
  const masked: Record<string, unknown> = { ...value };
  for (const key in masked) if (key !== "id" && key !== "callId") masked[key] = maskStrings(masked[key], mask);
  return masked;
}

/** `isClean` means that the chunk's text is known to have no secret. `onClean` is called when that is found. */
export type Masking = Readonly<{ mask: Mask; isClean: boolean; onClean(): void }>;

/** A decompressed chunk. Each view of it is computed on first use. With `masking`, all that it returns is masked. */
export class Chunk {
  readonly #bytes: Buffer;
  readonly #stored: Buffer;
  readonly #masking: Masking | undefined;
  #text: Buffer | undefined;
  #heads: readonly EntryHeader[] | undefined;
  #normalized: Buffer | undefined;

  constructor(body: Buffer, masking?: Masking) {
    const bytes = decompress(body);
    this.#bytes = bytes.length < Buffer.poolSize / 2 ? copyUnpooled(bytes) : bytes;
    this.#stored = this.#bytes.subarray(HEADER_BYTES, HEADER_BYTES + this.#bytes.readUInt32LE(0));
    this.#masking = masking;
    if (!masking || masking.isClean) this.#text = this.#stored;
  }

  get size(): number {
    return this.#bytes.length;
  }

  get text(): Buffer {
    if (this.#text || !this.#masking) return this.#text ?? this.#stored;
    this.#text = maskFragments(this.#stored, this.#masking.mask);
    if (this.#text === this.#stored) this.#masking.onClean();
    return this.#text;
  }

  #readHeads(): readonly EntryHeader[] {
    const heads = this.#heads ?? JSON.parse(this.#bytes.toString("utf8", HEADER_BYTES + this.#stored.length));
    this.#heads = heads;
    return heads;
  }

  #maskHead(head: EntryHeader): EntryHeader {
    return this.#masking ? maskStrings(head, this.#masking.mask) : head;
  }

  get heads(): readonly EntryHeader[] {
    return this.#readHeads().map((head) => this.#maskHead(head));
  }

  /** The text, normalized. Fragments end as they do in the text. */
  get normalized(): Buffer {
    this.#normalized ??= copyUnpooled(normalizeBytes(this.text));
    return this.#normalized;
  }

  /** Like `normalized`, but valid only until other text is normalized. Most chunks are read once and need no copy. */
  get normalizedView(): Buffer {
    return this.#normalized ?? normalizeBytes(this.text);
  }

  getFragments(): string[] {
    return splitFragments(this.text);
  }

  countFragments(): [entry: number, fragments: number][] {
    return this.#readHeads().map(([number, , , count]) => [number, count]);
  }

  /** For each fragment, the number of its entry. */
  listFragmentEntries(): number[] {
    return this.#readHeads().flatMap(([number, , , count]) => Array.from({ length: count }, () => number));
  }

  /** The indexes of the fragments that contain a normalized text. */
  findFragments(needle: Buffer): number[] {
    const { normalized } = this;
    const found: number[] = [];
    let [fragment, end] = [-1, -1];
    for (let at = findNormalized(normalized, needle); at >= 0; at = findNormalized(normalized, needle, end)) {
      for (; end < at; fragment++) end = normalized.indexOf(FRAGMENT_END, end + 1);
      found.push(fragment);
    }
    return found;
  }

  /** The number of the entry that a byte of the normalized text belongs to. */
  findEntryAt(at: number): number {
    let end = -1;
    for (const [number, , , count] of this.#readHeads()) {
      for (let i = 0; i < count; i++) end = this.normalized.indexOf(FRAGMENT_END, end + 1);
      if (end >= at) return number;
    }
    return -1;
  }

  /** An entry keeps its chunk in memory. */
  readEntries(wanted: (number: number) => boolean = () => true): StoredEntry[] {
    const text = this.#text ?? this.#stored;
    const maskText = this.#text ? undefined : this.#masking?.mask;
    const entries: StoredEntry[] = [];
    let end = 0;
    for (const head of this.#readHeads()) {
      const start = end;
      for (let i = 0; i < head[3]; i++) end = text.indexOf(FRAGMENT_END, end) + 1;
      if (!wanted(head[0])) continue;
      const [number, textIndex, digest, count, rest] = this.#maskHead(head);
      const own = text.subarray(start, end);
      let fragments: string[] | undefined;
      const readFragments = () => {
        fragments ??= maskText ? splitFragments(own).map(maskText) : splitFragments(own);
        return fragments;
      };
      const getDigest = this.#masking ? () => checksumMaskedText(readFragments()) : () => digest;
      entries.push({ number, textIndex, getDigest, entry: restoreEntry(rest, count, readFragments) });
    }
    return entries;
  }
}
