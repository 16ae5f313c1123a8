import { basename, dirname, join } from "node:path";
import { text, time } from "../../model/json.ts";
import type { PromptLog } from "../agent.ts";
import { Disk } from "../shared/tracked-fs.ts";
import { workingFolders } from "./projects.ts";

/** Each project has its own. Qwen Code has the same files. */
export const promptLog: PromptLog = {
  list: (root, disk) =>
    disk.list(join(root, "tmp")).flatMap(({ path, isFolder }) => (isFolder ? join(path, "logs.json") : [])),
  isArray: true,
  parse: (row) => ({
    id: text(row.sessionId),
    line: row.type === "user" ? text(row.message) : undefined,
    at: time(row.timestamp),
  }),
  findFolder(log) {
    const name = basename(dirname(log));
    return workingFolders(join(log, "../../.."), [{ name }], new Disk()).get(name);
  },
};
