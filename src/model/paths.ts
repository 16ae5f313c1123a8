/** Paths as text. They come from transcripts of any system, so both kinds of separator count. */

/** What follows `folder` in `path`, from its separator on. Undefined if `path` lies elsewhere. */
function below(path: string, folder: string): string | undefined {
  const bare = /[/\\]$/.test(folder) ? folder.slice(0, -1) : folder;
  const rest = path.slice(bare.length);
  return folder !== "" && path.startsWith(bare) && /^(?:$|[/\\])/.test(rest) ? rest : undefined;
}

/** Whether `path` is `folder` or lies below it. */
export function isWithin(path: string, folder: string): boolean {
  return path !== "" && below(path, folder) !== undefined;
}

export function lastName(path: string): string {
  const name = path.slice(Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1);
  return name || (path.split(/[/\\]/).findLast(Boolean) ?? path);
}

/** As short as it can be shown: relative to `folder` if it lies below it, else with `~` for the home folder. */
export function shortPath(path: string, home: string, folder?: string | null): string {
  const relative = folder && folder.length > 1 && below(path, folder)?.slice(1);
  if (relative) return relative;
  const inHome = home.length > 1 ? below(path, home) : undefined;
  return inHome === undefined ? path : `~${inHome}`;
}

/** Whether `items` fit `parts` in order, where the part `any` stands for any number of them. */
function fits(items: ArrayLike<string>, parts: ArrayLike<string>, any: string, same: typeof fitsName): boolean {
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

function fitsName(name: string, pattern: string): boolean {
  return fits(name, pattern, "*", (a, b) => a === b);
}

/** As `isWithin`, where `*` stands for any part of one name and `**` for any number of folders. */
export function isWithinPattern(path: string, pattern: string): boolean {
  if (!pattern.includes("*")) return isWithin(path, pattern);
  const names = (text: string) => text.split(/[/\\]/).filter(Boolean);
  return path !== "" && fits(names(path), [...names(pattern), "**"], "**", fitsName);
}
