import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { Host } from "../config/host.ts";
import type { Agent, Source } from "./agent.ts";
import { opencodeFormat } from "./known-formats.ts";
import { database } from "./opencode/database.ts";
import { importer } from "./opencode/import.ts";
import { opencodeInstructions } from "./opencode/instructions.ts";
import { readStored, storedRecords, storedSource, storedSources } from "./opencode/storage.ts";
import type { Disk } from "./shared/disk.ts";
import { dataHome } from "./shared/folders.ts";
import { firstOfEach } from "./shared/session-tables.ts";
import { wireOpencode } from "./wirings.ts";

const standardRoot = (host: Host) => join(dataHome(host), "opencode");
const isStored = (path: string) => path.endsWith(".json");

/** Snap and Flatpak move `XDG_DATA_HOME`, also for what is started in an editor's terminal. */
const SANDBOXES = [
  ...["opencode", "code", "code-insiders", "codium"].map((snap) => `snap/${snap}/current/.local/share`),
  ...["com.visualstudio.code", "com.vscodium.codium"].map((app) => `.var/app/${app}/data`),
];

function sandboxedRoots({ home, platform }: Host): string[] {
  return platform === "linux" ? SANDBOXES.map((data) => `${home}/${data}/opencode`).filter(existsSync) : [];
}

function mainDatabase(root: string, host: Host): string {
  return resolve(root, (root === standardRoot(host) && host.env.OPENCODE_DB) || "opencode.db");
}

function sources(root: string, disk: Disk, host: Host): Source[] {
  // Each release channel has a database of its own.
  const channels = disk.list(root).filter(({ name }) => /^opencode(-.+)?\.db$/.test(name));
  const files = [...new Set([mainDatabase(root, host), ...channels.map(({ path }) => path)])];
  const current = firstOfEach(files.flatMap((file) => database.sources(file, disk)));
  const upgraded = files.some((file) => disk.isFile(file));
  const older = storedSources(join(root, "storage"), disk, new Set(current.map(({ key }) => key)));
  // A version that has a database no longer finds the sessions in JSON files.
  const stranded = (source: Source) => ({
    ...source,
    fingerprint: `${source.fingerprint}!`,
    facts: { resumable: false },
  });
  return [...current, ...firstOfEach(upgraded ? older.map(stranded) : older)];
}

function profile(root: string, host: Host): Record<string, string | null> {
  if (root === standardRoot(host)) return {};
  if (basename(root) !== "opencode") return { OPENCODE_DB: join(root, "opencode.db") };
  return { XDG_DATA_HOME: dirname(root), ...(host.env.OPENCODE_DB && { OPENCODE_DB: null }) };
}

export const opencode: Agent = {
  id: "opencode",
  name: "opencode",
  short: "oc",
  color: "green",
  checked: "files",
  known: opencodeFormat,
  records: ["tools", "thinking", "tokens", "subagents", "forks", "plans"],
  variables: ["OPENCODE_DB"],
  roots: (host) => [standardRoot(host), ...sandboxedRoots(host)],
  places: (root, host) => [...new Set([root, dirname(mainDatabase(root, host))])],
  sources,
  sourcesInFile: (path, disk) => (isStored(path) ? storedSource(path, disk) : database.sourcesInFile(path, disk)),
  read: (source, out) => (isStored(source.path) ? readStored(source.path, out) : database.read(source, out)),
  raw: (session) => (isStored(session.path) ? storedRecords(session.path) : database.raw(session)),
  importer,
  wire: wireOpencode,
  instructions: opencodeInstructions,
  tellsChildren: { marker: "OPENCODE" },
  program: "opencode",
  installedAt: (host) => [join(host.home, ".opencode", "bin", "opencode")],
  profile,
  resumesSubagents: true,
  // Next to --session, --prompt is ignored.
  resume: ({ id }) => ["--session", id],
  fork: ({ id }) => ["--session", id, "--fork"],
  start: ({ prompt }) => (prompt ? [`--prompt=${prompt}`] : []),
};
