/**
 * String operations on paths, which may come from any system, so both separators count. Nothing here reads the disk. To
 * compare the folders of sessions, use `config/same-folder.ts`.
 */
import { posix, win32 } from "node:path";

/** Whether a path starts with a drive or a network share. `//server/share` is a share only on Windows. */
export function isWindowsPath(path: string, platform?: NodeJS.Platform): boolean {
  return /^(?:[a-z]:(?:[/\\]|$)|\\\\|\/\/\?\/)/i.test(path) || (platform === "win32" && /^\/\/[^/]/.test(path));
}

/** Whether this is an absolute path of a system other than `platform`. */
export function isForeignPath(path: string, platform: NodeJS.Platform): boolean {
  return platform === "win32" ? path.startsWith("/") && !isWindowsPath(path, platform) : isWindowsPath(path);
}

/** With backslashes and a capital drive letter, and without the `\\?\` prefix or a trailing separator. */
export function normalizeWindowsPath(path: string): string {
  const bare = path
    .replaceAll("/", "\\")
    .replace(/^\\\\[?.]\\UNC\\/i, "\\\\")
    .replace(/^\\\\[?.]\\(?=[a-z]:)/i, "")
    .replace(/^[a-z]:/i, (drive) => drive.toUpperCase());
  const normal = win32.normalize(`${bare}\\`);
  return normal === win32.parse(normal).root ? normal : normal.slice(0, -1);
}

/** Equal for all spellings of a Windows path. A drive is written as WSL mounts it, so `C:\a` equals `/mnt/c/a`. */
export function toWindowsKey(path: string): string {
  const slashed = normalizeWindowsPath(path).normalize("NFC").replaceAll("\\", "/").replace(/\/$/, "");
  // These shares lead to a Linux file system, which is case-sensitive.
  const [, distribution, rest] = /^\/\/wsl(?:\$|\.localhost)\/([^/]+)(.*)/is.exec(slashed) ?? [];
  if (distribution !== undefined) return `//wsl$/${distribution.toLowerCase()}${rest}`;
  return slashed.toLowerCase().replace(/^([a-z]):/, "/mnt/$1");
}

/** What follows `folder` in `path`, from its separator on. Undefined if `path` lies elsewhere. */
function getPathSuffix(path: string, folder: string): string | undefined {
  const bare = /[/\\]$/.test(folder) ? folder.slice(0, -1) : folder;
  const rest = path.slice(bare.length);
  if (folder !== "" && path.startsWith(bare) && /^(?:$|[/\\])/.test(rest)) return rest;
  if (!isWindowsPath(path) || !isWindowsPath(folder)) return undefined;
  const [key, top] = [toWindowsKey(path), toWindowsKey(folder)];
  if (key === top) return "";
  if (!key.startsWith(`${top}/`)) return undefined;
  const depth = key.slice(top.length + 1).split("/").length;
  return ["", ...normalizeWindowsPath(path).split("\\").slice(-depth)].join("\\");
}

/** Whether two paths from a transcript are spelled alike, by the rules of the system that wrote them. */
export function isSamePath(a: string, b: string): boolean {
  return isWithin(a, b) && isWithin(b, a);
}

/** Infers the system from the form of the paths, since the transcript may come from another system. */
export function toAbsolutePath(path: string, folder: string | undefined): string {
  if (!folder || win32.isAbsolute(path)) return path;
  return (folder.startsWith("/") ? posix : win32).join(folder, path);
}

/** Whether `path` is `folder` or lies below it. */
export function isWithin(path: string, folder: string): boolean {
  return path !== "" && getPathSuffix(path, folder) !== undefined;
}

/** Rewrites `path` for a move of the folder `from` to `to`. A path outside `from` is unchanged. */
export function replaceFolder(path: string, from: string, to: string): string {
  const rest = getPathSuffix(path, from);
  if (rest === undefined) return path;
  const names = rest.split(isWindowsPath(from) ? /[/\\]/ : "/");
  return (isWindowsPath(to) ? win32 : posix).join(to, ...names);
}

export function getBaseName(path: string): string {
  const name = path.slice(Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1);
  return name || (path.split(/[/\\]/).findLast(Boolean) ?? path);
}

/** Makes a path relative to `folder` if it is inside it, and otherwise writes the home folder as `~`. */
export function shortenPath(path: string, home: string, folder?: string | null): string {
  const relative = folder && folder.length > 1 && getPathSuffix(path, folder)?.slice(1);
  if (relative) return relative;
  const inHome = home.length > 1 ? getPathSuffix(path, home) : undefined;
  return inHome === undefined ? path : `~${inHome}`;
}

/** Whether `items` match `parts` in order, where the part `any` matches any number of items. */
function matchesWildcards(
  items: ArrayLike<string>,
  parts: ArrayLike<string>,
  any: string,
  same: typeof matchesName,
): boolean {
  let [item, part, retry, skipped] = [0, 0, -1, 0];
  while (item < items.length) {
    if (parts[part] === any) [retry, skipped] = [++part, item];
    else if (part < parts.length && same(items[item] ?? "", parts[part] ?? "")) [item, part] = [item + 1, part + 1];
    else if (retry < 0) return false;
    else [item, part] = [++skipped, retry];
  }
  while (parts[part] === any) part++;
  return part === parts.length;
}

function matchesName(name: string, pattern: string): boolean {
  return matchesWildcards(name, pattern, "*", (a, b) => a === b);
}

/** As `isWithin`, where `*` stands for any part of one name and `**` for any number of folders. */
export function isWithinPattern(path: string, pattern: string): boolean {
  if (!pattern.includes("*")) return isWithin(path, pattern);
  const splitPath = (text: string) => text.split(/[/\\]/).filter(Boolean);
  return path !== "" && matchesWildcards(splitPath(path), [...splitPath(pattern), "**"], "**", matchesName);
}
