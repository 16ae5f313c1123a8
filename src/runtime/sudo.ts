/** Keeps a run under `sudo` from leaving files of root among the user's own, which the user could then not open. */
import { statSync } from "node:fs";
import { homedir } from "node:os";
import { findNearestExisting } from "../config/real-path.ts";

declare global {
  namespace NodeJS {
    interface Process {
      /** Node has this on POSIX systems, but its type declarations lack it. */
      initgroups?(user: number, extraGroup: number): void;
    }
  }
}

const FOLDER_VARIABLES = ["XDG_CACHE_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"];

const findOwner = (path: string) => statSync(findNearestExisting(path)).uid;

function becomeUser(uid: number, gid: number): void {
  try {
    process.initgroups?.(uid, gid);
  } catch {
    // The user database may not know this user, as in a container.
    process.setgroups?.([gid]);
  }
  process.setgid?.(gid);
  process.setuid?.(uid);
}

/**
 * Where `sudo` kept the user's home, as it does with `-E` and on macOS, the process goes on as that user. In root's own
 * home it stays root, and ignores the variables that point to the user's folders. Call it before anything is written.
 */
export function leaveSudo(): void {
  const { env } = process;
  const uid = Number(env.SUDO_UID);
  if (!(uid > 0) || process.geteuid?.() !== 0) return;
  if (findOwner(homedir()) === uid) becomeUser(uid, Number(env.SUDO_GID ?? statSync(homedir()).gid));
  else for (const name of FOLDER_VARIABLES) if (env[name] && findOwner(env[name]) === uid) delete env[name];
}
