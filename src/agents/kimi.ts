import { basename, dirname, join } from "node:path";
import { type Json, record, text, time } from "../model/json.ts";
import type { Facts } from "../model/session.ts";
import type { Agent, Instructions, Recorder, Source } from "./agent.ts";
import { readWire } from "./kimi/wire.ts";
import { kimiFormat } from "./known-formats.ts";
import { wireKimi } from "./setup-targets.ts";
import { isInUse } from "./shared/in-use.ts";
import { latestCopies } from "./shared/latest-copies.ts";
import { readRecords, UNCOUNTED } from "./shared/lines.ts";
import { movableHome } from "./shared/profile.ts";
import { Disk } from "./shared/tracked-fs.ts";

const home = movableHome("KIMI_CODE_HOME", ".kimi-code");
const MAIN = "main";

/** The paths in `session_index.jsonl` go stale when a home is copied, so the folders are walked. */
function sources(root: string, disk: Disk): Source[] {
  const foldersIn = (path: string) => disk.list(path).filter(({ name, isFolder }) => isFolder && !name.startsWith("."));
  const sessions = foldersIn(join(root, "sessions")).flatMap((project) => foldersIn(project.path));
  const found = sessions.flatMap((session) => {
    const statePath = join(session.path, "state.json");
    const state = disk.file(statePath);
    const agents = foldersIn(join(session.path, "agents"));
    disk.folders.push(session.path, ...agents.map(({ path }) => path));
    return agents.flatMap((agent): Source[] => {
      const path = join(agent.path, "wire.jsonl");
      const file = disk.file(path);
      if (!file) return [];
      const fingerprint = `${file.fingerprint},${state?.fingerprint}`;
      return [{ ...file, key: `${session.name}:${agent.name}`, path, others: state ? [statePath] : [], fingerprint }];
    });
  });
  return latestCopies(found);
}

/** A subagent's name is unique only within its session. */
function factsOf(state: Json, sessionId: string, name: string): Facts {
  const idOf = (agent: string) => (agent === MAIN ? sessionId : `${sessionId}:${agent}`);
  const shared = {
    id: idOf(name),
    cwd: text(state.cwd) || text(state.workDir) || undefined,
    archived: state.archived === true,
  };
  if (name !== MAIN)
    return { ...shared, parentId: idOf(text(record(record(state.agents)[name]).parentAgentId) || MAIN) };
  return {
    ...shared,
    title: state.isCustomTitle === true || state.title !== "New Session" ? text(state.title) : undefined,
    forkedFrom: text(state.forkedFrom) || undefined,
    // Only interactive sessions record the last prompt.
    automated: state.version === 2 && state.lastPrompt === undefined && state.title === undefined,
  };
}

function indexedFolder(root: string, sessionId: string): string | undefined {
  const index = join(root, "session_index.jsonl");
  let folder: string | undefined;
  if (new Disk().isFile(index))
    readRecords(index, UNCOUNTED, (row) => {
      if (row.sessionId === sessionId) folder = text(row.workDir) || undefined;
    });
  return folder;
}

function read({ path }: Source, out: Recorder): undefined {
  const folder = dirname(dirname(dirname(path)));
  const state = new Disk().json(join(folder, "state.json"));
  const sessionId = text(state.id) || basename(folder);
  const stated = factsOf(state, sessionId, basename(dirname(path)));
  const facts = { ...stated, cwd: stated.cwd ?? indexedFolder(join(folder, "../../.."), sessionId) };
  out.facts(facts);
  readWire(path, { ...facts, sessionId }, state.forkedFrom ? time(state.createdAt) : null, out);
}

const instructions: Instructions = {
  homes: home.roots,
  global: { instruction: ["AGENTS.md"] },
  project: { instruction: [".kimi-code/AGENTS.md"] },
  more: (place) =>
    place.global && isInUse(place) ? { instruction: [join(place.host.home, ".agents/AGENTS.md")] } : {},
};

export const kimi: Agent = {
  id: "kimi",
  name: "Kimi Code",
  short: "km",
  color: "blue",
  checked: "files",
  known: kimiFormat,
  records: ["tools", "thinking", "tokens", "subagents", "forks", "plans"],
  ...home,
  places: (root) => [join(root, "sessions")],
  sources,
  read,
  wire: wireKimi,
  instructions,
  program: "kimi",
  installedAt: (host) => [join(host.home, ".kimi-code", "bin", "kimi")],
  // It takes no first prompt: `-p` runs one turn and exits.
  resume: (session) => ["-r", session.id],
  start: () => [],
};
