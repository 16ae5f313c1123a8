/** The sessions of Cowork, in Claude's desktop app. Each has a Claude Code home of its own, and a file that describes it. */
import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import type { Host } from "../../config/host.ts";
import { asText, asTexts } from "../../model/json.ts";
import type { SessionFacts } from "../../model/session.ts";
import type { Source } from "../agent.ts";
import { getApplicationHome, getLocalAppData } from "../shared/folders.ts";
import { pickLatestCopies } from "../shared/latest-copies.ts";
import type { FolderEntry, TrackedFs } from "../shared/tracked-fs.ts";
import { indexProjectSources, parseTranscriptPath } from "./sources.ts";

const FOLDER = "local-agent-mode-sessions";
const STORE_PACKAGE = join("Packages", "Claude_pzs8sxrjxfjjc", "LocalCache", "Roaming");
const UNTITLED = "New session";

export const isCoworkRoot = (root: string) => basename(root) === FOLDER;

/** Only those that exist, since most machines do not have the app. */
export function listCoworkRoots(host: Host): string[] {
  const packaged = host.platform === "win32" ? [join(getLocalAppData(host), STORE_PACKAGE)] : [];
  return [getApplicationHome(host), ...packaged].map((folder) => join(folder, "Claude", FOLDER)).filter(existsSync);
}

/** The transcript's folder is inside a virtual machine, so it is replaced with the folder that the user chose. */
function readDescription(path: string, disk: TrackedFs): SessionFacts {
  const { title, userSelectedFolders, isArchived } = disk.json(path);
  return {
    title: title === UNTITLED ? undefined : asText(title)?.trim() || undefined,
    cwd: asTexts(userSelectedFolders).find(Boolean),
    archived: isArchived === true,
  };
}

function listSessionSources({ path }: FolderEntry, disk: TrackedFs): Source[] {
  const described = disk.remember(`${path}.json`, () => readDescription(`${path}.json`, disk));
  return [...indexProjectSources(join(path, ".claude"), disk).values()].map((source) => {
    const own = parseTranscriptPath(source.path).kind === "session" ? described : { cwd: described?.cwd };
    const facts = { ...own, resumable: false };
    return { ...source, facts, fingerprint: `${source.fingerprint} ${JSON.stringify(facts)}` };
  });
}

export function listCoworkSources(root: string, disk: TrackedFs): Source[] {
  const listFolders = ({ path }: Pick<FolderEntry, "path">) => disk.list(path).filter(({ isFolder }) => isFolder);
  // Two levels of folders name the account and the organisation.
  const sessions = listFolders({ path: root }).flatMap(listFolders).flatMap(listFolders);
  const local = sessions.filter(({ name }) => name.startsWith("local_"));
  return pickLatestCopies(local.flatMap((item) => listSessionSources(item, disk)));
}
