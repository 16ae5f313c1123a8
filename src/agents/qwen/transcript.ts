import { basename } from "node:path";
import type { Event, Time } from "../../model/event.ts";
import { asRecord, asText, asTime, isRecord, type Json } from "../../model/json.ts";
import type { Recorder, Source } from "../agent.ts";
import { readRecords } from "../shared/lines.ts";
import { joinPartTexts, parsePromptParts, parseSpeechParts, toParts } from "../shared/parts.ts";
import { parseQwenCall, parseQwenResult } from "./calls.ts";
import { BackgroundRequests, parseQwenUsage } from "./tokens.ts";

const MID_TURN_PREFIX = /^\[User message received [^\]\n]*\]:\s*/;

function parseUserEvents(row: Json, parts: readonly Json[], at: Time): Event[] {
  // `ah` marks the prompts that it writes, since nothing was added to them.
  if (row.verbatim === true) return [{ type: "prompt", at, text: joinPartTexts(parts) }];
  const sent = parts.filter((part) => !asText(part.text)?.startsWith("<system-reminder>"));
  const prompt = parsePromptParts(sent, at);
  if (!prompt) return [];
  if (row.isSidechain === true) return [{ type: "notice", at, notice: "task", text: prompt.text }];
  // Notifications and scheduled prompts have subtypes of their own.
  const isMidTurn = row.subtype === "mid_turn_user_message";
  if ((row.provenance ?? "real_user") !== "real_user" || (row.subtype && !isMidTurn)) return [];
  return [isMidTurn ? { ...prompt, text: prompt.text.replace(MID_TURN_PREFIX, "") } : prompt];
}

function parseSystemEvents({ subtype, systemPayload }: Json, at: Time): Event[] {
  const { phase, rawCommand, hiddenInvocation, sentToModel } = asRecord(systemPayload);
  if (subtype === "chat_compression") return [{ type: "notice", at, notice: "compacted" }];
  const typed = subtype === "slash_command" && phase === "invocation" && !hiddenInvocation;
  if (typed && sentToModel === true) return [{ type: "prompt", at, text: asText(rawCommand) ?? "" }];
  return typed ? [{ type: "notice", at, notice: "command", text: asText(rawCommand) }] : [];
}

function parseEvents(row: Json, cwd: string | undefined): Event[] {
  const at = asTime(row.timestamp);
  const parts = toParts(asRecord(row.message).parts);
  const pickParts = (name: string) => parts.map((part) => part[name]).filter(isRecord);
  if (row.type === "user") return parseUserEvents(row, parts, at);
  if (row.type === "system") return parseSystemEvents(row, at);
  if (row.type === "tool_result")
    return pickParts("functionResponse").map((response) =>
      parseQwenResult(response, asRecord(row.toolCallResult), at, cwd),
    );
  if (row.type !== "assistant") return [];
  return [
    ...parseSpeechParts(parts, at),
    ...pickParts("functionCall").map((call) => parseQwenCall(call, at, cwd)),
    ...(isRecord(row.usageMetadata) ? [parseQwenUsage(row, at)] : []),
  ];
}

export function readQwenTranscript({ path }: Source, out: Recorder): undefined {
  // The number of the entry that follows each record. A rewind may point at a record of any type.
  const after = new Map<unknown, number>([[null, 0]]);
  const background = new BackgroundRequests();
  let home: string | undefined;
  // A custom command is followed by its expanded text, in the record of an ordinary prompt.
  let awaitsExpansion = false;
  out.facts({ id: basename(path, ".jsonl").replace(/^agent-/, "") });
  readRecords(path, out, (row) => {
    const cwd = asText(row.cwd) || home;
    const forkedFrom = asText(asRecord(row.forkedFrom).sessionId);
    home ??= cwd;
    if (cwd && cwd !== home) out.folder(cwd);
    out.facts({ cwd: home, forkedFrom, branch: asText(row.gitBranch) || undefined, model: asText(row.model) });
    // A subagent's records carry its parent's session id.
    if (row.isSidechain === true) out.facts({ id: asText(row.agentId), parentId: asText(row.sessionId) });
    else out.facts({ id: asText(row.sessionId) });
    if (row.subtype === "custom_title") out.facts({ title: asText(asRecord(row.systemPayload).customTitle) });
    if (row.subtype === "rewind") out.rewind(after.get(row.parentUuid) ?? out.next);
    const events = awaitsExpansion && row.type === "user" && !row.subtype ? [] : parseEvents(row, cwd);
    for (const event of events) out.add(event);
    if (row.type !== "system" || events.length > 0)
      awaitsExpansion = row.type === "system" && events[0]?.type === "prompt";
    if (forkedFrom) out.inherit();
    if (asText(row.uuid)) after.set(row.uuid, out.next);
    background.addRow(row);
  });
  for (const usage of background.list()) out.add(usage);
}
