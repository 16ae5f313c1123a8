import { basename, dirname, join } from "node:path";
import { asText, asTime } from "../../model/json.ts";
import type { PromptLog } from "../agent.ts";

/** Each project has its own, in a folder whose name is the project's path, percent-encoded. */
export const grokPromptLog: PromptLog = {
  list: (root, disk) =>
    disk
      .list(join(root, "sessions"))
      .flatMap(({ path, isFolder }) => (isFolder ? join(path, "prompt_history.jsonl") : [])),
  parse(row) {
    const line = asText(row.prompt);
    return {
      id: asText(row.session_id),
      line: line && row.is_bash === true ? `!${line}` : line,
      at: asTime(row.timestamp),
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
