import { isRecord } from "../model/json.ts";
import { suggestName } from "../model/nearest.ts";
import { UserError } from "../model/user-error.ts";

export type SettingsFile = Readonly<{ path: string; text: string }>;

const TABLE_HEADER = /^\s*\[+((?:"[^"]*"|'[^']*'|[^\]"'])+)\]+\s*(?:#.*)?$/;
const ASSIGNMENT = /^((?:"[^"]*"|'[^']*'|[\w\s.-])+)=/;

const normalizeName = (name: string) => name.replace(/["'\s]/g, "").toLowerCase();

/** The parser keeps no positions. Finds the line that sets a dotted name, or else the nearest table around it. */
function findLine(text: string, dottedName: string): number {
  const wanted = `${normalizeName(dottedName)}.`;
  let table = "";
  let nearest = { line: 1, name: "" };
  for (const [index, line] of text.split(/\r?\n/).entries()) {
    const [header, key] = [TABLE_HEADER.exec(line)?.[1], ASSIGNMENT.exec(line)?.[1]];
    if (header !== undefined) table = `${normalizeName(header)}.`;
    const name = key === undefined ? table : `${table}${normalizeName(key)}.`;
    if (name.startsWith(wanted)) return index + 1;
    if (wanted.startsWith(name) && name.length > nearest.name.length) nearest = { line: index + 1, name };
  }
  return nearest.line;
}

function flatten(name: string, value: unknown): [string, unknown][] {
  if (!isRecord(value) || value instanceof Date) return [[name.toLowerCase(), value]];
  return Object.entries(value).flatMap(([key, inner]) => flatten(`${name}.${key}`, inner));
}

/** One table of the settings file. Values are validated as they are read, and keys are case-insensitive. */
export class SettingsTable {
  readonly #values: ReadonlyMap<string, unknown>;
  readonly #names: readonly string[];
  readonly #file: SettingsFile;
  readonly #asked = new Set<string>();
  readonly #inner: SettingsTable[] = [];

  constructor(value: unknown, names: readonly string[], file: SettingsFile) {
    this.#names = names;
    this.#file = file;
    if (!isRecord(value)) throw this.createError(null, `must be a table, as in [${names.join(".")}]`);
    this.#values = new Map(Object.entries(value));
  }

  locate(key: string | null): string {
    const name = (key === null ? this.#names : [...this.#names, key]).join(".");
    return `${this.#file.path}, line ${findLine(this.#file.text, name)}: ${name}`;
  }

  createError(key: string | null, problem: string): UserError {
    return new UserError(`${this.locate(key)} ${problem}.`);
  }

  #readValue(key: string): unknown {
    this.#asked.add(key);
    const values = [...this.#values].flatMap(([name, value]) => (name.toLowerCase() === key ? [value] : []));
    if (values.length < 2) return values[0];
    if (values.every(isRecord)) return Object.assign({}, ...values);
    throw this.createError(key, "is set twice, in different case");
  }

  #take<T>(key: string, fits: (value: unknown) => value is T, wanted: string): T | undefined {
    const value = this.#readValue(key);
    if (value === undefined || fits(value)) return value;
    throw this.createError(key, `must be ${wanted}`);
  }

  readFlag(key: string, otherwise = false): boolean {
    return this.#take(key, (value) => typeof value === "boolean", "true or false") ?? otherwise;
  }

  readText(key: string): string | null {
    return this.#take(key, (value) => typeof value === "string", "text in quotes") ?? null;
  }

  readNumber(key: string): number | null {
    const isValid = (value: unknown): value is number =>
      typeof value === "number" && value >= 0 && Number.isFinite(value);
    return this.#take(key, isValid, "a number from 0 up, without quotes") ?? null;
  }

  readTexts(key: string): string[] {
    const isValid = (value: unknown): value is string[] =>
      Array.isArray(value) && value.every((item) => typeof item === "string");
    return this.#take(key, isValid, 'a list of strings, as in ["a", "b"]') ?? [];
  }

  #findChoice<T extends string>(key: string, text: string, choices: readonly T[]): T {
    const choice = choices.find((each) => each === text.trim().toLowerCase());
    if (choice !== undefined) return choice;
    const known = choices.map((each) => `"${each}"`).join(", ");
    throw new UserError(`${this.locate(key)} has '${text}', but takes ${known}.${suggestName(text, choices)}`);
  }

  /** The first choice is the default. */
  readChoice<const T extends string>(key: string, choices: readonly [T, ...T[]]): T {
    return this.#findChoice(key, this.readText(key) ?? choices[0], choices);
  }

  readChoices<const T extends string>(key: string, choices: readonly T[]): T[] | null {
    if (this.#readValue(key) === undefined) return null;
    return [...new Set(this.readTexts(key).map((text) => this.#findChoice(key, text, choices)))];
  }

  readTable(key: string): SettingsTable {
    const table = new SettingsTable(this.#readValue(key) ?? {}, [...this.#names, key], this.#file);
    this.#inner.push(table);
    return table;
  }

  /** Every value of this table and its subtables, under its dotted name in lower case. */
  readLeaves(): [string, unknown][] {
    for (const key of this.listKeys()) this.#asked.add(key);
    return [...this.#values].flatMap(([name, value]) => flatten(name, value));
  }

  /** The names that the user chose, in lower case. */
  listKeys(): string[] {
    return [...this.#values.keys()].map((name) => name.toLowerCase());
  }

  /** Every value, as a table under a name that the user chose. */
  readTables(): [string, SettingsTable][] {
    return [...this.#values.keys()].map((name) => [name, this.readTable(name.toLowerCase())]);
  }

  /** Warns of the keys in this table and its subtables that were never read. */
  listWarnings(): string[] {
    const unknown = [...this.#values.keys()].filter((key) => !this.#asked.has(key.toLowerCase()));
    const own = unknown.map((key) => `${this.locate(key)} is not a setting.${suggestName(key, [...this.#asked])}`);
    return [...own, ...this.#inner.flatMap((table) => table.listWarnings())];
  }
}
