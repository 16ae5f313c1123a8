/** The data folder of opencode and its forks. */
import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { Host } from "../../config/host.ts";
import type { Agent, Source } from "../agent.ts";
import { getDataHome } from "../shared/folders.ts";
import { dedupeSources } from "../shared/session-tables.ts";
import type { TrackedFs } from "../shared/tracked-fs.ts";
import { opencodeDatabase } from "./database.ts";
import { createStoredSource, listStoredSources, readStored, readStoredRecords } from "./storage.ts";

type Store = Required<
  Pick<Agent, "variables" | "roots" | "places" | "sources" | "sourcesInFile" | "read" | "raw" | "profile">
>;

export const isStored = (path: string) => path.endsWith(".json");

/** Snap and Flatpak move `XDG_DATA_HOME`, also for what is started in an editor's terminal. */
const listSandboxes = (name: string) => [
  ...[name, "code", "code-insiders", "codium"].map((snap) => `snap/${snap}/current/.local/share`),
  ...["com.visualstudio.code", "com.vscodium.codium"].map((app) => `.var/app/${app}/data`),
];

/** A version that has a database no longer finds the sessions in JSON files. */
const markUnresumable = (source: Source): Source => ({
  ...source,
  fingerprint: `${source.fingerprint}!`,
  facts: { resumable: false },
});

/** `name` is that of the folder and of the database, and `variable` moves the database. */
export function defineStore(name: string, variable: string): Store {
  const getStandardRoot = (host: Host) => join(getDataHome(host), name);
  const findSandboxedRoots = ({ home, platform }: Host) =>
    (platform === "linux" ? listSandboxes(name) : []).map((data) => `${home}/${data}/${name}`).filter(existsSync);
  const getMainDatabase = (root: string, host: Host) =>
    resolve(root, (root === getStandardRoot(host) && host.env[variable]) || `${name}.db`);
  // Each release channel has a database of its own.
  const channel = new RegExp(`^(${name}|opencode)(-.+)?\\.db$`);

  function listSources(root: string, disk: TrackedFs, host: Host): Source[] {
    const channels = disk.list(root).filter((item) => channel.test(item.name));
    const files = [...new Set([getMainDatabase(root, host), ...channels.map(({ path }) => path)])];
    const current = dedupeSources(files.flatMap((file) => opencodeDatabase.sources(file, disk)));
    const upgraded = files.some((file) => disk.isFile(file));
    const older = listStoredSources(join(root, "storage"), disk, new Set(current.map(({ key }) => key)));
    return [...current, ...dedupeSources(upgraded ? older.map(markUnresumable) : older)];
  }

  return {
    variables: [variable],
    roots: (host) => [getStandardRoot(host), ...findSandboxedRoots(host)],
    places: (root, host) => [...new Set([root, dirname(getMainDatabase(root, host))])],
    sources: listSources,
    sourcesInFile: (path, disk) =>
      isStored(path) ? createStoredSource(path, disk) : opencodeDatabase.sourcesInFile(path, disk),
    read: (source, out) => (isStored(source.path) ? readStored(source.path, out) : opencodeDatabase.read(source, out)),
    raw: (session) => (isStored(session.path) ? readStoredRecords(session.path) : opencodeDatabase.raw(session)),
    profile(root, host) {
      if (root === getStandardRoot(host)) return {};
      if (basename(root) !== name) return { [variable]: join(root, `${name}.db`) };
      return { XDG_DATA_HOME: dirname(root), ...(host.env[variable] && { [variable]: null }) };
    },
  };
}
