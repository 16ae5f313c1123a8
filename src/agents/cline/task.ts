/** The format of the command line up to version 2 and of the extension up to version 3. */
import { basename, dirname, join } from "node:path";
import type { Entry, Time, Usage } from "../../model/event.ts";
import { asList, asNumber, asRecord, asRecords, asText, asTime, isRecord, type Json } from "../../model/json.ts";
import type { Recorder, Source } from "../agent.ts";
import { joinBlockTexts } from "../shared/blocks.ts";
import { Delegations, type SubagentTask } from "../shared/delegations.ts";
import { readDocument } from "../shared/documents.ts";
import { createUserEntry } from "../shared/events.ts";
import { findTextArgument } from "../shared/tools.ts";
import { TrackedFs } from "../shared/tracked-fs.ts";
import { ApiHistory } from "./api-history.ts";
import { parseClineCall } from "./tools.ts";
import { findUsage, parseDetails } from "./usage.ts";

export const TIMELINE = "ui_messages.json";
export const API_HISTORY = "api_conversation_history.json";
export const isTask = (path: string) => basename(path) === TIMELINE;

const WORKING_FOLDER = /^# Current Work(?:ing|space) Directory \((.+)\) Files/m;
const TOOL_NAMES = new Map([
  ["readFile", "read_file"],
  ["editedExistingFile", "replace_in_file"],
  ["newFileCreated", "write_to_file"],
]);

const getKind = (item: Json) => item.say ?? item.ask;

function parseEntry(item: Json, at: Time, isFirst: boolean): Entry | undefined {
  const kind = getKind(item);
  const said = asText(item.text) ?? "";
  if (kind === "task" || kind === "user_feedback" || (isFirst && kind === "text"))
    return createUserEntry(at, said, asList(item.images).length)[0];
  if (kind === "condense_context" && isRecord(item.contextCondense))
    return { type: "notice", at, notice: "compacted", text: asText(item.contextCondense.summary) };
  if (!said.trim()) return undefined;
  if (kind === "reasoning") return { type: "thinking", at, text: said };
  if (kind === "text" || item.say === "completion_result")
    return { type: "reply", at, text: said.replace(/HAS_CHANGES$/, "") };
  if (kind === "followup" || kind === "plan_mode_respond") {
    return { type: "reply", at, text: findTextArgument(parseDetails(item), ["question", "response"]) ?? said };
  }
  return kind === "api_req_failed" ? { type: "notice", at, notice: "error", text: said } : undefined;
}

/** Builds a tool's entries from the timeline alone, for a task whose API history is missing. */
function parseToolEntries(item: Json, after: Json, id: string, cwd: string | undefined): Entry[] {
  const at = asTime(item.ts);
  const createResult = (text: string, failed: boolean): Entry => ({ type: "result", at, callId: id, text, failed });
  if (getKind(item) === "command") {
    const input = { command: asText(item.text)?.replace(/REQ_APP$/, "") };
    const call = parseClineCall({ at, id, name: "execute_command", input, cwd });
    return getKind(after) === "command_output" ? [call, createResult(asText(after.text) ?? "", false)] : [call];
  }
  if (getKind(item) !== "tool") return [];
  const { tool, path, content } = parseDetails(item);
  const name = TOOL_NAMES.get(asText(tool) ?? "") ?? tool;
  const input = { path, content: tool === "readFile" ? undefined : content };
  return [parseClineCall({ at, id, name, input, cwd }), createResult("", getKind(after) === "diff_error")];
}

function readApiHistory(folder: string, out: Recorder): readonly unknown[] {
  const path = join(folder, API_HISTORY);
  if (!new TrackedFs().isFile(path)) return [];
  try {
    return asList(readDocument(path));
  } catch {
    out.skip();
    return [];
  }
}

/** How the tasks of a fork of Cline differ. */
type Dialect = Readonly<{ inputIncludesWrites?: boolean; findChildren?(): readonly SubagentTask[] }>;

/** The user's answer to these is about a question or a call, and does not start a turn. */
const ASKS_FOR_REMARK = new Set<unknown>(["followup", "tool", "command", "use_mcp_server", "browser_action_launch"]);

/** A subtask starts with its parent's request. `asked` is the kind of the open question. */
function assignAuthor(entry: Entry, isSubtask: boolean, asked: unknown): Entry {
  if (entry.type !== "prompt") return entry;
  if (isSubtask) return { type: "notice", at: entry.at, notice: "task", text: entry.text };
  return ASKS_FOR_REMARK.has(asked) ? { ...entry, role: "remark" } : entry;
}

export function readTask({ path, facts }: Source, out: Recorder, dialect: Dialect = {}): undefined {
  const timeline = readDocument(path);
  if (!Array.isArray(timeline)) throw new Error("not a timeline: expected a JSON array");
  const folder = dirname(path);
  const messages = readApiHistory(folder, out);
  const cwd = facts?.cwd ?? WORKING_FOLDER.exec(joinBlockTexts(asRecord(messages[0]).content))?.[1];
  const used = asRecords(new TrackedFs().json(join(folder, "task_metadata.json")).model_usage);
  let model = facts?.model ?? asText(used.at(-1)?.model_id);
  out.facts({ id: basename(folder), cwd, model, parentId: facts?.parentId });

  const history = new ApiHistory(messages, cwd, new Delegations(dialect.findChildren ?? (() => [])), out);
  let usage: Usage | undefined;
  let requests = 0;
  let asked: unknown;
  let at: Time = null;
  const endResponse = (lastMessage: number) => {
    history.readThrough(lastMessage, at);
    if (usage) out.add(usage);
    usage = undefined;
  };
  for (const [i, item] of timeline.entries()) {
    if (!isRecord(item)) {
      out.skip();
      continue;
    }
    out.count?.(item);
    const kind = getKind(item);
    // The index is that of the last message at the time; the one after it holds the results. Each request adds two.
    const index = asNumber(item.conversationHistoryIndex);
    if (kind === "api_req_started" || kind === "user_feedback") {
      const last = index === undefined ? (history.findLastBy(asTime(item.ts)) ?? 2 * requests) : index + 1;
      endResponse(last);
      model = history.findModel(last) ?? model;
    }
    at = asTime(item.ts);
    const spent = findUsage(item, model, dialect.inputIncludesWrites);
    if (kind === "api_req_started") {
      usage = spent;
      requests += 1;
    } else if (spent) out.add(spent);
    const entry = parseEntry(item, at, i === 0);
    if (entry) out.add(assignAuthor(entry, i === 0 && facts?.parentId !== undefined, asked));
    if (kind !== "checkpoint_saved" && kind !== "checkpoint_created") asked = item.ask;
    if (messages.length === 0)
      for (const each of parseToolEntries(item, asRecord(timeline[i + 1]), `${i}`, cwd)) out.add(each);
  }
  endResponse(messages.length);
  out.facts({ model });
}
