import { basename, dirname, join } from "node:path";
import { asText, asTime } from "../../model/json.ts";
import type { PromptLog } from "../agent.ts";
import { TrackedFs } from "../shared/tracked-fs.ts";
import { readProjectFolders } from "./projects.ts";

/** Each project has its own. Qwen Code has the same files. */
export const geminiPromptLog: PromptLog = {
  list: (root, disk) =>
    disk.list(join(root, "tmp")).flatMap(({ path, isFolder }) => (isFolder ? join(path, "logs.json") : [])),
  isArray: true,
  parse: (row) => ({
    id: asText(row.sessionId),
    line: row.type === "user" ? asText(row.message) : undefined,
    at: asTime(row.timestamp),
  }),
  findFolder(log) {
    const name = basename(dirname(log));
    return readProjectFolders(join(log, "../../.."), [{ name }], new TrackedFs()).get(name);
  },
};
