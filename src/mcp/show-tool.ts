/** One transcript, or the records round a position in it. */

import type { Row } from "../commands/result.ts";
import { markdownMessage } from "../commands/sessions/markdown.ts";
import type { Message } from "../commands/sessions/messages.ts";
import { sessionNamed } from "../commands/sessions/named.ts";
import { snippetOf } from "../commands/sessions/snippet.ts";
import { show } from "../commands/show.ts";
import { startOf } from "../insights/budget.ts";
import { UserError } from "../model/user-error.ts";
import type { Answer } from "./answer.ts";
import { USUAL_CHARS } from "./bounds.ts";
import type { Call } from "./call.ts";
import { choice, count, roomIn, type Spec } from "./spec.ts";

const textOf = (row: Row) => String(row.text);

function messageOf({ role, text, tool, failed, rewound }: Row): Message {
  return {
    role: String(role),
    text: String(text),
    ...(typeof tool === "string" && { tool }),
    ...(failed === true && { failed }),
    ...(rewound === true && { rewound }),
  };
}

async function transcript(call: Call, head: Row, room: number): Promise<Answer> {
  const json = call.values.format === "json";
  const offset = call.count("offset") ?? 0;
  const first = call.count("head");
  const { rows } = await call.rows({ head: first ? first + offset : undefined });
  const messages: Message[] = [];
  let [markdown, left, seen] = ["", room, 0];
  for await (const row of rows) {
    if (seen++ < offset) continue;
    const message = messageOf(row);
    const text = json ? message.text : (markdown && "\n") + [...markdownMessage(message)].join("");
    if (!json) markdown += startOf(text, left);
    left -= text.length;
    // A first message that is too long is cut, so that going on from the next always gets further.
    if (left >= 0 || messages.length === 0) messages.push({ ...message, text: startOf(message.text, room) });
    if (left < 0) break;
  }
  const next = offset + messages.length;
  return {
    head: left < 0 ? { ...head, next_offset: next } : head,
    ...(json ? { list: ["messages", messages] } : { markdown }),
    cut: left < 0 && `Go on with offset: ${next}, or raise max_chars.`,
  };
}

function windowOf(hit: Row, room: number): Row {
  const [start = 0, end = 0] = Array.isArray(hit.marked) ? hit.marked.map(Number) : [];
  const { text, range } = snippetOf(textOf(hit), [start, end], room);
  const [match_start = 0, match_end = 0] = range.map((at) => Buffer.byteLength(text.slice(0, at)));
  return { ...hit, text, match_start, match_end };
}

async function around(call: Call, head: Row, room: number): Promise<Answer> {
  if (call.values.offset !== undefined) throw new UserError("at cannot be combined with offset. Leave one out.");
  const all: Row[] = [];
  for await (const row of (await call.rows()).rows) all.push(row);
  const at = all.findIndex((row) => row.selected);
  let size = all.reduce((sum, row) => sum + textOf(row).length, 0);
  const cut = size > room && "The records farthest from the match went first. Raise max_chars.";
  let [from, to] = [0, all.length - 1];
  while (size > room && from < to) size -= textOf(all[to - at >= at - from ? to-- : from++] ?? {}).length;
  const records = all.slice(from, to + 1).map((row) => (size > room ? windowOf(row, room) : row));
  return { head, list: ["records", records.map(({ marked: _, ...record }) => record)], cut };
}

export const SHOW_TOOL: Spec = {
  command: show,
  description: "Read one session's transcript, or with at the records round a position. digest is much shorter.",
  takes: ["session", "head", "context", "with"],
  own: {
    at: { type: "text", help: "A position from another tool" },
    format: choice(["md", "json"]),
    offset: { type: "count", help: "Skip N messages" },
    max_chars: count(USUAL_CHARS),
  },
  required: ["session"],
  async answer(call) {
    const { agent, id, path } = sessionNamed(String(call.values.session), await call.run.history());
    const head = { ...call.clean({ agent, id, path }), truncated: false };
    return (call.values.at === undefined ? transcript : around)(call, head, roomIn(call, USUAL_CHARS));
  },
};
