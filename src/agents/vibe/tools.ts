import { asText } from "../../model/json.ts";
import { parseSearchReplace } from "../shared/search-replace.ts";
import {
  createCallParser,
  type DescribeTool,
  describeBySubject,
  describeChecklist,
  describeFileTool,
  describeWrittenPlan,
  edit,
  read,
  run,
  write,
} from "../shared/tools.ts";

const editByBlocks = describeFileTool("edit", (path, { content }) => parseSearchReplace(path, asText(content) ?? ""));

/** The replacements are blocks in one text, a list, or a single pair. */
const editFile: DescribeTool = (input, cwd, raw) =>
  typeof input.content === "string"
    ? editByBlocks(input, cwd, raw)
    : edit({ ...input, edits: input.content ?? input.changes }, cwd, raw);

/** The unified store puts a group before each name, as in `process.start`. Names are looked up without it. */
export const describeCall = createCallParser({
  bash: run,
  read,
  read_file: read,
  write_file: write,
  edit: editFile,
  start: run,
  search_replace: editFile,
  grep: describeBySubject("search"),
  web_search: describeBySubject("fetch"),
  web_fetch: describeBySubject("fetch"),
  task: describeBySubject("delegate", "task"),
  spawn: describeBySubject("delegate", "task"),
  todo: describeChecklist,
  exit_plan_mode: describeWrittenPlan,
});
