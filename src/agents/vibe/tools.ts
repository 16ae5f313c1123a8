import { asText } from "../../model/json.ts";
import { parseSearchReplace } from "../shared/search-replace.ts";
import { defineTools } from "../shared/tool-table.ts";
import { type DescribeTool, describeBySubject, describeFileTool, describeWrittenPlan, edit } from "../shared/tools.ts";

const editByBlocks = describeFileTool("edit", (path, { content }) => parseSearchReplace(path, asText(content) ?? ""));

/** The replacements are blocks in one text, a list, or a single pair. */
const editFile: DescribeTool = (input, cwd, raw) =>
  typeof input.content === "string"
    ? editByBlocks(input, cwd, raw)
    : edit({ ...input, edits: input.content ?? input.changes }, cwd, raw);

/** The unified store puts a group before each name, as in `process.start`. Names are looked up without it. */
export const describeCall = defineTools(
  {
    run: ["bash", "start"],
    read: ["read", "read_file"],
    write: ["write_file"],
    search: ["grep"],
    fetch: ["web_search", "web_fetch"],
    checklist: ["todo"],
  },
  {
    edit: editFile,
    search_replace: editFile,
    task: describeBySubject("delegate", "task"),
    spawn: describeBySubject("delegate", "task"),
    exit_plan_mode: describeWrittenPlan,
  },
);
