/** Finds which command a line asks for. */
import type { Declaration } from "../command/declaration.ts";
import { DECLARATIONS, declarationNamed } from "./declarations.ts";
import { optionsOf } from "./flags.ts";
import { type Parsed, parseValues, tokensOf } from "./values.ts";

/** Options may come before the command's name, so its place is found with the options of every command. */
export function findCommand(args: readonly string[]): { command: Declaration; at: number } | null {
  const every = args[0]?.startsWith("-") ? Object.assign({}, ...DECLARATIONS.map(optionsOf)) : {};
  const first = tokensOf(args, every).find((token) => token.kind !== "option");
  const command = first?.kind === "positional" ? declarationNamed(first.value) : undefined;
  return first && command ? { command, at: first.index } : null;
}

/** `ah help`, `ah help filters` and `ah help COMMAND` ask for help. With any other words, `help` is searched for. */
function helpAsked([first, name, ...rest]: readonly string[]): Parsed | undefined {
  const command = name === undefined ? null : declarationNamed(name);
  if (first !== "help" || rest.length > 0) return undefined;
  if (name === "filters") return { command: null, values: { help: true, filters: true }, idle: [] };
  return command === undefined ? undefined : { command, values: { help: true }, idle: [] };
}

export function parseLine(args: readonly string[]): Parsed {
  const found = findCommand(args);
  return helpAsked(args) ?? parseValues(found?.command ?? null, found ? args.toSpliced(found.at, 1) : args);
}
