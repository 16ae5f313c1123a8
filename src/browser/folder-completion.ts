import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expandPath, type Host } from "../config/host.ts";
import { isFolder } from "../system/is-folder.ts";

function findCommonPrefix(a: string, b: string): string {
  const characters = [...a];
  const other = [...b];
  const differs = characters.findIndex((character, index) => character !== other[index]);
  return differs < 0 ? a : characters.slice(0, differs).join("");
}

/** Completes a typed path as a shell does, and lists the folders that still match. */
export function completeFolder(typed: string, host: Host): { completed: string; names: string[] } {
  const start = /[^/\\]*$/.exec(typed)?.[0] ?? "";
  const before = typed.slice(0, typed.length - start.length);
  const parent = expandPath(before, host);
  const names = (isFolder(parent) ? readdirSync(parent) : [])
    .filter((name) => name.startsWith(start) && (start !== "" || !name.startsWith(".")))
    .filter((name) => isFolder(join(parent, name)))
    .sort();
  if (names.length === 0) return { completed: typed, names };
  const completed = before + names.reduce(findCommonPrefix);
  return names.length === 1 ? { completed: `${completed}/`, names: [] } : { completed, names };
}
