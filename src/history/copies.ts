/** Finds and reads a session's backup copies in the vault. */

import { existsSync } from "node:fs";
import { rawBlocks, recordsIn } from "../agents/raw.ts";
import { type Context, vaultFolder } from "../config/context.ts";
import { type Session, sourceKeyOf } from "../model/session.ts";
import { reasonOf, UserError } from "../model/user-error.ts";
import { keptBytes } from "../vault/content.ts";
import { type Manifest, readManifest } from "../vault/manifest.ts";
import { manifestPath } from "../vault/paths.ts";
import { findCurrentCopy } from "../vault/versions.ts";

export type Shelved = Manifest & Readonly<{ path: string }>;

export function shelvedOf(context: Context, session: Session): Shelved | undefined {
  const path = manifestPath(
    { agent: session.agent, path: session.root, vault: vaultFolder(context) },
    sourceKeyOf(session),
  );
  try {
    return existsSync(path) ? { ...readManifest(path), path } : undefined;
  } catch (error) {
    throw new UserError(`Cannot read ${path}: ${reasonOf(error)}.`);
  }
}

/** The agent's own records of a session, from its file or else from the vault. */
export function rawOf(context: Context, session: Session, start = 0): AsyncIterable<Uint8Array> {
  const shelved = session.kept ? shelvedOf(context, session) : undefined;
  const [main] = shelved ? findCurrentCopy(shelved.path, shelved.copies).files : [];
  return shelved && main ? recordsIn(main.path, keptBytes(shelved.path, main), start) : rawBlocks(session, start);
}
