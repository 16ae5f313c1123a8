import { join } from "node:path";
import { asNumber } from "../model/json.ts";
import type { Agent, Instructions } from "./agent.ts";
import { isCoworkRoot, listCoworkRoots, listCoworkSources } from "./claude/cowork.ts";
import { fileBackups } from "./claude/file-history.ts";
import { createFileRecordParser } from "./claude/file-records.ts";
import { claudeExits, listClaudeLiveSessions } from "./claude/live.ts";
import { isProjectName } from "./claude/project-name.ts";
import { claudePromptLog } from "./claude/prompt-log.ts";
import { listClaudeSources } from "./claude/sources.ts";
import { toStartArguments } from "./claude/start.ts";
import { readClaudeTranscript, readRawRows } from "./claude/transcript.ts";
import { claudeFormat } from "./known-formats.ts";
import { findClaudeTargets } from "./setup-targets.ts";
import { toPositionalPrompt } from "./shared/first-prompt.ts";
import { listXcodeHomes } from "./shared/folders.ts";
import { defineMovableHome } from "./shared/profile.ts";

const home = defineMovableHome("CLAUDE_CONFIG_DIR", ".claude");

const instructions: Instructions = {
  homes: home.roots,
  global: {
    instruction: ["CLAUDE.md"],
    rule: ["rules/**/*.md"],
    memory: ["agent-memory/*/*.md"],
    skill: ["skills/*/SKILL.md"],
  },
  project: {
    instruction: ["CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md"],
    rule: [".claude/rules/**/*.md"],
    memory: [".claude/agent-memory/*/*.md", ".claude/agent-memory-local/*/*.md"],
    skill: [".claude/skills/*/SKILL.md"],
  },
  perProject: [{ under: "projects", files: { memory: ["memory/*.md"] }, isFor: isProjectName }],
};

export const claude: Agent = {
  id: "claude",
  name: "Claude Code",
  short: "cl",
  color: "yellow",
  checked: "files",
  known: claudeFormat,
  records: ["tools", "thinking", "tokens", "subagents", "forks", "plans"],
  ...home,
  roots: (host) => [...home.roots(host), ...listXcodeHomes(host, "ClaudeAgentConfig"), ...listCoworkRoots(host)],
  profile: (root, host) => (!isCoworkRoot(root) && home.profile?.(root, host)) || {},
  places: (root) => [isCoworkRoot(root) ? root : join(root, "projects")],
  sources: (root, disk) => (isCoworkRoot(root) ? listCoworkSources : listClaudeSources)(root, disk),
  liveSources: (root, ids, disk) => (isCoworkRoot(root) ? undefined : listClaudeSources(root, disk, ids)),
  read: readClaudeTranscript,
  raw: readRawRows,
  fileBackups,
  createFileRecordParser,
  promptLog: claudePromptLog,
  deletesAfterDays: (root, disk) =>
    isCoworkRoot(root)
      ? undefined
      : Math.max(1, asNumber(disk.json(join(root, "settings.json")).cleanupPeriodDays) ?? 30),
  live: listClaudeLiveSessions,
  exits: claudeExits,
  isUntracked: ({ root }) => isCoworkRoot(root),
  setupTargets: findClaudeTargets,
  instructions,
  childEnv: { session: "CLAUDE_CODE_SESSION_ID", marker: "CLAUDECODE" },
  program: "claude",
  installedAt: ({ home }) => [join(home, ".local/bin/claude"), join(home, ".claude/local/claude")],
  resume: (session, options) => ["--resume", session.id, ...toPositionalPrompt(options)],
  fork: (session, options) => ["--resume", session.id, "--fork-session", ...toPositionalPrompt(options)],
  writer: async () => (await import("./claude/writer.ts")).claudeWriter,
  // Its file tool reads 25,000 tokens, and a token can be as short as two bytes.
  readLimit: 48_000,
  start: toStartArguments,
  // `--tools` covers only the built-in tools. The settings could name a mode that skips permissions, and hooks.
  oneShotArgs: [
    ...["--print", "--tools", "", "--strict-mcp-config", "--no-session-persistence"],
    ...["--permission-mode", "default", "--settings", '{"disableAllHooks":true}'],
  ],
};
