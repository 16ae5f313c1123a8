import { join } from "node:path";
import { asText, asTime } from "../model/json.ts";
import type { Agent, Instructions } from "./agent.ts";
import { planRestore } from "./codex/app-server.ts";
import { toPromptArguments, toResumeArguments } from "./codex/arguments.ts";
import { isDetached } from "./codex/daemon.ts";
import { codexExits } from "./codex/exits.ts";
import { addTerminals, isWaitingTitle, listCodexLiveSessions } from "./codex/live.ts";
import { readCodexSession } from "./codex/read.ts";
import { ACTIVE, ARCHIVED, listCodexSources } from "./codex/sources.ts";
import { codexFormat } from "./known-formats.ts";
import { findCodexTargets } from "./setup-targets.ts";
import { listXcodeHomes } from "./shared/folders.ts";
import { defineMovableHome } from "./shared/profile.ts";

const home = defineMovableHome("CODEX_HOME", ".codex");

const instructions: Instructions = {
  homes: home.roots,
  global: {
    instruction: ["AGENTS.md", "AGENTS.override.md"],
    memory: ["memories/**/*.md"],
    skill: ["skills/*/SKILL.md"],
  },
  project: { instruction: ["AGENTS.override.md"], skill: [".codex/skills/*/SKILL.md"] },
};

export const codex: Agent = {
  id: "codex",
  name: "Codex",
  short: "cx",
  color: "cyan",
  checked: "files",
  known: codexFormat,
  records: ["tools", "thinking", "tokens", "subagents", "forks", "plans"],
  ...home,
  roots: (host) => [...home.roots(host), ...listXcodeHomes(host, "codex")],
  places: (root) => [join(root, ACTIVE), join(root, ARCHIVED)],
  sources: (root, disk) => listCodexSources(root, disk),
  liveSources: (root, ids, disk) => listCodexSources(root, disk, ids),
  read: readCodexSession,
  planRestore,
  promptLog: {
    list: (root) => [join(root, "history.jsonl")],
    parse: (row) => ({ id: asText(row.session_id), line: asText(row.text), at: asTime(row.ts) }),
  },
  live: listCodexLiveSessions,
  addTerminals,
  isWaitingTitle,
  exits: codexExits,
  isDetached,
  setupTargets: findCodexTargets,
  instructions,
  childEnv: {
    session: "CODEX_THREAD_ID",
    marker: "CODEX_SANDBOX",
    sandbox: ["CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED"],
  },
  program: "codex",
  resume: (session, options) => toResumeArguments("resume", session.id, options),
  fork: (session, options) => toResumeArguments("fork", session.id, options),
  writer: async () => (await import("./codex/writer.ts")).codexWriter,
  // It cuts the middle out of a command's output above 40,000 bytes, counted after escaping it as JSON.
  readLimit: 30_000,
  start: toPromptArguments,
  unarchive: (session) => ["unarchive", session.id],
};
