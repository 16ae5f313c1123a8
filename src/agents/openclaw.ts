import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { expandPath, type Host } from "../config/host.ts";
import { asNumber } from "../model/json.ts";
import type { Session } from "../model/session.ts";
import type { Agent, Source, StartOptions } from "./agent.ts";
import { openclawFormat } from "./known-formats.ts";
import { openclawDatabase } from "./openclaw/database.ts";
import { listFileSources, readOpenclawFile } from "./openclaw/files.ts";
import { findOpenclawTargets } from "./setup-targets.ts";
import { createSourceWithCompanions } from "./shared/companions.ts";
import { listSubfolders } from "./shared/listing.ts";
import { isRunning } from "./shared/processes.ts";
import { dedupeSources } from "./shared/session-tables.ts";
import { isDatabaseName, TrackedFs } from "./shared/tracked-fs.ts";

const FORMER_NAMES = [".clawdbot", ".moltbot"];
const isInDatabase = (path: string) => isDatabaseName(dirname(path)) && !/\.jsonl\b/.test(basename(path));

function findStateFolder(host: Host): string {
  const { OPENCLAW_STATE_DIR: moved, OPENCLAW_HOME: home, OPENCLAW_PROFILE: profile } = host.env;
  const name = profile && profile !== "default" ? `.openclaw-${profile}` : ".openclaw";
  return moved ? expandPath(moved, host) : join(expandPath(home || host.home, host), name);
}

function listSources(root: string, disk: TrackedFs): Source[] {
  const sources = listSubfolders(join(root, "agents"), disk).flatMap(({ path }) => {
    const file = join(path, "agent", "openclaw-agent.sqlite");
    return [
      ...openclawDatabase.sources(file, disk),
      ...listFileSources(join(path, "sessions"), disk.isFile(file), disk),
    ];
  });
  return dedupeSources(sources);
}

function isGatewayRunning(root: string): boolean {
  const folder = process.getuid ? `openclaw-${process.getuid()}` : "openclaw";
  const { pid, role = "gateway" } = new TrackedFs().json(join(root, "tmp", folder, "gateway.state.lock"));
  return role === "gateway" && isRunning(asNumber(pid) ?? 0);
}

/** OpenClaw refuses `--local` while a gateway owns the folder, and needs it when there is no gateway to attach to. */
function resume({ root, projectRaw: key }: Session, { prompt }: StartOptions): string[] {
  const message = prompt ? [`--message=${prompt}`] : [];
  return ["tui", ...(isGatewayRunning(root) ? [] : ["--local"]), "--session", key ?? "", ...message];
}

export const openclaw: Agent = {
  id: "openclaw",
  name: "OpenClaw",
  short: "ow",
  color: "red",
  checked: "files",
  records: ["tools", "thinking", "tokens", "subagents", "forks"],
  variables: ["OPENCLAW_STATE_DIR", "OPENCLAW_HOME", "OPENCLAW_PROFILE"],
  roots: (host) => [findStateFolder(host), ...FORMER_NAMES.map((name) => join(host.home, name)).filter(existsSync)],
  profile: (root, host): Record<string, string> => {
    const isStandard = root === findStateFolder(host) && root === join(host.home, ".openclaw");
    return isStandard ? {} : { OPENCLAW_STATE_DIR: root };
  },
  places: (root) => [join(root, "agents")],
  sources: listSources,
  sourcesInFile: (path, disk) =>
    isDatabaseName(path)
      ? openclawDatabase.sourcesInFile(path, disk)
      : createSourceWithCompanions(path, path, [], disk),
  read: (source, out) =>
    isInDatabase(source.path) ? openclawDatabase.read(source, out) : readOpenclawFile(source, out),
  raw: (session) => (isInDatabase(session.path) ? openclawDatabase.raw(session) : undefined),
  known: openclawFormat,
  setupTargets: findOpenclawTargets,
  instructions: {
    homes: (host) => [findStateFolder(host)],
    global: {
      instruction: ["AGENTS.md", "SOUL.md", "IDENTITY.md", "USER.md"].map((name) => `workspace/${name}`),
      memory: ["workspace/MEMORY.md", "workspace/memory/*.md"],
    },
  },
  program: "openclaw",
  resume,
};
