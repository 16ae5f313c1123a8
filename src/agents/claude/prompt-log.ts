import { dirname, join } from "node:path";
import { type Json, record, text, time } from "../../model/json.ts";
import type { PromptLog } from "../agent.ts";
import { Disk } from "../shared/tracked-fs.ts";

const PLACEHOLDER = /\[(?:Pasted text|\.\.\.Truncated text) #(\d+)(?: \+\d+ lines?)?(?:\.\.\.)?\]/g;

/** A short paste is in its row. A long one is in a file, until Claude Code's clean-up deletes that. */
function readPaste({ type, content, contentHash }: Json, log: string): string | undefined {
  if (type === "image") return undefined;
  const name = /^\w+$/.exec(text(contentHash) ?? "")?.[0];
  return text(content) ?? (name && new Disk().text(join(dirname(log), "paste-cache", `${name}.txt`)));
}

export const promptLog: PromptLog = {
  list: (root) => [join(root, "history.jsonl")],
  parse: (row) => ({
    id: text(row.sessionId),
    line: text(row.display),
    at: time(row.timestamp),
    cwd: text(row.project),
  }),
  expand: (line, row, log) =>
    line.replace(PLACEHOLDER, (whole, number) => readPaste(record(record(row.pastedContents)[number]), log) ?? whole),
};
