/** Opening or closing a Codex session writes nothing to its rollout, so the evidence is in the files beside it. */
import { statSync } from "node:fs";
import { basename, join } from "node:path";
import { attempt } from "../../model/attempt.ts";
import type { Exits } from "../agent.ts";
import { findLockedFiles } from "../shared/locks.ts";
import { LOCKS, listLocks } from "./live.ts";

/** A session's shell snapshot and the file that marks its opening are written within this time of each other. */
const OPENING_MS = 10_000;

const readChangeTime = (path: string) => attempt(() => statSync(path).mtimeMs);

/** A terminal rewrites this file each time that it opens the session. */
const readOpenTime = (root: string, id: string) => readChangeTime(join(root, "tui-thread-reference-capabilities", id));

export const codexExits: Exits = {
  listLeftRecords(root, disk, bootAt) {
    const locks = listLocks(root, disk);
    const held = new Set(findLockedFiles(locks).map(({ path }) => path));
    const stale = locks.flatMap((path) => {
      const at = !held.has(path) && readChangeTime(path);
      return at ? { id: basename(path, ".lock"), at } : [];
    });
    // A new server removes the stale locks at once, but keeps the shell snapshots, which a closing session removes too.
    const snapshots = disk.list(join(root, "shell_snapshots")).flatMap(({ name, path }) => {
      const [id = ""] = name.split(".");
      const [at = bootAt, openedAt = Number.POSITIVE_INFINITY] = [readChangeTime(path), readOpenTime(root, id)];
      return at < bootAt && openedAt < Math.min(bootAt, at + OPENING_MS) ? { id, at } : [];
    });
    return [...stale, ...snapshots];
  },
  readExit(root) {
    const at = readChangeTime(join(root, LOCKS));
    return at === undefined ? undefined : { at, isOwn: false };
  },
  readOpenTime,
};
