/** The answer of the MCP tool `show`: one transcript, or the records around a position in it. */

import type { Row } from "../../command/result.ts";
import { USUAL_CHARS } from "../../command/tool-bounds.ts";
import type { Answer, Call, Draft } from "../../command/tool-call.ts";
import { markdownMessage } from "../../history/markdown.ts";
import type { Message } from "../../history/messages.ts";
import { sessionNamed } from "../../history/named.ts";
import { snippetOf } from "../../history/snippet.ts";
import { startOf, within } from "../../insights/budget.ts";
import { UserError } from "../../model/user-error.ts";

const textOf = (row: Row) => String(row.text);

function messageOf({ role, text, tool, failed, cause, rewound }: Row): Message {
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
type Written = Readonly<{ message: Message; text: string }>;

async function transcript(call: Call, head: Row, room: number): Promise<Draft> {
  const json = call.values.format === "json";
  const offset = call.count("offset") ?? 0;
  const first = call.count("head");
  const { rows } = await call.rows({ head: first ? first + offset : undefined });
  const written: Written[] = [];
  let [size, seen] = [0, 0];
  for await (const row of rows) {
    if (seen++ < offset) continue;
    const message = messageOf(row);
    const text = json ? message.text : (written.length > 0 ? "\n" : "") + [...markdownMessage(message)].join("");
    written.push({ message, text });
    size += text.length;
    if (size > room) break;
  }
  const cutTo = (room: number): Answer => {
    const whole = within(written, room, ({ text }) => text.length).length;
    // A first message that is too long is cut, so that paging always makes progress.
    const shown = written.slice(0, Math.max(1, whole));
    const messages = shown.map(({ message }) => ({ ...message, text: startOf(message.text, room) }));
    const body = json
      ? { list: ["messages", messages] as const }
      : { markdown: startOf(written.map(({ text }) => text).join(""), room) };
    if (size <= room) return { head, ...body };
    const next = offset + shown.length;
    const remedy = whole === 0 ? "This message was cut: raise max_chars for all of it." : "Or raise max_chars.";
    return { head: { ...head, next_offset: next }, ...body, cut: `Go on with offset: ${next}. ${remedy}` };
  };
  return { room, cutTo };
}

function windowOf(hit: Row, room: number): Row {
  const [start = 0, end = 0] = Array.isArray(hit.marked) ? hit.marked.map(Number) : [];
  const { text, range } = snippetOf(textOf(hit), [start, end], room);
  const [match_start = 0, match_end = 0] = range.map((at) => Buffer.byteLength(text.slice(0, at)));
  return { ...hit, text, match_start, match_end };
}

function cutRecords(all: readonly Row[], head: Row, room: number): Answer {
  const at = all.findIndex((row) => row.selected);
  let size = all.reduce((sum, row) => sum + textOf(row).length, 0);
  const cut = size > room && "The records farthest from the match went first. Raise max_chars.";
  let [from, to] = [0, all.length - 1];
  while (size > room && from < to) size -= textOf(all[to - at >= at - from ? to-- : from++] ?? {}).length;
  const records = all.slice(from, to + 1).map((row) => (size > room ? windowOf(row, room) : row));
  return { head, list: ["records", records.map(({ marked: _, ...record }) => record)], cut };
}

async function around(call: Call, head: Row, room: number): Promise<Draft> {
  if (call.values.offset !== undefined) throw new UserError("at cannot be combined with offset. Leave one out.");
  const all: Row[] = [];
  for await (const row of (await call.rows()).rows) all.push(row);
  return { room, cutTo: (room) => cutRecords(all, head, room) };
}

export async function answerShow(call: Call): Promise<Draft> {
  const { agent, id, path } = sessionNamed(String(call.values.session), await call.run.history());
  const head = { ...call.clean({ agent, id, path }), truncated: false };
  return (call.values.at === undefined ? transcript : around)(call, head, call.getRoom(USUAL_CHARS));
}
