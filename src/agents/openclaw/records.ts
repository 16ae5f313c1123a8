/** OpenClaw's records are pi's, with other tools and with messages that its gateway writes in the user's role. */
import type { Event, Time, ToolResult } from "../../model/event.ts";
import { asNumber, asRecord, asText, type Json } from "../../model/json.ts";
import type { SessionFacts } from "../../model/session.ts";
import type { Recorder } from "../agent.ts";
import { readPiTree, type VisitRecords } from "../pi/read.ts";
import { countImages, joinBlockTexts } from "../shared/blocks.ts";
import { defineTools } from "../shared/tool-table.ts";
import { describeBySubject, toExitStatus } from "../shared/tools.ts";

const describeCall = defineTools(
  {
    run: ["exec", "bash"],
    read: ["read"],
    edit: ["edit"],
    write: ["write"],
    patch: ["apply_patch"],
    search: ["grep", "find", "ls", "memory_search"],
    fetch: ["web_search", "web_fetch"],
    checklist: ["update_plan"],
  },
  { sessions_spawn: describeBySubject("delegate", "label", "task") },
);

const HEADING = String.raw`^.{0,200}(?:⟦openclaw:ctx⟧|\(untrusted[^)\n]{0,60}\):)\n`;
/** What the gateway puts around a message. A block under a heading is JSON in a fence, or else ends at an empty line. */
const CONTEXT = [
  new RegExp(String.raw`${HEADING}(?:\x60{3}json\n[\s\S]*?(?:\n\x60{3}|(?![\s\S]))|(?:.+\n?)*)`, "gm"),
  /<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>[\s\S]*?(?:<<<END_OPENCLAW_INTERNAL_CONTEXT>>>|$)/g,
  /^Context:\n<active_memory_plugin>[\s\S]*?(?:<\/active_memory_plugin>|(?![\s\S]))/gm,
  /^Use the following explicitly referenced skills[\s\S]*?\nUser request:\n/g,
  /^(?:System(?: \(untrusted\))?: \[.*\n*)+/g,
  /^\[[A-Z][\w-]+ (?:.{0,120}? )?\d{4}-\d\d-\d\d[ T]\d\d:\d\d[^\]\n]{0,40}\] */g,
  /\n\[message_id: [^\]\n]+\]$/g,
];
const GENERATED =
  /^(?:\[OpenClaw [a-z ]+\]|\[Inter-session message\]|\[System Message\]|Read HEARTBEAT\.md |A new session was started via |Pre-compaction memory flush\.)/;
const SCHEDULED = /^\[cron:[^\]\n]*\] */;
/** These model names mark copies of delivered messages and the gateway's own notes, which no model wrote. */
const PLACEHOLDER_MODELS = new Set<unknown>(["delivery-mirror", "gateway-injected"]);

function readUserMessage({ content, provenance }: Json, at: Time, { subagent, automated }: SessionFacts): Event[] {
  const said = CONTEXT.reduce((rest, pattern) => rest.replace(pattern, "").trim(), joinBlockTexts(content));
  const images = countImages(content) || undefined;
  if ((!said && !images) || GENERATED.test(said)) return [];
  if (subagent) return [{ type: "notice", at, notice: "task", text: said }];
  if (automated || SCHEDULED.test(said))
    return [{ type: "prompt", at, text: said.replace(SCHEDULED, ""), role: "carried" }];
  return (asRecord(provenance).kind ?? "external_user") === "external_user"
    ? [{ type: "prompt", at, text: said, images }]
    : [];
}

/** A command that exits non-zero is not marked as an error. */
function readOutcome({ details, isError }: Json): Partial<ToolResult> {
  const { exitCode, status, durationMs } = asRecord(details);
  if (status === "approval-unavailable" || status === "forbidden") return { failed: true, cause: "refused" };
  const exit = toExitStatus(exitCode);
  const failed = isError === true || exit.failed || status === "failed" || status === "error";
  return { ...exit, failed, durationMs: asNumber(durationMs) };
}

/** Gives a record the links and the type that it would have in pi. One without `parentId` follows the record before it. */
function toPiRecord(row: Json): Json {
  if (row.type === "leaf") return { ...row, parentId: row.targetId };
  const type = PLACEHOLDER_MODELS.has(asRecord(row.message).model) ? "custom" : row.type;
  const isBeside = row.type === "reset" || row.appendMode === "side";
  return type === row.type && !isBeside ? row : { ...row, type, parentId: isBeside ? undefined : row.parentId };
}

/**
 * Derives facts from a conversation key such as `agent:main:cron:ID`. The key is stored as the agent's name for the
 * project.
 */
export function describeKey(key: unknown, agent: string): SessionFacts {
  const given = asText(key);
  if (!given) return {};
  const full = given.startsWith("agent:") ? given : `agent:${agent}:${given}`;
  const kind = full.split(":")[2];
  return { projectRaw: full, subagent: kind === "subagent", automated: kind === "cron" || kind === "hook" };
}

export function readOpenclawTranscript(visitRecords: VisitRecords, facts: SessionFacts, out: Recorder): void {
  readPiTree((counter, visit) => visitRecords(counter, (row) => visit(toPiRecord(row))), out, {
    describeCall,
    readUserMessage: (message, at) => readUserMessage(message, at, facts),
    readOutcome,
    isCopy: facts.forkedFrom !== undefined,
  });
}
