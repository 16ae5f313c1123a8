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
