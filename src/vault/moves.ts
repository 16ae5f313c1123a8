import { record, text } from "../model/json.ts";
import { readVaultFile, writeVaultFile } from "./folder.ts";

const FILE = "moves.json";

/** Where the user said that folders went: old place to new place. */
export function folderMoves(vault: string): Map<string, string> {
  const entries = Object.entries(record(readVaultFile(vault, FILE)));
  return new Map(entries.map(([from, to]) => [from, text(to) ?? from]));
}

export async function rememberMove(vault: string, from: string, to: string): Promise<void> {
  const moves = folderMoves(vault);
  moves.delete(to);
  moves.set(from, to);
  await writeVaultFile(vault, FILE, Object.fromEntries(moves));
}
