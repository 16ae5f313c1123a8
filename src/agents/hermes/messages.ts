import type { Event, Time, ToolResult } from "../../model/event.ts";
import { isRecord, type Json, parseJson, record, records, text, time } from "../../model/json.ts";
import type { Facts } from "../../model/session.ts";
import { argumentValues } from "../shared/arguments.ts";
import { contentText } from "../shared/blocks.ts";
import { jsonColumn } from "../shared/database.ts";
import type { Delegations } from "../shared/delegations.ts";
import { about, edit, exitOf, mergedChecklist, patch, read, run, toolTable, write } from "../shared/tools.ts";
import { findTypedText, splitSteering, splitSummary } from "./user-input.ts";

const describeCall = toolTable({
  terminal: run,
  read_file: read,
  write_file: write,
  patch: (input, cwd, raw) => (input.mode === "patch" ? patch : edit)(input, cwd, raw),
  search_files: about("search"),
  web_search: about("fetch"),
  web_extract: about("fetch"),
  browser_navigate: about("fetch"),
  delegate_task: about("delegate", "goal"),
  todo: mergedChecklist,
  todo_list: mergedChecklist,
});

/** Content with images is stored as JSON after this prefix. */
const JSON_PREFIX = "\0json:";

export function readContent({ content }: Json): { said: string; images?: number } {
  const stored = text(content) ?? "";
  if (!stored.startsWith(JSON_PREFIX)) return { said: stored };
  const value = parseJson(stored.slice(JSON_PREFIX.length));
  const parts = isRecord(value) ? value.content : value;
  const images = records(parts).filter(({ type }) => text(type)?.includes("image")).length;
  return { said: contentText(parts), images: images || undefined };
}

/** Tools answer in JSON, which a hint in brackets may follow. */
function readResult(said: string, callId: string, at: Time): ToolResult {
  const end = said.lastIndexOf("}\n\n[") + 1;
  const value = said.startsWith("{") ? (parseJson(said) ?? parseJson(said.slice(0, end))) : undefined;
  if (!isRecord(value)) {
    const cause = /^\[Tool execution (?:cancelled|skipped)/.test(said) ? "cancelled" : undefined;
    return {
      type: "result",
      at,
      callId,
      text: said,
      failed: Boolean(cause) || said.startsWith("Error executing tool"),
      cause,
    };
  }
  const { output, content, error, exit_code, status, success } = value;
  const main = text(output) ?? text(content);
  const shown = main === undefined ? argumentValues(value) : [main, text(error) ?? ""];
  const cause = status === "blocked" ? "refused" : undefined;
  const exit = exitOf(cause ? undefined : exit_code);
  const failed = exit.failed || Boolean(cause || error) || success === false || status === "error";
  return { type: "result", at, callId, text: shown.filter(Boolean).join("\n"), ...exit, failed, cause };
}

function readToolRow(row: Json, said: string, at: Time, delegations: Delegations): Event[] {
  const { rest, steering } = splitSteering(said);
  const callId = text(row.tool_call_id) ?? "";
  const answer = row.tool_name === "clarify" ? text(record(parseJson(rest)).user_response) : undefined;
  const events: Event[] = [{ ...readResult(rest, callId, at), childId: delegations.childOf(callId) }];
  // Without an answer, Hermes writes one of its own.
  if (answer && !/^(?:\[|The user did not )/.test(answer))
    events.push({ type: "prompt", at, text: answer, role: "remark" });
  if (steering) events.push({ type: "prompt", at, text: steering });
  return events;
}

function readUserRow(row: Json, said: string, images: number | undefined, at: Time, facts: Facts): Event[] {
  // Any other kind marks a row that Hermes wrote for the model.
  const isTyped = !row.display_kind || row.display_kind === "steer" || row.display_kind === "skill_invocation";
  const typed = isTyped ? findTypedText(said) : "";
  if (!typed && !(isTyped && images)) return [];
  if (facts.subagent) return [{ type: "notice", at, notice: "task", text: typed }];
  return [{ type: "prompt", at, text: typed, images, role: facts.automated ? "carried" : undefined }];
}

function readAssistantRow(row: Json, said: string, at: Time, { cwd }: Facts, delegations: Delegations): Event[] {
  const events: Event[] = [];
  const thought = text(row.reasoning)?.trim() || text(row.reasoning_content)?.trim();
  if (thought) events.push({ type: "thinking", at, text: thought });
  if (said.trim() && row.display_kind !== "hidden") events.push({ type: "reply", at, text: said });
  for (const call of records(jsonColumn(row.tool_calls))) {
    const { name, arguments: input } = isRecord(call.function) ? call.function : call;
    events.push(delegations.note(describeCall({ at, id: call.id, name, input, cwd })));
  }
  return events;
}

export function readMessage(row: Json, facts: Facts, delegations: Delegations): Event[] {
  const at = time(row.timestamp);
  const { said, images } = readContent(row);
  if (row.role === "tool") return readToolRow(row, said, at, delegations);
  if (row.role !== "user" && row.role !== "assistant") return [];
  const { own, hasSummary } = splitSummary(said, row._compressed_summary === 1);
  const events =
    row.role === "user" ? readUserRow(row, own, images, at, facts) : readAssistantRow(row, own, at, facts, delegations);
  return hasSummary ? [{ type: "notice", at, notice: "compacted" }, ...events] : events;
}
