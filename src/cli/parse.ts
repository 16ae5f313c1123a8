/** Finds which command a line asks for. */
import type { Declaration } from "../command/declaration.ts";
import { DECLARATIONS, findDeclaration } from "./declarations.ts";
import { getAllOptions } from "./flags.ts";
import { type ParsedCommandLine, parseValues, tokenizeArguments } from "./values.ts";

/** Options may come before the command's name, so its place is found with the options of every command. */
export function findCommand(args: readonly string[]): { command: Declaration; at: number } | null {
  const every = args[0]?.startsWith("-") ? Object.assign({}, ...DECLARATIONS.map(getAllOptions)) : {};
  const first = tokenizeArguments(args, every).find((token) => token.kind !== "option");
  const command = first?.kind === "positional" ? findDeclaration(first.value) : undefined;
  return first && command ? { command, at: first.index } : null;
}

/** `ah help`, `ah help filters` and `ah help COMMAND` ask for help. With any other words, `help` is searched for. */
function parseHelpRequest([first, name, ...rest]: readonly string[]): ParsedCommandLine | undefined {
  const command = name === undefined ? null : findDeclaration(name);
  if (first !== "help" || rest.length > 0) return undefined;
  if (name === "filters") return { command: null, values: { help: true, filters: true }, ignoredOptions: [] };
  return command === undefined ? undefined : { command, values: { help: true }, ignoredOptions: [] };
}

export function parseLine(args: readonly string[]): ParsedCommandLine {
  const found = findCommand(args);
  return parseHelpRequest(args) ?? parseValues(found?.command ?? null, found ? args.toSpliced(found.at, 1) : args);
}
