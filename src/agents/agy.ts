import { basename, join } from "node:path";
import type { Host } from "../config/host.ts";
import { text, time } from "../model/json.ts";
import type { Live } from "../model/session.ts";
import type { Agent, Instructions } from "./agent.ts";
import { readConversation } from "./agy/read.ts";
import { IDE_FOLDERS, listSources } from "./agy/sources.ts";
import { readStore } from "./agy/store.ts";
import { agyFormat } from "./known-formats.ts";
import { wireAgy } from "./setup-targets.ts";
import { heldFiles } from "./shared/locks.ts";
import type { Disk } from "./shared/tracked-fs.ts";

/** A lock file outlives its process, so it counts only if the system reports a process that holds it. */
function liveSessions(root: string, disk: Disk, _host: Host, hidden = false): Live[] {
  const locks = disk.list(join(root, "presence")).flatMap(({ path }) => (path.endsWith(".lock") ? path : []));
  return heldFiles(locks, { hidden }).flatMap(({ path, pid }) =>
    pid || hidden ? { id: basename(path, ".lock"), pid, state: "loaded" } : [],
  );
}

const instructions: Instructions = {
  // Antigravity uses Gemini CLI's folder, but no variable overrides it.
  homes: (host) => [join(host.home, ".gemini")],
  global: { rule: ["config/rules/*.md"], skill: ["config/skills/*/SKILL.md"] },
  project: { rule: [".agents/rules/*.md", ".agent/rules/*.md"], skill: [".agent/skills/*/SKILL.md"] },
};

export const agy: Agent = {
  id: "agy",
  name: "Antigravity",
  short: "ag",
  color: "cyan",
  checked: "files",
  known: agyFormat,
  records: ["tools", "thinking", "tokens", "subagents", "plans"],
  variables: [],
  roots: ({ home }) => ["antigravity-cli", ...IDE_FOLDERS].map((name) => join(home, ".gemini", name)),
  places: (root) => [join(root, "brain"), join(root, "conversations")],
  sources: listSources,
  read: readConversation,
  raw: ({ path }) =>
    path.endsWith(".db") ? readStore(path, true).steps.map((step) => `${JSON.stringify(step)}\n`) : undefined,
  promptLog: {
    list: (root) => [join(root, "history.jsonl")],
    parse: (row) => ({
      id: text(row.conversationId),
      line: text(row.display),
      at: time(row.timestamp),
      cwd: text(row.workspace),
    }),
  },
  live: liveSessions,
  wire: wireAgy,
  instructions,
  program: "agy",
  resume: (session) => ["--conversation", session.id],
  start: () => [],
};
