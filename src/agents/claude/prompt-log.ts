import { dirname, join } from "node:path";
import { asRecord, asText, asTime, type Json } from "../../model/json.ts";
import type { PromptLog } from "../agent.ts";
import { TrackedFs } from "../shared/tracked-fs.ts";

const PLACEHOLDER = /\[(?:Pasted text|\.\.\.Truncated text) #(\d+)(?: \+\d+ lines?)?(?:\.\.\.)?\]/g;

/** A short paste is in its row. A long one is in a file, until Claude Code's clean-up deletes that. */
function readPaste({ type, content, contentHash }: Json, log: string): string | undefined {
  if (type === "image") return undefined;
  const name = /^\w+$/.exec(asText(contentHash) ?? "")?.[0];
  return asText(content) ?? (name && new TrackedFs().text(join(dirname(log), "paste-cache", `${name}.txt`)));
}

export const claudePromptLog: PromptLog = {
  list: (root) => [join(root, "history.jsonl")],
  parse: (row) => ({
    id: asText(row.sessionId),
    line: asText(row.display),
    at: asTime(row.timestamp),
    cwd: asText(row.project),
  }),
  expand: (line, { pastedContents }, log) =>
    line.replace(PLACEHOLDER, (whole, id) => readPaste(asRecord(asRecord(pastedContents)[id]), log) ?? whole),
};
