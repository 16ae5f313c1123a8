/** One id is one session, whichever of the three stores hold it. */
import { basename, dirname, join } from "node:path";
import { crc32 } from "node:zlib";
import { expandPath, type Host } from "../../config/host.ts";
import { groupBy } from "../../model/group-by.ts";
import { asText, asTime } from "../../model/json.ts";
import type { SessionFacts } from "../../model/session.ts";
import type { Source } from "../agent.ts";
import { getConfigHome, getEditorHome } from "../shared/folders.ts";
import { defineMovableHome } from "../shared/profile.ts";
import type { TrackedFs } from "../shared/tracked-fs.ts";
import { dropPlaceholder, listChatFolders, readChatSummary, STORE } from "./chat.ts";
import { listComposerSources } from "./composers.ts";
import { matchSlug } from "./slug.ts";
import { parseTranscriptId, TRANSCRIPT } from "./transcript.ts";

export const cursorHome = defineMovableHome("CURSOR_DATA_DIR", ".cursor");

/**
 * The default root includes the stores outside it. Any other root may be a `.cursor` folder or an editor's `User`
 * folder.
 */
export function locateStores(root: string, host: Host): { projects: string; chats: string[]; editor: string } {
  const projects = join(root, "projects");
  if (!cursorHome.roots(host).includes(root)) return { projects, chats: [join(root, "chats")], editor: root };
  const moved = expandPath(host.env.CURSOR_CONFIG_DIR || root, host);
  const homes = new Set([moved, root, join(host.home, ".cursor"), join(getConfigHome(host), "cursor")]);
  return { projects, chats: [...homes].map((folder) => join(folder, "chats")), editor: getEditorHome(host, "Cursor") };
}

function createTranscriptSource(path: string, disk: TrackedFs, known: SessionFacts = {}): Source[] {
  const file = disk.file(path);
  const id = parseTranscriptId(path);
  const parentId = basename(dirname(path)) === "subagents" ? basename(dirname(dirname(path))) : undefined;
  return file ? [{ key: id, path, ...file, facts: { id, parentId, resumable: false, ...known } }] : [];
}

function listTranscriptSources(projects: string, disk: TrackedFs): Source[] {
  return disk.list(projects).flatMap(({ name, path, isFolder }) => {
    const files = isFolder ? disk.walk(join(path, "agent-transcripts"), 2) : [];
    const cwd = files.length > 0 ? asText(disk.json(join(path, ".workspace-trusted")).workspacePath) : undefined;
    const transcripts = files.filter((file) => TRANSCRIPT.test(file.name));
    return transcripts.flatMap((file) => createTranscriptSource(file.path, disk, { cwd, projectRaw: name }));
  });
}

function createChatSource(folder: string, disk: TrackedFs): Source[] {
  const [id, path, about] = [basename(folder), join(folder, STORE), join(folder, "meta.json")];
  const meta = disk.remember(about, () => disk.json(about));
  const store = disk.remember(path, (file) => ({ ...file, ...readChatSummary(path) }));
  if (!store && (!meta || meta.hasConversation === false)) return [];
  const facts: SessionFacts = {
    ...store?.facts,
    id,
    resumable: true,
    title: dropPlaceholder(meta?.title) ?? store?.facts.title,
    cwd: asText(meta?.cwd) || store?.facts.cwd,
    createdAt: asTime(meta?.createdAtMs) ?? store?.facts.createdAt,
    modifiedAt: asTime(meta?.updatedAtMs) ?? undefined,
  };
  const { version = "", size = 0, modifiedAt = 0 } = store ?? {};
  const others = store && meta ? [about] : [];
  return [{ key: id, path: store ? path : about, others, fingerprint: version, size, modifiedAt, facts }];
}

const dropUndefined = (facts: SessionFacts = {}): SessionFacts =>
  Object.fromEntries(Object.entries(facts).filter(([, value]) => value !== undefined));

/**
 * Merges a session's stores. The text is read from the main file: the editor's store is complete, but a chat is best
 * read together with its transcript.
 */
function mergeSources(transcripts: Source[], composer: Source | undefined, chat: Source | undefined): Source[] {
  const transcript = transcripts.find(({ path }) => path.endsWith(".jsonl")) ?? transcripts[0];
  const main = chat ? (transcript ?? composer ?? chat) : (composer ?? transcript);
  if (!main || main.path.endsWith("meta.json")) return [];
  const parts = [...transcripts, ...(chat ? [chat] : [])];
  const others = parts.flatMap((part) => [part.path, ...(part.others ?? [])]).filter((path) => path !== main.path);
  const fingerprint = [composer, ...parts].map((part) => part?.fingerprint).join(" ");
  const facts = { ...transcript?.facts, ...dropUndefined(composer?.facts), ...dropUndefined(chat?.facts) };
  return [{ ...main, others, fingerprint, facts }];
}

/** If no store records a session's folder, it is taken from the parent or from another session of the project. */
function assignFolders(sources: readonly Source[]): Source[] {
  const folders = new Map(sources.map(({ key, facts }): [string | undefined, string | undefined] => [key, facts?.cwd]));
  const known = [...new Set(folders.values())].filter((folder) => folder !== undefined);
  const slugs = new Set(sources.map(({ facts }) => (facts?.cwd ? undefined : facts?.projectRaw)));
  const bySlug = new Map([...slugs].map((slug) => [slug, slug && matchSlug(slug, known)]));
  const children = groupBy(sources, ({ facts }) => facts?.parentId);
  return sources.map((source) => {
    const { cwd, parentId, projectRaw } = source.facts ?? {};
    const facts = { ...source.facts, cwd: cwd ?? folders.get(parentId) ?? bySlug.get(projectRaw) };
    const fingerprint = `${source.fingerprint} ${children.get(source.key)?.length ?? 0} ${crc32(JSON.stringify(facts))}`;
    return { ...source, facts, fingerprint };
  });
}

export function listCursorSources(root: string, disk: TrackedFs, host: Host): Source[] {
  const stores = locateStores(root, host);
  const compareNewestFirst = (a: Source, b: Source) => b.modifiedAt - a.modifiedAt;
  const groupById = (sources: Source[]) => groupBy(sources.sort(compareNewestFirst), ({ key }) => key);
  const transcripts = groupById(listTranscriptSources(stores.projects, disk));
  const chats = groupById(listChatFolders(stores.chats, disk).flatMap((folder) => createChatSource(folder, disk)));
  const database = join(stores.editor, "globalStorage", "state.vscdb");
  const composers = groupById(listComposerSources(database, stores.editor, disk));
  const ids = new Set([...transcripts.keys(), ...chats.keys(), ...composers.keys()]);
  return assignFolders(
    [...ids].flatMap((id) => mergeSources(transcripts.get(id) ?? [], composers.get(id)?.[0], chats.get(id)?.[0])),
  );
}

export function listCursorSourcesInFile(path: string, disk: TrackedFs): Source[] {
  if (path.endsWith(".vscdb")) return assignFolders(listComposerSources(path, dirname(dirname(path)), disk));
  if (basename(path) === STORE) return assignFolders(createChatSource(dirname(path), disk));
  return assignFolders(createTranscriptSource(path, disk));
}
