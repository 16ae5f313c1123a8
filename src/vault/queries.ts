import { asTexts } from "../model/json.ts";
import { changeVaultFile, readVaultFile } from "./folder.ts";

const FILE = "queries.json";
const MAX_QUERIES = 200;

/** What was searched for in the browser, newest first. */
export function readQueryHistory(vault: string): string[] {
  return asTexts(readVaultFile(vault, FILE));
}

export async function rememberQuery(vault: string, query: string): Promise<void> {
  const text = query.trim();
  if (text === "") return;
  await changeVaultFile(vault, FILE, (value) =>
    [text, ...asTexts(value).filter((old) => old !== text)].slice(0, MAX_QUERIES),
  );
}

export async function dropQueries(vault: string, unwanted: readonly string[]): Promise<void> {
  if (unwanted.length > 0)
    await changeVaultFile(vault, FILE, (value) => asTexts(value).filter((old) => !unwanted.includes(old)));
}
