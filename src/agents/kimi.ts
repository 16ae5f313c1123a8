import { basename, dirname, join } from "node:path";
import { asRecord, asText, asTime, type Json } from "../model/json.ts";
import type { SessionFacts } from "../model/session.ts";
import type { Agent, Recorder, Source } from "./agent.ts";
import { readWire } from "./kimi/wire.ts";
import { kimiFormat } from "./known-formats.ts";
import { findKimiTargets } from "./setup-targets.ts";
import { isInUse } from "./shared/in-use.ts";
import { pickLatestCopies } from "./shared/latest-copies.ts";
import { readRecords, UNCOUNTED } from "./shared/lines.ts";
import { listSubfolders } from "./shared/listing.ts";
import { defineMovableHome } from "./shared/profile.ts";
import { TrackedFs } from "./shared/tracked-fs.ts";

const home = defineMovableHome("KIMI_CODE_HOME", ".kimi-code");
const MAIN = "main";

/** The paths in `session_index.jsonl` go stale when a home is copied, so the folders are walked. */
function listSources(root: string, disk: TrackedFs): Source[] {
  const listFolders = (path: string) => listSubfolders(path, disk).filter(({ name }) => !name.startsWith("."));
  const sessions = listFolders(join(root, "sessions")).flatMap((project) => listFolders(project.path));
  const found = sessions.flatMap((session) => {
    const statePath = join(session.path, "state.json");
    const state = disk.file(statePath);
    const agents = listFolders(join(session.path, "agents"));
    disk.folders.push(session.path, ...agents.map(({ path }) => path));
    return agents.flatMap((agent): Source[] => {
      const path = join(agent.path, "wire.jsonl");
      const file = disk.file(path);
      if (!file) return [];
      const fingerprint = `${file.fingerprint},${state?.fingerprint}`;
      return [{ ...file, key: `${session.name}:${agent.name}`, path, others: state ? [statePath] : [], fingerprint }];
    });
  });
  return pickLatestCopies(found);
}

/** A subagent's name is unique only within its session. */
function parseFacts(state: Json, sessionId: string, name: string): SessionFacts {
  const getId = (agent: string) => (agent === MAIN ? sessionId : `${sessionId}:${agent}`);
  const shared = {
    id: getId(name),
    cwd: asText(state.cwd) || asText(state.workDir) || undefined,
    archived: state.archived === true,
  };
  if (name !== MAIN)
    return { ...shared, parentId: getId(asText(asRecord(asRecord(state.agents)[name]).parentAgentId) || MAIN) };
  return {
    ...shared,
    title: state.isCustomTitle === true || state.title !== "New Session" ? asText(state.title) : undefined,
    forkedFrom: asText(state.forkedFrom) || undefined,
    // Only interactive sessions record the last prompt.
    automated: state.version === 2 && state.lastPrompt === undefined && state.title === undefined,
  };
}

function findIndexedFolder(root: string, sessionId: string): string | undefined {
  const index = join(root, "session_index.jsonl");
  let folder: string | undefined;
  if (new TrackedFs().isFile(index))
    readRecords(index, UNCOUNTED, (row) => {
      if (row.sessionId === sessionId) folder = asText(row.workDir) || undefined;
    });
  return folder;
}

function read({ path }: Source, out: Recorder): undefined {
  const folder = dirname(dirname(dirname(path)));
  const state = new TrackedFs().json(join(folder, "state.json"));
  const sessionId = asText(state.id) || basename(folder);
  const stated = parseFacts(state, sessionId, basename(dirname(path)));
  const facts = { ...stated, cwd: stated.cwd ?? findIndexedFolder(join(folder, "../../.."), sessionId) };
  out.facts(facts);
  readWire(path, { ...facts, sessionId }, state.forkedFrom ? asTime(state.createdAt) : null, out);
}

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
  sources: listSources,
  read,
  setupTargets: findKimiTargets,
  instructions: {
    homes: home.roots,
    global: { instruction: ["AGENTS.md"] },
    project: { instruction: [".kimi-code/AGENTS.md"] },
    more: (place) =>
      place.global && isInUse(place) ? { instruction: [join(place.host.home, ".agents/AGENTS.md")] } : {},
  },
  program: "kimi",
  installedAt: (host) => [join(host.home, ".kimi-code", "bin", "kimi")],
  // It takes no first prompt: `-p` runs one turn and exits.
  resume: (session) => ["-r", session.id],
  boundToFolder: true,
  writer: async () => (await import("./kimi/writer.ts")).kimiWriter,
  readLimit: 44_000,
  start: () => [],
};
