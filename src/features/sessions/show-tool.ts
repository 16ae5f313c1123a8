/** The answer of the MCP tool `show`: one transcript, or the records around a position in it. */

import type { Row } from "../../command/result.ts";
import type { AnswerDraft, ToolAnswer, ToolInvocation } from "../../command/tool-call.ts";
import { resolveSession } from "../../history/find-session.ts";
import { formatMarkdownMessage } from "../../history/markdown.ts";
import type { TranscriptMessage } from "../../history/messages.ts";
import { createSnippet } from "../../history/snippet.ts";
import { takeStart, takeWhileFits } from "../../insights/budget.ts";
import { UserError } from "../../model/user-error.ts";

const getText = (row: Row) => String(row.text);

function toMessage({ role, text, tool, failed, cause, rewound }: Row): TranscriptMessage {
  return {
    role: String(role),
    text: String(text),
    ...(typeof tool === "string" && { tool }),
    ...(failed === true && { failed }),
    ...(typeof cause === "string" && { cause }),
    ...(rewound === true && { rewound }),
  };
}

/** A message, and the text that counts towards the size limit. */
type RenderedMessage = Readonly<{ message: TranscriptMessage; text: string }>;

async function draftTranscript(call: ToolInvocation, head: Row, room: number): Promise<AnswerDraft> {
  const json = call.values.format === "json";
  const offset = call.getCount("offset") ?? 0;
  const first = call.getCount("head");
  const { rows } = await call.runForRows({ head: first ? first + offset : undefined });
  const written: RenderedMessage[] = [];
  let [size, seen] = [0, 0];
  for await (const row of rows) {
    if (seen++ < offset) continue;
    const message = toMessage(row);
    const text = json ? message.text : (written.length > 0 ? "\n" : "") + [...formatMarkdownMessage(message)].join("");
    written.push({ message, text });
    size += text.length;
    if (size > room) break;
  }
  const cutTo = (room: number): ToolAnswer => {
    const whole = takeWhileFits(written, room, ({ text }) => text.length).length;
    // A first message that is too long is cut, so that paging always makes progress.
    const shown = written.slice(0, Math.max(1, whole));
    const messages = shown.map(({ message }) => ({ ...message, text: takeStart(message.text, room) }));
    const body = json
      ? { list: ["messages", messages] as const }
      : { markdown: takeStart(written.map(({ text }) => text).join(""), room) };
    if (size <= room) return { head, ...body };
    const next = offset + shown.length;
    const remedy = whole === 0 ? "This message was cut: raise max_chars for all of it." : "Or raise max_chars.";
    return { head: { ...head, next_offset: next }, ...body, cut: `Go on with offset: ${next}. ${remedy}` };
  };
  return { room, cutTo };
}

function cutAroundMatch(hit: Row, room: number): Row {
  const [start = 0, end = 0] = Array.isArray(hit.marked) ? hit.marked.map(Number) : [];
  const { text, range } = createSnippet(getText(hit), [start, end], room);
  const [match_start = 0, match_end = 0] = range.map((at) => Buffer.byteLength(text.slice(0, at)));
  return { ...hit, text, match_start, match_end };
}

function cutRecords(all: readonly Row[], head: Row, room: number): ToolAnswer {
  const at = all.findIndex((row) => row.selected);
  let size = all.reduce((sum, row) => sum + getText(row).length, 0);
  const cut = size > room && "The records farthest from the match went first. Raise max_chars.";
  let [from, to] = [0, all.length - 1];
  while (size > room && from < to) size -= getText(all[to - at >= at - from ? to-- : from++] ?? {}).length;
  const records = all.slice(from, to + 1).map((row) => (size > room ? cutAroundMatch(row, room) : row));
  return { head, list: ["records", records.map(({ marked: _, ...record }) => record)], cut };
}

async function draftRecords(call: ToolInvocation, head: Row, room: number): Promise<AnswerDraft> {
  if (call.values.offset !== undefined) throw new UserError("at cannot be combined with offset. Leave one out.");
  const all: Row[] = [];
  for await (const row of (await call.runForRows()).rows) all.push(row);
  return { room, cutTo: (room) => cutRecords(all, head, room) };
}

export async function answerShow(call: ToolInvocation): Promise<AnswerDraft> {
  const { agent, id, path } = resolveSession(String(call.values.session), await call.run.history());
  const head = { ...call.clean({ agent, id, path }), truncated: false };
  return (call.values.at === undefined ? draftTranscript : draftRecords)(call, head, call.getRoom());
}
