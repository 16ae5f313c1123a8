import { existsSync } from "node:fs";
import { join } from "node:path";
import { expandPath, type Host } from "../config/host.ts";
import { asNumber, asRecord, asText, asTime } from "../model/json.ts";
import type { LiveSession } from "../model/session.ts";
import type { Agent, Instructions, Source } from "./agent.ts";
import { geminiPromptLog } from "./gemini/prompt-log.ts";
import { qwenFormat } from "./known-formats.ts";
import { readQwenTranscript } from "./qwen/transcript.ts";
import { findQwenTargets } from "./setup-targets.ts";
import { definePromptOption } from "./shared/first-prompt.ts";
import { parseDisplayedTexts } from "./shared/parts.ts";
import { isRunning } from "./shared/processes.ts";
import { defineMovableHome } from "./shared/profile.ts";
import type { FolderEntry, TrackedFs } from "./shared/tracked-fs.ts";

const home = defineMovableHome("QWEN_HOME", ".qwen");

/** Holds the conversations, while settings and the list of processes stay in the home. */
function findRuntimeFolder(host: Host): string | undefined {
  const moved = host.env.QWEN_RUNTIME_DIR;
  return moved ? expandPath(moved, host) : undefined;
}

function getProfileEnv(root: string, host: Host): Record<string, string | null> {
  const runtime = findRuntimeFolder(host);
  if (root === runtime) return { QWEN_RUNTIME_DIR: root };
  return { ...home.profile?.(root, host), ...(runtime && { QWEN_RUNTIME_DIR: null }) };
}

const isTranscript = ({ name, isFolder }: FolderEntry) => !isFolder && name.endsWith(".jsonl");

function listChatSources(project: FolderEntry, disk: TrackedFs): Source[] {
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
function listSubagentSources(project: FolderEntry, disk: TrackedFs): Source[] {
  const listChildren = (parent: FolderEntry) =>
    disk
      .list(parent.path)
      .filter(isTranscript)
      .flatMap(({ name, path }) => {
        const file = disk.file(path);
        if (!file) return [];
        const meta = path.replace(/\.jsonl$/, ".meta.json");
        const described = disk.remember(meta, () => {
          const { description, agentType } = disk.json(meta);
          return { title: asText(description), subagentType: asText(agentType) };
        });
        const facts = { projectRaw: project.name, parentId: parent.name, ...described };
        const fingerprint = `${file.fingerprint} ${described?.title}`;
        return { key: `${parent.name}/${name}`, path, others: described ? [meta] : [], ...file, fingerprint, facts };
      });
  return disk.list(join(project.path, "subagents")).flatMap(listChildren);
}

function listSources(root: string, disk: TrackedFs): Source[] {
  const found = disk
    .list(join(root, "projects"))
    .flatMap((project) => [...listChatSources(project, disk), ...listSubagentSources(project, disk)]);
  return [...new Map(found.map((source) => [source.key, source])).values()];
}

/** A killed process leaves its file behind. The file also holds a secret, so its contents are never cached. */
function listLiveSessions(root: string, disk: TrackedFs, host: Host, hidden = false): LiveSession[] {
  const homes = root === findRuntimeFolder(host) ? home.roots(host) : [root];
  return homes
    .flatMap((folder) => disk.list(join(folder, "sessions")))
    .filter(({ name }) => /^\d+\.json$/.test(name))
    .flatMap(({ path }): LiveSession[] => {
      const entry = disk.json(path);
      const [id, pid] = [asText(entry.sessionId), asNumber(entry.pid)];
      if (!id || !pid || !(hidden || isRunning(pid))) return [];
      return [{ id, pid, state: "loaded", since: asTime(entry.startedAt) }];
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

const toPromptArguments = definePromptOption("--prompt-interactive");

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
    const runtime = findRuntimeFolder(host);
    return runtime ? [runtime] : home.roots(host);
  },
  profile: getProfileEnv,
  places: (root) => [join(root, "projects")],
  sources: listSources,
  read: readQwenTranscript,
  createFileRecordParser: () => (row) => {
    const { callId, resultDisplay } = asRecord(row.toolCallResult);
    return parseDisplayedTexts(callId, resultDisplay);
  },
  promptLog: geminiPromptLog,
  live: listLiveSessions,
  // A headless run writes neither a file for its process nor this one.
  isUntracked: ({ path }) => !existsSync(path.replace(/\.jsonl$/, ".runtime.json")),
  setupTargets: findQwenTargets,
  instructions,
  childEnv: { session: "QWEN_CODE_SESSION_ID", marker: "QWEN_CODE" },
  program: "qwen",
  resume: (session, options) => ["--resume", session.id, ...toPromptArguments(options)],
  fork: (session, options) => ["--resume", session.id, "--fork-session", ...toPromptArguments(options)],
  boundToFolder: true,
  writer: async () => (await import("./qwen/writer.ts")).qwenWriter,
  readLimit: 24_000,
  start: toPromptArguments,
};
