/** Handoff packages: a folder for each session, and in it a file for each different package. */

import { hash } from "node:crypto";
import { cpSync, existsSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Session } from "../model/session.ts";
import { UserError } from "../model/user-error.ts";
import { writeAtomically } from "../runtime/atomic-write.ts";
import { withLock } from "../runtime/lock.ts";
import { writeToVault } from "./folder.ts";
import { readForgottenSessions } from "./forgotten.ts";

const hashName = (text: string, length: number) => hash("sha256", text).slice(0, length);
const getPackagesFolder = (vault: string) => join(vault, "handoffs");
export const namePackageFolder = (key: string) => hashName(key, 16);
const getPackageFolder = (vault: string, key: string) => join(getPackagesFolder(vault), namePackageFolder(key));

/** Returns the file's path. An earlier package stays as it is, since a printed command may name it. */
export async function savePackage(vault: string, session: Session, text: string): Promise<string> {
  const folder = getPackageFolder(vault, session.key);
  const path = join(folder, `${hashName(text, 10)}.md`);
  await writeToVault(vault, getPackagesFolder(vault), () => {
    if (
      readForgottenSessions(vault).some(({ agent, paths }) => agent === session.agent && paths.includes(session.path))
    )
      throw new UserError("This session has been forgotten.");
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    writeAtomically(path, text);
  });
  return path;
}

export async function dropPackages(vault: string, keys: readonly string[]): Promise<void> {
  if (!existsSync(vault)) return;
  await withLock(getPackagesFolder(vault), () => {
    for (const key of keys) rmSync(getPackageFolder(vault, key), { recursive: true, force: true });
  });
}

/** `keys` maps each session's old key to its new one. */
export async function movePackages(vault: string, keys: ReadonlyMap<string, string>): Promise<void> {
  if (!existsSync(getPackagesFolder(vault))) return;
  await withLock(getPackagesFolder(vault), () => {
    for (const [from, to] of keys) {
      if (!existsSync(getPackageFolder(vault, from))) continue;
      cpSync(getPackageFolder(vault, from), getPackageFolder(vault, to), { recursive: true });
      rmSync(getPackageFolder(vault, from), { recursive: true });
    }
  });
}
