/** Reads the word index. `word-documents.ts` describes its layout. */
import { setLruEntry } from "../model/lru.ts";
import type { ChunkRef } from "./candidates.ts";
import type { Index } from "./database.ts";
import { TEXT_KIND } from "./text-kinds.ts";
import { COLUMN_COUNTS } from "./word-counter.ts";
import { FIELD, FIELD_COUNT } from "./word-documents.ts";

/** A word, and the number of documents that hold it. */
export type VocabularyEntry = readonly [word: string, documents: number];
/** `ref` is the document's chunk, if it is a prompt or a reply. */
export type StoredDocument = Readonly<{ id: number; source: number; field: number; ref: ChunkRef }>;

/** Covers the forms of a long query's words, which are looked up again on each keystroke. */
const CACHED_LOOKUPS = 96;
const COLUMN_BITS = 3;

/** The documents that hold a word, in order. */
export class Postings {
  readonly #entries: Uint32Array;

  constructor(entries: Uint32Array) {
    this.#entries = entries;
  }

  get length(): number {
    return this.#entries.length;
  }

  getDocument(i: number): number {
    return (this.#entries[i] ?? 0) >>> COLUMN_BITS;
  }

  /** About how often the word occurs there. */
  getCount(i: number): number {
    return COLUMN_COUNTS[(this.#entries[i] ?? 0) % COLUMN_COUNTS.length] ?? 0;
  }

  has(document: number): boolean {
    let [low, high] = [0, this.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.getDocument(middle) < document) low = middle + 1;
      else high = middle;
    }
    return this.getDocument(low) === document;
  }
}

function grow(numbers: Uint32Array<ArrayBuffer>, length: number): Uint32Array<ArrayBuffer> {
  if (length <= numbers.length) return numbers;
  const larger = new Uint32Array(length + (length >> 3));
  larger.set(numbers);
  return larger;
}

export class WordIndex {
  readonly #index: Index;
  readonly #postings = new Map<string, Postings>();
  readonly #vocabulary = new Map<string, readonly VocabularyEntry[]>();
  /** By document: `source * FIELD_COUNT + field`, which is its place in `#lengths`. */
  #slots = new Uint32Array(0);
  #lengths = new Uint32Array(0);
  #lastDocument = 0;
  #isCurrent = false;

  constructor(index: Index) {
    this.#index = index;
  }

  /** To be called when the index has changed. */
  invalidate(): void {
    this.#postings.clear();
    this.#vocabulary.clear();
    this.#isCurrent = false;
  }

  /** For each document, `source * FIELD_COUNT + field`. A document that is newer than this list has 0. */
  get slots(): Uint32Array {
    this.#readNewDocuments();
    return this.#slots;
  }

  /** For each slot, the number of its words. */
  get lengths(): Uint32Array {
    this.#readNewDocuments();
    return this.#lengths;
  }

  readPostings(word: string): Postings {
    const sql = `SELECT json_group_array((doc << ${COLUMN_BITS}) + col) FROM word_instances WHERE term = ?`;
    const postings = this.#postings.get(word) ?? new Postings(new Uint32Array(this.#index.queryJsonList(sql, word)));
    setLruEntry(this.#postings, word, postings, CACHED_LOOKUPS);
    return postings;
  }

  listWordsStartingWith(prefix: string): readonly VocabularyEntry[] {
    const shorter = [...this.#vocabulary.keys()].findLast((known) => prefix.startsWith(known));
    const sql = "SELECT json_group_array(json_array(term, doc)) FROM word_counts WHERE term >= ? AND term <= ?";
    const entries: readonly VocabularyEntry[] =
      this.#vocabulary.get(shorter ?? "")?.filter(([word]) => word.startsWith(prefix)) ??
      this.#index.queryJsonList(sql, prefix, `${prefix}\u{10ffff}`);
    setLruEntry(this.#vocabulary, prefix, entries, CACHED_LOOKUPS);
    return entries;
  }

  listConversation(source: number): StoredDocument[] {
    return this.#readDocuments(`source = ? AND field >= ${FIELD.prompt}`, source);
  }

  readDocument(id: number): StoredDocument | undefined {
    return this.#readDocuments("id = ?", id)[0];
  }

  #readDocuments(condition: string, value: number): StoredDocument[] {
    const sql = `SELECT id, source, field, origin FROM word_documents WHERE ${condition}`;
    return this.#index.queryRows<[number, number, number, number]>(sql, value).map(([id, source, field, origin]) => {
      const textKind = field === FIELD.prompt ? TEXT_KIND.user : TEXT_KIND.assistant;
      return { id, source, field, ref: { id: origin, textKind } };
    });
  }

  /** A document is replaced only by a newer one of its source, so the other sources need not be read again. */
  #readNewDocuments(): void {
    if (this.#isCurrent) return;
    const changed = "WHERE source IN (SELECT source FROM word_documents WHERE id > ?)";
    const sql = `SELECT json_group_array(id), json_group_array(source * ${FIELD_COUNT} + field), json_group_array(length),
      ifnull(max(id), 0), ifnull(max(source), 0) FROM word_documents`;
    type Row = [string, string, string, number, number];
    const [row] =
      this.#lastDocument > 0
        ? this.#index.queryRows<Row>(`${sql} ${changed}`, this.#lastDocument)
        : this.#index.queryRows<Row>(sql);
    const [idList = "[]", slotList = "[]", lengthList = "[]", lastDocument = 0, lastSource = 0] = row ?? [];
    const [ids = [], slots = [], lengths = []]: number[][] = JSON.parse(`[${idList},${slotList},${lengthList}]`);
    this.#slots = grow(this.#slots, lastDocument + 1);
    this.#lengths = grow(this.#lengths, (lastSource + 1) * FIELD_COUNT);
    if (this.#lastDocument > 0) for (const slot of slots) this.#lengths[slot] = 0;
    for (let i = 0; i < ids.length; i++) {
      const slot = slots[i] ?? 0;
      this.#slots[ids[i] ?? 0] = slot;
      this.#lengths[slot] = (this.#lengths[slot] ?? 0) + (lengths[i] ?? 0);
    }
    this.#lastDocument = Math.max(this.#lastDocument, lastDocument);
    this.#isCurrent = true;
  }
}
