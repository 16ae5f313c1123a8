/** Finds the home folders that a session was recorded in, and writes them as `~`. */
import { attempt } from "../../model/attempt.ts";
import { isWindowsPath, normalizeWindowsPath } from "../../model/paths.ts";

const POSIX_HOME =
  /^(?:(?:\/(?:var|usr|export))?\/home|(?:(?:\/mnt|\/cygdrive)?\/[a-z])?\/Users)\/(?!(?:Shared|Public|linuxbrew)(?:\/|$))[^/]+|^(?:\/var)?\/root(?=\/|$)/;
const WINDOWS_HOME = /^[a-z]:\\Users\\(?!Public(?:\\|$))[^\\]+|^\\\\wsl[^\\]*\\[^\\]+\\home\\[^\\]+/i;

/** The home folder that a path lies in, by the conventions of Linux, macOS and Windows. */
export function findHome(path: string): string | undefined {
  return (isWindowsPath(path) ? WINDOWS_HOME.exec(normalizeWindowsPath(path)) : POSIX_HOME.exec(path))?.[0];
}

/** JSON, and JSON inside JSON, multiply the backslashes. */
const SEPARATOR = String.raw`(?:\\{0,4}/|\\{1,8})`;
/** A path does not start inside another one, but it may follow an escaped line end, a diff's sign or an option. */
const START = String.raw`(?:(?<![\w.~}\\-])|(?<=\\[nrt]|(?:^|\s)(?:-{1,3}[a-z]?|[ab])))`;
/** `</root>` is a tag. */
const END = String.raw`(?![\w-]|\.\w|(?<=</root)>)`;

const escapeRegExp = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
const matchName = (name: string) => `(?:${escapeRegExp(name)}|${escapeRegExp(attempt(() => encodeURI(name)) ?? name)})`;

/** Patterns for the ways in which shells, URLs and agents spell a folder. */
function listSpellings(home: string): string[] {
  const plain = isWindowsPath(home) ? normalizeWindowsPath(home) : home;
  const [, letter, mounted, below = plain] =
    /^(?:([a-z]):|(?:\/mnt|\/cygdrive)?\/([a-z])(?=\/Users\/))(.*)/i.exec(plain) ?? [];
  const names = below.split(/[/\\]/).filter(Boolean);
  if (names.length === 0) return [];
  const drive = letter ?? mounted;
  const root = drive ? String.raw`(?:(?:\\{2,4}\?\\{1,2}|/)?${drive}(?::|%3a)|(?:/mnt|/cygdrive)?/${drive})?` : "";
  const path = `${START}${root}${names.map((name) => SEPARATOR + matchName(name)).join("")}${END}`;
  // Agents name a project's folder after its path, with dashes in place of the other characters.
  const dashed = names.map((name) => name.replace(/[^a-z\d]/gi, "-")).join("-");
  const flattened = String.raw`(?<=[/\\])-{0,2}${drive ? `(?:${drive}-)?` : ""}-${dashed}(?![a-z\d])`;
  return names.length > 1 ? [path, flattened] : [path];
}

/** Returns a function that writes these folders as `~` wherever a text names them. */
export function createHomeShortener(homes: readonly string[]): (text: string) => string {
  const longestFirst = [...new Set(homes)].sort((a, b) => b.length - a.length);
  const patterns = longestFirst.flatMap((home) => {
    const spellings = listSpellings(home);
    return spellings.length > 0 ? [new RegExp(spellings.join("|"), "gim")] : [];
  });
  return (text) => patterns.reduce((shortened, pattern) => shortened.replace(pattern, "~"), text);
}
