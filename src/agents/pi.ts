import { basename, isAbsolute, join, sep } from "node:path";
import { expandPath, type Host } from "../config/host.ts";
import { text } from "../model/json.ts";
import type { Agent, Instructions, Source, StartOptions } from "./agent.ts";
import { piFormat } from "./known-formats.ts";
import { idInName, readSession } from "./pi/read.ts";
import { wirePi } from "./setup-targets.ts";
import { padSingleWord } from "./shared/first-prompt.ts";
import { isInUse } from "./shared/in-use.ts";
import { movableHome } from "./shared/profile.ts";
import { Disk } from "./shared/tracked-fs.ts";

const SESSION_DIR = "PI_CODING_AGENT_SESSION_DIR";
const MAX_DEPTH = 12;
const home = movableHome("PI_CODING_AGENT_DIR", ".pi/agent");

/** This folder is a separate root, so that a process without the variable does not treat its sessions as deleted. */
function movedSessions(host: Host): string | undefined {
  const moved = host.env[SESSION_DIR];
  const folder = moved && expandPath(moved, host);
  return folder && !home.roots(host).includes(folder) ? folder : undefined;
}

/** A relative `sessionDir` is resolved in each project, so it cannot be located from here. */
function foldersOf(root: string, disk: Disk, host: Host): string[] {
  if (root === movedSessions(host)) return [root];
  const set = disk.remember(join(root, "settings.json"), () => text(disk.json(join(root, "settings.json")).sessionDir));
  const custom = set && (isAbsolute(set) || set.startsWith("~")) ? [expandPath(set, host)] : [];
  return [...new Set([join(root, "sessions"), ...custom])];
}

function sources(root: string, disk: Disk, host: Host): Source[] {
  const covered = root === movedSessions(host) ? home.roots(host).flatMap((own) => foldersOf(own, disk, host)) : [];
  const found = new Map<string, Source>();
  for (const { name, path } of foldersOf(root, disk, host).flatMap((folder) => disk.walk(folder, MAX_DEPTH))) {
    const wanted = name.endsWith(".jsonl") && !covered.some((folder) => path.startsWith(folder + sep));
    const file = wanted && disk.file(path);
    const key = idInName(name) ? name : path;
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

/** A leading space keeps a prompt from being parsed as an option or an attached file. */
const promptArguments = ({ prompt }: StartOptions) => (prompt ? [padSingleWord(prompt).replace(/^[-@]/, " $&")] : []);

export const pi: Agent = {
  id: "pi",
  name: "pi",
  short: "pi",
  color: "magenta",
  checked: "files",
  known: piFormat,
  records: ["tools", "thinking", "tokens", "forks"],
  variables: [...home.variables, SESSION_DIR],
  roots: (host) => [...home.roots(host), movedSessions(host) ?? []].flat(),
  profile: (root, host) => {
    const moved = movedSessions(host);
    if (root === moved) return { [SESSION_DIR]: root };
    return { ...home.profile?.(root, host), ...(moved ? { [SESSION_DIR]: null } : {}) };
  },
  places: (root, host) => foldersOf(root, new Disk(), host),
  listsByHost: true,
  sources,
  read: readSession,
  wire: wirePi,
  instructions,
  program: "pi",
  // Given the id of another folder's session, it offers to fork that instead. It resumes a file from anywhere.
  resume: ({ id, path }, options) => ["--session", options.elsewhere ? path : id, ...promptArguments(options)],
  fork: (session, options) => ["--fork", session.id, ...promptArguments(options)],
  start: promptArguments,
  answerOnly: ["--print", "--no-tools", "--no-extensions", "--no-skills", "--no-context-files", "--no-session"],
};
