import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseJson, record } from "../model/json.ts";
import { errorCode, reasonOf, UserError } from "../model/user-error.ts";

export const VAULT_FORMAT = 1;

function readJson(path: string): unknown {
  let bytes: Buffer;
  try {
    bytes = readFileSync(path);
  } catch (error) {
    if (errorCode(error) === "ENOENT" || errorCode(error) === "ENOTDIR") return undefined;
    throw new UserError(`Cannot read ${path}: ${reasonOf(error)}.`);
  }
  const value = parseJson(new TextDecoder().decode(bytes));
  if (value === undefined) throw new UserError(`${path} is not valid JSON. Mend it or remove it.`);
  return value;
}

/** Whether the vault exists. One that a later release wrote is refused. */
function checkFormat(vault: string): boolean {
  const { format } = record(readJson(join(vault, "vault.json")));
  if (typeof format === "number" && format > VAULT_FORMAT) {
    throw new UserError(`The vault in ${vault} has format ${format}, from a newer ah. Upgrade ah to use it.`);
  }
  return format !== undefined;
}

/** One of the vault's small JSON files, or `undefined` if it was never written. */
export function readVaultFile(vault: string, name: string): unknown {
  checkFormat(vault);
  return readJson(join(vault, name));
}

export async function writeVaultFile(vault: string, name: string, value: unknown): Promise<void> {
  const { default: writeFileAtomic } = await import("write-file-atomic");
  const write = (file: string, content: unknown) =>
    writeFileAtomic.sync(join(vault, file), `${JSON.stringify(content, null, 1)}\n`, { mode: 0o600 });
  const exists = checkFormat(vault);
  try {
    mkdirSync(vault, { recursive: true, mode: 0o700 });
    if (!exists) write("vault.json", { format: VAULT_FORMAT });
    write(name, value);
  } catch (error) {
    throw new UserError(`Cannot write to ${vault}: ${reasonOf(error)}.`);
  }
}
