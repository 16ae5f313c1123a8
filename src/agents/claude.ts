import { join } from "node:path";
import { number } from "../model/json.ts";
import type { Agent } from "./agent.ts";
import { isCoworkRoot, listCoworkRoots, listCoworkSources } from "./claude/cowork.ts";
import { fileBackups } from "./claude/file-history.ts";
import { claudeInstructions } from "./claude/instructions.ts";
import { liveSessions } from "./claude/live.ts";
import { promptLog } from "./claude/prompt-log.ts";
import { listSources } from "./claude/sources.ts";
import { readRawRows, readTranscript } from "./claude/transcript.ts";
import { claudeFormat } from "./known-formats.ts";
import { wireClaude } from "./setup-targets.ts";
import { positionalPrompt } from "./shared/first-prompt.ts";
import { listXcodeHomes } from "./shared/folders.ts";
import { movableHome } from "./shared/profile.ts";

const home = movableHome("CLAUDE_CONFIG_DIR", ".claude");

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
  sources: (root, disk) => (isCoworkRoot(root) ? listCoworkSources : listSources)(root, disk),
  read: readTranscript,
  raw: readRawRows,
  fileBackups,
  promptLog,
  deletesAfterDays: (root, disk) =>
    isCoworkRoot(root)
      ? undefined
      : Math.max(1, number(disk.json(join(root, "settings.json")).cleanupPeriodDays) ?? 30),
  live: liveSessions,
  isUntracked: ({ root }) => isCoworkRoot(root),
  wire: wireClaude,
  instructions: claudeInstructions,
  tellsChildren: { session: "CLAUDE_CODE_SESSION_ID", marker: "CLAUDECODE" },
  program: "claude",
  installedAt: ({ home }) => [join(home, ".local/bin/claude"), join(home, ".claude/local/claude")],
  resume: (session, options) => ["--resume", session.id, ...positionalPrompt(options)],
  fork: (session, options) => ["--resume", session.id, "--fork-session", ...positionalPrompt(options)],
  start: positionalPrompt,
  // `--tools` covers only the built-in tools. The settings could name a mode that skips permissions, and hooks.
  answerOnly: [
    ...["--print", "--tools", "", "--strict-mcp-config", "--no-session-persistence"],
    ...["--permission-mode", "default", "--settings", '{"disableAllHooks":true}'],
  ],
};
