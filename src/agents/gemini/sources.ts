import { join } from "node:path";
import { groupBy } from "../../model/group-by.ts";
import type { Source } from "../agent.ts";
import { firstBytes } from "../shared/documents.ts";
import type { Disk, FileInfo, Item } from "../shared/tracked-fs.ts";
import { isHash, workingFolders } from "./projects.ts";

type Chat = FileInfo & Readonly<{ path: string; key: string; project: string; parentId?: string }>;

const HEADER_BYTES = 512;

/** A main session's file is named by the first characters of its id, a subagent's by the whole. */
export const idInName = (name: string) => name.replace(/\.jsonl?$/, "").replace(/^session-.*-/, "");

function chatsOf(project: Item, disk: Disk): Chat[] {
  const chatOf = ({ name, path, isFolder }: Item, parentId?: string): Chat[] => {
    const file = !isFolder && /\.jsonl?$/.test(name) && disk.file(path);
    return file ? [{ ...file, path, key: idInName(name), project: project.name, parentId }] : [];
  };
  return disk.list(join(project.path, "chats")).flatMap((item) => {
    if (item.isFolder) return disk.list(item.path).flatMap((child) => chatOf(child, item.name));
    return item.name.startsWith("session-") ? chatOf(item) : [];
  });
}

function headerId(path: string): string | undefined {
  return /^\s*\{[^{[]*?"sessionId"\s*:\s*"([^"]+)"/.exec(firstBytes(path, HEADER_BYTES).toString())?.[1];
}

/**
 * Groups similarly named files by session, with the active file first. A file without a header joins another of the
 * same project.
 */
function sessionsAmong(chats: readonly Chat[], disk: Disk): Map<string | undefined, Chat[]> {
  const age = (chat: Chat) => (chat.path.endsWith(".json") ? 2 : 0) + Number(isHash(chat.project));
  const named = chats
    .map((chat) => ({ ...chat, id: disk.remember(chat.path, () => headerId(chat.path)) }))
    .sort((a, b) => Number(!a.id) - Number(!b.id) || age(a) - age(b) || a.path.localeCompare(b.path));
  return groupBy(named, ({ id, project }) => id ?? named.find((other) => other.project === project)?.id);
}

function sourceOf(key: string, chats: readonly Chat[], folders: ReadonlyMap<string, string>): Source[] {
  const [main, ...others] = chats;
  if (!main) return [];
  const cwd = chats.map(({ project }) => folders.get(project)).find(Boolean);
  return [
    {
      key,
      path: main.path,
      others: others.map(({ path }) => path),
      fingerprint: [...chats.map(({ fingerprint }) => fingerprint), cwd].join(" "),
      size: chats.reduce((sum, { size }) => sum + size, 0),
      modifiedAt: Math.max(...chats.map(({ modifiedAt }) => modifiedAt)),
      facts: { cwd, projectRaw: main.project, parentId: main.parentId },
    },
  ];
}

/** Upgrading copies a project's folder, and resuming an old session starts a new file, so a session can have several. */
export function listSources(root: string, disk: Disk): Source[] {
  const projects = disk.list(join(root, "tmp")).filter(({ isFolder }) => isFolder);
  const chats = projects.flatMap((project) => chatsOf(project, disk));
  if (chats.length === 0) return [];
  const folders = workingFolders(root, projects, disk);
  return [...groupBy(chats, ({ key }) => key)].flatMap(([key, alike]) => {
    if (alike.length === 1) return sourceOf(key, alike, folders);
    const sessions = sessionsAmong(alike, disk);
    return [...sessions].flatMap(([id, own]) => sourceOf(sessions.size > 1 && id ? id : key, own, folders));
  });
}
