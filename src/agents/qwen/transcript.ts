import { basename } from "node:path";
import type { Event, Time } from "../../model/event.ts";
import { isRecord, type Json, record, text, time } from "../../model/json.ts";
import type { Recorder, Source } from "../agent.ts";
import { readRecords } from "../shared/lines.ts";
import { partsOf, promptOf, speechIn } from "../shared/parts.ts";
import { callOf, resultOf } from "./calls.ts";
import { BackgroundRequests, parseUsage } from "./tokens.ts";

const MID_TURN_PREFIX = /^\[User message received [^\]\n]*\]:\s*/;

function userEvents(row: Json, parts: readonly Json[], at: Time): Event[] {
  const prompt = promptOf(
    parts.filter((part) => !text(part.text)?.startsWith("<system-reminder>")),
    at,
  );
  if (!prompt) return [];
  if (row.isSidechain === true) return [{ type: "notice", at, notice: "task", text: prompt.text }];
  // Notifications and scheduled prompts have subtypes of their own.
  const isMidTurn = row.subtype === "mid_turn_user_message";
  if ((row.provenance ?? "real_user") !== "real_user" || (row.subtype && !isMidTurn)) return [];
  return [isMidTurn ? { ...prompt, text: prompt.text.replace(MID_TURN_PREFIX, "") } : prompt];
}

function systemEvents({ subtype, systemPayload }: Json, at: Time): Event[] {
  const { phase, rawCommand, hiddenInvocation, sentToModel } = record(systemPayload);
  if (subtype === "chat_compression") return [{ type: "notice", at, notice: "compacted" }];
  const typed = subtype === "slash_command" && phase === "invocation" && !hiddenInvocation;
  if (typed && sentToModel === true) return [{ type: "prompt", at, text: text(rawCommand) ?? "" }];
  return typed ? [{ type: "notice", at, notice: "command", text: text(rawCommand) }] : [];
}

function eventsOf(row: Json, cwd: string | undefined): Event[] {
  const at = time(row.timestamp);
  const parts = partsOf(record(row.message).parts);
  const each = (name: string) => parts.map((part) => part[name]).filter(isRecord);
  if (row.type === "user") return userEvents(row, parts, at);
  if (row.type === "system") return systemEvents(row, at);
  if (row.type === "tool_result")
    return each("functionResponse").map((response) => resultOf(response, record(row.toolCallResult), at, cwd));
  if (row.type !== "assistant") return [];
  return [
    ...speechIn(parts, at),
    ...each("functionCall").map((call) => callOf(call, at, cwd)),
    ...(isRecord(row.usageMetadata) ? [parseUsage(row, at)] : []),
  ];
}

class Transcript {
  readonly #out: Recorder;
  /** The number of the entry that follows each record. A rewind may point at a record of any type. */
  readonly #after = new Map<unknown, number>([[null, 0]]);
  #cwd: string | undefined;
  /** A custom command is followed by its expanded text, in the record of an ordinary prompt. */
  #awaitsExpansion = false;

  constructor(out: Recorder) {
    this.#out = out;
  }

  take(row: Json): void {
    const out = this.#out;
    const cwd = text(row.cwd) || this.#cwd;
    const forkedFrom = text(record(row.forkedFrom).sessionId);
    this.#cwd ??= cwd;
    if (cwd && cwd !== this.#cwd) out.folder(cwd);
    out.facts({ cwd: this.#cwd, forkedFrom, branch: text(row.gitBranch) || undefined, model: text(row.model) });
    // A subagent's records carry its parent's session id.
    if (row.isSidechain === true) out.facts({ id: text(row.agentId), parentId: text(row.sessionId) });
    else out.facts({ id: text(row.sessionId) });
    if (row.subtype === "custom_title") out.facts({ title: text(record(row.systemPayload).customTitle) });
    if (row.subtype === "rewind") out.rewind(this.#after.get(row.parentUuid) ?? out.next);
    const events = this.#awaitsExpansion && row.type === "user" && !row.subtype ? [] : eventsOf(row, cwd);
    for (const event of events) out.add(event);
    if (row.type !== "system" || events.length > 0)
      this.#awaitsExpansion = row.type === "system" && events[0]?.type === "prompt";
    if (forkedFrom) out.inherit();
    if (text(row.uuid)) this.#after.set(row.uuid, out.next);
  }
}

export function readTranscript({ path }: Source, out: Recorder): undefined {
  const transcript = new Transcript(out);
  out.facts({ id: basename(path, ".jsonl").replace(/^agent-/, "") });
  const background = new BackgroundRequests();
  readRecords(path, out, (row) => {
    transcript.take(row);
    background.take(row);
  });
  for (const usage of background.list()) out.add(usage);
}
