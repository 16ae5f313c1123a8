import type { Event, Time, Usage } from "../../model/event.ts";
import { isRecord, type Json, number, record, records, text, time } from "../../model/json.ts";
import type { Facts } from "../../model/session.ts";
import type { Recorder } from "../agent.ts";
import { toolEvents } from "./tools.ts";

/** `info` is missing where the record is damaged. */
export type Message = Readonly<{ info: Json | undefined; parts: readonly unknown[] }>;

const PLACEHOLDER_TITLE = /^(New|Child) session - \d{4}-\d\d-\d\dT/;

function factsOf(session: Json): Facts {
  const title = text(session.title);
  const denied = records(session.permission).flatMap(({ permission, action }) =>
    action === "deny" ? [permission] : [],
  );
  return {
    id: text(session.id),
    parentId: text(session.parentID) || undefined,
    cwd: text(session.directory) || undefined,
    title: title && !PLACEHOLDER_TITLE.test(title) ? title : undefined,
    archived: Boolean(record(session.time).archived),
    // `opencode run` turns off the tools that would ask the user something.
    automated: denied.includes("question") && denied.includes("plan_exit"),
  };
}

/** `opencode run` quotes an argument that contains a space, and escapes the quotes inside it. */
function unquoted(prompt: string): string {
  const inner = /^"(.*)"$/s.exec(prompt)?.[1];
  return inner?.includes(" ") && !/(?<!\\)"/.test(inner) ? inner.replaceAll('\\"', '"') : prompt;
}

function writtenText(parts: readonly Json[]): string {
  const written = parts.filter((part) => part.type === "text" && !part.synthetic && !part.ignored);
  return written
    .flatMap((part) => text(part.text) ?? [])
    .join("\n")
    .trim();
}

function userEvents(parts: readonly Json[], at: Time, isTask: boolean): Event[] {
  const typed = unquoted(writtenText(parts));
  const images = parts.filter((part) => part.type === "file" && text(part.mime)?.startsWith("image/")).length;
  if (!typed && images === 0) return [];
  return [isTask ? { type: "notice", at, notice: "task", text: typed } : { type: "prompt", at, text: typed, images }];
}

function shellNotice(part: Json, at: Time): Event {
  const { input, output } = record(part.state);
  const shown = `${text(record(input).command) ?? ""}\n${text(output) ?? ""}`;
  return { type: "notice", at, notice: "shell", text: shown.trimEnd() };
}

function partEvents(part: Json, at: Time, cwd: string | undefined): Event[] {
  if (part.type === "tool") return toolEvents(part, at, cwd);
  const type = part.type === "text" ? "reply" : part.type === "reasoning" ? "thinking" : undefined;
  const said = text(part.text);
  return type && said?.trim() && !part.synthetic ? [{ type, at: time(record(part.time).start) ?? at, text: said }] : [];
}

function failureOf(error: unknown, at: Time): Event[] {
  if (!isRecord(error)) return [];
  if (error.name === "MessageAbortedError") return [{ type: "notice", at, notice: "interrupted" }];
  return [{ type: "notice", at, notice: "error", text: text(record(error.data).message) ?? text(error.name) }];
}

/** Whether `output` includes reasoning depends on the version. The total minus the input counts always includes it. */
function usageOf(info: Json, at: Time): Usage[] {
  const tokens = record(info.tokens);
  const count = (value: unknown) => number(value) ?? 0;
  const input = count(tokens.input);
  const cacheRead = count(record(tokens.cache).read);
  const cacheWrite = count(record(tokens.cache).write);
  const output = Math.max(count(tokens.output), count(tokens.total) - input - cacheRead - cacheWrite);
  if (input + output + cacheRead + cacheWrite === 0) return [];
  // Zero is also what a subscription or an unpriced model records.
  const costUsd = number(info.cost) || undefined;
  return [{ type: "usage", at, model: text(info.modelID) ?? null, input, output, cacheRead, cacheWrite, costUsd }];
}

/** A message keeps only its last step's tokens, and Kilo Code adds its subagents' cost to it. Its steps have their own. */
function parseSteps(info: Json, parts: readonly Json[], at: Time): Usage[] {
  const steps = parts.filter(({ type, cost }) => type === "step-finish" && cost !== undefined);
  const usages = steps.flatMap(({ tokens, cost }) => usageOf({ modelID: info.modelID, tokens, cost }, at));
  return usages.length > 0 ? usages : usageOf(info, at);
}

class Turns {
  readonly #out: Recorder;
  readonly #isSubagent: boolean;
  #afterShellLine = false;
  #hasFailed = false;
  readonly #cwd: string | undefined;

  constructor({ cwd, parentId }: Facts, out: Recorder) {
    this.#out = out;
    this.#cwd = cwd;
    this.#isSubagent = parentId !== undefined;
  }

  user(parts: readonly Json[], at: Time): Event[] {
    this.#afterShellLine = parts.length > 0 && parts.every((part) => part.synthetic);
    this.#hasFailed = false;
    const events = userEvents(parts, at, this.#isSubagent);
    if (events.length > 0) this.#out.facts({ midTurn: true });
    return events;
  }

  assistant(info: Json, parts: readonly Json[], at: Time): Event[] {
    const cwd = text(record(info.path).cwd) || this.#cwd;
    if (cwd) this.#out.folder(cwd);
    const midTurn = !record(info.time).completed || info.finish === "tool-calls";
    this.#out.facts({ model: text(info.modelID), midTurn });
    this.#hasFailed = isRecord(info.error);
    return [...this.#said(info, parts, at, cwd), ...failureOf(info.error, at), ...parseSteps(info, parts, at)];
  }

  /** Version 2 marks the end of a turn, and there repeats the error of its last response. */
  idle(info: Json, at: Time): Event[] {
    this.#out.facts({ midTurn: false });
    return this.#hasFailed ? [] : failureOf(info.error, at);
  }

  #said(info: Json, parts: readonly Json[], at: Time, cwd: string | undefined): Event[] {
    if (info.summary === true) return [{ type: "notice", at, notice: "compacted", text: writtenText(parts) }];
    // Other synthetic messages are answered by a model, which opens a step and spends tokens.
    const isShellLine =
      this.#afterShellLine && usageOf(info, at).length === 0 && parts.every((part) => part.tool === "bash");
    this.#afterShellLine = false;
    if (isShellLine) return parts.flatMap((part) => (part.type === "tool" ? shellNotice(part, at) : []));
    return parts.flatMap((part) => partEvents(part, at, cwd));
  }
}

/** `session` has the shape of the JSON store's session file. */
export function readTranscript(session: Json, messages: Iterable<Message>, out: Recorder): void {
  const facts = factsOf(session);
  out.facts(facts);
  const turns = new Turns(facts, out);
  const createdAt = time(record(session.time).created) ?? 0;
  const undone = text(record(session.revert).messageID);
  let undoneFrom: number | undefined;
  let inheriting = true;
  for (const { info, parts: stored } of messages) {
    for (const piece of [info, ...stored]) if (!isRecord(piece)) out.skip();
    if (!info) continue;
    const at = time(record(info.time).created);
    const parts = records(stored);
    if (undone && info.id === undone) undoneFrom = out.next;
    if (info.role === "idle") for (const event of turns.idle(info, at)) out.add(event);
    if (info.role === "user") for (const event of turns.user(parts, at)) out.add(event);
    if (info.role === "assistant") for (const event of turns.assistant(info, parts, at)) out.add(event);
    // The messages that a fork copied are older than the fork itself.
    inheriting &&= at !== null && at < createdAt;
    if (inheriting) out.inherit();
  }
  if (undoneFrom !== undefined) out.rewind(undoneFrom);
}
