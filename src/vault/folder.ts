import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { asRecord, parseJson } from "../model/json.ts";
import { describeError, getErrorCode, UserError } from "../model/user-error.ts";
import { writeAtomically } from "../runtime/atomic-write.ts";
import { withLock } from "../runtime/lock.ts";

/** A vault has the first format, which every release opens, until it holds a delta. */
const FIRST_FORMAT = 1;
const VAULT_FORMAT = 2;

function readJson(path: string): unknown {
  let bytes: Buffer;
  try {
    bytes = readFileSync(path);
  } catch (error) {
    if (getErrorCode(error) === "ENOENT" || getErrorCode(error) === "ENOTDIR") return undefined;
    throw new UserError(`Cannot read ${path}: ${describeError(error)}.`);
  }
  const value = parseJson(new TextDecoder().decode(bytes));
  if (value === undefined) throw new UserError(`${path} is not valid JSON. Fix it or remove it.`);
  return value;
}

/** Returns whether the vault exists, and throws if a newer release wrote it. */
export function checkFormat(vault: string): boolean {
  const { format } = asRecord(readJson(join(vault, "vault.json")));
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

/** Creates the vault if it does not exist. */
export function prepareVault(vault: string): void {
  if (checkFormat(vault)) return;
  mkdirSync(vault, { recursive: true, mode: 0o700 });
  // Several processes may be here at once, and no lock exists yet.
  writeAtomically(join(vault, "vault.json"), `${JSON.stringify({ format: FIRST_FORMAT })}\n`, { locked: false });
}

/** Raises the format version, so that older releases refuse the vault instead of misreading a delta. */
export function allowDeltas(vault: string): void {
  const header = asRecord(readVaultFile(vault, "vault.json"));
  if (header.format !== VAULT_FORMAT)
    writeAtomically(join(vault, "vault.json"), `${JSON.stringify({ ...header, format: VAULT_FORMAT })}\n`);
}

/** Creates the vault if it does not exist, and runs `write` under the lock of one of its parts. */
export async function writeToVault(vault: string, part: string, write: () => void): Promise<void> {
  try {
    prepareVault(vault);
    await withLock(part, write);
  } catch (error) {
    throw error instanceof UserError ? error : new UserError(`Cannot write to ${vault}: ${describeError(error)}.`);
  }
}

/** Updates one of the small files under a lock, so that concurrent changes are not lost. */
export function changeVaultFile(vault: string, name: string, change: (value: unknown) => unknown): Promise<void> {
  const path = join(vault, name);
  const write = () => writeAtomically(path, `${JSON.stringify(change(readJson(path)), null, 1)}\n`);
  return writeToVault(vault, join(vault, "vault"), write);
}

export function formatFirstRunNotice(vault: string): string {
  return `ah keeps copies of transcripts in ${vault}, since agents delete them. To stop: enabled = false under [vault] in ~/.ahrc`;
}
