import { basename, isAbsolute, join, sep } from "node:path";
import { expandPath, type Host } from "../config/host.ts";
import { asText } from "../model/json.ts";
import type { Session } from "../model/session.ts";
import type { Agent, Instructions, Source, StartOptions } from "./agent.ts";
import { piFormat } from "./known-formats.ts";
import { toPiPrompt } from "./pi/arguments.ts";
import { parsePiIdFromName, readPiSession } from "./pi/read.ts";
import { findPiTargets } from "./setup-targets.ts";
import { isInUse } from "./shared/in-use.ts";
import { defineMovableHome } from "./shared/profile.ts";
import { TrackedFs } from "./shared/tracked-fs.ts";

const SESSION_DIR = "PI_CODING_AGENT_SESSION_DIR";
const MAX_DEPTH = 12;
const home = defineMovableHome("PI_CODING_AGENT_DIR", ".pi/agent");

/** This folder is a separate root, so that a process without the variable does not treat its sessions as deleted. */
function findMovedSessionFolder(host: Host): string | undefined {
  const moved = host.env[SESSION_DIR];
  const folder = moved && expandPath(moved, host);
  return folder && !home.roots(host).includes(folder) ? folder : undefined;
}

/** A relative `sessionDir` is resolved in each project, so it cannot be located from here. */
function listSessionFolders(root: string, disk: TrackedFs, host: Host): string[] {
  if (root === findMovedSessionFolder(host)) return [root];
  const settings = join(root, "settings.json");
  const set = disk.remember(settings, () => asText(disk.json(settings).sessionDir));
  const custom = set && (isAbsolute(set) || set.startsWith("~")) ? [expandPath(set, host)] : [];
  return [...new Set([join(root, "sessions"), ...custom])];
}

function listSources(root: string, disk: TrackedFs, host: Host): Source[] {
  const covered =
    root === findMovedSessionFolder(host) ? home.roots(host).flatMap((own) => listSessionFolders(own, disk, host)) : [];
  const found = new Map<string, Source>();
  for (const { name, path } of listSessionFolders(root, disk, host).flatMap((folder) => disk.walk(folder, MAX_DEPTH))) {
    const wanted = name.endsWith(".jsonl") && !covered.some((folder) => path.startsWith(folder + sep));
    const file = wanted && disk.file(path);
    const key = parsePiIdFromName(name) ? name : path;
    if (file && file.size >= (found.get(key)?.size ?? 0)) found.set(key, { key, path, ...file });
  }
  return [...found.values()];
}

/** The memory files of the pi-hermes-memory extension. */
const HERMES_FILES = ["MEMORY.md", "USER.md", "failures.md"].map((name) => `pi-hermes-memory/${name}`);

const instructions: Instructions = {
  homes: home.roots,
  global: {
    instruction: ["AGENTS.md", "AGENTS.override.md", "CLAUDE.md", "SYSTEM.md", "APPEND_SYSTEM.md"],
    memory: HERMES_FILES,
  },
  perProject: [
    {
      under: "projects-memory",
      files: { memory: ["MEMORY.md", "failures.md"] },
      isFor: (name, project) => name === basename(project),
    },
  ],
  project: { instruction: [".pi/SYSTEM.md", ".pi/APPEND_SYSTEM.md"] },
  more: (place) => {
    if (place.global || !isInUse(place)) return {};
    const names = ["AGENTS.override.md", "AGENTS.md", "CLAUDE.md"];
    const used = names.find((name) => place.disk.isFile(join(place.folder, name)));
    return used && used !== "AGENTS.md" ? { instruction: [used] } : {};
  },
};

const toForkArguments = ({ id, path }: Session, options: StartOptions) => [
  "--fork",
  options.elsewhere ? path : id,
  ...toPiPrompt(options),
];

export const pi: Agent = {
  id: "pi",
  name: "pi",
  short: "pi",
  color: "magenta",
  checked: "files",
  known: piFormat,
  records: ["tools", "thinking", "tokens", "forks"],
  variables: [...home.variables, SESSION_DIR],
  roots: (host) => [...home.roots(host), findMovedSessionFolder(host) ?? []].flat(),
  profile: (root, host) => {
    const moved = findMovedSessionFolder(host);
    if (root === moved) return { [SESSION_DIR]: root };
    return { ...home.profile?.(root, host), ...(moved ? { [SESSION_DIR]: null } : {}) };
  },
  places: (root, host) => listSessionFolders(root, new TrackedFs(), host),
  listsByHost: true,
  sources: listSources,
  read: readPiSession,
  setupTargets: findPiTargets,
  instructions,
  program: "pi",
  // A resumed session's tools always run in its own folder, so another folder takes a fork.
  resume: (session, options) =>
    options.elsewhere ? toForkArguments(session, options) : ["--session", session.id, ...toPiPrompt(options)],
  fork: toForkArguments,
  writer: async () => (await import("./pi/writer.ts")).piWriter,
  readLimit: 48_000,
  start: toPiPrompt,
  oneShotArgs: ["--print", "--no-tools", "--no-extensions", "--no-skills", "--no-context-files", "--no-session"],
};
