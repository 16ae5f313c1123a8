/** Choosing fields and sorting by one, for every command that lists things. */
import { suggestName } from "../model/nearest.ts";
import { UserError } from "../model/user-error.ts";
import { refuseTogether, type Values } from "./options.ts";
import { createTable, type Row, type Rows, type Value } from "./result.ts";
import type { LISTING } from "./shared-options.ts";

type ListingValues = Values<typeof LISTING>;
type Fields<Name extends string> = Readonly<Record<Name, string>>;

export function resolveField<Name extends string>(fields: Fields<Name>, typed: string): Name {
  const isField = (name: string): name is Name => Object.hasOwn(fields, name);
  const name = typed.trim().toLowerCase().replaceAll("-", "_");
  if (isField(name)) return name;
  const guess = suggestName(name, Object.keys(fields));
  throw new UserError(`Unknown field '${typed}'.${guess} --list-fields lists them all.`);
}

export function chooseColumns<Name extends string>(
  fields: Fields<Name>,
  usual: readonly Name[],
  values: ListingValues,
): Name[] {
  if (values.fields?.length === 0)
    throw new UserError("--fields needs at least one field. --list-fields lists them all.");
  const resolveAll = (names: readonly string[]) => names.map((name) => resolveField(fields, name));
  const chosen = values.fields ? resolveAll(values.fields) : usual;
  return [...chosen, ...resolveAll(values.extra_fields ?? []).filter((name) => !chosen.includes(name))];
}

export function listFields(fields: Fields<string>, usual: readonly string[]): Rows {
  const toRow = ([name, description]: [string, string]) => ({ name, description, default: usual.includes(name) });
  return createTable(["name", "description"], Object.entries(fields).map(toRow), { named: ["default"] });
}

function toSortKey(value: Value): number | string | null {
  if (value === null || typeof value === "number") return value;
  if (typeof value === "string") return value.toLowerCase();
  return Array.isArray(value) ? value.length : Number(value);
}

/** The sort is stable, and null values come last in both directions. */
export function sortByValue<T>(items: readonly T[], field: (item: T) => Value, values: ListingValues): T[] {
  refuseTogether(values, "asc", ["desc"]);
  const direction = values.asc ? 1 : -1;
  return items
    .map((item) => ({ item, key: toSortKey(field(item)) }))
    .sort(({ key: a }, { key: b }) => {
      if (a === null || b === null) return Number(a === null) - Number(b === null);
      return a === b ? 0 : direction * (a < b ? -1 : 1);
    })
    .map(({ item }) => item);
}

export function* generateFieldRows<T, Name extends string>(
  items: Iterable<T>,
  names: readonly Name[],
  getters: Readonly<Record<Name, (item: T) => Value>>,
): Generator<Row> {
  for (const item of items) {
    const row: Record<string, Value> = {};
    for (const name of names) row[name] = getters[name](item);
    yield row;
  }
}
