/**
 * Writes the word index. A document is a chunk of conversation, a session's title, or the names of the files that it
 * changed. FTS5 gets each word of a document once, in the column that stands for how often it occurs. That is a third
 * of the size of a list of positions, and a search reads one row for each document, however common the word is.
 */
import { crc32 } from "node:zlib";
import type { Index } from "./database.ts";
import { COLUMN_COUNTS, type CountedWords, countWords } from "./word-counter.ts";

export const FIELD = { title: 0, files: 1, prompt: 2, reply: 3 } as const;
export const FIELD_COUNT = 4;

/** `origin` is the chunk's id or, for a title or the names of files, a checksum of the text. */
export type WordDocument = Readonly<{ source: number; field: number; origin: number; words: CountedWords }>;

function removeWhere(index: Index, condition: string, ...values: number[]): void {
  for (const id of index.queryColumn<number>(`SELECT id FROM word_documents WHERE ${condition}`, ...values)) {
    index.run("DELETE FROM words WHERE rowid = ?", id);
    index.run("DELETE FROM word_documents WHERE id = ?", id);
  }
}

export function removeSourceWords(index: Index, source: number): void {
  removeWhere(index, "source = ?", source);
}

export function removeChunkWords(index: Index, source: number, chunk: number): void {
  removeWhere(index, `source = ? AND field >= ${FIELD.prompt} AND origin = ?`, source, chunk);
}

/** Removes a session's earlier title or file names, and returns the document to add, or none if it is unchanged. */
export function replaceLabel(index: Index, source: number, field: number, text: string): WordDocument[] {
  const origin = crc32(text);
  const earlier = index.queryValue("SELECT origin FROM word_documents WHERE source = ? AND field = ?", source, field);
  if (earlier === origin) return [];
  if (earlier !== undefined) removeWhere(index, "source = ? AND field = ?", source, field);
  return text === "" ? [] : [{ source, field, origin, words: countWords(Buffer.from(text)) }];
}

/** Called once, at the end of a transaction: FTS5 writes a segment whenever another statement comes between its rows. */
export function addWordDocuments(index: Index, documents: readonly WordDocument[]): void {
  // A source that failed midway has already been removed.
  const kept = documents.filter(({ source }) => index.queryValue("SELECT 1 FROM sources WHERE id = ?", source));
  const ids = kept.map(({ source, field, origin, words }) =>
    index.run("INSERT INTO word_documents VALUES (NULL, ?, ?, ?, ?)", source, field, origin, words.length),
  );
  const sql = `INSERT INTO words (rowid, ${COLUMN_COUNTS.map((_, i) => `"${i}"`)}) VALUES (?, ${COLUMN_COUNTS.map(() => "?")})`;
  for (const [i, { words }] of kept.entries()) index.run(sql, ids[i], words.columns);
}

/** FTS5 only marks a removed document. This rewrites the index without its words. */
export function compactWords(index: Index): void {
  index.run("INSERT INTO words (words) VALUES ('optimize')");
}
