import { basename, join } from "node:path";
import type { Host } from "../config/host.ts";
import type { Agent, Source } from "./agent.ts";
import { folderSources, isSessionFolderFile, readSessionFolder, sessionFolders, withSidecar } from "./kiro/folders.ts";
import { installedAt, kiroHome, resumeArguments } from "./kiro/home.ts";
import { readChat, readWorkspaceSession } from "./kiro-ide/read.ts";
import { storageSources } from "./kiro-ide/sources.ts";
import type { Disk } from "./shared/disk.ts";
import { editorHome } from "./shared/folders.ts";

const EXTENSION = "kiro.kiroagent";
const isStorage = (root: string) => basename(root) === EXTENSION;

function roots(host: Host): string[] {
  const editors = [editorHome(host, "Kiro"), join(host.home, ".kiro-server", "data", "User")];
  return [...kiroHome.roots(host), ...editors.map((user) => join(user, "globalStorage", EXTENSION))];
}

function sources(root: string, disk: Disk, host: Host): Source[] {
  if (!isStorage(root)) return folderSources(root, "ide", disk);
  const older = storageSources(root, disk);
  const folders = older.length > 0 ? kiroHome.roots(host).flatMap((home) => sessionFolders(home, disk)) : [];
  const moved = new Set(folders.map(({ name }) => name));
  return older.filter(({ key }) => !moved.has(key) && !moved.has(`sess_${key}`));
}

export const kiroIde: Agent = {
  id: "kiro-ide",
  name: "Kiro IDE",
  short: "ke",
  color: "magenta",
  checked: "description",
  records: ["tools", "thinking"],
  variables: kiroHome.variables,
  roots,
  places: (root) => [isStorage(root) ? root : join(root, "sessions")],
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
  // The editor cannot be told to open a session, but the CLI reads the same folders.
  program: "kiro-cli",
  installedAt,
  profile: (root, host) => (isStorage(root) ? {} : (kiroHome.profile?.(root, host) ?? {})),
  resume: resumeArguments,
};
