import type { Event, Time, Usage } from "../../model/event.ts";
import { asNumber, asRecord, asRecords, asText, asTime, isRecord, type Json } from "../../model/json.ts";
import type { SessionFacts } from "../../model/session.ts";
import type { Recorder } from "../agent.ts";
import { joinPartTexts } from "../shared/parts.ts";
import { parseOpencodeToolEvents } from "./tools.ts";

/** `info` is missing where the record is damaged. */
export type OpencodeMessage = Readonly<{ info: Json | undefined; parts: readonly unknown[] }>;

const PLACEHOLDER_TITLE = /^(New|Child) session - \d{4}-\d\d-\d\dT/;

function parseFacts(session: Json): SessionFacts {
  const title = asText(session.title);
  const rules = asRecords(session.permission);
  const isDenied = (name: string) => rules.some((rule) => rule.permission === name && rule.action === "deny");
  return {
    id: asText(session.id),
    parentId: asText(session.parentID) || undefined,
    cwd: asText(session.directory) || undefined,
    title: title && !PLACEHOLDER_TITLE.test(title) ? title : undefined,
    archived: Boolean(asRecord(session.time).archived),
    // `opencode run` turns off the tools that would ask the user something.
    automated: isDenied("question") && isDenied("plan_exit"),
  };
}

/** `opencode run` quotes an argument that contains a space, and escapes the quotes inside it. */
function unquote(prompt: string): string {
  const inner = /^"(.*)"$/s.exec(prompt)?.[1];
  return inner?.includes(" ") && !/(?<!\\)"/.test(inner) ? inner.replaceAll('\\"', '"') : prompt;
}

function joinWrittenText(parts: readonly Json[]): string {
  const written = parts.filter((part) => part.type === "text" && !part.synthetic && !part.ignored);
  return joinPartTexts(written).trim();
}

function parseUserEvents(parts: readonly Json[], at: Time, isTask: boolean): Event[] {
  const typed = unquote(joinWrittenText(parts));
  const images = parts.filter((part) => part.type === "file" && asText(part.mime)?.startsWith("image/")).length;
  if (!typed && images === 0) return [];
  return [isTask ? { type: "notice", at, notice: "task", text: typed } : { type: "prompt", at, text: typed, images }];
}

function toShellNotice(part: Json, at: Time): Event {
  const { input, output } = asRecord(part.state);
  const shown = `${asText(asRecord(input).command) ?? ""}\n${asText(output) ?? ""}`;
  return { type: "notice", at, notice: "shell", text: shown.trimEnd() };
}

function parsePartEvents(part: Json, at: Time, cwd: string | undefined): Event[] {
  if (part.type === "tool") return parseOpencodeToolEvents(part, at, cwd);
  const type = part.type === "text" ? "reply" : part.type === "reasoning" ? "thinking" : undefined;
  const said = asText(part.text);
  if (!type || !said?.trim() || part.synthetic) return [];
  return [{ type, at: asTime(asRecord(part.time).start) ?? at, text: said }];
}

function parseFailure(error: unknown, at: Time): Event[] {
  if (!isRecord(error)) return [];
  if (error.name === "MessageAbortedError") return [{ type: "notice", at, notice: "interrupted" }];
  return [{ type: "notice", at, notice: "error", text: asText(asRecord(error.data).message) ?? asText(error.name) }];
}

/** Whether `output` includes reasoning depends on the version. The total minus the input counts always includes it. */
function parseUsage(info: Json, at: Time): Usage[] {
  const tokens = asRecord(info.tokens);
  const count = (value: unknown) => asNumber(value) ?? 0;
  const input = count(tokens.input);
  const cacheRead = count(asRecord(tokens.cache).read);
  const cacheWrite = count(asRecord(tokens.cache).write);
  const output = Math.max(count(tokens.output), count(tokens.total) - input - cacheRead - cacheWrite);
  if (input + output + cacheRead + cacheWrite === 0) return [];
  // Zero is also what a subscription or an unpriced model records.
  const costUsd = asNumber(info.cost) || undefined;
  return [{ type: "usage", at, model: asText(info.modelID) ?? null, input, output, cacheRead, cacheWrite, costUsd }];
}

/** A message keeps only its last step's tokens, and Kilo Code adds its subagents' cost to it. Its steps have their own. */
function parseSteps(info: Json, parts: readonly Json[], at: Time): Usage[] {
  const steps = parts.filter(({ type, cost }) => type === "step-finish" && cost !== undefined);
  const usages = steps.flatMap(({ tokens, cost }) => parseUsage({ modelID: info.modelID, tokens, cost }, at));
  return usages.length > 0 ? usages : parseUsage(info, at);
}

/** `session` has the shape of the JSON store's session file. */
export function readOpencodeTranscript(session: Json, messages: Iterable<OpencodeMessage>, out: Recorder): void {
  const facts = parseFacts(session);
  out.facts(facts);
  let afterShellLine = false;
  let hasFailed = false;

  function readUser(parts: readonly Json[], at: Time): Event[] {
    afterShellLine = parts.length > 0 && parts.every((part) => part.synthetic);
    hasFailed = false;
    const events = parseUserEvents(parts, at, facts.parentId !== undefined);
    if (events.length > 0) out.facts({ midTurn: true });
    return events;
  }

  function readAssistant(info: Json, parts: readonly Json[], at: Time): Event[] {
    const cwd = asText(asRecord(info.path).cwd) || facts.cwd;
    if (cwd) out.folder(cwd);
    out.facts({ model: asText(info.modelID), midTurn: !asRecord(info.time).completed || info.finish === "tool-calls" });
    hasFailed = isRecord(info.error);
    return [...readParts(info, parts, at, cwd), ...parseFailure(info.error, at), ...parseSteps(info, parts, at)];
  }

  function readParts(info: Json, parts: readonly Json[], at: Time, cwd: string | undefined): Event[] {
    if (info.summary === true) return [{ type: "notice", at, notice: "compacted", text: joinWrittenText(parts) }];
    // Other synthetic messages are answered by a model, which opens a step and spends tokens.
    const isShellLine =
      afterShellLine && parseUsage(info, at).length === 0 && parts.every(({ tool }) => tool === "bash");
    afterShellLine = false;
    if (isShellLine) return parts.flatMap((part) => (part.type === "tool" ? toShellNotice(part, at) : []));
    return parts.flatMap((part) => parsePartEvents(part, at, cwd));
  }

  function readMessage(info: Json, parts: readonly Json[], at: Time): Event[] {
    if (info.role === "user") return readUser(parts, at);
    if (info.role === "assistant") return readAssistant(info, parts, at);
    if (info.role !== "idle") return [];
    // Version 2 marks the end of a turn, and there repeats the error of its last response.
    out.facts({ midTurn: false });
    return hasFailed ? [] : parseFailure(info.error, at);
  }

  const createdAt = asTime(asRecord(session.time).created) ?? 0;
  const undone = asText(asRecord(session.revert).messageID);
  let undoneFrom: number | undefined;
  let inheriting = true;
  for (const { info, parts: stored } of messages) {
    for (const piece of [info, ...stored]) if (!isRecord(piece)) out.skip();
    if (!info) continue;
    const at = asTime(asRecord(info.time).created);
    if (undone && info.id === undone) undoneFrom = out.next;
    for (const event of readMessage(info, asRecords(stored), at)) out.add(event);
    // The messages that a fork copied are older than the fork itself.
    inheriting &&= at !== null && at < createdAt;
    if (inheriting) out.inherit();
  }
  if (undoneFrom !== undefined) out.rewind(undoneFrom);
}
