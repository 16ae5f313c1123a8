import type { Event, Time, ToolResult } from "../../model/event.ts";
import { asRecord, asRecords, asText, asTime, isRecord, type Json, parseJson } from "../../model/json.ts";
import type { SessionFacts } from "../../model/session.ts";
import { collectArgumentValues } from "../shared/arguments.ts";
import { joinBlockTexts } from "../shared/blocks.ts";
import { parseJsonColumn } from "../shared/database.ts";
import type { Delegations } from "../shared/delegations.ts";
import { defineTools } from "../shared/tool-table.ts";
import { describeBySubject, describeMergedChecklist, edit, patch, toExitStatus } from "../shared/tools.ts";
import { findTypedText, splitSteering, splitSummary } from "./user-input.ts";

const describeCall = defineTools(
  {
    run: ["terminal"],
    read: ["read_file"],
    write: ["write_file"],
    search: ["search_files"],
    fetch: ["web_search", "web_extract", "browser_navigate"],
  },
  {
    patch: (input, cwd, raw) => (input.mode === "patch" ? patch : edit)(input, cwd, raw),
    delegate_task: describeBySubject("delegate", "goal"),
    todo: describeMergedChecklist,
    todo_list: describeMergedChecklist,
  },
);

/** Content with images is stored as JSON after this prefix. */
const JSON_PREFIX = "\0json:";

export function readHermesContent({ content }: Json): { said: string; images?: number } {
  const stored = asText(content) ?? "";
  if (!stored.startsWith(JSON_PREFIX)) return { said: stored };
  const value = parseJson(stored.slice(JSON_PREFIX.length));
  const parts = isRecord(value) ? value.content : value;
  const images = asRecords(parts).filter(({ type }) => asText(type)?.includes("image")).length;
  return { said: joinBlockTexts(parts), images: images || undefined };
}

/** Tools answer in JSON, which a hint in brackets may follow. */
function readResult(said: string, callId: string, at: Time): ToolResult {
  const end = said.lastIndexOf("}\n\n[") + 1;
  const value = said.startsWith("{") ? (parseJson(said) ?? parseJson(said.slice(0, end))) : undefined;
  if (!isRecord(value)) {
    const cause = /^\[Tool execution (?:cancelled|skipped)/.test(said) ? "cancelled" : undefined;
    const failed = Boolean(cause) || said.startsWith("Error executing tool");
    return { type: "result", at, callId, text: said, failed, cause };
  }
  const { output, content, error, exit_code, status, success } = value;
  const main = asText(output) ?? asText(content);
  const shown = main === undefined ? collectArgumentValues(value) : [main, asText(error) ?? ""];
  const cause = status === "blocked" ? "refused" : undefined;
  const exit = toExitStatus(cause ? undefined : exit_code);
  const failed = exit.failed || Boolean(cause || error) || success === false || status === "error";
  return { type: "result", at, callId, text: shown.filter(Boolean).join("\n"), ...exit, failed, cause };
}

function readToolRow(row: Json, said: string, at: Time, delegations: Delegations): Event[] {
  const { rest, steering } = splitSteering(said);
  const callId = asText(row.tool_call_id) ?? "";
  const answer = row.tool_name === "clarify" ? asText(asRecord(parseJson(rest)).user_response) : undefined;
  const events: Event[] = [{ ...readResult(rest, callId, at), childId: delegations.getChildId(callId) }];
  // Without an answer, Hermes writes one of its own.
  if (answer && !/^(?:\[|The user did not )/.test(answer))
    events.push({ type: "prompt", at, text: answer, role: "remark" });
  if (steering) events.push({ type: "prompt", at, text: steering });
  return events;
}

function readUserRow(row: Json, said: string, images: number | undefined, at: Time, facts: SessionFacts): Event[] {
  // Any other kind marks a row that Hermes wrote for the model.
  const isTyped = !row.display_kind || row.display_kind === "steer" || row.display_kind === "skill_invocation";
  const typed = isTyped ? findTypedText(said) : "";
  if (!typed && !(isTyped && images)) return [];
  if (facts.subagent) return [{ type: "notice", at, notice: "task", text: typed }];
  return [{ type: "prompt", at, text: typed, images, role: facts.automated ? "carried" : undefined }];
}

function readAssistantRow(row: Json, said: string, at: Time, { cwd }: SessionFacts, delegations: Delegations): Event[] {
  const events: Event[] = [];
  const thought = asText(row.reasoning)?.trim() || asText(row.reasoning_content)?.trim();
  if (thought) events.push({ type: "thinking", at, text: thought });
  if (said.trim() && row.display_kind !== "hidden") events.push({ type: "reply", at, text: said });
  for (const call of asRecords(parseJsonColumn(row.tool_calls))) {
    const { name, arguments: input } = isRecord(call.function) ? call.function : call;
    events.push(delegations.trackCall(describeCall({ at, id: call.id, name, input, cwd })));
  }
  return events;
}

export function readHermesMessage(row: Json, facts: SessionFacts, delegations: Delegations): Event[] {
  const at = asTime(row.timestamp);
  const { said, images } = readHermesContent(row);
  if (row.role === "tool") return readToolRow(row, said, at, delegations);
  if (row.role !== "user" && row.role !== "assistant") return [];
  const { own, hasSummary } = splitSummary(said, row._compressed_summary === 1);
  const events =
    row.role === "user" ? readUserRow(row, own, images, at, facts) : readAssistantRow(row, own, at, facts, delegations);
  return hasSummary ? [{ type: "notice", at, notice: "compacted" }, ...events] : events;
}
