import { win32 } from "node:path";
import { changesFiles, type Event, type Time, type Usage } from "../../model/event.ts";
import { type Json, number, record, records, text, texts, time } from "../../model/json.ts";
import { isInvocation, pathOf, type Use, usesOf } from "./tools.ts";

const CANCELLED = 2;
const BARE_FENCE = /^\s*`{3,}\w*\s*$/;

type Said = { type: "reply" | "thinking"; text: string };

export const modelOf = (request: Json) => text(request.modelId)?.replace(/^copilot\//, "");

const isEdit = ({ kind }: Json) => kind === "textEditGroup" || kind === "notebookEditGroup";

/** A file or symbol that a sentence names is an item of its own. */
function nameOf(item: Json): string {
  const target = record(item.inlineReference);
  const name = text(item.name) ?? text(target.name) ?? win32.basename(pathOf(target.uri ?? target) ?? "");
  return name && `\`${name}\``;
}

function saidIn(item: Json): Said | undefined {
  if (item.kind === "thinking") return { type: "thinking", text: text(item.value) ?? texts(item.value).join("") };
  if (item.kind === "inlineReference") return { type: "reply", text: nameOf(item) };
  return item.kind === undefined ? { type: "reply", text: text(item.value) ?? "" } : undefined;
}

/** Attaches an edited file to the call that lacks it. In edit mode there is no call, so one is created for the edit. */
function withEdit(last: Said | Use | undefined, path: string, id: string, at: Time): Use | undefined {
  const change = { path, kind: "update", diff: "" } as const;
  if (!last || !("call" in last) || !changesFiles(last.call)) {
    return {
      call: { type: "call", at, id, name: "edit", action: "edit", input: [path], files: [path], changes: [change] },
      result: { type: "result", at, callId: id, text: "", failed: false },
    };
  }
  const { files = [], changes = [] } = last.call;
  last.call = { ...last.call, files: [...files, path], changes: [...changes, change] };
  return undefined;
}

/** Returns the text and tool calls in the order in which the editor showed them. */
function stepsOf(request: Json, at: Time, cwd: string | undefined): (Said | Use)[] {
  const items = records(request.response);
  const uses = usesOf(record(record(request.result).metadata), items.filter(isInvocation), at, cwd);
  const edited = new Set(uses.flatMap(({ call }) => (changesFiles(call) && call.files) || []));
  const hasEdits = items.some(isEdit);
  const steps: (Said | Use)[] = [];
  let placed = 0;
  for (const item of items) {
    const last = steps.at(-1);
    const said = saidIn(item);
    const path = isEdit(item) && pathOf(item.uri);
    let step: Said | Use | undefined;
    if (isInvocation(item)) step = uses[placed++];
    else if (path && !edited.has(path)) {
      edited.add(path);
      step = withEdit(last, path, `${text(request.requestId)}:${path}`, at);
    } else if (!said || (hasEdits && BARE_FENCE.test(said.text))) continue;
    else if (last && "type" in last && last.type === said.type) last.text += said.text;
    else if (said.text.trim()) step = said;
    if (step) steps.push(step);
  }
  // Calls that were not shown still came before the final text.
  const closing = "text" in (steps.at(-1) ?? {}) ? steps.splice(-1) : [];
  return [...steps, ...uses.slice(placed), ...closing];
}

/**
 * Only `modelTotals` covers all of a turn's requests. Otherwise the input count is the last request's, and in older
 * versions so is the output count.
 */
function parseUsage(request: Json, at: Time): Usage[] {
  const totals = records(request.modelTotals).map((total): Usage => {
    const [input, cacheRead] = [number(total.inputTokens), number(total.cachedTokens) ?? null];
    return {
      type: "usage",
      at,
      model: text(total.model) ?? null,
      input: input === undefined ? null : Math.max(0, input - (cacheRead ?? 0)),
      output: number(total.outputTokens) ?? null,
      cacheRead,
      cacheWrite: null,
      summed: true,
    };
  });
  if (totals.length > 0) return totals;
  const result = record(request.result);
  const [usage, metadata] = [record(result.usage), record(result.metadata)];
  const input = number(request.promptTokens) ?? number(usage.promptTokens) ?? number(metadata.promptTokens) ?? null;
  const output =
    number(request.completionTokens) ?? number(usage.completionTokens) ?? number(metadata.outputTokens) ?? null;
  if (input === null && output === null) return [];
  const partial =
    records(metadata.toolCallRounds).length > 1 || records(request.response).some(isInvocation) || undefined;
  return [
    { type: "usage", at, model: modelOf(request) ?? null, input, output, cacheRead: null, cacheWrite: null, partial },
  ];
}

/** Yields the events of one prompt and its response. */
export function* eventsOf(request: Json, cwd: string | undefined): Generator<Event> {
  const asked = time(request.timestamp);
  const result = record(request.result);
  const state = record(request.modelState);
  const at = time(state.completedAt) ?? (asked && time(asked + (number(record(result.timings).totalElapsed) ?? 0)));
  const prompt = text(record(request.message).text) ?? text(request.message);
  if (prompt?.trim() && !request.isSystemInitiated) yield { type: "prompt", at: asked, text: prompt };
  for (const step of stepsOf(request, at, cwd)) {
    if ("type" in step) yield { type: step.type, at, text: step.text.trim() };
    else yield* step.result ? [step.call, step.result] : [step.call];
  }

  yield* parseUsage(request, at);

  const error = text(record(result.errorDetails).message);
  if (request.isCanceled || state.value === CANCELLED) yield { type: "notice", at, notice: "interrupted" };
  else if (error) yield { type: "notice", at, notice: "error", text: error };
}
