import { existsSync } from "node:fs";
import { join } from "node:path";
import { expandPath, type Host } from "../config/host.ts";
import { number, text, time } from "../model/json.ts";
import type { Live } from "../model/session.ts";
import type { Agent, Instructions, Source } from "./agent.ts";
import { promptLog } from "./gemini/prompt-log.ts";
import { qwenFormat } from "./known-formats.ts";
import { readTranscript } from "./qwen/transcript.ts";
import { wireQwen } from "./setup-targets.ts";
import { interactivePrompt } from "./shared/first-prompt.ts";
import { isRunning } from "./shared/processes.ts";
import { movableHome } from "./shared/profile.ts";
import type { Disk, Item } from "./shared/tracked-fs.ts";

const home = movableHome("QWEN_HOME", ".qwen");

/** Holds the conversations, while settings and the list of processes stay in the home. */
function runtimeFolder(host: Host): string | undefined {
  const moved = host.env.QWEN_RUNTIME_DIR;
  return moved ? expandPath(moved, host) : undefined;
}

function profile(root: string, host: Host): Record<string, string | null> {
  const runtime = runtimeFolder(host);
  if (root === runtime) return { QWEN_RUNTIME_DIR: root };
  return { ...home.profile?.(root, host), ...(runtime && { QWEN_RUNTIME_DIR: null }) };
}

const isTranscript = ({ name, isFolder }: Item) => !isFolder && name.endsWith(".jsonl");

function chatSources(project: Item, disk: Disk): Source[] {
  const chats = join(project.path, "chats");
  const items = disk.list(chats);
  const archive = items.find(({ name }) => name === "archive");
  return [...(archive ? disk.list(archive.path) : []), ...items].filter(isTranscript).flatMap(({ name, path }) => {
    const file = disk.file(path);
    const facts = { projectRaw: project.name, archived: path !== join(chats, name) };
    return file ? { key: name, path, ...file, facts } : [];
  });
}

/** A subagent's id is unique only among those of its parent. */
function subagentSources(project: Item, disk: Disk): Source[] {
  const ofParent = (parent: Item) =>
    disk
      .list(parent.path)
      .filter(isTranscript)
      .flatMap(({ name, path }) => {
        const file = disk.file(path);
        if (!file) return [];
        const meta = path.replace(/\.jsonl$/, ".meta.json");
        const described = disk.remember(meta, () => {
          const { description, agentType } = disk.json(meta);
          return { title: text(description), subagentType: text(agentType) };
        });
        const facts = { projectRaw: project.name, parentId: parent.name, ...described };
        const fingerprint = `${file.fingerprint} ${described?.title}`;
        return { key: `${parent.name}/${name}`, path, others: described ? [meta] : [], ...file, fingerprint, facts };
      });
  return disk.list(join(project.path, "subagents")).flatMap(ofParent);
}

function listSources(root: string, disk: Disk): Source[] {
  const found = disk
    .list(join(root, "projects"))
    .flatMap((project) => [...chatSources(project, disk), ...subagentSources(project, disk)]);
  return [...new Map(found.map((source) => [source.key, source])).values()];
}

/** A killed process leaves its file behind. The file also holds a secret, so its contents are never cached. */
function liveSessions(root: string, disk: Disk, host: Host, hidden = false): Live[] {
  const homes = root === runtimeFolder(host) ? home.roots(host) : [root];
  return homes
    .flatMap((folder) => disk.list(join(folder, "sessions")))
    .filter(({ name }) => /^\d+\.json$/.test(name))
    .flatMap(({ path }): Live[] => {
      const entry = disk.json(path);
      const [id, pid] = [text(entry.sessionId), number(entry.pid)];
      return id && pid && (hidden || isRunning(pid))
        ? [{ id, pid, state: "loaded", since: time(entry.startedAt) }]
        : [];
    });
}

const instructions: Instructions = {
  homes: home.roots,
  global: { instruction: ["QWEN.md"], memory: ["memories/*.md"] },
  project: { instruction: ["QWEN.md", ".qwen/QWEN.local.md"] },
  perProject: [
    {
      under: "projects",
      files: { memory: ["memory/*.md"] },
      isFor: (name, project) => name === project.replace(/[^a-zA-Z0-9]/g, "-"),
    },
  ],
};

const promptArguments = interactivePrompt("--prompt-interactive");

export const qwen: Agent = {
  id: "qwen",
  name: "Qwen Code",
  short: "qw",
  color: "magenta",
  checked: "files",
  known: qwenFormat,
  records: ["tools", "thinking", "tokens", "subagents", "forks", "plans"],
  variables: ["QWEN_HOME", "QWEN_RUNTIME_DIR"],
  roots: (host) => {
    const runtime = runtimeFolder(host);
    return runtime ? [runtime] : home.roots(host);
  },
  profile,
  places: (root) => [join(root, "projects")],
  sources: listSources,
  read: readTranscript,
  promptLog,
  live: liveSessions,
  // A headless run writes neither a file for its process nor this one.
  isUntracked: ({ path }) => !existsSync(path.replace(/\.jsonl$/, ".runtime.json")),
  wire: wireQwen,
  instructions,
  tellsChildren: { session: "QWEN_CODE_SESSION_ID", marker: "QWEN_CODE" },
  program: "qwen",
  resume: (session, options) => ["--resume", session.id, ...promptArguments(options)],
  fork: (session, options) => ["--resume", session.id, "--fork-session", ...promptArguments(options)],
  start: promptArguments,
};
