import type { Event, PlanStep, Time } from "../../model/event.ts";
import { asRecord, asRecords, asText, asTime, isRecord, type Json } from "../../model/json.ts";
import type { SessionFacts } from "../../model/session.ts";
import { countImages, joinBlockTexts, parseSpeechBlock } from "../shared/blocks.ts";
import { splitContentLines } from "../shared/changes.ts";
import { createUserEntry } from "../shared/events.ts";
import { defineTools } from "../shared/tool-table.ts";
import { type DescribeTool, describeBySubject, edit, read, toExitStatus, write } from "../shared/tools.ts";

const EDITOR_COMMANDS = new Map<unknown, DescribeTool>([
  ["view", read],
  ["write", write],
  ["str_replace", edit],
  ["insert", edit],
]);

/** The checklist is Markdown. */
const describeTodo: DescribeTool = ({ content }) => {
  const steps = splitContentLines(asText(content) ?? "").flatMap((line): PlanStep | never[] => {
    const [, mark, step] = /^\s*[-*] \[([ xX])\] (.+)/.exec(line) ?? [];
    return step ? { text: step, status: mark === " " ? "pending" : "done" } : [];
  });
  return { action: "plan", plan: steps.length > 0 ? { steps } : { text: asText(content) } };
};

const parseCall = defineTools(
  {
    run: ["shell"],
    read: ["read"],
    write: ["write"],
    search: ["tree", "analyze"],
    fetch: ["web_scrape"],
  },
  {
    text_editor: (input, cwd, raw) =>
      (EDITOR_COMMANDS.get(input.command) ?? describeBySubject("other"))(input, cwd, raw),
    edit: (input, cwd, raw) => edit({ old_str: input.before, new_str: input.after, ...input }, cwd, raw),
    delegate: describeBySubject("delegate", "instructions"),
    subagent: describeBySubject("delegate", "instructions"),
    todo_write: describeTodo,
  },
);

function parseToolRequest(block: Json, at: Time, cwd: string | undefined): Event {
  const { name, arguments: input } = asRecord(asRecord(block.toolCall).value);
  const full = asText(name) ?? "";
  return { ...parseCall({ at, id: block.id, name: full.split("__").at(-1), input, cwd }), name: full };
}

function parseToolResponse(block: Json, at: Time): Event {
  const { status, value, error } = asRecord(block.toolResult);
  const { content, isError, structuredContent } = isRecord(value) ? value : asRecord({ content: value });
  // A tool can give the same output twice, for the model and for the user.
  const pieces = asRecords(content).flatMap((item) => asText(item.text) ?? asText(asRecord(item.resource).text) ?? []);
  const output = asText(error) ?? asText(asRecord(error).message) ?? [...new Set(pieces)].join("\n");
  const { exitCode, failed: exited } = toExitStatus(asRecord(structuredContent).exit_code);
  const failed = exited || status === "error" || isError === true;
  return { type: "result", at, callId: asText(block.id) ?? "", text: output, failed, exitCode };
}

/** A message has the shape of a line of the JSONL store. Tools answer in the user's role. */
export function parseGooseMessage(message: Json, { cwd, subagent }: SessionFacts): Event[] {
  const { role, created, content, metadata } = message;
  if (asRecord(metadata).userVisible === false) return [];
  const at = asTime(created);
  const events = asRecords(content).flatMap((block) => {
    if (block.type === "toolRequest") return parseToolRequest(block, at, cwd);
    if (block.type === "toolResponse") return parseToolResponse(block, at);
    return (role === "assistant" && parseSpeechBlock(block, at)) || [];
  });
  if (role !== "user") return events;
  return [...events, ...createUserEntry(at, joinBlockTexts(content), countImages(content), subagent)];
}
