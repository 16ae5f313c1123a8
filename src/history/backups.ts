/** Finds and reads a session's backup copies in the vault. */

import { existsSync } from "node:fs";
import { streamRawBytes, streamRawSession } from "../agents/raw.ts";
import { type Context, getVaultFolder } from "../config/context.ts";
import { getSourceKey, type Session } from "../model/session.ts";
import { describeError, UserError } from "../model/user-error.ts";
import { readBackupBytes } from "../vault/content.ts";
import { type Manifest, readManifest } from "../vault/manifest.ts";
import { getManifestPath } from "../vault/paths.ts";
import { findCurrentCopy } from "../vault/versions.ts";

export type SessionBackup = Manifest & Readonly<{ path: string }>;

export function findSessionBackup(context: Context, session: Session): SessionBackup | undefined {
  const path = getManifestPath(
    { agent: session.agent, path: session.root, vault: getVaultFolder(context) },
    getSourceKey(session),
  );
  try {
    return existsSync(path) ? { ...readManifest(path), path } : undefined;
  } catch (error) {
    throw new UserError(`Cannot read ${path}: ${describeError(error)}.`);
  }
}

/** The agent's own records of a session, from its file or else from the vault. */
export function streamRawRecords(context: Context, session: Session, start = 0): Iterable<Buffer> {
  const backup = session.kept ? findSessionBackup(context, session) : undefined;
  const [main] = backup ? findCurrentCopy(backup.path, backup.copies).files : [];
  return backup && main
    ? streamRawBytes(main.path, readBackupBytes(backup.path, main), start)
    : streamRawSession(session, start);
}
