import type { Event, PlanStep, Time } from "../../model/event.ts";
import { isRecord, type Json, record, records, text, time } from "../../model/json.ts";
import type { Facts } from "../../model/session.ts";
import { contentText, imageCount, speechOf } from "../shared/blocks.ts";
import { linesOf } from "../shared/changes.ts";
import { about, type Describe, edit, exitOf, read, run, toolTable, write } from "../shared/tools.ts";

const EDITOR_COMMANDS = new Map<unknown, Describe>([
  ["view", read],
  ["write", write],
  ["str_replace", edit],
  ["insert", edit],
]);

/** The checklist is Markdown. */
const todo: Describe = ({ content }) => {
  const steps = linesOf(text(content) ?? "").flatMap((line): PlanStep | never[] => {
    const [, mark, step] = /^\s*[-*] \[([ xX])\] (.+)/.exec(line) ?? [];
    return step ? { text: step, status: mark === " " ? "pending" : "done" } : [];
  });
  return { action: "plan", plan: steps.length > 0 ? { steps } : { text: text(content) } };
};

const callOf = toolTable({
  shell: run,
  text_editor: (input, cwd, raw) => (EDITOR_COMMANDS.get(input.command) ?? about("other"))(input, cwd, raw),
  read,
  write,
  edit: (input, cwd, raw) => edit({ old_str: input.before, new_str: input.after, ...input }, cwd, raw),
  tree: about("search"),
  analyze: about("search"),
  web_scrape: about("fetch"),
  delegate: about("delegate", "instructions"),
  subagent: about("delegate", "instructions"),
  todo_write: todo,
});

function requestOf(block: Json, at: Time, cwd: string | undefined): Event {
  const { name, arguments: input } = record(record(block.toolCall).value);
  const full = text(name) ?? "";
  return { ...callOf({ at, id: block.id, name: full.split("__").at(-1), input, cwd }), name: full };
}

function responseOf(block: Json, at: Time): Event {
  const { status, value, error } = record(block.toolResult);
  const { content, isError, structuredContent } = isRecord(value) ? value : record({ content: value });
  // A tool can give the same output twice, for the model and for the user.
  const pieces = records(content).flatMap((item) => text(item.text) ?? text(record(item.resource).text) ?? []);
  const output = text(error) ?? text(record(error).message) ?? [...new Set(pieces)].join("\n");
  const { exitCode, failed: exited } = exitOf(record(structuredContent).exit_code);
  const failed = exited || status === "error" || isError === true;
  return { type: "result", at, callId: text(block.id) ?? "", text: output, failed, exitCode };
}

/** A message has the shape of a line of the JSONL store. Tools answer in the user's role. */
export function messageEvents({ role, created, content, metadata }: Json, { cwd, subagent }: Facts): Event[] {
  if (record(metadata).userVisible === false) return [];
  const at = time(created);
  const events = records(content).flatMap((block) => {
    if (block.type === "toolRequest") return requestOf(block, at, cwd);
    if (block.type === "toolResponse") return responseOf(block, at);
    return (role === "assistant" && speechOf(block, at)) || [];
  });
  const typed = contentText(content);
  const images = imageCount(content);
  if (role !== "user" || (!typed.trim() && images === 0)) return events;
  return [
    ...events,
    subagent ? { type: "notice", at, notice: "task", text: typed } : { type: "prompt", at, text: typed, images },
  ];
}
