/** Windows runs a `.cmd` or `.bat` file through cmd.exe, which ends a command at a line break and cannot escape one. */
import { readFileSync } from "node:fs";
import { dirname, join, normalize, sep } from "node:path";
import type { Host } from "../config/host.ts";
import { findProgram } from "./find-program.ts";

export type ProgramCall = Readonly<{ file: string; args: readonly string[] }>;

/** The lines of npm's shims that only find the shim's folder and its interpreter. */
const SHIM_LINE =
  /^(|echo off|goto start|:\w+|set dp0=%~dp0|exit \/b|setlocal|call :find_dp0|if exist "[^"]*" \(|set "_prog=[^"]*"|\) else \(|set pathext=%pathext:;\.js;=;%|\))$/i;
const SHIM_PREFIX = /^endlocal & goto #_undefined_# 2>nul \|\| title %comspec% & (set pathext=%pathext:;\.js;=;% & )?/i;
const FORWARDING_LINE = /^(("[^"]*"|[\w.=-]+)\s+)+%\*$/;
const OWN_FOLDER = /^(%dp0%|%~dp0)/i;

function expandOwnFolder(word: string, file: string): string {
  if (!OWN_FOLDER.test(word)) return word;
  return normalize(join(dirname(file), word.replace(OWN_FOLDER, "").replaceAll("\\", sep)));
}

/** Returns the command that a batch file passes its arguments to, if the file does nothing else. */
function parseShim(file: string, host: Host): ProgramCall | undefined {
  const script = readFileSync(file, "utf8");
  const lines = script.split("\n").map((line) => line.trim().replace(/^@/, ""));
  const [only = "", ...others] = lines.filter((line) => !SHIM_LINE.test(line));
  const line = only.replace(SHIM_PREFIX, "");
  if (others.length > 0 || !FORWARDING_LINE.test(line)) return undefined;
  const words = Array.from(line.matchAll(/"([^"]*)"|\S+/g), ([word, quoted]) => quoted ?? word).slice(0, -1);
  const [program = "", ...args] = words.map((word) => expandOwnFolder(word, file));
  const interpreters = Array.from(script.matchAll(/set "_prog=([^"]*)"/gi), ([, name = ""]) => name);
  const names = program === "%_prog%" ? interpreters.map((name) => expandOwnFolder(name, file)) : [program];
  const found = names.map((name) => findProgram(name, host)).find((path) => path !== undefined);
  const hasVariable = args.some((arg) => arg.includes("%"));
  return found && /\.(exe|com)$/i.test(found) && !hasVariable ? { file: found, args } : undefined;
}

/**
 * For arguments with line breaks, starts a shim's program directly, without cmd.exe. Any other batch file may set up
 * something that the program needs, so it is run, with the lines joined by spaces.
 */
export function adaptToBatchFile(command: ProgramCall, host: Host): ProgramCall {
  const { file, args } = command;
  const isBatchFile = host.platform === "win32" && /\.(cmd|bat)$/i.test(file);
  if (!isBatchFile || !args.some((arg) => /[\r\n]/.test(arg))) return command;
  const target = parseShim(file, host);
  if (target) return { file: target.file, args: [...target.args, ...args] };
  return { file, args: args.map((arg) => arg.replace(/[\r\n]+/g, " ")) };
}
