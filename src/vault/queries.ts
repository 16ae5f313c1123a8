import { texts } from "../model/json.ts";
import { readVaultFile, writeVaultFile } from "./folder.ts";

const FILE = "queries.json";
const KEPT = 200;

/** What was searched for in the browser, newest first. */
export function earlierQueries(vault: string): string[] {
  return texts(readVaultFile(vault, FILE));
}

export async function rememberQuery(vault: string, query: string): Promise<void> {
  const text = query.trim();
  if (text === "") return;
  await writeVaultFile(vault, FILE, [text, ...earlierQueries(vault).filter((old) => old !== text)].slice(0, KEPT));
}
