/** The sessions of Cowork, in Claude's desktop app. Each has a Claude Code home of its own, and a file that describes it. */
import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import type { Host } from "../../config/host.ts";
import { text, texts } from "../../model/json.ts";
import type { Facts } from "../../model/session.ts";
import type { Source } from "../agent.ts";
import { applicationHome, localAppData } from "../shared/folders.ts";
import { latestCopies } from "../shared/latest-copies.ts";
import type { Disk, Item } from "../shared/tracked-fs.ts";
import { listProjects, locate } from "./sources.ts";

const FOLDER = "local-agent-mode-sessions";
const STORE_PACKAGE = join("Packages", "Claude_pzs8sxrjxfjjc", "LocalCache", "Roaming");
const UNTITLED = "New session";

export const isCoworkRoot = (root: string) => basename(root) === FOLDER;

/** Only those that exist, since most machines do not have the app. */
export function listCoworkRoots(host: Host): string[] {
  const packaged = host.platform === "win32" ? [join(localAppData(host), STORE_PACKAGE)] : [];
  return [applicationHome(host), ...packaged].map((folder) => join(folder, "Claude", FOLDER)).filter(existsSync);
}

/** The transcript's folder is inside a virtual machine, so it is replaced with the folder that the user chose. */
function readDescription(path: string, disk: Disk): Facts {
  const { title, userSelectedFolders, isArchived } = disk.json(path);
  return {
    title: title === UNTITLED ? undefined : text(title)?.trim() || undefined,
    cwd: texts(userSelectedFolders).find(Boolean),
    archived: isArchived === true,
  };
}

function listSessionSources({ path }: Item, disk: Disk): Source[] {
  const described = disk.remember(`${path}.json`, () => readDescription(`${path}.json`, disk));
  return [...listProjects(join(path, ".claude"), disk).values()].map((source) => {
    const own = locate(source.path).kind === "session" ? described : { cwd: described?.cwd };
    const facts = { ...own, resumable: false };
    return { ...source, facts, fingerprint: `${source.fingerprint} ${JSON.stringify(facts)}` };
  });
}

export function listCoworkSources(root: string, disk: Disk): Source[] {
  const listFolders = ({ path }: Pick<Item, "path">) => disk.list(path).filter(({ isFolder }) => isFolder);
  // Two levels of folders name the account and the organisation.
  const sessions = listFolders({ path: root }).flatMap(listFolders).flatMap(listFolders);
  return latestCopies(
    sessions.flatMap((item) => (item.name.startsWith("local_") ? listSessionSources(item, disk) : [])),
  );
}
