import { basename, dirname, join } from "node:path";
import type { Host } from "../config/host.ts";
import type { LiveSession } from "../model/session.ts";
import type { Agent } from "./agent.ts";
import { listChatFolders } from "./cursor/chat.ts";
import { readCursorSession, readRawCursorRecords } from "./cursor/read.ts";
import { cursorHome, listCursorSources, listCursorSourcesInFile, locateStores } from "./cursor/sources.ts";
import { cursorFormat } from "./known-formats.ts";
import { findCursorTargets } from "./setup-targets.ts";
import { toPositionalPrompt } from "./shared/first-prompt.ts";
import { findLockedFiles } from "./shared/locks.ts";
import type { TrackedFs } from "./shared/tracked-fs.ts";

/** The file outlives its chat, so only Linux's lock table shows whether the chat is open. */
function listLiveSessions(root: string, disk: TrackedFs, host: Host, hidden = false): LiveSession[] {
  if (host.platform !== "linux") return [];
  const files = listChatFolders(locateStores(root, host).chats, disk).map((folder) => join(folder, "store.db-shm"));
  const present = files.filter((file) => disk.isFile(file));
  return findLockedFiles(present, { hidden })
    .filter(({ pid }) => pid !== process.pid)
    .map(({ path, pid }) => ({ id: basename(dirname(path)), pid, state: "loaded" }));
}

export const cursor: Agent = {
  id: "cursor",
  name: "Cursor",
  short: "cu",
  color: "blue",
  checked: "files",
  known: cursorFormat,
  records: ["tools", "thinking", "tokens", "subagents", "plans"],
  variables: ["CURSOR_DATA_DIR", "CURSOR_CONFIG_DIR"],
  roots: cursorHome.roots,
  places: (root, host) => {
    const { projects, chats, editor } = locateStores(root, host);
    return [projects, ...chats, join(editor, "globalStorage")];
  },
  listsByHost: true,
  sources: listCursorSources,
  sourcesInFile: listCursorSourcesInFile,
  read: readCursorSession,
  raw: ({ path }) => readRawCursorRecords(path),
  live: listLiveSessions,
  setupTargets: findCursorTargets,
  instructions: {
    homes: cursorHome.roots,
    global: { rule: ["rules/**/*.mdc"], skill: ["skills/*/SKILL.md"] },
    project: { instruction: [".cursorrules"], rule: [".cursor/rules/**/*.mdc"], skill: [".cursor/skills/*/SKILL.md"] },
  },
  childEnv: { session: "CURSOR_CONVERSATION_ID", marker: "CURSOR_AGENT" },
  program: "cursor-agent",
  installedAt: (host) => [join(host.home, ".local/bin/cursor-agent")],
  profile: (root, host): Record<string, string> =>
    cursorHome.roots(host).includes(root) ? {} : { CURSOR_DATA_DIR: root, CURSOR_CONFIG_DIR: root },
  resume: ({ id }, options) => ["--resume", id, ...toPositionalPrompt(options)],
  // It looks a chat up by a hash of the folder that it runs in.
  boundToFolder: true,
  start: toPositionalPrompt,
};
