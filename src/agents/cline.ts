import { basename, join } from "node:path";
import type { Agent } from "./agent.ts";
import { readSession } from "./cline/session.ts";
import {
  clineHome,
  dataFolder,
  listSources,
  liveSessions,
  roots,
  sessionsFolder,
  sourcesInFile,
} from "./cline/sources.ts";
import { readTask, TIMELINE } from "./cline/task.ts";
import { clineFormat } from "./known-formats.ts";
import { wireCline } from "./setup-targets.ts";

const isTask = (path: string) => basename(path) === TIMELINE;

export const cline: Agent = {
  id: "cline",
  name: "Cline",
  short: "cn",
  color: "magenta",
  checked: "files",
  known: clineFormat,
  records: ["tools", "thinking", "tokens", "subagents", "plans"],
  variables: ["CLINE_DIR", "CLINE_DATA_DIR", "CLINE_SESSION_DATA_DIR"],
  roots,
  places: (root, host) => [...(root === dataFolder(host) ? [sessionsFolder(root, host)] : []), join(root, "tasks")],
  listsByHost: true,
  sources: listSources,
  sourcesInFile,
  read: (source, out) => (isTask(source.path) ? readTask(source, out) : readSession(source, out)),
  live: liveSessions,
  wire: wireCline,
  instructions: {
    homes: (host) => [clineHome(host)],
    global: { rule: ["rules/**"] },
    project: { instruction: [".clinerules"], rule: [".clinerules/**", ".cline/rules/**"] },
    more: ({ global, host }) => (global ? { rule: [join(host.home, "Documents", "Cline", "Rules", "**")] } : {}),
  },
  program: "cline",
  profile: (root, host): Record<string, string | null> => {
    const standard = root === join(host.home, ".cline", "data") && root === dataFolder(host);
    const sessions = root !== dataFolder(host) && host.env.CLINE_SESSION_DATA_DIR;
    return { ...(standard ? {} : { CLINE_DATA_DIR: root }), ...(sessions ? { CLINE_SESSION_DATA_DIR: null } : {}) };
  },
  resume: ({ id, path }) => (isTask(path) ? ["--tui", "-T", id] : ["--id", id]),
  // Given a prompt, it would run once with every tool approved.
  start: () => ["-i"],
};
