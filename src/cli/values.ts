/** Turns the words of a command line, less the command's name, into its values. */
import { parseArgs } from "node:util";
import type { Declaration } from "../command/declaration.ts";
import { type AnyValues, type Option, type Options, toFlag } from "../command/options.ts";
import { asList } from "../model/json.ts";
import { suggestName } from "../model/nearest.ts";
import { UserError } from "../model/user-error.ts";
import { GLOBAL, getAllOptions } from "./flags.ts";

/** The command line itself is wrong. */
export class UsageError extends UserError {}

/** The last field lists the global options, as typed, that this command ignores. */
export type ParsedCommandLine = Readonly<{
  command: Declaration | null;
  values: AnyValues;
  ignoredOptions: readonly string[];
}>;

const listNamedOptions = (options: Options) => Object.entries(options).filter(([, option]) => !option.place);

export function tokenizeArguments(args: readonly string[], options: Options) {
  const config = listNamedOptions(options).map(([name, { type, short }]) => [
    toFlag(name).slice(2),
    { type: type === "flag" ? ("boolean" as const) : ("string" as const), ...(short ? { short } : {}) },
  ]);
  return parseArgs({ args: [...args], options: Object.fromEntries(config), strict: false, tokens: true }).tokens;
}

function parseOptionValue(option: Option, spelling: string, text: string | undefined, earlier: unknown): unknown {
  if (option.type === "flag") {
    if (text !== undefined) throw new UsageError(`${spelling} takes no value. Leave out '=${text}'.`);
    return true;
  }
  if (text === undefined) throw new UsageError(`${spelling} needs a value, as in ${spelling} ${option.value}.`);
  if (option.type === "count") return /^\d+$/.test(text) ? Number(text) : text;
  if (option.type === "text") return text;
  const items = text.split(",").flatMap((item) => item.trim() || []);
  return [...asList(earlier), ...(option.choices ? items.map((item) => item.toLowerCase()) : items)];
}

function createUnknownOptionError(spelling: string, command: Declaration | null, options: Options): UsageError {
  const isGlobal = listNamedOptions(GLOBAL).some(
    ([name, { short }]) => spelling === toFlag(name) || spelling === `-${short}`,
  );
  if (isGlobal) return new UsageError(`${spelling} needs a command, as in: ah log ${spelling}`);
  const flags = listNamedOptions(options).map(([name]) => toFlag(name));
  const guess = spelling.startsWith("--") ? suggestName(spelling, flags) : "";
  const remedy = command ? `See ah ${command.name} --help.` : `To search for it, run: ah -- ${spelling}`;
  return new UsageError(`Unknown option ${spelling}.${guess} ${remedy}`);
}

function parsePositionals(command: Declaration | null, options: Options, before: string[], after: string[]): AnyValues {
  const listPlaced = (place: Option["place"]) => Object.entries(options).filter(([, option]) => option.place === place);
  const [restName] = listPlaced("rest")[0] ?? [];
  const slots = listPlaced("argument");
  const words = restName ? before : [...before, ...after];
  if (slots.at(-1)?.[1].type !== "words" && words.length > slots.length) {
    const typed = [command?.name, ...words].join(" ");
    const remedy =
      options.session && !options.session.place ? `To name a session, use --session. To search` : "To search";
    throw new UsageError(
      `ah ${command?.name} does not take '${words.at(-1)}'. ${remedy} for these words, run: ah -- ${typed}`,
    );
  }
  const filled = slots.slice(0, words.length);
  return {
    ...Object.fromEntries(filled.map(([name, { type }], i) => [name, type === "words" ? words.slice(i) : words[i]])),
    ...(restName && after.length > 0 ? { [restName]: after } : {}),
  };
}

export function parseValues(command: Declaration | null, args: readonly string[]): ParsedCommandLine {
  const options = getAllOptions(command);
  // Of two options with one letter the first wins, so the command's own come first.
  const accepted = command ? { ...options, ...GLOBAL, ...options } : options;
  const values: Record<string, unknown> = {};
  const ignored: string[] = [];
  const before: string[] = [];
  let after: string[] | undefined;
  for (const token of tokenizeArguments(args, accepted)) {
    if (token.kind === "option-terminator") after = [];
    else if (token.kind === "positional") (after ?? before).push(token.value);
    else {
      const [name, option] = listNamedOptions(accepted).find(([each]) => toFlag(each) === `--${token.name}`) ?? [];
      if (!name || !option) throw createUnknownOptionError(token.rawName, command, options);
      // `-n=5` reaches here with its sign.
      const text = token.inlineValue && !token.rawName.startsWith("--") ? token.value?.replace(/^=/, "") : token.value;
      const value = parseOptionValue(option, token.rawName, text, values[name]);
      if (Object.hasOwn(options, name)) values[name] = value;
      else ignored.push(token.rawName);
    }
  }
  const placed = values.help ? {} : parsePositionals(command, options, before, after ?? []);
  return { command, ignoredOptions: ignored, values: { ...values, ...placed } };
}
