import { basename, dirname, join } from "node:path";
import type { Host } from "../config/host.ts";
import type { Live } from "../model/session.ts";
import type { Agent, Instructions } from "./agent.ts";
import { chatFolders } from "./cursor/chat.ts";
import { rawRecords, readSession } from "./cursor/read.ts";
import { home, sourcesInFile, sourcesOf, storesOf } from "./cursor/sources.ts";
import { cursorFormat } from "./known-formats.ts";
import { wireCursor } from "./setup-targets.ts";
import { positionalPrompt } from "./shared/first-prompt.ts";
import { heldFiles } from "./shared/locks.ts";
import type { Disk } from "./shared/tracked-fs.ts";

/** The file outlives its chat, so only Linux's lock table shows whether the chat is open. */
function live(root: string, disk: Disk, host: Host, hidden = false): Live[] {
  if (host.platform !== "linux") return [];
  const files = chatFolders(storesOf(root, host).chats, disk).map((folder) => join(folder, "store.db-shm"));
  return heldFiles(
    files.filter((file) => disk.isFile(file)),
    { hidden },
  )
    .filter(({ pid }) => pid !== process.pid)
    .map(({ path, pid }) => ({ id: basename(dirname(path)), pid, state: "loaded" }));
}

const instructions: Instructions = {
  homes: home.roots,
  global: { rule: ["rules/**/*.mdc"], skill: ["skills/*/SKILL.md"] },
  project: { instruction: [".cursorrules"], rule: [".cursor/rules/**/*.mdc"], skill: [".cursor/skills/*/SKILL.md"] },
};

export const cursor: Agent = {
  id: "cursor",
  name: "Cursor",
  short: "cu",
  color: "blue",
  checked: "files",
  known: cursorFormat,
  records: ["tools", "thinking", "tokens", "subagents", "plans"],
  variables: ["CURSOR_DATA_DIR", "CURSOR_CONFIG_DIR"],
  roots: home.roots,
  places: (root, host) => {
    const { projects, chats, editor } = storesOf(root, host);
    return [projects, ...chats, join(editor, "globalStorage")];
  },
  listsByHost: true,
  sources: sourcesOf,
  sourcesInFile,
  read: readSession,
  raw: ({ path }) => rawRecords(path),
  live,
  wire: wireCursor,
  instructions,
  tellsChildren: { session: "CURSOR_CONVERSATION_ID", marker: "CURSOR_AGENT" },
  program: "cursor-agent",
  installedAt: (host) => [join(host.home, ".local/bin/cursor-agent")],
  profile: (root, host): Record<string, string> =>
    home.roots(host).includes(root) ? {} : { CURSOR_DATA_DIR: root, CURSOR_CONFIG_DIR: root },
  resume: ({ id }, options) => ["--resume", id, ...positionalPrompt(options)],
  start: positionalPrompt,
};
