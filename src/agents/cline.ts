import { join } from "node:path";
import type { Agent } from "./agent.ts";
import { readClineSession } from "./cline/session.ts";
import {
  getClineDataFolder,
  getClineHome,
  getClineSessionsFolder,
  listClineLiveSessions,
  listClineRoots,
  listClineSources,
  listClineSourcesInFile,
} from "./cline/sources.ts";
import { isTask, readTask } from "./cline/task.ts";
import { clineFormat } from "./known-formats.ts";
import { findClineTargets } from "./setup-targets.ts";

export const cline: Agent = {
  id: "cline",
  name: "Cline",
  short: "cn",
  color: "magenta",
  checked: "files",
  known: clineFormat,
  records: ["tools", "thinking", "tokens", "subagents", "plans"],
  variables: ["CLINE_DIR", "CLINE_DATA_DIR", "CLINE_SESSION_DATA_DIR"],
  roots: listClineRoots,
  places: (root, host) => [
    ...(root === getClineDataFolder(host) ? [getClineSessionsFolder(root, host)] : []),
    join(root, "tasks"),
  ],
  listsByHost: true,
  sources: listClineSources,
  sourcesInFile: listClineSourcesInFile,
  read: (source, out) => (isTask(source.path) ? readTask(source, out) : readClineSession(source, out)),
  live: listClineLiveSessions,
  setupTargets: findClineTargets,
  instructions: {
    homes: (host) => [getClineHome(host)],
    global: { rule: ["rules/**"] },
    project: { instruction: [".clinerules"], rule: [".clinerules/**", ".cline/rules/**"] },
    more: ({ global, host }) => (global ? { rule: [join(host.home, "Documents", "Cline", "Rules", "**")] } : {}),
  },
  program: "cline",
  profile: (root, host): Record<string, string | null> => {
    const standard = root === join(host.home, ".cline", "data") && root === getClineDataFolder(host);
    const sessions = root !== getClineDataFolder(host) && host.env.CLINE_SESSION_DATA_DIR;
    return { ...(standard ? {} : { CLINE_DATA_DIR: root }), ...(sessions ? { CLINE_SESSION_DATA_DIR: null } : {}) };
  },
  resume: ({ id, path }) => (isTask(path) ? ["--tui", "-T", id] : ["--id", id]),
  // Given a prompt, it would run once with every tool approved.
  start: () => ["-i"],
};
