import type { Entry, Time, ToolResult } from "../../model/event.ts";
import { asRecord, asText, asTexts, asTime, type Json } from "../../model/json.ts";
import { extractResponseText, parseDisplayedChanges, toParts } from "../shared/parts.ts";
import {
  createCallParser,
  describeBySubject,
  describeChecklist,
  edit,
  findExitStatus,
  read,
  run,
  write,
} from "../shared/tools.ts";

const parseCall = createCallParser({
  run_shell_command: run,
  read_file: read,
  read_many_files: ({ include, paths }) => ({ action: "read", subject: asTexts(include ?? paths).join(" ") }),
  replace: edit,
  write_file: write,
  grep_search: describeBySubject("search"),
  search_file_content: describeBySubject("search"),
  glob: describeBySubject("search"),
  list_directory: describeBySubject("search"),
  web_fetch: describeBySubject("fetch"),
  google_web_search: describeBySubject("fetch"),
  invoke_agent: describeBySubject("delegate", "prompt"),
  delegate_to_agent: describeBySubject("delegate", "objective", "agent_name"),
  write_todos: describeChecklist,
  activate_skill: describeBySubject("other"),
});

/** Matches only among the closing lines, since the command's own output may hold the same words. */
const EXIT = /(?:^|\n)Exit Code: (-?\d+)(?=\n(?:Signal|Background PIDs|Process Group PGID):|\s*$)/;
const ENDED = new Set<unknown>(["success", "error", "cancelled"]);

/** A call and, once it has ended, its result. A command that exits non-zero still has the status `success`. */
export function parseCallEntries(row: Json, at: Time, cwd: string | undefined): Entry[] {
  const call = parseCall({ at, id: row.id, name: row.name, input: row.args, cwd });
  const responses = toParts(row.result).flatMap((part) => part.functionResponse ?? []);
  if (responses.length === 0 && !ENDED.has(row.status)) return [call];
  const said = responses.map(extractResponseText).join("\n") || (asText(row.resultDisplay) ?? "");
  const output = said.replace(/^<untrusted_context>\n(.*)\n<\/untrusted_context>$/s, "$1");
  const exit = call.action === "run" ? findExitStatus(output, EXIT) : undefined;
  const cause = row.status === "cancelled" ? "cancelled" : undefined;
  const hasError = row.status === "error" || responses.some((each) => asRecord(asRecord(each).response).error);
  const result: ToolResult = {
    type: "result",
    at: asTime(row.timestamp) ?? at,
    callId: call.id,
    text: output,
    exitCode: exit?.exitCode,
    cause,
    failed: hasError || cause !== undefined || exit?.failed === true,
    changes: parseDisplayedChanges(row.resultDisplay, cwd),
    childId: asText(row.agentId),
  };
  return [call, result];
}
