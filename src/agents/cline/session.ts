/** The format of the command line from version 3 and of the extension from version 4. */
import { basename, dirname, join } from "node:path";
import type { Notice, Prompt, Time, ToolResult } from "../../model/event.ts";
import { asList, asRecord, asRecords, asText, asTime, isRecord, type Json, parseJson } from "../../model/json.ts";
import type { Recorder, Source } from "../agent.ts";
import { collectArgumentValues } from "../shared/arguments.ts";
import { countImages, extractBlockTexts, joinBlockTexts, parseSpeechBlock, toBlocks } from "../shared/blocks.ts";
import { Delegations, type SubagentTask } from "../shared/delegations.ts";
import { readDocument } from "../shared/documents.ts";
import { extractElement, stripElement } from "../shared/elements.ts";
import { findExitStatus } from "../shared/tools.ts";
import { TrackedFs } from "../shared/tracked-fs.ts";
import { parseClineCall } from "./tools.ts";
import { parseMetrics } from "./usage.ts";

export const MESSAGES_SUFFIX = ".messages.json";
export const getClineManifestPath = (folder: string) => join(folder, `${basename(folder)}.json`);

const DENIED = /^(?:\[[^\n]*\] Result:\s*)?The user denied this operation/;

const isLead = (path: string) => basename(path, MESSAGES_SUFFIX) === basename(dirname(path));
const getChildId = (path: string, { sessionId }: Json) =>
  asText(sessionId) || `${basename(dirname(path))}__${basename(path, MESSAGES_SUFFIX)}`;

function listChildren(folder: string): SubagentTask[] {
  const disk = new TrackedFs();
  const files = disk.list(folder).filter(({ path }) => path.endsWith(MESSAGES_SUFFIX) && !isLead(path));
  const children = files.map(({ path }) => {
    const transcript = disk.json(path);
    const first = asRecord(asList(transcript.messages)[0]);
    return { id: getChildId(path, transcript), task: joinBlockTexts(first.content), at: asTime(first.ts) ?? 0 };
  });
  return children.sort((a, b) => a.at - b.at);
}

/** Text from a migrated task still has the old format's wrappers and injected blocks. */
function unwrapUserText(part: string): string {
  const said = part.trim();
  if (/^(\[SYSTEM\]|\[TASK RESUMPTION\]|# task_progress|<environment_details>)/.test(said)) return "";
  const plain = stripElement(said, "mode_notice").trim();
  const wrapper = /^<(user_input|task|feedback|user_message)[\s>]/.exec(plain)?.[1];
  return ((wrapper && extractElement(plain, wrapper)) ?? plain).trim();
}

function parseUserEntry({ content, metadata }: Json, at: Time, subagent: boolean): Prompt | Notice | undefined {
  if (asRecord(metadata).kind === "compaction_summary") return { type: "notice", at, notice: "compacted" };
  if (asRecord(metadata).userRunSpan === 0) return undefined;
  const typed = extractBlockTexts(content).map(unwrapUserText).filter(Boolean).join("\n");
  const images = countImages(content) || undefined;
  if (!typed && !images) return undefined;
  const slash = /^<user_command slash="([^"]*)"/.exec(typed)?.[1];
  const said = slash === undefined ? typed : `/${slash} ${extractElement(typed, "user_command") ?? ""}`.trim();
  if (subagent) return { type: "notice", at, notice: "task", text: said };
  const isRefusal = toBlocks(content).some(
    (block) => block.type === "tool_result" && DENIED.test(joinBlockTexts(block.content)),
  );
  return { type: "prompt", at, text: said, images, ...(isRefusal && { role: "remark" }) };
}

/** The content is a list of outcomes, one outcome as JSON text, or other text. */
function parseOutcome({ content, name, is_error }: Json): Pick<ToolResult, "text" | "failed" | "exitCode"> {
  const parsed = typeof content === "string" ? parseJson(content) : content;
  const parts = asRecords(Array.isArray(parsed) ? parsed : [parsed]);
  const outcomes = parts.filter((part) => "success" in part && ("result" in part || "error" in part));
  const errors = outcomes.flatMap(({ error }) => asText(error) ?? []).join("\n");
  const texts = outcomes.flatMap(({ result, error }) => {
    const said =
      asText(result) ?? (Array.isArray(result) ? joinBlockTexts(result) : collectArgumentValues(result).join("\n"));
    return [said, typeof error === "string" && !said.includes(error) ? error : ""].filter(Boolean);
  });
  const report = name === "spawn_agent" ? asText(asRecord(parsed).text) : undefined;
  return {
    text: outcomes.length > 0 ? texts.join("\n") : (report ?? joinBlockTexts(content)),
    failed: is_error === true || parts.some(({ success }) => success === false),
    exitCode: findExitStatus(errors, /exited with code (-?\d+)/).exitCode,
  };
}

type MessageContext = Readonly<{ cwd: string | undefined; subagent: boolean; delegations: Delegations }>;

function readMessage(message: Json, { cwd, subagent, delegations }: MessageContext, out: Recorder): void {
  const at = asTime(message.ts);
  for (const block of toBlocks(message.content)) {
    const { type, id, name, input } = block;
    const callId = asText(block.tool_use_id) ?? "";
    const speech = message.role === "assistant" && parseSpeechBlock(block, at);
    if (speech) out.add(speech);
    else if (type === "tool_use") out.add(delegations.trackCall(parseClineCall({ at, id, name, input, cwd })));
    else if (type === "tool_result") {
      const outcome = parseOutcome(block);
      out.add({ type: "result", at, callId, ...outcome, childId: delegations.getChildId(callId) });
      // The result of a question is the answer itself.
      if (name === "ask_question" && !outcome.failed && outcome.text.trim())
        out.add({ type: "prompt", at, text: outcome.text, role: "remark" });
    }
  }
  const entry = message.role === "user" && parseUserEntry(message, at, subagent);
  if (entry) out.add(entry);
  const model = asText(asRecord(message.modelInfo).id);
  out.facts({ model });
  if (isRecord(message.metrics)) out.add(parseMetrics(message.metrics, model, at));
}

export function readClineSession({ path }: Source, out: Recorder): undefined {
  const document = readDocument(path);
  const transcript = asRecord(document);
  const messages = Array.isArray(document) ? document : transcript.messages;
  if (!Array.isArray(messages)) throw new Error("not a transcript: it has no messages");
  const folder = dirname(path);
  const manifest = new TrackedFs().json(getClineManifestPath(folder));
  const { title, git, usage } = asRecord(manifest.metadata);
  const [cwd, model, subagent] = [asText(manifest.cwd), asText(manifest.model), !isLead(path)];
  out.facts({ cwd, model, branch: asText(asRecord(git).branch) });
  if (subagent) {
    const parentId = asText(asRecord(transcript.origin).parentThreadId) || basename(folder);
    out.facts({ id: getChildId(path, transcript), parentId });
  } else {
    const automated = manifest.interactive === false && !wasResumedInteractively(messages);
    out.facts({ id: basename(folder), title: asText(title), automated });
  }
  const context = { cwd, subagent, delegations: new Delegations(() => listChildren(folder)) };
  for (const message of messages) {
    out.count?.(asRecord(message));
    if (isRecord(message)) readMessage(message, context, out);
    else out.skip();
  }
  const counted = asRecords(messages).some(({ metrics }) => isRecord(metrics));
  if (!counted && !subagent && isRecord(usage))
    out.add({ ...parseMetrics(usage, model, asTime(manifest.started_at)), summed: true });
}

/** A one-shot run that the user later resumed is still marked as not interactive. */
function wasResumedInteractively(messages: unknown): boolean {
  return asRecords(messages).filter((each) => each.role === "user" && parseUserEntry(each, null, false)).length > 1;
}
