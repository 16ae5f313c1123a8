import { basename, dirname, join } from "node:path";
import type { Host } from "../config/host.ts";
import { asRecords, asText, asTime, parseJson } from "../model/json.ts";
import { getBaseName } from "../model/paths.ts";
import type { LiveSession } from "../model/session.ts";
import type { Agent, Instructions, PromptLog } from "./agent.ts";
import { readGrokSession } from "./grok/read.ts";
import { listGrokSources } from "./grok/sources.ts";
import { grokFormat } from "./known-formats.ts";
import { findGrokTargets } from "./setup-targets.ts";
import { toPositionalPrompt } from "./shared/first-prompt.ts";
import { isInUse } from "./shared/in-use.ts";
import { listSubfolders, parseLiveSession } from "./shared/listing.ts";
import { defineMovableHome } from "./shared/profile.ts";
import type { TrackedFs } from "./shared/tracked-fs.ts";

const home = defineMovableHome("GROK_HOME", ".grok");

function listLiveSessions(root: string, disk: TrackedFs, _host: Host, hidden = false): LiveSession[] {
  const entries = asRecords(parseJson(disk.text(join(root, "active_sessions.json")) ?? ""));
  return entries.flatMap((open) => parseLiveSession(open.session_id, open.pid, open.opened_at, hidden));
}

const normalizeName = (name: string) => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

/** The name is `SLUG-HASH`. What goes into the hash is not known, so only the slug is compared. */
function isFor(name: string, project: string): boolean {
  return normalizeName(name.replace(/-[0-9a-f]{8}$/, "")) === normalizeName(getBaseName(project));
}

const instructions: Instructions = {
  homes: home.roots,
  global: {
    instruction: ["AGENTS.md"],
    rule: ["rules/*.md"],
    memory: ["memory/MEMORY.md", "memory-v2/global/topics/*.md"],
  },
  project: { instruction: ["AGENT.md", "Agents.md"], rule: [".grok/rules/*.md"] },
  perProject: [
    { under: "memory", files: { memory: ["MEMORY.md"] }, isFor, isByName: true },
    { under: "memory-v2/workspaces", files: { memory: ["topics/*.md"] }, isFor, isByName: true },
  ],
  more: (place) =>
    !place.global && isInUse(place) ? { instruction: ["CLAUDE.md", "Claude.md", "CLAUDE.local.md"] } : {},
};

/** Each project has its own, in a folder whose name is the project's path, percent-encoded. */
const promptLog: PromptLog = {
  list: (root, disk) =>
    listSubfolders(join(root, "sessions"), disk).map(({ path }) => join(path, "prompt_history.jsonl")),
  parse(row) {
    const typed = asText(row.prompt);
    const line = typed && row.is_bash === true ? `!${typed}` : typed;
    return { id: asText(row.session_id), line, at: asTime(row.timestamp) };
  },
  findFolder(log) {
    try {
      const path = decodeURIComponent(basename(dirname(log)));
      return /[/\\]/.test(path) ? path : undefined;
    } catch {
      return undefined;
    }
  },
};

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
  promptLog,
  live: listLiveSessions,
  setupTargets: findGrokTargets,
  instructions,
  program: "grok",
  installedAt: (host) => home.roots(host).map((root) => join(root, "bin", "grok")),
  resume: (session, options) => ["--resume", session.id, ...toPositionalPrompt(options)],
  fork: (session, options) => ["--resume", session.id, "--fork-session", ...toPositionalPrompt(options)],
  // It finds a session from anywhere, but goes on in the stored folder.
  boundToFolder: true,
  start: toPositionalPrompt,
};
