import { hash } from "node:crypto";
import { basename, join } from "node:path";
import type { Host } from "../config/host.ts";
import type { Session } from "../model/session.ts";
import type { Agent, Recorder, Source } from "./agent.ts";
import { listExtensionStorages } from "./cline/sources.ts";
import { isTask } from "./cline/task.ts";
import { kiloFormat } from "./known-formats.ts";
import { opencodeDatabase } from "./opencode/database.ts";
import { defineVersion1Import, dumpRows } from "./opencode/import.ts";
import { defineInstructions } from "./opencode/instructions.ts";
import { defineStore } from "./opencode/stores.ts";
import { findTasksInFile, listTasks, readRooTask } from "./roo/tasks.ts";
import { findKiloTargets } from "./setup-targets.ts";
import { getDataHome } from "./shared/folders.ts";
import type { TrackedFs } from "./shared/tracked-fs.ts";

/** Kilo Code is a fork of opencode 1, and its earlier extension is a fork of Roo Code. */
const store = defineStore("kilo", "KILO_DB");
const EXTENSION = "kilocode.kilo-code";

const isExtension = (root: string) => basename(root) === EXTENSION;
/** The id under which the extension copies one of its earlier tasks into the database. */
const toCopyId = (task: string) => `ses_migrated_${hash("sha1", task).slice(0, 26)}`;
const getEngineId = ({ id, path }: Session) => (isTask(path) ? toCopyId(id) : id);

const FIRST_OWN = "SELECT min(time_created) AS at FROM message WHERE session_id = ? AND id NOT GLOB 'msg_migrated_*'";

const hasOwnMessages = ({ path }: Source) =>
  opencodeDatabase.withSession(path, (_schema, _session, tables, id) => tables.queryRow(FIRST_OWN, id)?.at !== null);

function read(source: Source, out: Recorder): undefined {
  if (isTask(source.path)) readRooTask(source, out);
  else if (!source.facts?.forkedFrom) store.read(source, out);
  else {
    // A copy begins with its first own message, so that the earlier ones count as inherited.
    opencodeDatabase.withSession(source.path, (schema, session, tables, id) => {
      const copy = { ...session, time_created: tables.queryRow(FIRST_OWN, id)?.at };
      schema.read(copy, schema.rows(tables, id), out, tables);
    });
  }
}

/** A copy has less detail than its task, so it is listed only after it has been continued, and then as a fork. */
function listSessions(root: string, disk: TrackedFs, host: Host): Source[] {
  const sources = store.sources(root, disk, host);
  if (!sources.some(({ key }) => key.startsWith("ses_migrated_"))) return sources;
  const tasks = listExtensionStorages(host, EXTENSION).flatMap((storage) => listTasks(storage, disk, () => true));
  const originals = new Map(tasks.map(({ key }) => [toCopyId(key), key]));
  return sources.flatMap((source) => {
    const forkedFrom = originals.get(source.key);
    if (!forkedFrom) return source;
    if (disk.recall(source.path, source.fingerprint, () => hasOwnMessages(source)) === false) return [];
    return { ...source, fingerprint: `${source.fingerprint}+`, facts: { forkedFrom } };
  });
}

/** A task is resumed through its copy. */
function listEarlierTasks(root: string, disk: TrackedFs, host: Host): Source[] {
  let copies: Set<string> | undefined;
  return listTasks(root, disk, (id) => {
    copies ??= new Set(store.sources(join(getDataHome(host), "kilo"), disk, host).map(({ key }) => key));
    return copies.has(toCopyId(id));
  });
}

export const kilo: Agent = {
  id: "kilo",
  name: "Kilo Code",
  short: "kl",
  color: "yellow",
  checked: "files",
  known: kiloFormat,
  records: ["tools", "thinking", "tokens", "subagents", "forks", "plans"],
  variables: store.variables,
  roots: (host) => [...store.roots(host), ...listExtensionStorages(host, EXTENSION)],
  places: (root, host) => (isExtension(root) ? [join(root, "tasks")] : store.places(root, host)),
  listsByHost: true,
  sources: (root, disk, host) => (isExtension(root) ? listEarlierTasks : listSessions)(root, disk, host),
  sourcesInFile: (path, disk) => (isTask(path) ? findTasksInFile : store.sourcesInFile)(path, disk),
  read,
  raw: (session) => (isTask(session.path) ? undefined : store.raw(session)),
  importer: { dumpRows, chooseMethod: () => defineVersion1Import("Kilo CLI 7", "KILO") },
  setupTargets: findKiloTargets,
  instructions: {
    ...defineInstructions("kilo"),
    project: { rule: [".kilo/rules/*.md", ".kilocode/rules/*.md"] },
  },
  childEnv: { marker: "KILO_PID" },
  program: "kilo",
  profile: (root, host) => (isExtension(root) ? {} : store.profile(root, host)),
  resumesSubagents: true,
  resume: (session) => ["--session", getEngineId(session)],
  fork: (session) => ["--session", getEngineId(session), "--fork"],
  boundToFolder: true,
  start: ({ prompt }) => (prompt ? [`--prompt=${prompt}`] : []),
};
