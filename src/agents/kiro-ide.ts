import { basename, join } from "node:path";
import type { Host } from "../config/host.ts";
import type { Agent, Instructions, Source } from "./agent.ts";
import { folderSources, isSessionFolderFile, readSessionFolder, sessionFolders, withSidecar } from "./kiro/folders.ts";
import { installedAt, kiroHome, resumeArguments } from "./kiro/home.ts";
import { readChat, readWorkspaceSession } from "./kiro-ide/read.ts";
import { storageSources } from "./kiro-ide/sources.ts";
import { kiroIdeFormat } from "./known-formats.ts";
import { editorHome } from "./shared/folders.ts";
import { isInUse } from "./shared/in-use.ts";
import type { Disk } from "./shared/tracked-fs.ts";

const EXTENSION = "kiro.kiroagent";
const isStorage = (root: string) => basename(root) === EXTENSION;

const editors = (host: Host) => [editorHome(host, "Kiro"), join(host.home, ".kiro-server", "data", "User")];

function roots(host: Host): string[] {
  return [...kiroHome.roots(host), ...editors(host).map((user) => join(user, "globalStorage", EXTENSION))];
}

function sources(root: string, disk: Disk, host: Host): Source[] {
  if (!isStorage(root)) return folderSources(root, "ide", disk);
  const older = storageSources(root, disk);
  const folders = older.length > 0 ? kiroHome.roots(host).flatMap((home) => sessionFolders(home, disk)) : [];
  const moved = new Set(folders.map(({ name }) => name));
  return older.filter(({ key }) => !moved.has(key) && !moved.has(`sess_${key}`));
}

/** Steering files are shared with the CLI, so only the editor's own folders show that it is used. */
const instructions: Instructions = {
  homes: kiroHome.roots,
  more: (place) => {
    if (!isInUse({ ...place, homes: editors(place.host) })) return {};
    return { rule: [place.global ? "steering/*.md" : ".kiro/steering/*.md"] };
  },
};

export const kiroIde: Agent = {
  id: "kiro-ide",
  name: "Kiro IDE",
  short: "ke",
  color: "magenta",
  checked: "description",
  known: kiroIdeFormat,
  records: ["tools", "thinking"],
  variables: kiroHome.variables,
  roots,
  places: (root) => [isStorage(root) ? root : join(root, "sessions")],
  listsByHost: true,
  sources,
  sourcesInFile: (path, disk) => {
    if (isSessionFolderFile(path)) return withSidecar(path, disk);
    const file = disk.file(path);
    return file ? [{ key: path, path, ...file }] : [];
  },
  read: (source, out) => {
    if (isSessionFolderFile(source.path)) readSessionFolder(source, out);
    else (source.path.endsWith(".chat") ? readChat : readWorkspaceSession)(source, out);
    return undefined;
  },
  instructions,
  // The editor cannot be told to open a session, but the CLI reads the same folders.
  program: "kiro-cli",
  installedAt,
  profile: (root, host) => (isStorage(root) ? {} : (kiroHome.profile?.(root, host) ?? {})),
  resume: resumeArguments,
};
