import { basename, dirname, join } from "node:path";
import type { Entry, Notice, ToolResult } from "../../model/event.ts";
import { asNumber, asRecord, asRecords, asText, asTime, isRecord, type Json } from "../../model/json.ts";
import type { Recorder, Source } from "../agent.ts";
import { joinBlockTexts } from "../shared/blocks.ts";
import { Delegations, type SubagentTask } from "../shared/delegations.ts";
import { createSpeech, createUsage, createUserEntry, parseTimes, subtractCached } from "../shared/events.ts";
import { readRecords, UNCOUNTED } from "../shared/lines.ts";
import { findExitStatus } from "../shared/tools.ts";
import { TrackedFs } from "../shared/tracked-fs.ts";
import { describeCall } from "./tools.ts";

export const MESSAGES = "messages.jsonl";
export const META = "meta.json";

const TOTALS = ["session_prompt_tokens", "session_completion_tokens", "session_cached_tokens", "session_cost"];
const readMeta = (folder: string) => new TrackedFs().json(join(folder, META));
const getId = (folder: string, meta = readMeta(folder)) => asText(meta.session_id) || basename(folder);

/** Visits another session's messages. Errors in them are counted when that session is read. */
function visitMessages(folder: string, visit: (message: Json) => unknown): void {
  const path = join(folder, MESSAGES);
  if (new TrackedFs().isFile(path)) readRecords(path, UNCOUNTED, visit);
}

function listChildren(folder: string): SubagentTask[] {
  return new TrackedFs().list(join(folder, "agents")).map(({ path }) => {
    let task = "";
    visitMessages(path, ({ role, content, injected }) => {
      if (role === "user" && injected !== true) task = joinBlockTexts(content);
      return !task;
    });
    return { id: getId(path), task };
  });
}

function findOriginFolder(id: string, beside: string): string | undefined {
  return new TrackedFs()
    .list(dirname(beside))
    .find(({ name, path }) => name.endsWith(`_${id.slice(0, 8)}`) && path !== beside)?.path;
}

/** Compaction starts a new session whose totals continue from the old one's. A fork counts from zero. */
function subtractEarlierTotals(stats: Json, origin: string, out: Recorder): Json {
  out.needs(join(origin, META));
  const before = asRecord(readMeta(origin).stats);
  const gains = TOTALS.flatMap((name) => {
    const total = asNumber(stats[name]);
    return total === undefined ? [] : [[name, total - (asNumber(before[name]) ?? 0)] as const];
  });
  const restarted = gains.some(([name, gain]) => gain < 0 && name !== "session_cost");
  return restarted ? stats : Object.fromEntries(gains.map(([name, gain]) => [name, Math.max(0, gain)]));
}

/** A fork copies messages with their ids. A session that continues after compaction copies none. */
function readMessageIds(origin: string, out: Recorder): Set<unknown> {
  const ids = new Set<unknown>();
  out.needs(join(origin, MESSAGES));
  visitMessages(origin, ({ message_id }) => ids.add(message_id));
  ids.delete(undefined);
  return ids;
}

function parseInjectedNotice(said: string): Notice[] {
  if (said.startsWith("Manual `!` command"))
    return [{ type: "notice", at: null, notice: "shell", text: said.replace(/^.*\s*/, "") }];
  return said.includes("<compaction_summary>") ? [{ type: "notice", at: null, notice: "compacted" }] : [];
}

function parseResult({ name, content, tool_call_id }: Json, delegations: Delegations): ToolResult {
  const whole = joinBlockTexts(content);
  const [opening, tag] = /^<(tool_error|user_cancellation)>/.exec(whole) ?? [];
  const said = opening ? whole.slice(opening.length).replace(`</${tag}>`, "") : whole;
  const pattern = tag ? /^Return code: (-?\d+)$/m : /^returncode: (-?\d+)$/m;
  const { exitCode, failed } = findExitStatus(name === "bash" ? said : "", pattern);
  const callId = asText(tool_call_id) ?? "";
  const childId = delegations.getChildId(callId);
  const cause = tag === "user_cancellation" ? "refused" : undefined;
  return { type: "result", at: null, callId, text: said, failed: failed || Boolean(tag), cause, exitCode, childId };
}

type MessageContext = Readonly<{ cwd: string | undefined; subagent: boolean; delegations: Delegations }>;

function parseMessage(message: Json, { cwd, subagent, delegations }: MessageContext): Entry[] {
  if (message.role === "tool") return [parseResult(message, delegations)];
  const said = joinBlockTexts(message.content);
  if (message.injected === true) return parseInjectedNotice(said);
  if (message.role === "user") return createUserEntry(null, said, 0, subagent);
  if (message.role !== "assistant") return [];
  const calls = asRecords(message.tool_calls).map((call) => {
    const { name, arguments: input } = asRecord(call.function);
    return delegations.trackCall(describeCall({ at: null, id: call.id, name, input, cwd }));
  });
  return [...createSpeech("thinking", null, message.reasoning_content), ...createSpeech("reply", null, said), ...calls];
}

export function readVibeSession({ path }: Source, out: Recorder): undefined {
  const folder = dirname(path);
  const meta = readMeta(folder);
  const subagent = basename(dirname(folder)) === "agents";
  if (subagent) out.needs(join(dirname(dirname(folder)), META));
  const forkedFrom = (!subagent && asText(meta.parent_session_id)) || undefined;
  const cwd = asText(asRecord(meta.environment).working_directory);
  const model = asText(asRecord(meta.config).active_model);
  out.facts({
    id: getId(folder, meta),
    parentId: subagent ? getId(dirname(dirname(folder))) : undefined,
    forkedFrom,
    cwd,
    model,
    title: asText(meta.title),
    branch: asText(meta.git_branch),
    ...parseTimes(meta.start_time, meta.end_time),
    resumable: Boolean(asText(meta.session_id)),
  });

  const context = { cwd, subagent, delegations: new Delegations(() => listChildren(folder)) };
  const origin = forkedFrom && findOriginFolder(forkedFrom, folder);
  const copied = origin ? readMessageIds(origin, out) : new Set();
  let isFork = false;
  let copying = copied.size > 0;
  readRecords(path, out, (message) => {
    // Tool results have no id, and go with the message before them.
    if (copying && message.role !== "tool" && !copied.has(message.message_id)) {
      if (out.next > 0) out.inherit();
      copying = false;
    }
    isFork ||= copying;
    for (const entry of parseMessage(message, context)) out.add(entry);
  });
  if (copying) out.inherit();

  if (!isRecord(meta.stats)) return;
  const stats = origin && !isFork ? subtractEarlierTotals(meta.stats, origin, out) : meta.stats;
  const counts = [stats.session_prompt_tokens, stats.session_completion_tokens, stats.session_cached_tokens];
  const usage = createUsage(asTime(meta.end_time) ?? asTime(meta.start_time), model, counts);
  out.add({ ...subtractCached(usage), summed: true, costUsd: asNumber(stats.session_cost) });
}
