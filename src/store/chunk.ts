/**
 * A chunk is a compressed run of one session's entries of one text kind. It has the length of the text, then the text
 * with each fragment ended by a byte that UTF-8 never uses, then the rest of each entry as JSON.
 */
import { crc32 } from "node:zlib";
import { type Entry, isSearched, listFragments, type Notice, type ToolCall } from "../model/event.ts";
import { findNormalized, normalizeBytes } from "../model/normalize.ts";
import { buildBloomFilter } from "./bloom-filter.ts";
import { compress, decompress } from "./compression.ts";
import { type CountedWords, countWords } from "./word-counter.ts";

/**
 * Kinds of text are kept apart, so that a search reads only those that it wants, in the order that it ranks them.
 * `Candidates` has room for eight.
 */
export const TEXT_KIND = {
  user: 0,
  assistant: 1,
  input: 2,
  failure: 3,
  output: 4,
  thinking: 5,
  other: 6,
  /** Output that a reader of changes cannot skip: a result with a diff or without a call, or the user's shell line. */
  change: 7,
} as const;
export const TEXT_KINDS: readonly number[] = Object.values(TEXT_KIND);

/** What people and agents said to each other, as opposed to tool text and thinking. */
export const CONVERSATION_KINDS: readonly number[] = [TEXT_KIND.user, TEXT_KIND.assistant, TEXT_KIND.other];

/** `hasCall` is false for a result whose call is not in the transcript. */
export function getTextKind(entry: Entry, hasCall = true): number {
  switch (entry.type) {
    case "prompt":
      return TEXT_KIND.user;
    case "reply":
      return TEXT_KIND.assistant;
    case "call":
      return TEXT_KIND.input;
    case "result":
      if (entry.failed) return TEXT_KIND.failure;
      return entry.changes || !hasCall ? TEXT_KIND.change : TEXT_KIND.output;
    case "thinking":
      return TEXT_KIND.thinking;
    case "notice":
      if (entry.notice === "error") return TEXT_KIND.failure;
      return entry.notice === "shell" ? TEXT_KIND.change : TEXT_KIND.other;
    default:
      return TEXT_KIND.other;
  }
}

export const FRAGMENT_END = 0xff;
const HEADER_BYTES = 4;
const FULL_BYTES = 16 * 1024;
const BUFFER_BYTES = 256 * 1024;

type Textless<T> = T extends unknown ? Omit<T, "text"> : never;
type EntryMetadata = Textless<Exclude<Entry, ToolCall | Notice>> | Omit<ToolCall, "input"> | Notice;
type EntryHeader = readonly [number: number, textIndex: number, digest: number, fragments: number, rest: EntryMetadata];

export type StoredEntry = Readonly<{
  number: number;
  /** How many searchable fragments, thinking aside, come before it in the session. */
  textIndex: number;
  /** A checksum of those fragments and its own. It differs once the text up to here has been edited. */
  getDigest(): number;
  entry: Entry;
}>;

export type PackedChunk = Readonly<{
  textKind: number;
  first: number;
  last: number;
  /** A chunk that is not full is reopened when its session grows. */
  full: boolean;
  body: Buffer;
  signature: Buffer | null;
  /** Only conversation has its words counted. */
  words: CountedWords | null;
}>;

function stripText(entry: Entry): EntryMetadata {
  if (entry.type === "notice" && !isSearched(entry)) return entry;
  if (entry.type === "call") {
    const { input: _, ...rest } = entry;
    return rest;
  }
  const { text: _, ...rest } = entry;
  return rest;
}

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

/** Collects one text kind's entries. It keeps its buffer from chunk to chunk. */
export class ChunkBuilder {
  readonly #textKind: number;
  readonly #usual = Buffer.allocUnsafeSlow(BUFFER_BYTES);
  #buffer = this.#usual;
  #length = HEADER_BYTES;
  #heads: string[] = [];
  #headBytes = 0;
  #first = 0;
  #last = 0;

  constructor(textKind: number) {
    this.#textKind = textKind;
  }

  get empty(): boolean {
    return this.#heads.length === 0;
  }

  get full(): boolean {
    return this.#length >= FULL_BYTES || this.#headBytes >= 2 * FULL_BYTES;
  }

  #write(text: string): void {
    if (this.#length + 3 * text.length + 1 > this.#buffer.length) {
      const needed = this.#length + Buffer.byteLength(text) + 1;
      if (needed > this.#buffer.length) {
        const larger = Buffer.allocUnsafeSlow(needed + (needed >> 2));
        this.#buffer.copy(larger, 0, 0, this.#length);
        this.#buffer = larger;
      }
    }
    this.#length += this.#buffer.write(text, this.#length);
  }

  #addHead(head: EntryHeader): void {
    const json = JSON.stringify(head);
    if (this.empty) this.#first = head[0];
    this.#last = head[0];
    this.#heads.push(json);
    this.#headBytes += json.length;
  }

  /** Returns the entry's checksum, which continues from `digestBefore`, and its number of fragments. */
  add(entry: Entry, number: number, textIndex: number, digestBefore: number): [digest: number, fragments: number] {
    const start = this.#length;
    const fragments = listFragments(entry);
    for (const fragment of fragments) {
      this.#write(fragment);
      this.#buffer[this.#length++] = FRAGMENT_END;
    }
    const digest =
      this.#length > start ? crc32(this.#buffer.subarray(start, this.#length), digestBefore) : digestBefore;
    this.#addHead([number, textIndex, digest, fragments.length, stripText(entry)]);
    return [digest, fragments.length];
  }

  /** Starts from what a chunk that is not full already holds. */
  reopen(chunk: Chunk): void {
    this.#length += chunk.text.copy(this.#buffer, this.#length);
    for (const head of chunk.heads) this.#addHead(head);
  }

  pack(): PackedChunk {
    const full = this.full;
    const text = this.#buffer.subarray(HEADER_BYTES, this.#length);
    const signature = text.length > 0 ? buildBloomFilter(normalizeBytes(text)) : null;
    const words = text.length > 0 && CONVERSATION_KINDS.includes(this.#textKind) ? countWords(text) : null;
    this.#buffer.writeUInt32LE(text.length, 0);
    this.#write(`[${this.#heads.join(",")}]`);
    const body = compress(this.#buffer.subarray(0, this.#length));
    const packed = { textKind: this.#textKind, first: this.#first, last: this.#last, full, body, signature, words };
    this.clear();
    return packed;
  }

  clear(): void {
    this.#buffer = this.#usual;
    this.#length = HEADER_BYTES;
    this.#heads = [];
    this.#headBytes = 0;
  }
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
