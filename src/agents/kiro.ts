import { basename, join } from "node:path";
import type { Host } from "../config/host.ts";
import type { LiveSession } from "../model/session.ts";
import type { Agent, Source } from "./agent.ts";
import { isInDatabase, listDatabaseSources, readKiroConversation, readRawConversation } from "./kiro/database.ts";
import { createSourceWithSidecar, isSessionFolderFile, listFolderSources, readSessionFolder } from "./kiro/folders.ts";
import { getKiroResumeArguments, kiroHome, listKiroInstallPaths } from "./kiro/home.ts";
import { readKiroLog } from "./kiro/log.ts";
import { kiroFormat } from "./known-formats.ts";
import { findKiroTargets } from "./setup-targets.ts";
import { getApplicationHome, getDataHome, getLocalAppData } from "./shared/folders.ts";
import { parseLiveSession } from "./shared/listing.ts";
import type { TrackedFs } from "./shared/tracked-fs.ts";

const getLogFolder = (root: string) => join(root, "sessions", "cli");
const getDatabasePath = (root: string) => join(root, "data.sqlite3");

function getDataFolder(host: Host): string {
  const parent =
    host.platform === "darwin" ? getApplicationHome : host.platform === "win32" ? getLocalAppData : getDataHome;
  return join(parent(host), "kiro-cli");
}

function listSources(root: string, disk: TrackedFs, host: Host): Source[] {
  const homes = root === getDataFolder(host) ? kiroHome.roots(host) : [root];
  const hasLog = ({ key }: Source) => homes.some((home) => disk.file(join(getLogFolder(home), `${key}.jsonl`))?.size);
  return [
    ...disk
      .list(getLogFolder(root))
      .flatMap(({ path }) => (path.endsWith(".jsonl") ? createSourceWithSidecar(path, disk) : [])),
    ...listFolderSources(root, "cli", disk),
    ...listDatabaseSources(getDatabasePath(root), disk).filter((source) => !hasLog(source)),
  ];
}

function listLiveSessions(root: string, disk: TrackedFs, _host: Host, hidden = false): LiveSession[] {
  return disk.list(getLogFolder(root)).flatMap(({ name, path }) => {
    const lock = name.endsWith(".lock") ? disk.json(path) : {};
    return parseLiveSession(basename(name, ".lock"), lock.pid, lock.started_at, hidden);
  });
}

export const kiro: Agent = {
  id: "kiro",
  name: "Kiro CLI",
  short: "kr",
  color: "magenta",
  checked: "files",
  known: kiroFormat,
  records: ["tools", "thinking", "subagents", "forks", "plans"],
  variables: kiroHome.variables,
  roots: (host) => [...kiroHome.roots(host), getDataFolder(host)],
  places: (root, host) => [root === getDataFolder(host) ? getDatabasePath(root) : join(root, "sessions")],
  listsByHost: true,
  sources: listSources,
  sourcesInFile: (path, disk) =>
    (path.endsWith(".sqlite3") ? listDatabaseSources : createSourceWithSidecar)(path, disk),
  read: (source, out) => {
    if (isInDatabase(source.path)) readKiroConversation(source, out);
    else (isSessionFolderFile(source.path) ? readSessionFolder : readKiroLog)(source, out);
  },
  raw: ({ path }) => (isInDatabase(path) ? readRawConversation(path) : undefined),
  live: listLiveSessions,
  setupTargets: findKiroTargets,
  instructions: {
    homes: kiroHome.roots,
    global: { rule: ["steering/*.md"] },
    project: { rule: [".kiro/steering/*.md"] },
  },
  program: "kiro-cli",
  installedAt: listKiroInstallPaths,
  profile: (root, host) => (root === getDataFolder(host) ? {} : (kiroHome.profile?.(root, host) ?? {})),
  resume: getKiroResumeArguments,
  start: () => ["chat"],
};
