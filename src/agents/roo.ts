import { join } from "node:path";
import type { Agent } from "./agent.ts";
import { clineFormat } from "./known-formats.ts";
import { findTasksInFile, getTerminalStorage, listRooRoots, listTasks, readRooTask } from "./roo/tasks.ts";
import { findRooTargets } from "./setup-targets.ts";

export const roo: Agent = {
  id: "roo",
  name: "Roo Code",
  short: "ro",
  color: "magenta",
  checked: "description",
  known: clineFormat,
  records: ["tools", "thinking", "tokens", "subagents", "plans"],
  variables: [],
  roots: listRooRoots,
  places: (root) => [join(root, "tasks")],
  // The command line sees only its own tasks, and an editor's are opened in the editor.
  listsByHost: true,
  sources: (root, disk, host) => listTasks(root, disk, () => root === getTerminalStorage(host)),
  sourcesInFile: findTasksInFile,
  read: readRooTask,
  setupTargets: findRooTargets,
  instructions: {
    homes: (host) => [join(host.home, ".roo")],
    global: { rule: ["rules/**", "rules-*/**"], skill: ["skills/*/SKILL.md"] },
    project: {
      instruction: [".roorules"],
      rule: [".roo/rules/**", ".roo/rules-*/**"],
      skill: [".roo/skills/*/SKILL.md"],
    },
  },
  program: "roo",
  resume: ({ id }) => ["--session-id", id],
};
