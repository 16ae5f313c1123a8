/** Turns what a program passed, which may be untyped, into the values of a command. */
import { type AnyValues, describeExpectedValue, type Options } from "../command/options.ts";
import { isRecord } from "../model/json.ts";
import { suggestName } from "../model/nearest.ts";
import { UserError } from "../model/user-error.ts";

export const toCamelCase = (name: string) => name.replace(/[_-](.)/g, (_, letter: string) => letter.toUpperCase());

export function requireString(value: unknown, what: string): string {
  if (typeof value === "string" && value.trim() !== "") return value;
  throw new UserError(`The ${what} must be a string with some text.`);
}

/** `names` are those of `options` that the library offers. */
export function toCommandValues(given: unknown, options: Options, names: readonly string[]): AnyValues {
  if (!isRecord(given)) throw new UserError("The options must be an object.");
  const values = Object.entries(given).map(([key, typed]) => {
    const name = names.find((each) => toCamelCase(each) === key);
    const option = name && options[name];
    if (!option) throw new UserError(`There is no option '${key}'.${suggestName(key, names.map(toCamelCase))}`);
    const value = option.type === "list" && typeof typed === "string" ? [typed] : typed;
    const wanted = value === undefined ? null : describeExpectedValue(option, value);
    if (wanted) throw new UserError(`Invalid value '${value}' for ${key}. It takes ${wanted}.`);
    return [name, value];
  });
  return { ...Object.fromEntries(values), all: !given.here };
}
