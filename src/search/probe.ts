/** One word, phrase or regular expression of a query, and how to look for it in titles and chunks. */
import { fold, foldToBytes, indexOfFolded, locate, type Range } from "../model/fold.ts";
import type { Session } from "../model/session.ts";
import type { Candidates } from "../store/candidates.ts";
import { type Chunk, FRAGMENT_END } from "../store/chunk.ts";
import { rowsEditing } from "../store/edited-names.ts";
import { type Need, needText } from "../store/signature.ts";
import type { Texts } from "../store/texts.ts";
import { Matcher } from "./matcher.ts";
import type { RegexTerm, TextTerm } from "./query.ts";

/** With an extension or a folder, a dot file, or one of the usual names that have neither. */
const FILE_NAME = /(?:^|\w)\.\w+$|\w\/\w|\wfile$|^(?:readme|licen[cs]e|changelog|codeowners)$/i;
const foldedTitles = new WeakMap<Session, string>();

/** A string takes a third of a buffer's room, and is searched sooner. */
function foldedTitleText(session: Session): string {
  let folded = foldedTitles.get(session);
  if (folded === undefined) {
    folded = fold(session.title);
    foldedTitles.set(session, folded);
  }
  return folded;
}

export const foldedTitle = (session: Session) => Buffer.from(foldedTitleText(session));

export class Probe {
  readonly text: string;
  /** The folded text. Null for a regular expression. */
  readonly needle: Buffer | null;
  readonly mayNameFile: boolean;
  readonly #matcher: Matcher | null;
  readonly #texts: Texts;
  readonly #need: Need;
  readonly #folded: string;
  /** What a regular expression found in titles. */
  readonly #titles = new WeakMap<Session, boolean>();
  #candidates: Candidates | undefined;
  #editors: ReadonlySet<number> | undefined;

  constructor(term: TextTerm | RegexTerm, texts: Texts) {
    this.text = term.text;
    this.#texts = texts;
    this.#matcher = term.type === "regex" ? new Matcher(term.text) : null;
    this.needle = this.#matcher ? null : foldToBytes(term.text);
    this.#folded = fold(term.text);
    this.mayNameFile = !this.#matcher && FILE_NAME.test(term.text);
    this.#need = this.#matcher?.need ?? needText(foldToBytes(term.text));
  }

  /** To be called when the index has changed. */
  forget(): void {
    this.#candidates = undefined;
    this.#editors = undefined;
  }

  /** The chunks that may hold it. */
  get candidates(): Candidates {
    this.#candidates ??= this.#texts.candidates(this.#need);
    return this.#candidates;
  }

  /** False only if it is in the name of no file that the session changed. */
  mayBeEditedIn(session: Session): boolean {
    if (!this.needle) return false;
    this.#editors ??= rowsEditing(this.#texts.index, this.needle);
    return this.#editors.has(session.row);
  }

  inTitle(session: Session): boolean {
    if (this.needle)
      return foldedTitleText(session).includes(this.#folded) && indexOfFolded(foldedTitle(session), this.needle) >= 0;
    const found = this.#titles.get(session) ?? this.ranges(session.title, 1).length > 0;
    this.#titles.set(session, found);
    return found;
  }

  inChunk(chunk: Chunk): boolean {
    return this.needle ? indexOfFolded(chunk.folded, this.needle) >= 0 : this.fragmentsIn(chunk).length > 0;
  }

  /** The places, among the chunk's fragments, of those that hold it. */
  fragmentsIn(chunk: Chunk): number[] {
    if (!this.needle) return this.#matcher?.firsts(chunk.fragments()).flatMap((range, i) => (range ? i : [])) ?? [];
    const { folded } = chunk;
    const found: number[] = [];
    let [fragment, end] = [-1, -1];
    for (let at = indexOfFolded(folded, this.needle); at >= 0; at = indexOfFolded(folded, this.needle, end)) {
      for (; end < at; fragment++) end = folded.indexOf(FRAGMENT_END, end + 1);
      found.push(fragment);
    }
    return found;
  }

  ranges(text: string, limit: number): Range[] {
    return this.#matcher ? (this.#matcher.ranges([text], limit)[0] ?? []) : locate(text, [this.text], limit);
  }

  /** What to highlight in some texts: its own text, or whatever it matches in them. */
  needlesIn(texts: readonly string[], limit: number): string[] {
    if (!this.#matcher) return [this.text];
    const found = this.#matcher.ranges(texts, limit);
    return found.flatMap((ranges, i) => ranges.map((range) => texts[i]?.slice(...range).slice(0, 500) ?? ""));
  }
}
