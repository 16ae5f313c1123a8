import { win32 } from "node:path";
import { type Event, isFileEdit, type Time, type Usage } from "../../model/event.ts";
import { asNumber, asRecord, asRecords, asText, asTexts, asTime, type Json } from "../../model/json.ts";
import { createUsage, subtractCached } from "../shared/events.ts";
import { isInvocation, parseEditorUri, parseToolUses, type ToolUse } from "./tools.ts";

const CANCELLED = 2;
const BARE_FENCE = /^\s*`{3,}\w*\s*$/;

type TextStep = { type: "reply" | "thinking"; text: string };
type Step = TextStep | ToolUse;

export const getRequestModel = (request: Json) => asText(request.modelId)?.replace(/^copilot\//, "");

const isEdit = ({ kind }: Json) => kind === "textEditGroup" || kind === "notebookEditGroup";

/** A file or symbol that a sentence names is an item of its own. */
function formatReference(item: Json): string {
  const target = asRecord(item.inlineReference);
  const name = asText(item.name) ?? asText(target.name) ?? win32.basename(parseEditorUri(target.uri ?? target) ?? "");
  return name && `\`${name}\``;
}

function parseTextStep(item: Json): TextStep | undefined {
  if (item.kind === "thinking") return { type: "thinking", text: asText(item.value) ?? asTexts(item.value).join("") };
  if (item.kind === "inlineReference") return { type: "reply", text: formatReference(item) };
  return item.kind === undefined ? { type: "reply", text: asText(item.value) ?? "" } : undefined;
}

/** Attaches an edited file to the call that lacks it. In edit mode there is no call, so one is created for the edit. */
function attachEdit(last: Step | undefined, path: string, id: string, at: Time): ToolUse | undefined {
  const change = { path, kind: "update", diff: "" } as const;
  if (!last || !("call" in last) || !isFileEdit(last.call)) {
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
function parseSteps(request: Json, at: Time, cwd: string | undefined): Step[] {
  const items = asRecords(request.response);
  const uses = parseToolUses(asRecord(asRecord(request.result).metadata), items.filter(isInvocation), at, cwd);
  const edited = new Set(uses.flatMap(({ call }) => (isFileEdit(call) && call.files) || []));
  const hasEdits = items.some(isEdit);
  const steps: Step[] = [];
  let placed = 0;
  for (const item of items) {
    const last = steps.at(-1);
    const said = parseTextStep(item);
    const path = isEdit(item) && parseEditorUri(item.uri);
    let step: Step | undefined;
    if (isInvocation(item)) step = uses[placed++];
    else if (path && !edited.has(path)) {
      edited.add(path);
      step = attachEdit(last, path, `${asText(request.requestId)}:${path}`, at);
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
  const totals = asRecords(request.modelTotals).map(({ model, inputTokens, outputTokens, cachedTokens }) => ({
    ...subtractCached(createUsage(at, model, [inputTokens, outputTokens, cachedTokens])),
    summed: true,
  }));
  if (totals.length > 0) return totals;
  const result = asRecord(request.result);
  const [usage, metadata] = [asRecord(result.usage), asRecord(result.metadata)];
  const input = asNumber(request.promptTokens) ?? asNumber(usage.promptTokens) ?? asNumber(metadata.promptTokens);
  const output =
    asNumber(request.completionTokens) ?? asNumber(usage.completionTokens) ?? asNumber(metadata.outputTokens);
  if (input === undefined && output === undefined) return [];
  const partial =
    asRecords(metadata.toolCallRounds).length > 1 || asRecords(request.response).some(isInvocation) || undefined;
  return [{ ...createUsage(at, getRequestModel(request), [input, output]), partial }];
}

/** Yields the events of one prompt and its response. */
export function* parseCopilotVscodeEvents(request: Json, cwd: string | undefined): Generator<Event> {
  const asked = asTime(request.timestamp);
  const result = asRecord(request.result);
  const state = asRecord(request.modelState);
  const at =
    asTime(state.completedAt) ?? (asked && asTime(asked + (asNumber(asRecord(result.timings).totalElapsed) ?? 0)));
  const prompt = asText(asRecord(request.message).text) ?? asText(request.message);
  if (prompt?.trim() && !request.isSystemInitiated) yield { type: "prompt", at: asked, text: prompt };
  for (const step of parseSteps(request, at, cwd)) {
    if ("type" in step) yield { type: step.type, at, text: step.text.trim() };
    else yield* step.result ? [step.call, step.result] : [step.call];
  }

  yield* parseUsage(request, at);

  const error = asText(asRecord(result.errorDetails).message);
  if (request.isCanceled || state.value === CANCELLED) yield { type: "notice", at, notice: "interrupted" };
  else if (error) yield { type: "notice", at, notice: "error", text: error };
}
