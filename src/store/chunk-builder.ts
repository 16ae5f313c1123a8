/** Writes chunks, in the format that chunk.ts describes. */
import { crc32 } from "node:zlib";
import { type Entry, isSearched, listFragments } from "../model/event.ts";
import { normalizeBytes } from "../model/normalize.ts";
import { buildBloomFilter } from "./bloom-filter.ts";
import { type Chunk, type EntryHeader, type EntryMetadata, FRAGMENT_END, HEADER_BYTES } from "./chunk.ts";
import { compress } from "./compression.ts";
import { CONVERSATION_KINDS } from "./text-kinds.ts";
import { type CountedWords, countWords } from "./word-counter.ts";

const FULL_BYTES = 16 * 1024;
const BUFFER_BYTES = 256 * 1024;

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
