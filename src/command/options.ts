/** Options are declared once. Their names are in snake case; the command line spells them with dashes. */
import { UserError } from "../model/user-error.ts";

export type Option = Readonly<{
  /** A `list` is typed with commas; `words` are separate arguments. */
  type: "flag" | "text" | "count" | "list" | "words";
  help: string;
  short?: string;
  /** The placeholder for its value in help, such as `PATH`. */
  value?: string;
  /** Makes it a positional argument. `rest` takes what follows `--`. */
  place?: "argument" | "rest";
  choices?: readonly string[];
  min?: number;
  max?: number;
}>;

export type Options = Readonly<Record<string, Option>>;

type Types = { flag: boolean; text: string; count: number; list: readonly string[]; words: readonly string[] };
export type Values<O extends Options> = { readonly [Name in keyof O]?: Types[O[Name]["type"]] };
export type AnyValues = Readonly<Record<string, unknown>>;

/** Keeps the values that have an option. */
export function pickValues(values: AnyValues, options: object): Record<string, unknown> {
  return Object.fromEntries(Object.entries(values).filter(([name]) => Object.hasOwn(options, name)));
}

export function toFlag(name: string): string {
  return `--${name.replaceAll("_", "-")}`;
}

/** Describes the values that the option accepts, or returns null if this value is valid. */
export function describeExpectedValue(option: Option, value: unknown): string | null {
  const { type, choices, min = 0, max = Number.MAX_SAFE_INTEGER } = option;
  if (type === "flag") return typeof value === "boolean" ? null : "true or false";
  if (type === "count") {
    const fits = typeof value === "number" && Number.isInteger(value) && value >= min && value <= max;
    return fits ? null : `a whole number from ${min} ${option.max === undefined ? "up" : `to ${max}`}`;
  }
  const items: unknown = type === "text" ? [value] : value;
  if (!Array.isArray(items) || !items.every((item) => typeof item === "string")) return "text";
  return !choices || items.every((item) => choices.includes(item)) ? null : `one of ${choices.join(", ")}`;
}

export function checkValues<O extends Options>(options: O, values: AnyValues): asserts values is AnyValues & Values<O> {
  for (const [name, value] of Object.entries(values)) {
    const option = Object.hasOwn(options, name) ? options[name] : undefined;
    if (!option) throw new UserError(`There is no option ${toFlag(name)} here.`);
    const wanted = value === undefined ? null : describeExpectedValue(option, value);
    if (wanted)
      throw new UserError(`Invalid value '${value}' for ${option.place ? name : toFlag(name)}. It takes ${wanted}.`);
  }
}

export function isGiven(value: unknown): boolean {
  return value !== undefined && value !== false;
}

export function createBudgetError(budget: number): UserError {
  return new UserError(`--budget ${budget} leaves no room for any text. It counts characters: try --budget 1000.`);
}

/** Refuses `name` together with any of `others`. */
export function refuseTogether(values: AnyValues, name: string, others: readonly string[]): void {
  const other = isGiven(values[name]) && others.find((each) => each !== name && isGiven(values[each]));
  if (other) throw new UserError(`${toFlag(name)} cannot be combined with ${toFlag(other)}. Leave one out.`);
}
