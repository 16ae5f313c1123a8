import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { expandPath, type Host } from "../config/host.ts";
import type { Agent, Source } from "./agent.ts";
import { gooseDatabase, readGooseJsonl } from "./goose/stores.ts";
import { gooseFormat } from "./known-formats.ts";
import { findGooseTargets } from "./setup-targets.ts";
import { getConfigHome, getDataHome, getRoamingAppData } from "./shared/folders.ts";
import { dedupeSources } from "./shared/session-tables.ts";
import type { TrackedFs } from "./shared/tracked-fs.ts";

const isJsonl = (path: string) => path.endsWith(".jsonl");

/** The folder that holds both `data` and `config`, on setups that have one. */
function findCommonFolder(host: Host): string | undefined {
  if (host.env.GOOSE_PATH_ROOT) return expandPath(host.env.GOOSE_PATH_ROOT, host);
  return host.platform === "win32" ? join(getRoamingAppData(host), "Block", "goose") : undefined;
}

const getDefaultRoot = (host: Host) => findCommonFolder(host) ?? join(getDataHome(host), "goose");
const listSessionFolders = (root: string) => [join(root, "sessions"), join(root, "data", "sessions")];

function createJsonlSource(path: string, key: string, resumable: boolean, disk: TrackedFs): Source[] {
  const file = disk.file(path);
  return file ? [{ key, path, ...file, fingerprint: `${file.fingerprint} ${resumable}`, facts: { resumable } }] : [];
}

/** The JSONL files remain after migration to the database, but from then on Goose resumes only from the database. */
function listSourcesAt(folder: string, disk: TrackedFs): Source[] {
  const items = disk.list(folder);
  const file = items.find(({ name }) => name === "sessions.db");
  const current = file ? gooseDatabase.sources(file.path, disk) : [];
  const moved = new Set(current.map(({ key }) => key));
  const older = items.flatMap(({ path }) => {
    const id = basename(path, ".jsonl");
    return isJsonl(path) && !moved.has(id) ? createJsonlSource(path, id, !file, disk) : [];
  });
  return [...current, ...older];
}

function getProfileEnv(root: string, host: Host): Record<string, string | null> {
  if (root === getDefaultRoot(host)) return {};
  if (basename(root) === "data") return { GOOSE_PATH_ROOT: dirname(root) };
  if (!existsSync(join(root, "sessions"))) return { GOOSE_PATH_ROOT: root };
  return { XDG_DATA_HOME: dirname(root), ...(host.env.GOOSE_PATH_ROOT && { GOOSE_PATH_ROOT: null }) };
}

export const goose: Agent = {
  id: "goose",
  name: "Goose",
  short: "gs",
  color: "white",
  checked: "description",
  known: gooseFormat,
  records: ["tools", "thinking", "tokens", "subagents", "plans"],
  variables: ["GOOSE_PATH_ROOT"],
  roots: (host) => [getDefaultRoot(host)],
  places: (root) => [root],
  sources: (root, disk) => dedupeSources(listSessionFolders(root).flatMap((folder) => listSourcesAt(folder, disk))),
  sourcesInFile: (path, disk) =>
    isJsonl(path) ? createJsonlSource(path, path, true, disk) : gooseDatabase.sourcesInFile(path, disk),
  read: (source, out) => (isJsonl(source.path) ? readGooseJsonl(source.path, out) : gooseDatabase.read(source, out)),
  raw: (session) => (isJsonl(session.path) ? undefined : gooseDatabase.raw(session)),
  setupTargets: findGooseTargets,
  instructions: {
    homes: (host) => {
      const common = findCommonFolder(host);
      return [common ? join(common, "config") : join(getConfigHome(host), "goose")];
    },
    global: { instruction: [".goosehints"] },
    project: { instruction: [".goosehints"] },
  },
  program: "goose",
  installedAt: (host) => [join(host.home, ".local", "bin", "goose")],
  profile: getProfileEnv,
  resume: ({ id }) => ["session", "--resume", "--session-id", id],
  fork: ({ id }) => ["session", "--resume", "--fork", "--session-id", id],
  start: () => ["session"],
};
