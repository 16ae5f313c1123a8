/** Finds the home folders that a session was recorded in, and writes them as `~`. */
import { isWindowsPath, normalizeWindowsPath } from "../../model/paths.ts";

const POSIX_HOME =
  /^(?:(?:\/(?:var|usr|export))?\/home|(?:(?:\/mnt|\/cygdrive)?\/[a-z])?\/Users)\/(?!(?:Shared|Public|linuxbrew)(?:\/|$))[^/]+|^(?:\/var)?\/root(?=\/|$)/;
const WINDOWS_HOME = /^[a-z]:\\Users\\(?!Public(?:\\|$))[^\\]+|^\\\\wsl[^\\]*\\[^\\]+\\home\\[^\\]+/i;

/** The home folder that a path lies in, by the conventions of Linux, macOS and Windows. */
export function findHome(path: string): string | undefined {
  return (isWindowsPath(path) ? WINDOWS_HOME.exec(normalizeWindowsPath(path)) : POSIX_HOME.exec(path))?.[0];
}

/** JSON, and JSON inside JSON, multiply the backslashes. */
const SEPARATOR = String.raw`(?:\\{0,4}/|\\{1,8}|%2[fF]|%5[cC])`;
/** A path does not start inside another one, but it may follow an escaped line end, a diff's sign or an option. */
const START = String.raw`(?:(?<![\w.~}\\-])|(?<=\\[nrt]|(?:^|\s)(?:-{1,3}[a-z]?|[ab])))`;
/** `</root>` is a tag. */
const END = String.raw`(?![\w-]|\.\w|(?<=</root)>)`;

/** A character as it is, or as a shell, JSON or a URL escapes it. */
function matchCharacter(character: string): string {
  const units = character.split("").map((unit) => unit.charCodeAt(0).toString(16).padStart(4, "0"));
  const bytes = [...Buffer.from(character)].map((byte) => `%${byte.toString(16)}`).join("");
  const escaped = `${bytes}|${units.map((unit) => String.raw`\\{1,4}u${unit}`).join("")}`;
  const anyCase = escaped.replace(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`);
  return String.raw`(?:\\{0,2}${units.map((unit) => `\\u${unit}`).join("")}|${anyCase})`;
}

const matchName = (name: string) => name.replace(/\W/gu, matchCharacter);

type Rule = readonly [pattern: RegExp, replacement: string];

/** Covers the ways in which shells, URLs and agents spell a folder. */
function listRules(home: string): Rule[] {
  const plain = isWindowsPath(home) ? normalizeWindowsPath(home) : home;
  const [, letter, mounted, below = plain] =
    /^(?:([a-z]):|(?:\/mnt|\/cygdrive)?\/([a-z])(?=\/Users\/))(.*)/i.exec(plain) ?? [];
  const names = below.split(/[/\\]/).filter(Boolean);
  if (names.length === 0) return [];
  const drive = letter ?? mounted;
  const root = drive ? String.raw`(?:(?:\\{2,4}\?\\{1,2}|/)?${drive}(?::|%3a)|(?:/mnt|/cygdrive)?/${drive})?` : "";
  const path = `${names.map((name) => SEPARATOR + matchName(name)).join("")}${END}`;
  const whole: Rule = [new RegExp(START + root + path, "gim"), "~"];
  if (names.length === 1) return [whole];
  // Agents name a project's folder after its path, with dashes in place of the other characters.
  const dashed = names.map((name) => name.replace(/[^a-z\d]/gi, "-")).join("-");
  const flattened = String.raw`(?<![\w-])-{0,2}${drive ? `(?:${drive}-)?` : ""}-${dashed}(?![a-z\d])`;
  // Inside another path, as in `/@fs/Users/ann`, case counts: an address may well end in `/users/ann`.
  return [whole, [new RegExp(flattened, "gi"), "~"], [new RegExp(path, "g"), "/~"]];
}

/** Returns a function that writes these folders as `~` wherever a text names them. */
export function createHomeShortener(homes: readonly string[]): (text: string) => string {
  const forms = new Set(homes.flatMap((home) => [home, home.normalize("NFC"), home.normalize("NFD")]));
  const rules = [...forms].sort((a, b) => b.length - a.length).flatMap(listRules);
  return (text) => rules.reduce((shortened, [pattern, replacement]) => shortened.replace(pattern, replacement), text);
}
