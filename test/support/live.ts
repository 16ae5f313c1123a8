/** Sessions that Claude Code reports as open. */
import { sessionId, writeSession } from "./claude-rows.ts";

export const BUSY = { status: "busy" };
export const IDLE = { status: "idle" };
export const PERMISSION = { status: "waiting", waitingFor: "permission prompt" };

export const getMinutesAgo = (minutes) => Date.now() - minutes * 60_000;

export function setLiveStatus(home, number, status) {
  const record = { pid: process.pid, sessionId: sessionId(number), ...status };
  home.write(`.claude/sessions/${number}.json`, JSON.stringify(record));
}

/** Writes an open session that began some minutes ago. */
export function writeLive(home, number, rows, status, { minutes = 30, ...options } = {}) {
  writeSession(home, rows, { id: sessionId(number), at: new Date(getMinutesAgo(minutes)).toISOString(), ...options });
  setLiveStatus(home, number, status);
}

/** Adds a worktree on its own branch to the repository in ~/shop, and returns its path. */
export function addWorktree(home, name) {
  home.write(`shop/.git/worktrees/${name}/HEAD`, `ref: refs/heads/feat/${name}\n`);
  home.write(`shop/.git/worktrees/${name}/commondir`, "../..\n");
  home.write(`${name}/.git`, `gitdir: ${home.path}/shop/.git/worktrees/${name}\n`);
  return home.folder(name);
}
