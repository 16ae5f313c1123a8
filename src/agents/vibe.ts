import { basename, dirname, join } from "node:path";
import { parse } from "smol-toml";
import { expandPath, type Host } from "../config/host.ts";
import { asRecord, asText } from "../model/json.ts";
import type { LiveSession } from "../model/session.ts";
import type { Agent, Source } from "./agent.ts";
import { vibeFormat } from "./known-formats.ts";
import { findVibeTargets } from "./setup-targets.ts";
import { createSourceWithCompanions } from "./shared/companions.ts";
import { readText } from "./shared/documents.ts";
import { toPositionalPrompt } from "./shared/first-prompt.ts";
import { listSubfolders, parseLiveSession } from "./shared/listing.ts";
import { defineMovableHome } from "./shared/profile.ts";
import { TrackedFs } from "./shared/tracked-fs.ts";
import { CURRENT, isStore, listStoreSources } from "./vibe/store.ts";
import { MESSAGES, META, readVibeSession } from "./vibe/transcript.ts";
import { listRawEntries, readUnifiedSession } from "./vibe/unified.ts";

function readSaveFolder(settings: string): string | undefined {
  const source = readText(settings);
  try {
    return asText(asRecord(parse(source).session_logging).save_dir);
  } catch {
    // The parser's own message quotes the file, which can hold keys.
    throw new Error("not valid TOML, so session_logging.save_dir is unknown");
  }
}

/** Sessions from before `save_dir` was set stay in the standard folder. */
function listLogFolders(root: string, disk: TrackedFs, host: Host): string[] {
  const settings = join(root, "config.toml");
  const moved = disk.remember(settings, () => readSaveFolder(settings));
  return [...new Set([join(root, "logs", "session"), ...(moved ? [expandPath(moved, { ...host, cwd: root })] : [])])];
}

function listFolderSessions(folder: string, disk: TrackedFs, depth: number): Source[] {
  return listSubfolders(folder, disk).flatMap(({ name, path }) => {
    if (name === "unified")
      return listSubfolders(path, disk).flatMap((store) => listStoreSources(store.name, store.path, disk));
    const names = new Set(disk.list(path).map((item) => item.name));
    const children = depth > 0 && names.has("agents") ? listFolderSessions(join(path, "agents"), disk, depth - 1) : [];
    return [...createSourceWithCompanions(name, join(path, MESSAGES), [join(path, META)], disk), ...children];
  });
}

function listSessions(root: string, disk: TrackedFs, host: Host): Source[] {
  const sources = listLogFolders(root, disk, host).flatMap((folder) => listFolderSessions(folder, disk, 3));
  return [...new Map(sources.map((source) => [source.key, source])).values()];
}

function listSourcesInFile(path: string, disk: TrackedFs): Source[] {
  const folder = dirname(path);
  if (isStore(path)) return listStoreSources(path, folder, disk);
  const isSideFile =
    basename(path) === META || [folder, dirname(folder)].some((each) => disk.isFile(join(each, CURRENT)));
  return isSideFile ? [] : createSourceWithCompanions(path, path, [join(folder, META)], disk);
}

function listOpenSessions(root: string, disk: TrackedFs, host: Host, hidden = false): LiveSession[] {
  const leases = listLogFolders(root, disk, host).flatMap((folder) => disk.list(join(folder, "active")));
  return leases.flatMap(({ name, path }) => {
    const lease = name.endsWith(".lock.json") ? disk.json(path) : {};
    return parseLiveSession(lease.session_id, lease.process_id, lease.acquired_at, hidden);
  });
}

const home = defineMovableHome("VIBE_HOME", ".vibe");

export const vibe: Agent = {
  id: "vibe",
  name: "Mistral Vibe",
  short: "vb",
  color: "yellow",
  checked: "files",
  known: vibeFormat,
  records: ["tools", "thinking", "tokens", "subagents", "forks", "plans"],
  ...home,
  places: (root, host) => listLogFolders(root, new TrackedFs(), host),
  listsByHost: true,
  sources: listSessions,
  sourcesInFile: listSourcesInFile,
  read: (source, out) => (isStore(source.path) ? readUnifiedSession : readVibeSession)(source, out),
  raw: (session) => (isStore(session.path) ? listRawEntries(session) : undefined),
  live: listOpenSessions,
  isUntracked: ({ path }) => !isStore(path),
  setupTargets: findVibeTargets,
  instructions: { homes: home.roots, global: { instruction: ["AGENTS.md"] } },
  program: "vibe",
  installedAt: (host) => [join(host.home, ".local/bin/vibe")],
  resume: ({ id }, options) => ["--resume", id, ...toPositionalPrompt(options)],
  start: toPositionalPrompt,
};
