import { accessSync, constants, statSync } from "node:fs";
import { extname, isAbsolute, join, resolve } from "node:path";
import type { Host } from "../config/host.ts";

/** Windows ignores the case of a variable's name, but a copy of its environment does not. */
export function listVariableNames(name: string, host: Host): string[] {
  if (host.platform !== "win32") return [name];
  return Object.keys(host.env).filter((key) => key.toUpperCase() === name.toUpperCase());
}

function readListVariable(name: string, host: Host): string[] {
  const value = host.env[listVariableNames(name, host)[0] ?? name] ?? "";
  if (host.platform !== "win32") return value.split(":");
  return value.replaceAll('"', "").split(";").filter(Boolean);
}

/** On Windows, npm puts a shell script with no extension beside each `.cmd` shim. That script cannot be started. */
function listExtensions(program: string, host: Host): string[] {
  if (host.platform !== "win32") return [""];
  const listed = readListVariable("PATHEXT", host).map((ending) => ending.toLowerCase());
  const endings = listed.length > 0 ? listed : [".com", ".exe", ".bat", ".cmd"];
  return endings.includes(extname(program).toLowerCase()) ? [""] : endings;
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/**
 * The full path of a program. Only absolute entries of `PATH` count: any other would be looked up in a session's
 * folder, whose files may come from anyone.
 */
export function findProgram(program: string, host: Host): string | undefined {
  const places = /[/\\]/.test(program)
    ? [resolve(host.cwd, program)]
    : readListVariable("PATH", host).flatMap((folder) => (isAbsolute(folder) ? join(folder, program) : []));
  const endings = listExtensions(program, host);
  return places.flatMap((place) => endings.map((ending) => place + ending)).find(isProgram);
}
