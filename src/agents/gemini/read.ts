import { basename } from "node:path";
import type { Event, Time, Usage } from "../../model/event.ts";
import { asNumber, asRecord, asRecords, asText, asTexts, asTime, isRecord, type Json } from "../../model/json.ts";
import type { Recorder, Source } from "../agent.ts";
import { collectArgumentValues } from "../shared/arguments.ts";
import { joinPartTexts, parsePromptParts, parseSpeechParts, toParts } from "../shared/parts.ts";
import { parseCallEntries } from "./calls.ts";
import { Chat, type GeminiMessage, isSnapshot } from "./chat.ts";
import { findFolderByHash } from "./projects.ts";
import { parseGeminiIdFromName } from "./sources.ts";

const CONTEXT = /^\s*<(session|hook|loaded)_context>/;
const NUDGE = /^(System: )?Please continue\.$/;
const SHELL =
  /^I ran the following shell command:\n(?:```sh\n(.*?)\n```\n\nThis produced the following result:\n```\n(.*)\n```)?/s;

/** False if Gemini would leave this prompt out of the model's history, or it would not be read back as written. */
export function isPlainPrompt(text: string): boolean {
  const [event] = parseUserEvents({ type: "user", content: text }, null, false);
  return !/^[/?]/.test(text) && event?.type === "prompt" && event.text === text;
}

function parseUserEvents(row: Json, at: Time, subagent: boolean): Event[] {
  if (isSnapshot(row)) return [{ type: "notice", at, notice: "compacted" }];
  const sent = toParts(row.content).filter((part) => !CONTEXT.test(asText(part.text) ?? ""));
  if (sent.some((part) => part.functionResponse)) return [];
  const prompt = parsePromptParts(sent, at);
  if (!prompt || NUDGE.test(prompt.text)) return [];
  const shell = SHELL.exec(prompt.text);
  if (shell)
    return [{ type: "notice", at, notice: "shell", text: shell[1] ? `${shell[1]}\n${shell[2]}` : prompt.text }];
  const typed = joinPartTexts(toParts(row.displayContent)).trim() || prompt.text;
  return [subagent ? { type: "notice", at, notice: "task", text: typed } : { ...prompt, text: typed }];
}

/** `tool` counts what the server's own tools added to the prompt, which is charged as input. */
function parseUsage(tokens: Json, model: unknown, at: Time): Usage {
  const [input, output, cached] = [tokens.input, tokens.output, tokens.cached].map(asNumber);
  return {
    type: "usage",
    at,
    model: asText(model) ?? null,
    input: input === undefined ? null : Math.max(0, input - (cached ?? 0)) + (asNumber(tokens.tool) ?? 0),
    output: output === undefined ? null : output + (asNumber(tokens.thoughts) ?? 0),
    cacheRead: cached ?? null,
    cacheWrite: null,
  };
}

function parseResponseEvents(row: Json, at: Time, cwd: string | undefined): Event[] {
  const thoughts = asRecords(row.thoughts).map(({ subject, description }) =>
    asTexts([subject, description]).filter(Boolean).join("\n"),
  );
  // The content repeats the thoughts once it has been rewritten as parts.
  const parts = toParts(row.content).filter((part) => !part.thought || thoughts.length === 0);
  return [
    ...parseSpeechParts([{ thought: true, text: thoughts.join("\n\n") }, ...parts], at),
    ...asRecords(row.toolCalls).flatMap((call) => parseCallEntries(call, at, cwd)),
    ...(isRecord(row.tokens) ? [parseUsage(row.tokens, row.model, at)] : []),
  ];
}

function parseEvents(row: Json, cwd: string | undefined, subagent: boolean): Event[] {
  const at = asTime(row.timestamp);
  if (row.type === "user") return parseUserEvents(row, at, subagent);
  if (row.type === "gemini") return parseResponseEvents(row, at, cwd);
  const said = joinPartTexts(toParts(row.content));
  if (row.type === "error") return [{ type: "notice", at, notice: "error", text: said }];
  return row.type === "info" && said === "Request cancelled." ? [{ type: "notice", at, notice: "interrupted" }] : [];
}

function* listToolValues(messages: readonly GeminiMessage[]): Generator<string> {
  for (const { row } of messages)
    for (const call of asRecords(row.toolCalls))
      yield* collectArgumentValues([call.args, asRecord(call.resultDisplay).filePath]);
}

export function readGeminiChat(source: Source, out: Recorder): undefined {
  const { path, others = [], facts = {} } = source;
  const chat = new Chat([path, ...others], out);
  const messages = chat.listMessages(others.length > 0);
  const id = asText(chat.header.sessionId);
  const subagent = chat.header.kind === "subagent" || facts.parentId !== undefined;
  const cwd = facts.cwd ?? findFolderByHash(asText(chat.header.projectHash) ?? "", listToolValues(messages));
  // A subagent's summary is its result. A file without a header has only a prefix of its id, which is not enough to
  // resume it.
  const title = subagent ? undefined : chat.summary;
  out.facts({ id: id ?? parseGeminiIdFromName(basename(path)), resumable: id !== undefined, subagent, cwd, title });
  for (const { row, rewound } of messages) {
    const from = out.next;
    for (const event of parseEvents(row, cwd, subagent)) out.add(event);
    if (rewound) out.rewind(from);
    // Gemini records no forks. `ah` adds this field to the messages that it has Gemini import.
    const forkedFrom = asText(row.forkedFrom);
    if (forkedFrom) out.inherit();
    out.facts({ model: asText(row.model), forkedFrom });
  }
  // A subagent ends by submitting its result, with no reply after it.
  const completesTask = (call: Json) => call.name === "complete_task" && call.status === "success";
  if (asRecords(messages.at(-1)?.row.toolCalls).some(completesTask)) out.facts({ midTurn: false });
}
