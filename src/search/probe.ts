/** One word, phrase or regular expression of a query, and how to look for it in titles and chunks. */
import { foldToBytes, indexOfFolded, locate, type Range } from "../model/fold.ts";
import type { Session } from "../model/session.ts";
import type { Candidates } from "../store/candidates.ts";
import { type Chunk, FRAGMENT_END } from "../store/chunk.ts";
import { rowsEditing } from "../store/edited-names.ts";
import { type Need, needText } from "../store/signature.ts";
import type { History } from "./history.ts";
import { Matcher } from "./matcher.ts";
import type { RegexTerm, TextTerm } from "./query.ts";

/** With an extension or a folder, a dot file, or one of the usual names that have neither. */
const FILE_NAME = /(?:^|\w)\.\w+$|\w\/\w|\wfile$|^(?:readme|licen[cs]e|changelog|codeowners)$/i;

export class Probe {
  readonly text: string;
  /** The folded text. Null for a regular expression. */
  readonly needle: Buffer | null;
  readonly mayNameFile: boolean;
  readonly #matcher: Matcher | null;
  readonly #history: History;
  readonly #need: Need;
  /** What a regular expression found in titles. */
  readonly #titles = new WeakMap<Session, boolean>();
  #candidates: Candidates | undefined;
  #titled: Uint8Array | undefined;
  #editors: ReadonlySet<number> | undefined;

  constructor(term: TextTerm | RegexTerm, history: History) {
    this.text = term.text;
    this.#history = history;
    this.#matcher = term.type === "regex" ? new Matcher(term.text) : null;
    this.needle = this.#matcher ? null : foldToBytes(term.text);
    this.mayNameFile = !this.#matcher && FILE_NAME.test(term.text);
    this.#need = this.#matcher?.need ?? needText(foldToBytes(term.text));
  }

  /** To be called when the index has changed. */
  forget(): void {
    this.#candidates = undefined;
    this.#titled = undefined;
    this.#editors = undefined;
  }

  /** The chunks that may hold it. */
  get candidates(): Candidates {
    this.#candidates ??= this.#history.texts.candidates(this.#need);
    return this.#candidates;
  }

  /** False only if it is in the name of no file that the session changed. */
  mayBeEditedIn(session: Session): boolean {
    if (!this.needle) return false;
    this.#editors ??= rowsEditing(this.#history.index, this.needle);
    return this.#editors.has(session.row);
  }

  inTitle(session: Session): boolean {
    if (this.needle) {
      this.#titled ??= this.#history.catalog.titles.holding(this.needle);
      return this.#titled[session.row] === 1;
    }
    const found = this.#titles.get(session) ?? this.ranges(session.title, 1).length > 0;
    this.#titles.set(session, found);
    return found;
  }

  inChunk(chunk: Chunk): boolean {
    return this.needle ? indexOfFolded(chunk.foldedForNow, this.needle) >= 0 : this.fragmentsIn(chunk).length > 0;
  }

  /** The places, among the chunk's fragments, of those that hold it. */
  fragmentsIn(chunk: Chunk): number[] {
    if (!this.needle) return this.#matcher?.firsts(chunk.fragments()).flatMap((range, i) => (range ? i : [])) ?? [];
    const folded = chunk.foldedForNow;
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
