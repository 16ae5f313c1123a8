/** Records moved folders: those that the user named, and the home folder. */
import { isSameFolder } from "../config/same-folder.ts";
import { asRecord, asText } from "../model/json.ts";
import { isWithin, replaceFolder } from "../model/paths.ts";
import { changeVaultFile, checkFormat, readVaultFile } from "./folder.ts";

const FILE = "moves.json";
const HOME_FILE = "home.json";

const readLastHome = (vault: string) => asText(asRecord(readVaultFile(vault, HOME_FILE)).home);

/** Maps old paths to new ones. With `home`, a move of the home folder counts even before it is recorded. */
export function readFolderMoves(vault: string, home?: string): Map<string, string> {
  const entries = Object.entries(asRecord(readVaultFile(vault, FILE)));
  const moves = new Map(entries.map(([from, to]) => [from, asText(to) ?? from]));
  const last = readLastHome(vault);
  if (home === undefined || last === undefined || last === home) return moves;
  moves.delete(home);
  return moves.set(last, home);
}

export function rememberMove(vault: string, from: string, to: string): Promise<void> {
  return changeVaultFile(vault, FILE, (value) => {
    const isReplaced = (old: string) => isSameFolder(old, to) || isSameFolder(old, from);
    const others = Object.entries(asRecord(value)).filter(([old]) => !isReplaced(old));
    return { ...Object.fromEntries(others), [from]: to };
  });
}

/** Records which home folder an existing vault is used from, and a move if that has changed. */
export async function recordHome(vault: string, home: string): Promise<void> {
  const last = readLastHome(vault);
  if (last === home || !checkFormat(vault)) return;
  if (last !== undefined) await rememberMove(vault, last, home);
  await changeVaultFile(vault, HOME_FILE, () => ({ home }));
}

/** These paths, and each that they had before one or more of the moves. */
export function addFormerPaths(paths: readonly string[], moves: ReadonlyMap<string, string>): string[] {
  const all = new Set(paths);
  const unused = new Map(moves);
  for (let size = 0; size < all.size; ) {
    size = all.size;
    // Each move is undone only once, since a folder that was moved into itself would cause an endless loop.
    for (const [from, to] of unused) {
      const moved = [...all].filter((path) => isWithin(path, to));
      for (const path of moved) all.add(replaceFolder(path, to, from));
      if (moved.length > 0) unused.delete(from);
    }
  }
  return [...all];
}

/** The excluded folders under every name that a transcript may know them by. */
export function expandExcluded(excluded: readonly string[], vault: string, home: string): string[] {
  if (excluded.length === 0) return [];
  const moves = readFolderMoves(vault, home);
  const movedIn = [...moves.values()].filter((to) => excluded.some((folder) => isWithin(to, folder)));
  return addFormerPaths([...excluded, ...movedIn], moves);
}
