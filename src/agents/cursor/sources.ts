/** One id is one session, whichever of the three stores hold it. */
import { basename, dirname, join } from "node:path";
import { crc32 } from "node:zlib";
import { expandPath, type Host } from "../../config/host.ts";
import { groupBy } from "../../model/group-by.ts";
import { text, time } from "../../model/json.ts";
import type { Facts } from "../../model/session.ts";
import type { Source } from "../agent.ts";
import { configHome, editorHome } from "../shared/folders.ts";
import { movableHome } from "../shared/profile.ts";
import { pathInside } from "../shared/source-paths.ts";
import type { Disk } from "../shared/tracked-fs.ts";
import { chatFolders, chatSummary, chosen, STORE } from "./chat.ts";
import { composersIn, workspaceFolders } from "./composers.ts";
import { matchSlug } from "./slug.ts";
import { idOfTranscript, TRANSCRIPT } from "./transcript.ts";

export const home = movableHome("CURSOR_DATA_DIR", ".cursor");

/**
 * The default root includes the stores outside it. Any other root may be a `.cursor` folder or an editor's `User`
 * folder.
 */
export function storesOf(root: string, host: Host): { projects: string; chats: string[]; editor: string } {
  const projects = join(root, "projects");
  if (!home.roots(host).includes(root)) return { projects, chats: [join(root, "chats")], editor: root };
  const moved = expandPath(host.env.CURSOR_CONFIG_DIR || root, host);
  const homes = new Set([moved, root, join(host.home, ".cursor"), join(configHome(host), "cursor")]);
  return { projects, chats: [...homes].map((folder) => join(folder, "chats")), editor: editorHome(host, "Cursor") };
}

function transcriptSource(path: string, disk: Disk, known: Facts = {}): Source[] {
  const file = disk.file(path);
  const id = idOfTranscript(path);
  const parentId = basename(dirname(path)) === "subagents" ? basename(dirname(dirname(path))) : undefined;
  return file ? [{ key: id, path, ...file, facts: { id, parentId, resumable: false, ...known } }] : [];
}

function transcriptSources(projects: string, disk: Disk): Source[] {
  return disk.list(projects).flatMap(({ name, path, isFolder }) => {
    const files = isFolder ? disk.walk(join(path, "agent-transcripts"), 2) : [];
    const cwd = files.length > 0 ? text(disk.json(join(path, ".workspace-trusted")).workspacePath) : undefined;
    const transcripts = files.filter((file) => TRANSCRIPT.test(file.name));
    return transcripts.flatMap((file) => transcriptSource(file.path, disk, { cwd, projectRaw: name }));
  });
}

function chatSource(folder: string, disk: Disk): Source[] {
  const [id, path, about] = [basename(folder), join(folder, STORE), join(folder, "meta.json")];
  const meta = disk.remember(about, () => disk.json(about));
  const store = disk.remember(path, (file) => ({ ...file, ...chatSummary(path) }));
  if (!store && (!meta || meta.hasConversation === false)) return [];
  const facts: Facts = {
    ...store?.facts,
    id,
    resumable: true,
    title: chosen(meta?.title) ?? store?.facts.title,
    cwd: text(meta?.cwd) || store?.facts.cwd,
    createdAt: time(meta?.createdAtMs) ?? store?.facts.createdAt,
    modifiedAt: time(meta?.updatedAtMs) ?? undefined,
  };
  const { version = "", size = 0, modifiedAt = 0 } = store ?? {};
  const others = store && meta ? [about] : [];
  return [{ key: id, path: store ? path : about, others, fingerprint: version, size, modifiedAt, facts }];
}

function composerSources(file: string, editor: string, disk: Disk): Source[] {
  const composers = composersIn(file, disk);
  const folders = composers.some(({ facts }) => !facts.cwd) ? workspaceFolders(editor, disk) : undefined;
  return composers.map(({ id, version, size, modifiedAt, workspace, facts }) => {
    const cwd = facts.cwd ?? folders?.get(id) ?? folders?.get(workspace);
    const known = { ...facts, id, cwd, resumable: false };
    return { key: id, path: pathInside(file, id), fingerprint: version, size, modifiedAt, facts: known };
  });
}

const given = (facts: Facts = {}): Facts =>
  Object.fromEntries(Object.entries(facts).filter(([, value]) => value !== undefined));
const newestFirst = (a: Source, b: Source) => b.modifiedAt - a.modifiedAt;

/**
 * Merges a session's stores. The text is read from the main file: the editor's store is complete, but a chat is best
 * read together with its transcript.
 */
function joined(transcripts: Source[], composer: Source | undefined, chat: Source | undefined): Source[] {
  const transcript = transcripts.find(({ path }) => path.endsWith(".jsonl")) ?? transcripts[0];
  const main = chat ? (transcript ?? composer ?? chat) : (composer ?? transcript);
  if (!main || main.path.endsWith("meta.json")) return [];
  const parts = [...transcripts, ...(chat ? [chat] : [])];
  const others = parts.flatMap((part) => [part.path, ...(part.others ?? [])]).filter((path) => path !== main.path);
  const fingerprint = [composer, ...parts].map((part) => part?.fingerprint).join(" ");
  const facts = { ...transcript?.facts, ...given(composer?.facts), ...given(chat?.facts) };
  return [{ ...main, others, fingerprint, facts }];
}

/** If no store records a session's folder, it is taken from the parent or from another session of the project. */
function placed(sources: readonly Source[]): Source[] {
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

export function sourcesOf(root: string, disk: Disk, host: Host): Source[] {
  const stores = storesOf(root, host);
  const byId = (sources: Source[]) => groupBy(sources.sort(newestFirst), ({ key }) => key);
  const transcripts = byId(transcriptSources(stores.projects, disk));
  const chats = byId(chatFolders(stores.chats, disk).flatMap((folder) => chatSource(folder, disk)));
  const composers = byId(composerSources(join(stores.editor, "globalStorage", "state.vscdb"), stores.editor, disk));
  const ids = new Set([...transcripts.keys(), ...chats.keys(), ...composers.keys()]);
  return placed(
    [...ids].flatMap((id) => joined(transcripts.get(id) ?? [], composers.get(id)?.[0], chats.get(id)?.[0])),
  );
}

export function sourcesInFile(path: string, disk: Disk): Source[] {
  if (path.endsWith(".vscdb")) return placed(composerSources(path, dirname(dirname(path)), disk));
  return placed(basename(path) === STORE ? chatSource(dirname(path), disk) : transcriptSource(path, disk));
}
