/** Expands the words of a shell line, as far as that is possible without running it. */
import { posix, win32 } from "node:path";
import type { Word, WordPart } from "unbash";
import { isWindowsPath } from "../../model/paths.ts";

/** A placeholder for a value that is known only at run time. No real argument can contain it. */
export const UNKNOWN_VALUE = "\0";
const MAX_WORDS = 256;
const MAX_LENGTH = 4096;

/** A loop's variable has several values. */
export type Variables = Map<string, readonly string[]>;

function expandPart(part: WordPart, variables: Variables): readonly string[] {
  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
    case "AnsiCQuoted":
      return [part.value];
    case "Glob":
      return [part.text];
    case "DoubleQuoted":
    case "LocaleString":
      return expandParts(part.parts, variables);
    case "SimpleExpansion":
      return variables.get(part.text.slice(1)) ?? [UNKNOWN_VALUE];
    case "ParameterExpansion":
      return variables.get(part.text.slice(2, -1)) ?? [UNKNOWN_VALUE];
    case "BraceExpansion":
      return /^\{[\w./-]*(,[\w./-]*)+\}$/.test(part.text) ? part.text.slice(1, -1).split(",") : [UNKNOWN_VALUE];
    default:
      return [UNKNOWN_VALUE];
  }
}

function expandParts(parts: readonly WordPart[], variables: Variables): string[] {
  let words = [""];
  for (const part of parts) {
    const values = expandPart(part, variables);
    if (words.length * values.length > MAX_WORDS) return [UNKNOWN_VALUE];
    words = words.flatMap((word) => values.map((value) => word + value));
  }
  return words;
}

export function expandWord(word: Word, variables: Variables): string[] {
  const words = word.parts ? expandParts(word.parts, variables) : [word.value];
  if (!word.text.startsWith("~")) return words;
  const home = variables.get("HOME")?.[0] ?? UNKNOWN_VALUE;
  return words.map((each) => (/^~(\/|$)/.test(each) ? home : UNKNOWN_VALUE) + each.slice(1));
}

/** `A=$A$A` doubles a value with each use, so a long value is treated as unknown. */
export function assignVariable(variables: Variables, name: string, values: readonly string[]): void {
  const small = values.length <= MAX_WORDS && values.every((value) => value.length <= MAX_LENGTH);
  variables.set(name, small ? values : [UNKNOWN_VALUE]);
}

/** Null if it cannot be known. It stays relative where `folder` is empty, which means "not recorded". */
export function resolveShellPath(word: string, folder: string | null): string | null {
  if (word === "" || word.includes(UNKNOWN_VALUE)) return null;
  if (/^[a-z]:[/\\]/i.test(word)) return win32.resolve(word);
  if (word.startsWith("/")) return posix.resolve(word);
  if (folder === null) return null;
  return isWindowsPath(folder) ? win32.resolve(folder, word) : posix.join(folder, word).replace(/(?<=.)\/$/, "");
}

export type ShellArguments = Readonly<{ flags: ReadonlyMap<string, string>; operands: readonly string[] }>;

/**
 * Separates options from operands, as getopt does. `valued` is a space-separated list of the options that take a value.
 * With `inOrder`, the first operand ends the options.
 */
export function parseShellArguments(words: readonly string[], valued = "", { inOrder = false } = {}): ShellArguments {
  const takesValue = valued.split(" ");
  const flags = new Map<string, string>();
  const operands: string[] = [];
  let ended = false;
  for (let i = 0; i < words.length; i++) {
    const word = words[i] ?? "";
    if (ended || !/^-./.test(word)) {
      operands.push(word);
      ended ||= inOrder;
    } else if (word === "--") ended = true;
    else if (word.startsWith("--")) {
      const [name = "", ...value] = word.slice(2).split("=");
      flags.set(name, value.length === 0 && takesValue.includes(name) ? (words[++i] ?? "") : value.join("="));
    } else {
      for (let at = 1; at < word.length; at++) {
        const letter = word.charAt(at);
        const hasValue = takesValue.includes(letter);
        flags.set(letter, hasValue ? word.slice(at + 1) || (words[++i] ?? "") : "");
        if (hasValue) break;
      }
    }
  }
  return { flags, operands };
}

export function hasFlag({ flags }: ShellArguments, ...names: string[]): boolean {
  return names.some((name) => flags.has(name));
}
