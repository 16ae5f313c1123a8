/** The format of the command line from version 3 and of the extension from version 4. */
import { basename, dirname, join } from "node:path";
import type { Notice, Prompt, Time, ToolResult } from "../../model/event.ts";
import { isRecord, type Json, list, parseJson, record, records, text, time } from "../../model/json.ts";
import type { Recorder, Source } from "../agent.ts";
import { argumentValues } from "../shared/arguments.ts";
import { blocksOf, blockTexts, contentText, imageCount, speechOf } from "../shared/blocks.ts";
import { type Child, Delegations } from "../shared/delegations.ts";
import { readDocument } from "../shared/documents.ts";
import { insideElement, withoutElement } from "../shared/elements.ts";
import { exitIn } from "../shared/tools.ts";
import { Disk } from "../shared/tracked-fs.ts";
import { callOf } from "./tools.ts";
import { usageOf } from "./usage.ts";

export const MESSAGES = ".messages.json";
export const manifestOf = (folder: string) => join(folder, `${basename(folder)}.json`);

const DENIED = /^(?:\[[^\n]*\] Result:\s*)?The user denied this operation/;

const isLead = (path: string) => basename(path, MESSAGES) === basename(dirname(path));
const childId = (path: string, { sessionId }: Json) =>
  text(sessionId) || `${basename(dirname(path))}__${basename(path, MESSAGES)}`;

function childrenOf(folder: string): Child[] {
  const disk = new Disk();
  const files = disk.list(folder).filter(({ path }) => path.endsWith(MESSAGES) && !isLead(path));
  const children = files.map(({ path }) => {
    const transcript = disk.json(path);
    const first = record(list(transcript.messages)[0]);
    return { id: childId(path, transcript), task: contentText(first.content), at: time(first.ts) ?? 0 };
  });
  return children.sort((a, b) => a.at - b.at);
}

/** Text from a migrated task still has the old format's wrappers and injected blocks. */
function unwrapped(part: string): string {
  const said = part.trim();
  if (/^(\[SYSTEM\]|\[TASK RESUMPTION\]|# task_progress|<environment_details>)/.test(said)) return "";
  const plain = withoutElement(said, "mode_notice").trim();
  const wrapper = /^<(user_input|task|feedback|user_message)[\s>]/.exec(plain)?.[1];
  return ((wrapper && insideElement(plain, wrapper)) ?? plain).trim();
}

function userEntry({ content, metadata }: Json, at: Time, subagent: boolean): Prompt | Notice | undefined {
  if (record(metadata).kind === "compaction_summary") return { type: "notice", at, notice: "compacted" };
  if (record(metadata).userRunSpan === 0) return undefined;
  const typed = blockTexts(content).map(unwrapped).filter(Boolean).join("\n");
  const images = imageCount(content) || undefined;
  if (!typed && !images) return undefined;
  const slash = /^<user_command slash="([^"]*)"/.exec(typed)?.[1];
  const said = slash === undefined ? typed : `/${slash} ${insideElement(typed, "user_command") ?? ""}`.trim();
  if (subagent) return { type: "notice", at, notice: "task", text: said };
  const isRefusal = blocksOf(content).some(
    (block) => block.type === "tool_result" && DENIED.test(contentText(block.content)),
  );
  return { type: "prompt", at, text: said, images, ...(isRefusal && { role: "remark" }) };
}

/** The content is a list of outcomes, one outcome as JSON text, or other text. */
function outcomeOf({ content, name, is_error }: Json): Pick<ToolResult, "text" | "failed" | "exitCode"> {
  const parsed = typeof content === "string" ? parseJson(content) : content;
  const parts = records(Array.isArray(parsed) ? parsed : [parsed]);
  const outcomes = parts.filter((part) => "success" in part && ("result" in part || "error" in part));
  const errors = outcomes.flatMap(({ error }) => text(error) ?? []).join("\n");
  const texts = outcomes.flatMap(({ result, error }) => {
    const said = text(result) ?? (Array.isArray(result) ? contentText(result) : argumentValues(result).join("\n"));
    return [said, typeof error === "string" && !said.includes(error) ? error : ""].filter(Boolean);
  });
  const report = name === "spawn_agent" ? text(record(parsed).text) : undefined;
  return {
    text: outcomes.length > 0 ? texts.join("\n") : (report ?? contentText(content)),
    failed: is_error === true || parts.some(({ success }) => success === false),
    exitCode: exitIn(errors, /exited with code (-?\d+)/).exitCode,
  };
}

type Setting = Readonly<{ cwd: string | undefined; subagent: boolean; delegations: Delegations }>;

function readMessage(message: Json, { cwd, subagent, delegations }: Setting, out: Recorder): void {
  const at = time(message.ts);
  for (const block of blocksOf(message.content)) {
    const { type, id, name, input } = block;
    const callId = text(block.tool_use_id) ?? "";
    const speech = message.role === "assistant" && speechOf(block, at);
    if (speech) out.add(speech);
    else if (type === "tool_use") out.add(delegations.note(callOf({ at, id, name, input, cwd })));
    else if (type === "tool_result") {
      const outcome = outcomeOf(block);
      out.add({ type: "result", at, callId, ...outcome, childId: delegations.childOf(callId) });
      // The result of a question is the answer itself.
      if (name === "ask_question" && !outcome.failed && outcome.text.trim())
        out.add({ type: "prompt", at, text: outcome.text, role: "remark" });
    }
  }
  const entry = message.role === "user" && userEntry(message, at, subagent);
  if (entry) out.add(entry);
  const model = text(record(message.modelInfo).id);
  out.facts({ model });
  if (isRecord(message.metrics)) out.add(usageOf(countsOf(message.metrics), model, at));
}

function countsOf({ inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens, cost, totalCost }: Json) {
  return {
    input: inputTokens,
    output: outputTokens,
    cacheRead: cacheReadTokens,
    cacheWrite: cacheWriteTokens,
    cost: cost ?? totalCost,
  };
}

export function readSession({ path }: Source, out: Recorder): undefined {
  const document = readDocument(path);
  const transcript = record(document);
  const messages = Array.isArray(document) ? document : transcript.messages;
  if (!Array.isArray(messages)) throw new Error("not a transcript: it has no messages");
  const folder = dirname(path);
  const manifest = new Disk().json(manifestOf(folder));
  const { title, git, usage } = record(manifest.metadata);
  const [cwd, model, subagent] = [text(manifest.cwd), text(manifest.model), !isLead(path)];
  out.facts({ cwd, model, branch: text(record(git).branch) });
  if (subagent) {
    out.facts({
      id: childId(path, transcript),
      parentId: text(record(transcript.origin).parentThreadId) || basename(folder),
    });
  } else {
    out.facts({
      id: basename(folder),
      title: text(title),
      automated: manifest.interactive === false && !wasTakenUp(messages),
    });
  }
  const setting = { cwd, subagent, delegations: new Delegations(() => childrenOf(folder)) };
  for (const message of messages) {
    out.count?.(record(message));
    if (isRecord(message)) readMessage(message, setting, out);
    else out.skip();
  }
  const counted = records(messages).some(({ metrics }) => isRecord(metrics));
  if (!counted && !subagent && isRecord(usage))
    out.add({ ...usageOf(countsOf(usage), model, time(manifest.started_at)), summed: true });
}

/** A one-shot run that the user later resumed is still marked as not interactive. */
function wasTakenUp(messages: unknown): boolean {
  const prompts = records(messages).filter((message) => message.role === "user" && userEntry(message, null, false));
  return prompts.length > 1;
}
