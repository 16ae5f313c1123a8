import { basename, dirname, join } from "node:path";
import { text, time } from "../../model/json.ts";
import type { PromptLog } from "../agent.ts";

/** Each project has its own, in a folder whose name is the project's path, percent-encoded. */
export const promptLog: PromptLog = {
  list: (root, disk) =>
    disk
      .list(join(root, "sessions"))
      .flatMap(({ path, isFolder }) => (isFolder ? join(path, "prompt_history.jsonl") : [])),
  parse(row) {
    const line = text(row.prompt);
    return {
      id: text(row.session_id),
      line: line && row.is_bash === true ? `!${line}` : line,
      at: time(row.timestamp),
    };
  },
  findFolder(log) {
    try {
      const path = decodeURIComponent(basename(dirname(log)));
      return /[/\\]/.test(path) ? path : undefined;
    } catch {
      return undefined;
    }
  },
};
