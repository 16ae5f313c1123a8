/** The format of the command line up to version 2 and of the extension up to version 3. */
import { basename, dirname, join } from "node:path";
import type { Entry, Time, Usage } from "../../model/event.ts";
import { isRecord, type Json, list, number, parseJson, record, records, text, time } from "../../model/json.ts";
import type { Recorder, Source } from "../agent.ts";
import { contentText } from "../shared/blocks.ts";
import { Disk } from "../shared/disk.ts";
import { readDocument } from "../shared/documents.ts";
import { argument } from "../shared/tools.ts";
import { Exchanges } from "./exchanges.ts";
import { callOf, usageOf } from "./tools.ts";

export const TIMELINE = "ui_messages.json";
export const EXCHANGES = "api_conversation_history.json";

const WORKING_FOLDER = /^# Current Working Directory \((.+)\) Files/m;
const TOOL_NAMES = new Map([
  ["readFile", "read_file"],
  ["editedExistingFile", "replace_in_file"],
  ["newFileCreated", "write_to_file"],
]);

const kindOf = (item: Json) => item.say ?? item.ask;
const detailsOf = (item: Json) => record(parseJson(text(item.text) ?? ""));

function entryOf(item: Json, at: Time, isFirst: boolean): Entry | undefined {
  const kind = kindOf(item);
  const said = text(item.text) ?? "";
  if (kind === "task" || kind === "user_feedback" || (isFirst && kind === "text")) {
    const images = list(item.images).length || undefined;
    return said.trim() || images ? { type: "prompt", at, text: said, images } : undefined;
  }
  if (!said.trim()) return undefined;
  if (kind === "reasoning") return { type: "thinking", at, text: said };
  if (kind === "text" || item.say === "completion_result")
    return { type: "reply", at, text: said.replace(/HAS_CHANGES$/, "") };
  if (kind === "followup" || kind === "plan_mode_respond") {
    return { type: "reply", at, text: argument(detailsOf(item), ["question", "response"]) ?? said };
  }
  return kind === "api_req_failed" ? { type: "notice", at, notice: "error", text: said } : undefined;
}

/** What the timeline alone tells of a tool, for a task whose exchanges are lost. */
function toolEntries(item: Json, after: Json, id: string, cwd: string | undefined): Entry[] {
  const at = time(item.ts);
  const result = (said: string, failed: boolean): Entry => ({ type: "result", at, callId: id, text: said, failed });
  if (kindOf(item) === "command") {
    const call = callOf({
      at,
      id,
      name: "execute_command",
      input: { command: text(item.text)?.replace(/REQ_APP$/, "") },
      cwd,
    });
    return kindOf(after) === "command_output" ? [call, result(text(after.text) ?? "", false)] : [call];
  }
  if (kindOf(item) !== "tool") return [];
  const { tool, path, content } = detailsOf(item);
  const name = TOOL_NAMES.get(text(tool) ?? "") ?? tool;
  const input = { path, content: tool === "readFile" ? undefined : content };
  return [callOf({ at, id, name, input, cwd }), result("", kindOf(after) === "diff_error")];
}

/** Sums of requests that have no item of their own: those that restoring a checkpoint removed, and those of subagents. */
const TOTALS = new Set<unknown>(["deleted_api_reqs", "subagent_usage"]);

function requestUsage(item: Json, model: string | undefined): Usage | undefined {
  const { tokensIn: input, tokensOut: output, cacheReads: cacheRead, cacheWrites: cacheWrite, cost } = detailsOf(item);
  return input === undefined
    ? undefined
    : usageOf({ input, output, cacheRead, cacheWrite, cost }, model, time(item.ts));
}

function readExchanges(folder: string, out: Recorder): readonly unknown[] {
  const path = join(folder, EXCHANGES);
  if (!new Disk().isFile(path)) return [];
  try {
    return list(readDocument(path));
  } catch {
    out.skip();
    return [];
  }
}

export function readTask({ path, facts }: Source, out: Recorder): undefined {
  const timeline = readDocument(path);
  if (!Array.isArray(timeline)) throw new Error("not a timeline: it is no list");
  const folder = dirname(path);
  const messages = readExchanges(folder, out);
  const cwd = facts?.cwd ?? WORKING_FOLDER.exec(contentText(record(messages[0]).content))?.[1];
  const used = records(new Disk().json(join(folder, "task_metadata.json")).model_usage);
  const model = facts?.model ?? text(used.at(-1)?.model_id);
  out.facts({ id: basename(folder), cwd, model });

  const exchanges = new Exchanges(messages, cwd, out);
  let usage: Usage | undefined;
  let requests = 0;
  let at: Time = null;
  const endResponse = (lastMessage: number) => {
    exchanges.readThrough(lastMessage, at);
    if (usage) out.add(usage);
    usage = undefined;
  };
  for (const [i, item] of timeline.entries()) {
    if (!isRecord(item)) {
      out.skip();
      continue;
    }
    const kind = kindOf(item);
    // The index is that of the last message at the time; the one after it holds the results. Each request adds two.
    const index = number(item.conversationHistoryIndex);
    if (kind === "api_req_started" || kind === "user_feedback")
      endResponse(index === undefined ? 2 * requests : index + 1);
    at = time(item.ts);
    if (kind === "api_req_started") {
      usage = requestUsage(item, text(record(item.modelInfo).modelId) ?? model);
      requests += 1;
    }
    const total = TOTALS.has(kind) && requestUsage(item, model);
    if (total) out.add({ ...total, summed: true });
    const entry = entryOf(item, at, i === 0);
    const isAnswer = entry?.type === "prompt" && record(timeline[i - 1]).ask === "followup";
    if (entry) out.add(isAnswer ? { ...entry, role: "remark" } : entry);
    if (messages.length === 0)
      for (const each of toolEntries(item, record(timeline[i + 1]), `${i}`, cwd)) out.add(each);
  }
  endResponse(messages.length);
}
