import { join } from "node:path";
import type { Host } from "../config/host.ts";
import { number, parseJson, records, text, time } from "../model/json.ts";
import type { Live } from "../model/session.ts";
import type { Agent } from "./agent.ts";
import { grokInstructions } from "./grok/instructions.ts";
import { promptLog } from "./grok/prompt-log.ts";
import { readSession } from "./grok/read.ts";
import { sourcesOf } from "./grok/sources.ts";
import { grokFormat } from "./known-formats.ts";
import { wireGrok } from "./setup-targets.ts";
import { positionalPrompt } from "./shared/first-prompt.ts";
import { isRunning } from "./shared/processes.ts";
import { movableHome } from "./shared/profile.ts";
import type { Disk } from "./shared/tracked-fs.ts";

const home = movableHome("GROK_HOME", ".grok");

function live(root: string, disk: Disk, _host: Host, hidden = false): Live[] {
  return records(parseJson(disk.text(join(root, "active_sessions.json")) ?? "")).flatMap((open): Live[] => {
    const id = text(open.session_id);
    const pid = number(open.pid);
    // The entry outlives a process that was killed.
    return id && pid && (hidden || isRunning(pid)) ? [{ id, pid, state: "loaded", since: time(open.opened_at) }] : [];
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
  sources: sourcesOf,
  read: readSession,
  promptLog,
  live,
  wire: wireGrok,
  instructions: grokInstructions,
  program: "grok",
  installedAt: (host) => home.roots(host).map((root) => join(root, "bin", "grok")),
  resume: (session, options) => ["--resume", session.id, ...positionalPrompt(options)],
  fork: (session, options) => ["--resume", session.id, "--fork-session", ...positionalPrompt(options)],
  start: positionalPrompt,
};
