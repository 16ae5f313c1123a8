import {
  createCallParser,
  type DescribeTool,
  describeBySubject,
  describeFileTool,
  describeMergedChecklist,
  describeWrittenPlan,
  edit,
  patch,
  read,
  remove,
  run,
  write,
} from "../shared/tools.ts";

const search = describeBySubject("search", "pattern", "glob_pattern", "query", "path", "target_directory");
const web = describeBySubject("fetch", "url", "search_term", "query");
const delegate = describeBySubject("delegate", "description", "prompt");
const touch = describeFileTool("edit");

const TOOLS: readonly (readonly [DescribeTool, string])[] = [
  [run, "Shell run_terminal_cmd run_terminal_command run_terminal_command_v2"],
  [read, "Read ReadFile read_file read_file_v2"],
  [write, "Write write"],
  [edit, "StrReplace search_replace MultiEdit"],
  [touch, "edit_file edit_file_v2"],
  [patch, "ApplyPatch apply_patch"],
  [remove, "Delete delete_file"],
  [search, "Grep Glob LS SemanticSearch grep grep_search ripgrep_raw_search codebase_search"],
  [search, "file_search glob_file_search list_dir list_dir_v2"],
  [web, "WebSearch WebFetch web_search web_fetch"],
  [delegate, "Task task_v2"],
  [describeMergedChecklist, "TodoWrite todo_write"],
  [describeWrittenPlan, "CreatePlan create_plan"],
];

export const parseCursorCall = createCallParser(
  Object.fromEntries(TOOLS.flatMap(([describe, names]) => names.split(" ").map((name) => [name, describe]))),
);
