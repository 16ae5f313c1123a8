import { existsSync } from "node:fs";
import { join } from "node:path";
import { expandPath, type Host } from "../config/host.ts";
import type { Agent } from "./agent.ts";
import { hermesDatabase } from "./hermes/database.ts";
import { hermesFormat } from "./known-formats.ts";
import { findHermesTargets } from "./setup-targets.ts";
import { getLocalAppData } from "./shared/folders.ts";
import { listSubfolders } from "./shared/listing.ts";
import { TrackedFs } from "./shared/tracked-fs.ts";

const findStandardHome = (host: Host) =>
  host.platform === "win32" ? join(getLocalAppData(host), "hermes") : join(host.home, ".hermes");

const findHome = (host: Host) => expandPath(host.env.HERMES_HOME || findStandardHome(host), host);

/** Each named profile is a whole home of its own. */
function listHomes(host: Host): string[] {
  const home = findHome(host);
  return [home, ...listSubfolders(join(home, "profiles"), new TrackedFs()).map(({ path }) => path)];
}

/** A home can name one of its profiles to be used in its place. */
const selectOwnProfile = (root: string) => (existsSync(join(root, "active_profile")) ? ["--profile", "default"] : []);

export const hermes: Agent = {
  id: "hermes",
  name: "Hermes Agent",
  short: "he",
  color: "yellow",
  checked: "description",
  records: ["tools", "thinking", "tokens", "subagents", "forks", "plans"],
  variables: ["HERMES_HOME"],
  roots: listHomes,
  profile: (root, host): Record<string, string> =>
    root === findHome(host) && root === findStandardHome(host) ? {} : { HERMES_HOME: root },
  places: (root) => [join(root, "state.db")],
  sources: (root, disk) => hermesDatabase.sources(join(root, "state.db"), disk),
  sourcesInFile: (path, disk) => hermesDatabase.sourcesInFile(path, disk),
  read: (source, out) => hermesDatabase.read(source, out),
  raw: (session) => hermesDatabase.raw(session),
  known: hermesFormat,
  setupTargets: findHermesTargets,
  instructions: {
    homes: listHomes,
    global: { instruction: ["SOUL.md"], memory: ["memories/*.md"] },
    project: { instruction: [".hermes.md", "HERMES.md"] },
  },
  program: "hermes",
  installedAt: (host) => [join(host.home, ".local", "bin", "hermes")],
  resume: ({ id, root }) => [...selectOwnProfile(root), "--resume", id],
  // Given a prompt, some versions answer it and exit.
  start: () => [],
};
