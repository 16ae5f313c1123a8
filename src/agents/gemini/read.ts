import { basename } from "node:path";
import type { Event, Time, Usage } from "../../model/event.ts";
import { isRecord, type Json, number, record, records, text, texts, time } from "../../model/json.ts";
import type { Recorder, Source } from "../agent.ts";
import { argumentValues } from "../shared/arguments.ts";
import { partsOf, partsText, promptOf, speechIn } from "../shared/parts.ts";
import { callEntries } from "./calls.ts";
import { Chat, isSnapshot, type Message } from "./chat.ts";
import { folderWithHash } from "./projects.ts";
import { idInName } from "./sources.ts";

type Setting = Readonly<{ cwd: string | undefined; subagent: boolean }>;

const CONTEXT = /^\s*<(session|hook|loaded)_context>/;
const NUDGE = /^(System: )?Please continue\.$/;
const SHELL =
  /^I ran the following shell command:\n(?:```sh\n(.*?)\n```\n\nThis produced the following result:\n```\n(.*)\n```)?/s;

function userEvents(row: Json, at: Time, { subagent }: Setting): Event[] {
  if (isSnapshot(row)) return [{ type: "notice", at, notice: "compacted" }];
  const sent = partsOf(row.content).filter((part) => !CONTEXT.test(text(part.text) ?? ""));
  if (sent.some((part) => part.functionResponse)) return [];
  const prompt = promptOf(sent, at);
  if (!prompt || NUDGE.test(prompt.text)) return [];
  const shell = SHELL.exec(prompt.text);
  if (shell)
    return [{ type: "notice", at, notice: "shell", text: shell[1] ? `${shell[1]}\n${shell[2]}` : prompt.text }];
  const typed = partsText(partsOf(row.displayContent)).trim() || prompt.text;
  return [subagent ? { type: "notice", at, notice: "task", text: typed } : { ...prompt, text: typed }];
}

/** `tool` counts what the server's own tools added to the prompt, which is charged as input. */
function usageOf(tokens: Json, model: unknown, at: Time): Usage {
  const [input, output, cached] = [tokens.input, tokens.output, tokens.cached].map(number);
  return {
    type: "usage",
    at,
    model: text(model) ?? null,
    input: input === undefined ? null : Math.max(0, input - (cached ?? 0)) + (number(tokens.tool) ?? 0),
    output: output === undefined ? null : output + (number(tokens.thoughts) ?? 0),
    cacheRead: cached ?? null,
    cacheWrite: null,
  };
}

function responseEvents(row: Json, at: Time, { cwd }: Setting): Event[] {
  const thoughts = records(row.thoughts).map(({ subject, description }) =>
    texts([subject, description]).filter(Boolean).join("\n"),
  );
  // The content repeats the thoughts once it has been rewritten as parts.
  const parts = partsOf(row.content).filter((part) => !part.thought || thoughts.length === 0);
  return [
    ...speechIn([{ thought: true, text: thoughts.join("\n\n") }, ...parts], at),
    ...records(row.toolCalls).flatMap((call) => callEntries(call, at, cwd)),
    ...(isRecord(row.tokens) ? [usageOf(row.tokens, row.model, at)] : []),
  ];
}

function eventsOf(row: Json, setting: Setting): Event[] {
  const at = time(row.timestamp);
  if (row.type === "user") return userEvents(row, at, setting);
  if (row.type === "gemini") return responseEvents(row, at, setting);
  const said = partsText(partsOf(row.content));
  if (row.type === "error") return [{ type: "notice", at, notice: "error", text: said }];
  return row.type === "info" && said === "Request cancelled." ? [{ type: "notice", at, notice: "interrupted" }] : [];
}

function* toolValues(messages: readonly Message[]): Generator<string> {
  for (const { row } of messages)
    for (const call of records(row.toolCalls)) yield* argumentValues([call.args, record(call.resultDisplay).filePath]);
}

export function readChat(source: Source, out: Recorder): undefined {
  const { path, others = [], facts = {} } = source;
  const chat = new Chat([path, ...others], out);
  const messages = chat.messages(others.length > 0);
  const id = text(chat.header.sessionId);
  const subagent = chat.header.kind === "subagent" || facts.parentId !== undefined;
  const cwd = facts.cwd ?? folderWithHash(text(chat.header.projectHash) ?? "", toolValues(messages));
  // A subagent's summary is its result. A file without a header has only a prefix of its id, which is not enough to
  // resume it.
  const title = subagent ? undefined : chat.summary;
  out.facts({ id: id ?? idInName(basename(path)), resumable: id !== undefined, subagent, cwd, title });
  for (const { row, rewound } of messages) {
    const from = out.next;
    for (const event of eventsOf(row, { cwd, subagent })) out.add(event);
    if (rewound) out.rewind(from);
    out.facts({ model: text(row.model) });
  }
  // A subagent ends by submitting its result, with no reply after it.
  const handsIn = (call: Json) => call.name === "complete_task" && call.status === "success";
  if (records(messages.at(-1)?.row.toolCalls).some(handsIn)) out.facts({ midTurn: false });
}
