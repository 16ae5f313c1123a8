import { texts } from "../model/json.ts";
import { changeVaultFile, readVaultFile } from "./folder.ts";

const FILE = "queries.json";
const KEPT = 200;

/** What was searched for in the browser, newest first. */
export function earlierQueries(vault: string): string[] {
  return texts(readVaultFile(vault, FILE));
}

export async function rememberQuery(vault: string, query: string): Promise<void> {
  const text = query.trim();
  if (text === "") return;
  await changeVaultFile(vault, FILE, (value) => [text, ...texts(value).filter((old) => old !== text)].slice(0, KEPT));
}

export async function dropQueries(vault: string, unwanted: readonly string[]): Promise<void> {
  if (unwanted.length > 0)
    await changeVaultFile(vault, FILE, (value) => texts(value).filter((old) => !unwanted.includes(old)));
}
