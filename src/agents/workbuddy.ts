import { join } from "node:path";
import { expandPath, type Host } from "../config/host.ts";
import { number, text, time } from "../model/json.ts";
import type { Live } from "../model/session.ts";
import type { Agent, Source } from "./agent.ts";
import { workbuddyFormat } from "./known-formats.ts";
import { wireWorkbuddy } from "./setup-targets.ts";
import { withCompanions } from "./shared/companions.ts";
import { positionalPrompt } from "./shared/first-prompt.ts";
import { latestCopies } from "./shared/latest-copies.ts";
import { isRunning } from "./shared/processes.ts";
import { movableHome } from "./shared/profile.ts";
import type { Disk, Item } from "./shared/tracked-fs.ts";
import { metaPath, readSession } from "./workbuddy/transcript.ts";

const STALE_HEARTBEAT_MS = 120_000;
const cli = movableHome("CODEBUDDY_CONFIG_DIR", ".codebuddy");

/** One engine writes the homes of the command line and of both desktop apps. */
function roots(host: Host): string[] {
  const desktop = expandPath(host.env.WORKBUDDY_CONFIG_DIR || "~/.workbuddy", host);
  return [...new Set([...cli.roots(host), desktop, join(host.home, ".workbuddy-ai")])];
}

const isTranscript = ({ name, isFolder }: Item) => !isFolder && name.endsWith(".jsonl");

function projectSessions(project: string, disk: Disk): Source[] {
  const items = disk.list(project);
  const present = new Set(items.map(({ path }) => path));
  return items.filter(isTranscript).flatMap(({ name, path }) => {
    const folder = path.slice(0, -".jsonl".length);
    const below = (part: string) => (present.has(folder) ? disk.list(join(folder, part)) : []);
    const spilled = below("tool-results").flatMap((item) => (item.isFolder ? [] : item.path));
    const meta = present.has(metaPath(path)) ? [metaPath(path)] : [];
    const children = below("subagents")
      .filter(isTranscript)
      .flatMap((child) => withCompanions(`${name}/${child.name}`, child.path, [], disk));
    return [...withCompanions(name, path, [...meta, ...spilled], disk), ...children];
  });
}

function listSessions(root: string, disk: Disk): Source[] {
  const projects = disk.list(join(root, "projects")).filter(({ isFolder }) => isFolder);
  return latestCopies(projects.flatMap(({ path }) => projectSessions(path, disk)));
}

function liveSessions(root: string, disk: Disk, _host: Host, hidden = false): Live[] {
  return disk.list(join(root, "sessions")).flatMap(({ name, path }): Live[] => {
    const mark = /^\d+\.json$/.test(name) ? disk.json(path) : {};
    const [id, pid, beat] = [text(mark.sessionId), number(mark.pid), time(mark.lastHeartbeat)];
    if (!id || !pid || !(hidden || isRunning(pid)) || (beat !== null && Date.now() - beat > STALE_HEARTBEAT_MS))
      return [];
    return [{ id, pid, state: "loaded", since: time(mark.startedAt) }];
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
  roots,
  profile: cli.profile,
  places: (root) => [join(root, "projects")],
  sources: listSessions,
  read: readSession,
  live: liveSessions,
  wire: wireWorkbuddy,
  instructions: {
    homes: roots,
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
  start: positionalPrompt,
};
