import { basename, join } from "node:path";
import type { Host } from "../config/host.ts";
import type { Agent, Source } from "./agent.ts";
import {
  createSourceWithSidecar,
  isSessionFolderFile,
  listFolderSources,
  listKiroSessionFolders,
  readSessionFolder,
} from "./kiro/folders.ts";
import { getKiroResumeArguments, kiroHome, listKiroInstallPaths } from "./kiro/home.ts";
import { readKiroChat, readWorkspaceSession } from "./kiro-ide/read.ts";
import { listStorageSources } from "./kiro-ide/sources.ts";
import { kiroIdeFormat } from "./known-formats.ts";
import { createSourceWithCompanions } from "./shared/companions.ts";
import { getEditorHome } from "./shared/folders.ts";
import { isInUse } from "./shared/in-use.ts";
import type { TrackedFs } from "./shared/tracked-fs.ts";

const EXTENSION = "kiro.kiroagent";
const isStorage = (root: string) => basename(root) === EXTENSION;

const listEditorHomes = (host: Host) => [getEditorHome(host, "Kiro"), join(host.home, ".kiro-server", "data", "User")];

function listRoots(host: Host): string[] {
  return [...kiroHome.roots(host), ...listEditorHomes(host).map((user) => join(user, "globalStorage", EXTENSION))];
}

function listSources(root: string, disk: TrackedFs, host: Host): Source[] {
  if (!isStorage(root)) return listFolderSources(root, "ide", disk);
  const older = listStorageSources(root, disk);
  const folders = older.length > 0 ? kiroHome.roots(host).flatMap((home) => listKiroSessionFolders(home, disk)) : [];
  const moved = new Set(folders.map(({ name }) => name));
  return older.filter(({ key }) => !moved.has(key) && !moved.has(`sess_${key}`));
}

export const kiroIde: Agent = {
  id: "kiro-ide",
  name: "Kiro IDE",
  short: "ke",
  color: "magenta",
  checked: "description",
  known: kiroIdeFormat,
  records: ["tools", "thinking"],
  variables: kiroHome.variables,
  roots: listRoots,
  places: (root) => [isStorage(root) ? root : join(root, "sessions")],
  listsByHost: true,
  sources: listSources,
  sourcesInFile: (path, disk) =>
    isSessionFolderFile(path) ? createSourceWithSidecar(path, disk) : createSourceWithCompanions(path, path, [], disk),
  read: (source, out) => {
    if (isSessionFolderFile(source.path)) readSessionFolder(source, out);
    else (source.path.endsWith(".chat") ? readKiroChat : readWorkspaceSession)(source, out);
  },
  // Steering files are shared with the CLI, so only the editor's own folders show that it is used.
  instructions: {
    homes: kiroHome.roots,
    more: (place) => {
      if (!isInUse({ ...place, homes: listEditorHomes(place.host) })) return {};
      return { rule: [place.global ? "steering/*.md" : ".kiro/steering/*.md"] };
    },
  },
  // The editor cannot be told to open a session, but the CLI reads the same folders.
  program: "kiro-cli",
  installedAt: listKiroInstallPaths,
  profile: (root, host) => (isStorage(root) ? {} : (kiroHome.profile?.(root, host) ?? {})),
  resume: getKiroResumeArguments,
};
