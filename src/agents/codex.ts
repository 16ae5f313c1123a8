import { basename, join } from "node:path";
import type { Host } from "../config/host.ts";
import { text, time } from "../model/json.ts";
import type { Live } from "../model/session.ts";
import type { Agent, Instructions, StartOptions } from "./agent.ts";
import { isDetached } from "./codex/daemon.ts";
import { readSession } from "./codex/read.ts";
import { placesOf, sourcesOf } from "./codex/sources.ts";
import { codexFormat } from "./known-formats.ts";
import { wireCodex } from "./setup-targets.ts";
import { listXcodeHomes } from "./shared/folders.ts";
import { heldFiles } from "./shared/locks.ts";
import { movableHome } from "./shared/profile.ts";
import type { Disk } from "./shared/tracked-fs.ts";

/** A background server may hold the lock after the terminal has closed, so a lock only means "loaded". */
function live(root: string, disk: Disk, _host: Host, hidden = false): Live[] {
  const locks = disk.list(join(root, "thread-writer-locks")).filter(({ name }) => /^[^.].*\.lock$/.test(name));
  return heldFiles(
    locks.map((lock) => lock.path),
    { hidden },
  ).map(({ path, pid }) => ({
    id: basename(path, ".lock"),
    pid,
    state: "loaded",
  }));
}

/** After `--`, a prompt cannot be parsed as an option or a subcommand. */
const promptArguments = ({ prompt }: StartOptions) => (prompt ? ["--", prompt] : []);

const home = movableHome("CODEX_HOME", ".codex");

const instructions: Instructions = {
  homes: home.roots,
  global: {
    instruction: ["AGENTS.md", "AGENTS.override.md"],
    memory: ["memories/**/*.md"],
    skill: ["skills/*/SKILL.md"],
  },
  project: { instruction: ["AGENTS.override.md"], skill: [".codex/skills/*/SKILL.md"] },
};

export const codex: Agent = {
  id: "codex",
  name: "Codex",
  short: "cx",
  color: "cyan",
  checked: "files",
  known: codexFormat,
  records: ["tools", "thinking", "tokens", "subagents", "forks", "plans"],
  ...home,
  roots: (host) => [...home.roots(host), ...listXcodeHomes(host, "codex")],
  places: placesOf,
  sources: sourcesOf,
  read: readSession,
  promptLog: {
    list: (root) => [join(root, "history.jsonl")],
    parse: (row) => ({ id: text(row.session_id), line: text(row.text), at: time(row.ts) }),
  },
  live,
  isDetached,
  wire: wireCodex,
  instructions,
  tellsChildren: {
    session: "CODEX_THREAD_ID",
    marker: "CODEX_SANDBOX",
    sandbox: ["CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED"],
  },
  program: "codex",
  resume: (session, options) => ["resume", session.id, ...promptArguments(options)],
  fork: (session, options) => ["fork", session.id, ...promptArguments(options)],
  start: promptArguments,
  unarchive: (session) => ["unarchive", session.id],
};
