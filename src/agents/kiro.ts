import { basename, join } from "node:path";
import type { Host } from "../config/host.ts";
import { number, time } from "../model/json.ts";
import type { Live } from "../model/session.ts";
import type { Agent, Source } from "./agent.ts";
import { databaseSources, isInDatabase, rawConversation, readConversation } from "./kiro/database.ts";
import { folderSources, isSessionFolderFile, readSessionFolder, withSidecar } from "./kiro/folders.ts";
import { installedAt, kiroHome, resumeArguments } from "./kiro/home.ts";
import { readLog } from "./kiro/log.ts";
import { kiroFormat } from "./known-formats.ts";
import { wireKiro } from "./setup-targets.ts";
import { applicationHome, dataHome, localAppData } from "./shared/folders.ts";
import { isRunning } from "./shared/processes.ts";
import type { Disk } from "./shared/tracked-fs.ts";

const logs = (root: string) => join(root, "sessions", "cli");
const database = (root: string) => join(root, "data.sqlite3");

function dataFolder(host: Host): string {
  const parent = host.platform === "darwin" ? applicationHome : host.platform === "win32" ? localAppData : dataHome;
  return join(parent(host), "kiro-cli");
}

function sourcesInFile(path: string, disk: Disk): Source[] {
  if (path.endsWith(".sqlite3")) return databaseSources(path, disk);
  return withSidecar(path, disk);
}

function sources(root: string, disk: Disk, host: Host): Source[] {
  const homes = root === dataFolder(host) ? kiroHome.roots(host) : [root];
  const hasLog = ({ key }: Source) => homes.some((home) => disk.file(join(logs(home), `${key}.jsonl`))?.size);
  return [
    ...disk.list(logs(root)).flatMap(({ path }) => (path.endsWith(".jsonl") ? withSidecar(path, disk) : [])),
    ...folderSources(root, "cli", disk),
    ...databaseSources(database(root), disk).filter((source) => !hasLog(source)),
  ];
}

function live(root: string, disk: Disk, _host: Host, hidden = false): Live[] {
  return disk.list(logs(root)).flatMap(({ name, path }): Live[] => {
    const lock = name.endsWith(".lock") ? disk.json(path) : {};
    const pid = number(lock.pid);
    return pid && (hidden || isRunning(pid))
      ? [{ id: basename(name, ".lock"), pid, state: "loaded", since: time(lock.started_at) }]
      : [];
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
  roots: (host) => [...kiroHome.roots(host), dataFolder(host)],
  places: (root, host) => [root === dataFolder(host) ? database(root) : join(root, "sessions")],
  listsByHost: true,
  sources,
  sourcesInFile,
  read: (source, out) => {
    if (isInDatabase(source.path)) readConversation(source, out);
    else (isSessionFolderFile(source.path) ? readSessionFolder : readLog)(source, out);
    return undefined;
  },
  raw: ({ path }) => (isInDatabase(path) ? rawConversation(path) : undefined),
  live,
  wire: wireKiro,
  instructions: {
    homes: kiroHome.roots,
    global: { rule: ["steering/*.md"] },
    project: { rule: [".kiro/steering/*.md"] },
  },
  program: "kiro-cli",
  installedAt,
  profile: (root, host) => (root === dataFolder(host) ? {} : (kiroHome.profile?.(root, host) ?? {})),
  resume: resumeArguments,
  start: () => ["chat"],
};
