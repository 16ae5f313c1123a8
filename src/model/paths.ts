/** Paths as text. They come from transcripts of any system, so both kinds of separator count. */

/** Whether `path` is `folder` or lies below it. */
export function isWithin(path: string, folder: string): boolean {
  if (!path.startsWith(folder)) return false;
  return path.length === folder.length || /[/\\]/.test(path.charAt(folder.length) + folder.slice(-1));
}

export function lastName(path: string): string {
  return path.split(/[/\\]/).findLast(Boolean) ?? path;
}

/** As short as it can be shown: relative to `folder` if it lies below it, else with `~` for the home folder. */
export function shortPath(path: string, home: string, folder?: string | null): string {
  if (folder && folder.length > 1 && path !== folder && isWithin(path, folder)) return path.slice(folder.length + 1);
  return home.length > 1 && isWithin(path, home) ? `~${path.slice(home.length)}` : path;
}
