import type { Entry, Time } from "../../model/event.ts";
import { type Json, record, text, texts, time } from "../../model/json.ts";
import { displayedChanges, partsOf, responseText } from "../shared/parts.ts";
import { about, checklist, edit, exitIn, read, run, toolTable, write } from "../shared/tools.ts";

const callOf = toolTable({
  run_shell_command: run,
  read_file: read,
  read_many_files: ({ include, paths }) => ({ action: "read", subject: texts(include ?? paths).join(" ") }),
  replace: edit,
  write_file: write,
  grep_search: about("search"),
  search_file_content: about("search"),
  glob: about("search"),
  list_directory: about("search"),
  web_fetch: about("fetch"),
  google_web_search: about("fetch"),
  invoke_agent: about("delegate", "prompt"),
  delegate_to_agent: about("delegate", "objective", "agent_name"),
  write_todos: checklist,
  activate_skill: about("other"),
});

/** Matches only among the closing lines, since the command's own output may hold the same words. */
const EXIT = /(?:^|\n)Exit Code: (-?\d+)(?=\n(?:Signal|Background PIDs|Process Group PGID):|\s*$)/;
const ENDED = new Set<unknown>(["success", "error", "cancelled"]);

/** A call and, once it has ended, its result. A command that exits non-zero still has the status `success`. */
export function callEntries(row: Json, at: Time, cwd: string | undefined): Entry[] {
  const call = callOf({ at, id: row.id, name: row.name, input: row.args, cwd });
  const responses = partsOf(row.result).flatMap((part) => part.functionResponse ?? []);
  if (responses.length === 0 && !ENDED.has(row.status)) return [call];
  const said = responses.map(responseText).join("\n") || (text(row.resultDisplay) ?? "");
  const output = said.replace(/^<untrusted_context>\n(.*)\n<\/untrusted_context>$/s, "$1");
  const exit = call.action === "run" ? exitIn(output, EXIT) : undefined;
  const cause = row.status === "cancelled" ? "cancelled" : undefined;
  return [
    call,
    {
      type: "result",
      at: time(row.timestamp) ?? at,
      callId: call.id,
      text: output,
      exitCode: exit?.exitCode,
      cause,
      failed:
        row.status === "error" ||
        cause !== undefined ||
        exit?.failed === true ||
        responses.some((each) => record(record(each).response).error),
      changes: displayedChanges(row.resultDisplay, cwd),
      childId: text(row.agentId),
    },
  ];
}
