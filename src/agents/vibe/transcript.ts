import { basename, dirname, join } from "node:path";
import type { Notice, ToolResult } from "../../model/event.ts";
import { isRecord, type Json, number, record, records, text, time } from "../../model/json.ts";
import type { Recorder, Source } from "../agent.ts";
import { contentText } from "../shared/blocks.ts";
import { type Child, Delegations } from "../shared/delegations.ts";
import { readRecords, UNCOUNTED } from "../shared/lines.ts";
import { exitIn } from "../shared/tools.ts";
import { Disk } from "../shared/tracked-fs.ts";
import { describeCall } from "./tools.ts";

export const MESSAGES = "messages.jsonl";
export const META = "meta.json";

const TOTALS = ["session_prompt_tokens", "session_completion_tokens", "session_cached_tokens", "session_cost"];
const metaOf = (folder: string) => new Disk().json(join(folder, META));
const idOf = (folder: string, meta = metaOf(folder)) => text(meta.session_id) || basename(folder);

/** Visits another session's messages. Errors in them are counted when that session is read. */
function peek(folder: string, visit: (message: Json) => unknown): void {
  const path = join(folder, MESSAGES);
  if (new Disk().isFile(path)) readRecords(path, UNCOUNTED, visit);
}

function childrenOf(folder: string): Child[] {
  return new Disk().list(join(folder, "agents")).map(({ path }) => {
    let task = "";
    peek(path, ({ role, content, injected }) => {
      if (role === "user" && injected !== true) task = contentText(content);
      return !task;
    });
    return { id: idOf(path), task };
  });
}

function originOf(id: string, beside: string): string | undefined {
  return new Disk()
    .list(dirname(beside))
    .find(({ name, path }) => name.endsWith(`_${id.slice(0, 8)}`) && path !== beside)?.path;
}

/** Compaction starts a new session whose totals continue from the old one's. A fork counts from zero. */
function sinceCompaction(stats: Json, origin: string, out: Recorder): Json {
  out.needs(join(origin, META));
  const before = record(metaOf(origin).stats);
  const gains = TOTALS.flatMap((name) => {
    const total = number(stats[name]);
    return total === undefined ? [] : [[name, total - (number(before[name]) ?? 0)] as const];
  });
  const restarted = gains.some(([name, gain]) => gain < 0 && name !== "session_cost");
  return restarted ? stats : Object.fromEntries(gains.map(([name, gain]) => [name, Math.max(0, gain)]));
}

/** A fork copies messages with their ids. A session that continues after compaction copies none. */
function messageIdsOf(origin: string, out: Recorder): Set<unknown> {
  const ids = new Set<unknown>();
  out.needs(join(origin, MESSAGES));
  peek(origin, ({ message_id }) => ids.add(message_id));
  ids.delete(undefined);
  return ids;
}

function injectedNotice(said: string): Notice | undefined {
  if (said.startsWith("Manual `!` command")) {
    return { type: "notice", at: null, notice: "shell", text: said.replace(/^.*\s*/, "") };
  }
  return said.includes("<compaction_summary>") ? { type: "notice", at: null, notice: "compacted" } : undefined;
}

function resultOf({ name, content, tool_call_id }: Json, delegations: Delegations): ToolResult {
  const whole = contentText(content);
  const [opening, tag] = /^<(tool_error|user_cancellation)>/.exec(whole) ?? [];
  const said = opening ? whole.slice(opening.length).replace(`</${tag}>`, "") : whole;
  const { exitCode, failed } = exitIn(
    name === "bash" ? said : "",
    tag ? /^Return code: (-?\d+)$/m : /^returncode: (-?\d+)$/m,
  );
  const callId = text(tool_call_id) ?? "";
  const childId = delegations.childOf(callId);
  const cause = tag === "user_cancellation" ? "refused" : undefined;
  return {
    type: "result",
    at: null,
    callId,
    text: said,
    failed: failed || tag !== undefined,
    cause,
    exitCode,
    childId,
  };
}

type Setting = Readonly<{ cwd: string | undefined; subagent: boolean; delegations: Delegations }>;

function readMessage(message: Json, { cwd, subagent, delegations }: Setting, out: Recorder): void {
  const at = null;
  const said = contentText(message.content);
  if (message.role === "tool") out.add(resultOf(message, delegations));
  else if (message.injected === true) {
    const notice = injectedNotice(said);
    if (notice) out.add(notice);
  } else if (message.role === "user" && said.trim()) {
    out.add(subagent ? { type: "notice", at, notice: "task", text: said } : { type: "prompt", at, text: said });
  } else if (message.role === "assistant") {
    const thought = text(message.reasoning_content);
    if (thought?.trim()) out.add({ type: "thinking", at, text: thought });
    if (said.trim()) out.add({ type: "reply", at, text: said });
    for (const call of records(message.tool_calls)) {
      const { name, arguments: input } = record(call.function);
      out.add(delegations.note(describeCall({ at, id: call.id, name, input, cwd })));
    }
  }
}

export function readSession({ path }: Source, out: Recorder): undefined {
  const folder = dirname(path);
  const meta = metaOf(folder);
  const subagent = basename(dirname(folder)) === "agents";
  if (subagent) out.needs(join(dirname(dirname(folder)), META));
  const forkedFrom = (!subagent && text(meta.parent_session_id)) || undefined;
  const cwd = text(record(meta.environment).working_directory);
  const model = text(record(meta.config).active_model);
  out.facts({
    id: idOf(folder, meta),
    parentId: subagent ? idOf(dirname(dirname(folder))) : undefined,
    forkedFrom,
    cwd,
    model,
    title: text(meta.title),
    branch: text(meta.git_branch),
    createdAt: time(meta.start_time) ?? undefined,
    modifiedAt: time(meta.end_time) ?? undefined,
    resumable: Boolean(text(meta.session_id)),
  });

  const setting = { cwd, subagent, delegations: new Delegations(() => childrenOf(folder)) };
  const origin = forkedFrom && originOf(forkedFrom, folder);
  const copied = origin ? messageIdsOf(origin, out) : new Set();
  let isFork = false;
  let copying = copied.size > 0;
  readRecords(path, out, (message) => {
    // Tool results have no id, and go with the message before them.
    if (copying && message.role !== "tool" && !copied.has(message.message_id)) {
      if (out.next > 0) out.inherit();
      copying = false;
    }
    isFork ||= copying;
    readMessage(message, setting, out);
  });
  if (copying) out.inherit();

  if (!isRecord(meta.stats)) return;
  const stats = origin && !isFork ? sinceCompaction(meta.stats, origin, out) : meta.stats;
  const [input, cached] = [number(stats.session_prompt_tokens), number(stats.session_cached_tokens)];
  out.add({
    type: "usage",
    summed: true,
    at: time(meta.end_time) ?? time(meta.start_time),
    model: model ?? null,
    input: input === undefined ? null : Math.max(0, input - (cached ?? 0)),
    output: number(stats.session_completion_tokens) ?? null,
    cacheRead: cached ?? null,
    cacheWrite: null,
    costUsd: number(stats.session_cost),
  });
}
