import { text } from "../../model/json.ts";
import { searchReplaced } from "../shared/search-replace.ts";
import {
  about,
  checklist,
  type Describe,
  edit,
  onFile,
  read,
  run,
  toolTable,
  write,
  writtenPlan,
} from "../shared/tools.ts";

const editByBlocks = onFile("edit", (path, { content }) => searchReplaced(path, text(content) ?? ""));

/** The replacements are blocks in one text, a list, or a single pair. */
const editFile: Describe = (input, cwd, raw) =>
  typeof input.content === "string"
    ? editByBlocks(input, cwd, raw)
    : edit({ ...input, edits: input.content ?? input.changes }, cwd, raw);

/** The unified store puts a group before each name, as in `process.start`. Names are looked up without it. */
export const describeCall = toolTable({
  bash: run,
  read,
  read_file: read,
  write_file: write,
  edit: editFile,
  start: run,
  search_replace: editFile,
  grep: about("search"),
  web_search: about("fetch"),
  web_fetch: about("fetch"),
  task: about("delegate", "task"),
  spawn: about("delegate", "task"),
  todo: checklist,
  exit_plan_mode: writtenPlan,
});
