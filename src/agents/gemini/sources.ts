import { join } from "node:path";
import { groupBy } from "../../model/group-by.ts";
import type { Source } from "../agent.ts";
import { readFirstBytes } from "../shared/documents.ts";
import type { FileInfo, FolderEntry, TrackedFs } from "../shared/tracked-fs.ts";
import { isHash, readProjectFolders } from "./projects.ts";

type Chat = FileInfo & Readonly<{ path: string; key: string; project: string; parentId?: string }>;

const HEADER_BYTES = 512;

/** A main session's file is named by the first characters of its id, a subagent's by the whole. */
export const parseGeminiIdFromName = (name: string) => name.replace(/\.jsonl?$/, "").replace(/^session-.*-/, "");

function listChats(project: FolderEntry, disk: TrackedFs): Chat[] {
  const toChat = ({ name, path, isFolder }: FolderEntry, parentId?: string): Chat[] => {
    const file = !isFolder && /\.jsonl?$/.test(name) && disk.file(path);
    return file ? [{ ...file, path, key: parseGeminiIdFromName(name), project: project.name, parentId }] : [];
  };
  return disk.list(join(project.path, "chats")).flatMap((item) => {
    if (item.isFolder) return disk.list(item.path).flatMap((child) => toChat(child, item.name));
    return item.name.startsWith("session-") ? toChat(item) : [];
  });
}

function readHeaderId(path: string): string | undefined {
  return /^\s*\{[^{[]*?"sessionId"\s*:\s*"([^"]+)"/.exec(readFirstBytes(path, HEADER_BYTES).toString())?.[1];
}

/** Groups similarly named files by session, the active one first. One without a header joins another of its project. */
function groupBySession(chats: readonly Chat[], disk: TrackedFs): Map<string | undefined, Chat[]> {
  const rankFormat = (chat: Chat) => (chat.path.endsWith(".json") ? 2 : 0) + Number(isHash(chat.project));
  const named = chats
    .map((chat) => ({ ...chat, id: disk.remember(chat.path, () => readHeaderId(chat.path)) }))
    .sort((a, b) => Number(!a.id) - Number(!b.id) || rankFormat(a) - rankFormat(b) || a.path.localeCompare(b.path));
  return groupBy(named, ({ id, project }) => id ?? named.find((other) => other.project === project)?.id);
}

function createSource(key: string, chats: readonly Chat[], folders: ReadonlyMap<string, string>): Source | [] {
  const [main, ...others] = chats;
  if (!main) return [];
  const cwd = chats.map(({ project }) => folders.get(project)).find(Boolean);
  return {
    key,
    path: main.path,
    others: others.map(({ path }) => path),
    fingerprint: [...chats.map(({ fingerprint }) => fingerprint), cwd].join(" "),
    size: chats.reduce((sum, { size }) => sum + size, 0),
    modifiedAt: Math.max(...chats.map(({ modifiedAt }) => modifiedAt)),
    facts: { cwd, projectRaw: main.project, parentId: main.parentId },
  };
}

/** Upgrading copies a project's folder, and resuming an old session starts a new file, so a session can have several. */
export function listGeminiSources(root: string, disk: TrackedFs): Source[] {
  const projects = disk.list(join(root, "tmp")).filter(({ isFolder }) => isFolder);
  const chats = projects.flatMap((project) => listChats(project, disk));
  if (chats.length === 0) return [];
  const folders = readProjectFolders(root, projects, disk);
  return [...groupBy(chats, ({ key }) => key)].flatMap(([key, alike]) => {
    if (alike.length === 1) return createSource(key, alike, folders);
    const sessions = groupBySession(alike, disk);
    return [...sessions].flatMap(([id, own]) => createSource(sessions.size > 1 && id ? id : key, own, folders));
  });
}
