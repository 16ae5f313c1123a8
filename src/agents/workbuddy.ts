import { join } from "node:path";
import { expandPath, type Host } from "../config/host.ts";
import { asTime } from "../model/json.ts";
import type { LiveSession } from "../model/session.ts";
import type { Agent, Source } from "./agent.ts";
import { workbuddyFormat } from "./known-formats.ts";
import { findWorkbuddyTargets } from "./setup-targets.ts";
import { createSourceWithCompanions } from "./shared/companions.ts";
import { toPositionalPrompt } from "./shared/first-prompt.ts";
import { pickLatestCopies } from "./shared/latest-copies.ts";
import { listSubfolders, parseLiveSession } from "./shared/listing.ts";
import { defineMovableHome } from "./shared/profile.ts";
import type { FolderEntry, TrackedFs } from "./shared/tracked-fs.ts";
import { getMetaPath, readWorkbuddySession } from "./workbuddy/transcript.ts";

const STALE_HEARTBEAT_MS = 120_000;
const cli = defineMovableHome("CODEBUDDY_CONFIG_DIR", ".codebuddy");

/** One engine writes the homes of the command line and of both desktop apps. */
function listRoots(host: Host): string[] {
  const desktop = expandPath(host.env.WORKBUDDY_CONFIG_DIR || "~/.workbuddy", host);
  return [...new Set([...cli.roots(host), desktop, join(host.home, ".workbuddy-ai")])];
}

const isTranscript = ({ name, isFolder }: FolderEntry) => !isFolder && name.endsWith(".jsonl");

function listProjectSessions(project: string, disk: TrackedFs): Source[] {
  const items = disk.list(project);
  const present = new Set(items.map(({ path }) => path));
  return items.filter(isTranscript).flatMap(({ name, path }) => {
    const folder = path.slice(0, -".jsonl".length);
    const listSubfolder = (part: string) => (present.has(folder) ? disk.list(join(folder, part)) : []);
    const spilled = listSubfolder("tool-results").flatMap((item) => (item.isFolder ? [] : item.path));
    const meta = present.has(getMetaPath(path)) ? [getMetaPath(path)] : [];
    const children = listSubfolder("subagents")
      .filter(isTranscript)
      .flatMap((child) => createSourceWithCompanions(`${name}/${child.name}`, child.path, [], disk));
    return [...createSourceWithCompanions(name, path, [...meta, ...spilled], disk), ...children];
  });
}

function listSessions(root: string, disk: TrackedFs): Source[] {
  const projects = listSubfolders(join(root, "projects"), disk);
  return pickLatestCopies(projects.flatMap(({ path }) => listProjectSessions(path, disk)));
}

function listLiveSessions(root: string, disk: TrackedFs, _host: Host, hidden = false): LiveSession[] {
  return disk.list(join(root, "sessions")).flatMap(({ name, path }) => {
    const mark = /^\d+\.json$/.test(name) ? disk.json(path) : {};
    const beat = asTime(mark.lastHeartbeat);
    if (beat !== null && Date.now() - beat > STALE_HEARTBEAT_MS) return [];
    return parseLiveSession(mark.sessionId, mark.pid, mark.startedAt, hidden);
  });
}

export const workbuddy: Agent = {
  id: "workbuddy",
  name: "WorkBuddy",
  short: "wb",
  color: "green",
  checked: "files",
  known: workbuddyFormat,
  records: ["tools", "thinking", "tokens", "subagents", "plans"],
  variables: [...cli.variables, "WORKBUDDY_CONFIG_DIR"],
  roots: listRoots,
  profile: cli.profile,
  places: (root) => [join(root, "projects")],
  sources: listSessions,
  read: readWorkbuddySession,
  live: listLiveSessions,
  setupTargets: findWorkbuddyTargets,
  instructions: {
    homes: listRoots,
    global: { instruction: ["CODEBUDDY.md", "SOUL.md"], rule: ["rules/*.md"], memory: ["MEMORY.md"] },
    project: {
      instruction: ["CODEBUDDY.md", ".codebuddy/CODEBUDDY.md", "CODEBUDDY.local.md"],
      rule: [".codebuddy/rules/*.md"],
      memory: [".workbuddy/memory/*.md"],
    },
  },
  program: "codebuddy",
  installedAt: ({ platform }) =>
    platform === "darwin" ? ["/Applications/WorkBuddy.app/Contents/Resources/app.asar.unpacked/cli/bin/codebuddy"] : [],
  resume: ({ id }) => ["--resume", id],
  start: toPositionalPrompt,
};
