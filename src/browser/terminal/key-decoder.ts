import type { Input } from "../../view/input.ts";
import { ALT, decodeCharacter, decodeConsoleKey, decodeCsiSequence, decodeSs3Sequence } from "./key-names.ts";

const ESC = "\x1b";
const ESCAPE: Input = { type: "key", name: "escape" };
const PASTE_END = `${ESC}[201~`;

/** What can follow `ESC ]`, `ESC P` and `ESC _` in a terminal's reply. Before anything else they are Alt chords. */
const REPLY_STARTS: Readonly<Record<string, RegExp>> = { "]": /[\dlL]/, P: /[\d>!=$+]/, _: /G/ };

/** How many milliseconds to wait for the rest of a key, an escape sequence or a paste. */
const TIMEOUTS = { key: 30, sequence: 500, paste: 3000 };

/** A parser yields how long to wait for the next code point. It receives that code point, or "" after a timeout. */
type KeyParser<T> = Generator<number | undefined, T, string>;

/** Turns a terminal's bytes into inputs. A generator parses one code point at a time, so a key may span reads. */
export class KeyDecoder {
  readonly #utf8 = new TextDecoder("utf-8", { ignoreBOM: true });
  readonly #grammar = this.#parseKeys();
  #inputs: Input[] = [];
  #timeout = this.#grammar.next().value;

  /** While a key is incomplete, this is how many milliseconds to wait before calling `flush`. */
  get timeout(): number | undefined {
    return this.#timeout;
  }

  get pasting(): boolean {
    return this.#timeout === TIMEOUTS.paste;
  }

  push(bytes: Uint8Array): Input[] {
    return this.#feed(this.#utf8.decode(bytes, { stream: true }));
  }

  flush(): Input[] {
    return this.#feed([""]);
  }

  #feed(characters: Iterable<string>): Input[] {
    for (const character of characters) this.#timeout = this.#grammar.next(character).value;
    return this.#inputs.splice(0);
  }

  #emit(input: Input | undefined): void {
    if (input) this.#inputs.push(input);
  }

  /** Each rule returns the code point that it read and did not use, or "". */
  *#parseKeys(): KeyParser<never> {
    for (let unused = ""; ; ) {
      const character: string = unused || (yield);
      unused = character === ESC ? yield* this.#parseEscape() : "";
      if (character !== ESC && character !== "") this.#emit(decodeCharacter(character));
    }
  }

  *#parseEscape(): KeyParser<string> {
    let next = yield TIMEOUTS.key;
    let escapes = 1;
    for (; next === ESC; escapes++) next = yield TIMEOUTS.key;
    // Some terminals send Alt with an arrow as Escape before the arrow.
    const held = escapes > 1 && (next === "[" || next === "O") ? ALT : 0;
    for (let left = escapes - (held ? 2 : 1); left > 0; left--) this.#emit(ESCAPE);
    if (next === "[" || next === "O") return yield* this.#parseSequence(next, held);
    if (next in REPLY_STARTS) return yield* this.#parseReply(next);
    this.#emit(next === "" ? ESCAPE : decodeCharacter(next, ALT));
    return "";
  }

  *#parseSequence(opener: "[" | "O", held: number): KeyParser<string> {
    let parameters = "";
    let final = yield TIMEOUTS.key;
    if (final === "") this.#emit(decodeCharacter(opener, ALT));
    // rxvt ends Shift with Home, End or Delete in a `$`, which elsewhere is part of the parameters.
    while (/[ -?]/.test(final) && !(final === "$" && /^\d$/.test(parameters))) {
      if (parameters.length < 64) parameters += final;
      final = yield TIMEOUTS.sequence;
    }
    if (!/[$@-~]/.test(final)) return final;
    if (opener === "O") this.#emit(decodeSs3Sequence(parameters, final, held));
    else if (parameters + final === "200~") yield* this.#parsePaste();
    // The Linux console sends F1 to F5 in this form.
    else if (parameters + final === "[") this.#emit(decodeConsoleKey(yield TIMEOUTS.sequence));
    // An X10 mouse report has three more bytes, which look like text.
    else if (parameters + final === "M") for (let left = 3; left > 0 && (yield TIMEOUTS.sequence) !== ""; ) left--;
    else this.#emit(decodeCsiSequence(parameters, final, held));
    return "";
  }

  *#parseReply(opener: string): KeyParser<string> {
    let next = yield TIMEOUTS.key;
    if (!REPLY_STARTS[opener]?.test(next)) {
      this.#emit(decodeCharacter(opener, ALT));
      return next;
    }
    while (next >= " ") next = yield TIMEOUTS.sequence;
    if (next !== ESC) return next === "\x07" ? "" : next;
    next = yield TIMEOUTS.sequence;
    if (next === "[" || next === "O") return yield* this.#parseSequence(next, 0);
    return next === "\\" ? "" : next;
  }

  *#parsePaste(): KeyParser<void> {
    let text = "";
    let matched = 0;
    while (matched < PASTE_END.length) {
      const next = yield TIMEOUTS.paste;
      if (next === "") break;
      text += next;
      matched = next === PASTE_END[matched] ? matched + 1 : Number(next === ESC);
    }
    // Terminals send a pasted line break as the Enter key does.
    this.#emit({ type: "paste", text: text.slice(0, text.length - matched).replace(/\r\n?/g, "\n") });
  }
}
