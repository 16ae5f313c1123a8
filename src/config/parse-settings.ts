import { parse, TomlError } from "smol-toml";
import { isRecord } from "../model/json.ts";
import { UserError } from "../model/user-error.ts";
import { expandPath, type Host } from "./host.ts";
import type { AgentSettings, Settings } from "./settings.ts";

/** One TOML table, whose values are checked as they are taken. */
class Table {
  readonly #values: Readonly<Record<string, unknown>>;
  readonly #name: string;
  readonly #path: string;

  constructor(value: unknown, name: string, path: string) {
    this.#name = name;
    this.#path = path;
    if (!isRecord(value)) throw new UserError(`${path}: ${name} must be a table, as in [${name}].`);
    this.#values = value;
  }

  #take<T>(key: string, fits: (value: unknown) => value is T, wanted: string): T | undefined {
    const value = this.#values[key];
    if (value === undefined || fits(value)) return value;
    throw new UserError(`${this.#path}: ${this.#name}.${key} must be ${wanted}.`);
  }

  flag(key: string): boolean {
    return this.#take(key, (value) => typeof value === "boolean", "true or false") ?? false;
  }

  text(key: string): string | null {
    return this.#take(key, (value) => typeof value === "string", "text in quotes") ?? null;
  }

  texts(key: string): string[] {
    const fits = (value: unknown): value is string[] =>
      Array.isArray(value) && value.every((item) => typeof item === "string");
    return this.#take(key, fits, 'a list of texts, as in ["a", "b"]') ?? [];
  }

  /** The tables inside the table `key`, by name. */
  tables(key: string): [string, Table][] {
    const inner = new Table(this.#values[key] ?? {}, key, this.#path).#values;
    return Object.entries(inner).map(([name, value]) => [name, new Table(value, `${key}.${name}`, this.#path)]);
  }
}

function parseToml(text: string, path: string): unknown {
  try {
    return parse(text);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const cause = error.message.split("\n")[0]?.replace("Invalid TOML document: ", "");
    throw new UserError(`${path}, line ${error.line}: ${cause}. Mend the line or remove it.`);
  }
}

function agentOf(table: Table, host: Host): AgentSettings {
  const fromHome = (path: string) => expandPath(path, { ...host, cwd: host.home });
  const bin = table.text("bin");
  return {
    disabled: table.flag("disabled"),
    bin: bin && /[/\\]/.test(bin) ? fromHome(bin) : bin,
    args: table.texts("args"),
    homes: table.texts("homes").map(fromHome),
  };
}

export function parseSettings(text: string, path: string, host: Host): Settings {
  const file = new Table(parseToml(text, path), "", path);
  return {
    agents: Object.fromEntries(file.tables("agents").map(([id, table]) => [id.toLowerCase(), agentOf(table, host)])),
  };
}
