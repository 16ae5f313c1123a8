import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { expandPath, type Host } from "../config/host.ts";
import type { Agent, Source } from "./agent.ts";
import { database, readLines } from "./goose/stores.ts";
import { gooseFormat } from "./known-formats.ts";
import { wireGoose } from "./setup-targets.ts";
import { configHome, dataHome, roamingAppData } from "./shared/folders.ts";
import { firstOfEach } from "./shared/session-tables.ts";
import type { Disk } from "./shared/tracked-fs.ts";

const isLines = (path: string) => path.endsWith(".jsonl");

/** The folder that holds both `data` and `config`, on setups that have one. */
function commonFolder(host: Host): string | undefined {
  if (host.env.GOOSE_PATH_ROOT) return expandPath(host.env.GOOSE_PATH_ROOT, host);
  return host.platform === "win32" ? join(roamingAppData(host), "Block", "goose") : undefined;
}

const standardRoot = (host: Host) => commonFolder(host) ?? join(dataHome(host), "goose");
const sessionFolders = (root: string) => [join(root, "sessions"), join(root, "data", "sessions")];

function lineSource(path: string, key: string, resumable: boolean, disk: Disk): Source[] {
  const file = disk.file(path);
  return file ? [{ key, path, ...file, fingerprint: `${file.fingerprint} ${resumable}`, facts: { resumable } }] : [];
}

/** The JSONL files remain after migration to the database, but from then on Goose resumes only from the database. */
function sourcesIn(folder: string, disk: Disk): Source[] {
  const items = disk.list(folder);
  const file = items.find(({ name }) => name === "sessions.db");
  const current = file ? database.sources(file.path, disk) : [];
  const moved = new Set(current.map(({ key }) => key));
  const older = items.flatMap(({ path }) => {
    const id = basename(path, ".jsonl");
    return isLines(path) && !moved.has(id) ? lineSource(path, id, !file, disk) : [];
  });
  return [...current, ...older];
}

function profile(root: string, host: Host): Record<string, string | null> {
  if (root === standardRoot(host)) return {};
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
  roots: (host) => [standardRoot(host)],
  places: (root) => [root],
  sources: (root, disk) => firstOfEach(sessionFolders(root).flatMap((folder) => sourcesIn(folder, disk))),
  sourcesInFile: (path, disk) =>
    isLines(path) ? lineSource(path, path, true, disk) : database.sourcesInFile(path, disk),
  read: (source, out) => (isLines(source.path) ? readLines(source.path, out) : database.read(source, out)),
  raw: (session) => (isLines(session.path) ? undefined : database.raw(session)),
  wire: wireGoose,
  instructions: {
    homes: (host) => {
      const common = commonFolder(host);
      return [common ? join(common, "config") : join(configHome(host), "goose")];
    },
    global: { instruction: [".goosehints"] },
    project: { instruction: [".goosehints"] },
  },
  program: "goose",
  installedAt: (host) => [join(host.home, ".local", "bin", "goose")],
  profile,
  resume: ({ id }) => ["session", "--resume", "--session-id", id],
  fork: ({ id }) => ["session", "--resume", "--fork", "--session-id", id],
  start: () => ["session"],
};
