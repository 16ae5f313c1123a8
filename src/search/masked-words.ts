/** The word index includes words inside secrets. A masked history must not match on those. */
import { findNormalized, normalizeBytes } from "../model/normalize.ts";
import { listEditedFiles } from "../store/calls.ts";
import { FIELD } from "../store/word-documents.ts";
import type { Postings } from "../store/word-index.ts";
import type { History } from "./history.ts";

/** A word that masking leaves in this many documents is no secret, so the others are not read. */
const ENOUGH_VISIBLE = 3;

const known = new WeakMap<Postings, ReadonlySet<number>>();

function readMaskedText(history: History, id: number): Buffer | undefined {
  const document = history.texts.words.readDocument(id);
  if (!document) return undefined;
  if (document.field >= FIELD.prompt) return history.texts.readChunk(document.ref)?.text;
  const [session] = history.catalog.findByRows([document.source]);
  if (!session) return undefined;
  const labels = document.field === FIELD.title ? [session.title] : listEditedFiles(history.index, session);
  return Buffer.from(labels.map((label) => history.maskName(label)).join(" "));
}

/** The documents that hold a word only inside a secret. */
export function findMaskedDocuments(history: History, word: string, postings: Postings): ReadonlySet<number> {
  const earlier = known.get(postings);
  if (earlier) return earlier;
  const masked = new Set<number>();
  for (let i = 0; i < postings.length && i - masked.size < ENOUGH_VISIBLE; i++) {
    const text = readMaskedText(history, postings.getDocument(i));
    if (!text || findNormalized(normalizeBytes(text), Buffer.from(word)) < 0) masked.add(postings.getDocument(i));
  }
  known.set(postings, masked);
  return masked;
}
