/** Works out what kind of word belongs at the cursor. */
import type { Declaration } from "../../command/declaration.ts";
import { type Option, type Options, toFlag } from "../../command/options.ts";
import { DECLARATIONS } from "../declarations.ts";
import { getAllOptions } from "../flags.ts";
import { findCommand } from "../parse.ts";
import { tokenizeArguments } from "../values.ts";

/** `typed` is the value so far: the end of the word, after any `--name=`. */
export type ValueSlot = Readonly<{
  type: "value";
  command: Declaration | null;
  name: string;
  option: Option;
  typed: string;
}>;

export type CompletionSlot =
  ValueSlot | Readonly<{ type: "option"; options: Options } | { type: "command" | "nothing" }>;

/** The argument that takes a word, given how many came before it. */
function findArgument(options: Options, count: number): [string, Option] | undefined {
  const placed = Object.entries(options).filter(([, { place }]) => place === "argument");
  return placed[count] ?? placed.find(([, { type }]) => type === "words");
}

export function findCompletionSlot(earlier: readonly string[], word: string): CompletionSlot {
  const found = findCommand(earlier);
  const command = found?.command ?? null;
  const options = getAllOptions(command);
  // Before the command's name, any command's option may stand.
  const known: Options = command ? options : Object.assign({}, ...DECLARATIONS.map(getAllOptions), options);
  const tokens = tokenizeArguments([...(found ? earlier.toSpliced(found.at, 1) : earlier), word], known);
  const last = tokens.pop();
  if (last?.kind === "option" && last.value !== undefined) {
    const [name, option] = Object.entries(known).find(([each]) => toFlag(each) === `--${last.name}`) ?? [];
    return name && option ? { type: "value", command, name, option, typed: last.value } : { type: "nothing" };
  }
  const ended = tokens.some(({ kind }) => kind === "option-terminator");
  if (!ended && word.startsWith("-")) return { type: "option", options };
  const count = tokens.filter(({ kind }) => kind === "positional").length;
  if (!command) return { type: ended || count > 0 ? "nothing" : "command" };
  const rest = ended ? Object.entries(options).find(([, { place }]) => place === "rest") : undefined;
  const [name, option] = rest ?? findArgument(options, count) ?? [];
  if (name && option) return { type: "value", command, name, option, typed: word };
  return ended ? { type: "nothing" } : { type: "option", options };
}
