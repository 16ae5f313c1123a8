import { basename, join } from "node:path";
import type { Host } from "../config/host.ts";
import { asText, asTime } from "../model/json.ts";
import type { LiveSession } from "../model/session.ts";
import type { Agent } from "./agent.ts";
import { readAgyConversation } from "./agy/read.ts";
import { IDE_FOLDERS, listAgySources } from "./agy/sources.ts";
import { readAgyStore } from "./agy/store.ts";
import { agyFormat } from "./known-formats.ts";
import { findAgyTargets } from "./setup-targets.ts";
import { findLockedFiles } from "./shared/locks.ts";
import type { TrackedFs } from "./shared/tracked-fs.ts";

/** A lock file outlives its process, so it counts only if the system reports a process that holds it. */
function listLiveSessions(root: string, disk: TrackedFs, _host: Host, hidden = false): LiveSession[] {
  const locks = disk.list(join(root, "presence")).flatMap(({ path }) => (path.endsWith(".lock") ? path : []));
  return findLockedFiles(locks, { hidden }).flatMap(({ path, pid }) =>
    pid || hidden ? { id: basename(path, ".lock"), pid, state: "loaded" } : [],
  );
}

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
  sources: listAgySources,
  read: readAgyConversation,
  raw: ({ path }) =>
    path.endsWith(".db") ? readAgyStore(path, true).steps.map((step) => `${JSON.stringify(step)}\n`) : undefined,
  promptLog: {
    list: (root) => [join(root, "history.jsonl")],
    parse: (row) => ({
      id: asText(row.conversationId),
      line: asText(row.display),
      at: asTime(row.timestamp),
      cwd: asText(row.workspace),
    }),
  },
  live: listLiveSessions,
  setupTargets: findAgyTargets,
  instructions: {
    // Antigravity uses Gemini CLI's folder, but no variable overrides it.
    homes: (host) => [join(host.home, ".gemini")],
    global: { rule: ["config/rules/*.md"], skill: ["config/skills/*/SKILL.md"] },
    project: { rule: [".agents/rules/*.md", ".agent/rules/*.md"], skill: [".agent/skills/*/SKILL.md"] },
  },
  program: "agy",
  resume: (session) => ["--conversation", session.id],
  start: () => [],
};
