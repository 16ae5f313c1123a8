import { join } from "node:path";
import type { Host } from "../config/host.ts";
import { asNumber, asRecords, asText, asTime, parseJson } from "../model/json.ts";
import type { LiveSession } from "../model/session.ts";
import type { Agent } from "./agent.ts";
import { grokInstructions } from "./grok/instructions.ts";
import { grokPromptLog } from "./grok/prompt-log.ts";
import { readGrokSession } from "./grok/read.ts";
import { listGrokSources } from "./grok/sources.ts";
import { grokFormat } from "./known-formats.ts";
import { findGrokTargets } from "./setup-targets.ts";
import { toPositionalPrompt } from "./shared/first-prompt.ts";
import { isRunning } from "./shared/processes.ts";
import { defineMovableHome } from "./shared/profile.ts";
import type { TrackedFs } from "./shared/tracked-fs.ts";

const home = defineMovableHome("GROK_HOME", ".grok");

function listLiveSessions(root: string, disk: TrackedFs, _host: Host, hidden = false): LiveSession[] {
  return asRecords(parseJson(disk.text(join(root, "active_sessions.json")) ?? "")).flatMap((open): LiveSession[] => {
    const id = asText(open.session_id);
    const pid = asNumber(open.pid);
    // The entry outlives a process that was killed.
    return id && pid && (hidden || isRunning(pid)) ? [{ id, pid, state: "loaded", since: asTime(open.opened_at) }] : [];
  });
}

export const grok: Agent = {
  id: "grok",
  name: "Grok CLI",
  short: "gk",
  color: "white",
  checked: "files",
  known: grokFormat,
  records: ["tools", "thinking", "tokens", "subagents", "forks", "plans"],
  ...home,
  places: (root) => [join(root, "sessions")],
  sources: listGrokSources,
  read: readGrokSession,
  promptLog: grokPromptLog,
  live: listLiveSessions,
  setupTargets: findGrokTargets,
  instructions: grokInstructions,
  program: "grok",
  installedAt: (host) => home.roots(host).map((root) => join(root, "bin", "grok")),
  resume: (session, options) => ["--resume", session.id, ...toPositionalPrompt(options)],
  fork: (session, options) => ["--resume", session.id, "--fork-session", ...toPositionalPrompt(options)],
  start: toPositionalPrompt,
};
