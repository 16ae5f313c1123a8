import { parse as parseForPatch, patch } from "@decimalturn/toml-patch";
import { parse, stringify, TomlError } from "smol-toml";
import { appendLines, type ConfigSyntax, deleteAtPath, getAtPath, type KeyPath } from "./syntax.ts";

function parseToml(text: string): unknown {
  try {
    return parse(text, { integersAsBigInt: "asNeeded" });
  } catch (error) {
    throw error instanceof TomlError ? new Error(`invalid TOML on line ${error.line}`) : error;
  }
}

function patchToml(text: string, change: (data: unknown) => void): string {
  const data: unknown = parseForPatch(text);
  change(data);
  return patch(text, data);
}

function insert(text: string, path: KeyPath, key: string | undefined, value: unknown): string {
  const member = key === undefined ? [value] : { [key]: value };
  const tables = path.reduceRight<unknown>((inner, name) => ({ [name]: inner }), member);
  const appended = appendLines(text, `${stringify(tables).trim()}\n`);
  try {
    parseToml(appended);
    return appended;
  } catch {
    // The parent is written inline, and so cannot be continued further down.
    return patchToml(text, (data) => {
      const parent = getAtPath(data, path);
      if (Array.isArray(parent)) parent.push(value);
      else Object.assign(parent ?? {}, member);
    });
  }
}

/** Removes only the tables' own lines. The library would also remove the comments above and below them. */
function removeTables(text: string, path: KeyPath): string | undefined {
  const name = path.filter((key) => typeof key === "string").join(".");
  const wanted = typeof path.at(-1) === "number" ? path.at(-1) : -1;
  const kept: string[] = [];
  let [item, inside, found] = [-1, false, false];
  for (const line of text.split(/(?<=\n)/)) {
    const [, list, header] = /^\s*\[(\[?)([^[\],]+)\]\]?\s*(?:#.*\s*)?$/.exec(line) ?? [];
    if (header) {
      const table = header.replace(/["'\s]/g, "");
      if (list && table === name && wanted !== -1) item += 1;
      inside = item === wanted && `${table}.`.startsWith(`${name}.`);
      if (inside && kept.at(-1)?.trim() === "") kept.pop();
      found ||= inside;
    }
    if (!inside || /^\s*(#|$)/.test(line)) kept.push(line);
  }
  return found ? kept.join("") : undefined;
}

export const toml: ConfigSyntax = {
  parse: parseToml,
  insert,
  remove: (text, path) => removeTables(text, path) ?? patchToml(text, (data) => deleteAtPath(data, path)),
};
